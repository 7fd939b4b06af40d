// Breadth-first search, a depth-first topological order, Floyd-Warshall and PageRank on one graph.
let n = 6
let links = [| 0, 1; 0, 2; 1, 3; 2, 3; 3, 4; 2, 5; 5, 4 |]
let adjacent = Array2D.init n n (fun i j -> Array.contains (i, j) links)
let neighbours u = [| for v in 0 .. n - 1 do if adjacent[u, v] then v |]

let levels source =
    let level = Array.replicate n -1
    level[source] <- 0
    let mutable frontier = [| source |]
    while not (Array.isEmpty frontier) do
        frontier <-
            [| for u in frontier do
                   for v in neighbours u do
                       if level[v] < 0 then
                           level[v] <- level[u] + 1
                           yield v |]
    level

let topological () =
    let seen = Array.create n false
    let rec visit order u =
        if seen[u] then order
        else
            seen[u] <- true
            Array.append [| u |] (Array.fold visit order (neighbours u))
    Array.fold visit [||] [| 0 .. n - 1 |]

let allPairs () =
    let far = System.Int32.MaxValue / 2
    let d = adjacent |> Array2D.mapi (fun i j linked -> if i = j then 0 elif linked then i + j else far)
    for k in 0 .. n - 1 do
        for i in 0 .. n - 1 do
            for j in 0 .. n - 1 do
                d[i, j] <- min d[i, j] (d[i, k] + d[k, j])
    d |> Array2D.map (fun x -> if x = far then -1 else x)

let rec pageRank (rank: float[]) =
    let degree = Array.init n (neighbours >> Array.length)
    let dangling = Array.zip degree rank |> Array.sumBy (function 0, r -> r | _ -> 0.0)
    let next =
        Array.init n (fun v ->
            let inflow = links |> Array.sumBy (fun (a, b) -> if b = v then rank[a] / float degree[a] else 0.0)
            0.15 / float n + 0.85 * (inflow + dangling / float n))
    if Array.exists2 (fun a b -> abs (a - b) > 1e-8) rank next then pageRank next else next

printfn "%A %A" (levels 0) (levels 2)
printfn "%A" (topological ())
printfn "%A" (allPairs ())
vectorPrint (pageRank (Array.create n (1.0 / float n)))
