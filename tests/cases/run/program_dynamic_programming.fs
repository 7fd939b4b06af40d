// Edit distance with two rolling rows, a knapsack with its traceback, and a memoised recursion.
let editDistance (a: 'a[]) (b: 'a[]) =
    let mutable above = [| 0 .. b.Length |]
    let mutable current = Array.zeroCreate (b.Length + 1)
    for i = 1 to a.Length do
        current[0] <- i
        for j = 1 to b.Length do
            let substitution = above[j - 1] + if a[i - 1] = b[j - 1] then 0 else 1
            current[j] <- Array.min [| substitution; above[j] + 1; current[j - 1] + 1 |]
        let spare = above
        above <- current
        current <- spare
    above[b.Length]

let knapsack capacity (items: (int * int)[]) =
    let best = Array2D.zeroCreate<int> (items.Length + 1) (capacity + 1)
    items |> Array.iteri (fun i (weight, value) ->
        for c in 0 .. capacity do
            best[i + 1, c] <- if weight > c then best[i, c] else max best[i, c] (best[i, c - weight] + value))
    let rec trace i c =
        if i = 0 then [||]
        elif best[i, c] = best[i - 1, c] then trace (i - 1) c
        else [| yield! trace (i - 1) (c - fst items[i - 1]); yield i - 1 |]
    best[items.Length, capacity], trace items.Length capacity

let partitions n =
    let memo = Array.init (n + 1) (fun _ -> Array.create (n + 1) -1L)
    let rec count total largest =
        if total = 0 then 1L
        elif total < 0 || largest = 0 then 0L
        else
            if memo[total][largest] < 0L then
                memo[total][largest] <- count (total - largest) largest + count total (largest - 1)
            memo[total][largest]
    count n n

printfn "%d %d" (editDistance [| 1; 2; 3; 3; 4; 5 |] [| 6; 2; 3; 3; 2; 5; 7 |]) (editDistance [| 0.5 |] [||])
printfn "%A" (knapsack 15 [| 12, 4; 2, 2; 1, 1; 1, 2; 4, 10 |])
printfn "%d" (partitions 40)
