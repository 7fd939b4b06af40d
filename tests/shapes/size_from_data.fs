// A size that depends on data is not worked out twice: the callee slides its result down.
[<DontInline>]
let private positives (xs: float[]) = xs |> Array.filter (fun x -> x > 0.0)

// shape total: calls 1, allocations 0, releases 1
let total (xs: float[]) = Array.sum (positives xs)
