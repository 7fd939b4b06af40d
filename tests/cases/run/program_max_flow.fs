// Edmonds-Karp, with a queue in an array and a search that gives its parents as an option.
let private search (capacity: int[,]) source sink =
    let n = Array2D.length1 capacity
    let parent = Array.create n -1
    let queue = Array.zeroCreate n
    let mutable head, tail = 0, 1
    queue.[0] <- source; parent.[source] <- source
    while head < tail && parent.[sink] = -1 do
        let u = queue.[head]
        head <- head + 1
        for v = 0 to n - 1 do
            if parent.[v] = -1 && capacity.[u, v] > 0 then
                parent.[v] <- u
                queue.[tail] <- v
                tail <- tail + 1
    if parent.[sink] = -1 then None else Some parent

let maxFlow capacity source sink =
    let residual = Array2D.copy capacity
    let rec augment total =
        match search residual source sink with
        | None -> total
        | Some parent ->
            let path = sink |> Array.unfold (fun v -> if v = source then None else Some((parent.[v], v), parent.[v]))
            let amount = path |> Array.map (fun (u, v) -> residual.[u, v]) |> Array.min
            path |> Array.iter (fun (u, v) ->
                residual.[u, v] <- residual.[u, v] - amount
                residual.[v, u] <- residual.[v, u] + amount)
            augment (total + amount)
    let flow = augment 0
    flow, residual.[source, *]

printfn "%A" (maxFlow (Array2D.init 8 8 (fun u v -> if u < v then (u * 7 + v * 5) % 9 else 0)) 0 7)
