// What a loop does not change is computed before it, in a table if it depends on an inner index.
// shape centred_dps: loops 2, allocations 0
let centred (xs: float[]) = xs |> Array.map (fun x -> x - Array.sum xs)

let weighted (xs: float[]) (logWeights: float[]) =
    xs |> Array.sumBy (fun x ->
        logWeights |> Array.sumBy (fun w -> exp w / x)) // is tabulated

// A table would be far larger than the data.
let pairwise (ts: float[]) (a: float[]) (b: float[]) =
    ts |> Array.sumBy (fun t ->
        a |> Array.sumBy (fun x -> // is not tabulated
            b |> Array.sumBy (fun y -> sqrt (x * y) / t)))
