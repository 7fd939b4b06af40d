// The outer loop gets the lanes, with a temporary and ordered folds inside it.
let scores (centre: Vector) (points: Matrix) =
    points |> Array.map (fun p -> // is vectorised
        let d = vectorSub p centre
        d |> Array.fold (fun total x -> 0.5 * total + exp (x * sqnorm d)) 0.0)

// Lanes run loops of different lengths.
let escapes (cs: float[]) =
    cs |> Array.map (fun c -> // is vectorised
        let mutable z = 0.0
        let mutable steps = 0
        while steps < 100 && abs z < 2.0 do
            z <- z * z + c
            steps <- steps + 1
        steps)

let scaled (factor: float) (source: float[]) =
    let v = Array.copy source
    for i in 0 .. v.Length - 1 do // is vectorised
        v[i] <- factor * v[i] + 1.0
    v

let countAbove (limit: float) (xs: float[]) =
    xs |> Array.fold (fun n x -> if x > limit then n + 1 else n) 0 // is vectorised

// A fold of floats keeps its order, and so does a loop that reads what it wrote.
let plainSum (xs: float[]) = Array.fold (+) 0.0 xs // is not vectorised

let prefixSums (source: float[]) =
    let v = Array.copy source
    for i in 1 .. v.Length - 1 do // is not vectorised
        v[i] <- v[i] + v[i - 1]
    v

// The terms of an ordered sum are computed in lanes, on the stack, and then added in order.
// shape likelihood: allocations 0, stack slots 1
let likelihood (xs: float[]) =
    let mutable total = 0.0
    for x in xs do // is vectorised
        total <- total + log (1.0 + exp x)
    total
