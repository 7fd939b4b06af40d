// Checks are proved away, or made once before the loop.
// shape differences_dps: innermost checks 0
let differences (v: float[]) = Array.init (max 0 (v.Length - 1)) (fun i -> v[i + 1] - v[i])

// shape triangle: checks 0
let triangle (v: float[]) =
    let mutable total = 0.0
    for i in 0 .. v.Length - 1 do
        for j in 0 .. i do
            total <- total + v[i] * v[j] * v[i - j]
    total

// shape lagged: innermost checks 0
let lagged (v: float[]) lag count = Array.init count (fun i -> v[i] * v[i + lag]) |> Array.sum

// shape column: innermost checks 0
let column (flat: float[]) width c height = Array.init height (fun r -> flat[r * width + c]) |> Array.sum

// An index that comes from data keeps its check.
// shape gathered: innermost checks 1
let gathered (v: float[]) (at: int[]) = at |> Array.sumBy (fun i -> v[i])
