// Shortest paths with a binary heap kept in local arrays by local closures.
type Edge = { From: int; To: int; Cost: float }

let shortestPaths nodeCount (edges: Edge[]) source =
    let distance = Array.create nodeCount infinity
    let previous: int option[] = Array.create nodeCount None
    let heap = Array.create (edges.Length + 1) (0.0, 0)
    let size = [| 0 |]
    let exchange i j =
        let a, b = heap[i], heap[j]
        heap[i] <- b
        heap[j] <- a
    let rec siftUp i =
        let parent = (i - 1) / 2
        if i > 0 && heap[i] < heap[parent] then
            exchange i parent
            siftUp parent
    let rec siftDown i =
        let smaller a b = if b < size[0] && heap[b] < heap[a] then b else a
        let least = smaller (smaller i (2 * i + 1)) (2 * i + 2)
        if least <> i then
            exchange i least
            siftDown least
    let push entry =
        heap[size[0]] <- entry
        size[0] <- size[0] + 1
        siftUp (size[0] - 1)
    let pop () =
        let top = heap[0]
        size[0] <- size[0] - 1
        heap[0] <- heap[size[0]]
        siftDown 0
        top
    distance[source] <- 0.0
    push (0.0, source)
    while size[0] > 0 do
        let d, u = pop ()
        if d <= distance[u] then
            for e in edges |> Array.filter (fun e -> e.From = u) do
                if d + e.Cost < distance[e.To] then
                    distance[e.To] <- d + e.Cost
                    previous[e.To] <- Some u
                    push (distance[e.To], e.To)
    distance, previous

let edges =
    [| 0, 1, 7.0; 0, 2, 9.0; 0, 5, 14.0; 1, 2, 10.0; 1, 3, 15.0; 2, 3, 11.0; 2, 5, 2.0; 3, 4, 6.0; 5, 4, 9.0 |]
    |> Array.map (fun (a, b, cost) -> { From = a; To = b; Cost = cost })

let distance, previous = shortestPaths 7 edges 0
printfn "%A" distance
printfn "%A" previous
Some 4 |> Array.unfold (Option.map (fun node -> node, previous[node])) |> Array.rev |> printfn "%A"
