// A map that only feeds a sum needs no array of its own.
// shape sumOfSquares: loops 1, allocations 0, checks 0
let sumOfSquares (xs: float[]) = xs |> Array.map (fun x -> x * x) |> Array.sum // is fused

// shape throughSlices: loops 1, allocations 0
let throughSlices (xs: float[]) = (Array.map sqrt xs)[1..] |> Array.rev |> Array.sum

// shape throughZips: loops 1, allocations 0
let throughZips (xs: float[]) (ys: float[]) = Array.zip xs ys |> Array.sumBy (fun (x, y) -> x * y)

// shape throughAppends: allocations 0
let throughAppends (xs: float[]) (ys: float[]) = Array.append (Array.map sqrt xs) ys |> Array.sum

// shape throughRows: loops 2, allocations 0
let throughRows (m: float[][]) = m |> Array.map (Array.map sqrt) |> Array.sumBy Array.sum

let private halve (xs: float[]) = xs |> Array.map (fun x -> 0.5 * x)

// shape throughCalls: loops 1, allocations 0, calls 0
let throughCalls (xs: float[]) = halve (halve xs) |> Array.sum

// The first and the winning element are computed again, which is cheaper than storing them all.
// shape nearest: loops 1, allocations 0
let nearest (xs: float[]) = xs |> Array.mapi (fun i x -> i, x * x) |> Array.minBy snd |> fst

// shape doubled_dps: allocations 0, moves 0
let doubled (m: float[,]) = Array2D.map (fun x -> 2.0 * x) m
