// Kruskal's algorithm over a union-find record whose arrays its helpers write.
type Forest = { Parent: int[]; Rank: byte[] }

let create n = { Parent = Array.init n id; Rank = Array.zeroCreate n }

let rec find forest x =
    if forest.Parent.[x] = x then
        x
    else
        let root = find forest forest.Parent.[x]
        forest.Parent.[x] <- root
        root

let union forest a b =
    let ra, rb = find forest a, find forest b
    if ra = rb then
        false
    else
        match compare forest.Rank.[ra] forest.Rank.[rb] with
        | -1 -> forest.Parent.[ra] <- rb
        | 1 -> forest.Parent.[rb] <- ra
        | _ ->
            forest.Parent.[rb] <- ra
            forest.Rank.[ra] <- forest.Rank.[ra] + 1uy
        true

let kruskal (points: (float * float)[]) =
    let forest = create points.Length
    [| for i, (xi, yi) in Array.indexed points do
           for j in 0 .. i - 1 do
               let xj, yj = points.[j]
               sqrt ((xi - xj) ** 2.0 + (yi - yj) ** 2.0), j, i |]
    |> Array.sort
    |> Array.filter (fun (_, a, b) -> union forest a b)

let tree = kruskal (Array.init 9 (fun i -> float (i * 37 % 11), float (i * i % 7)))

for length, a, b in tree do
    printfn "%d - %d  %.3f" a b length
