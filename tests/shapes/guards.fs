// A guard on the index becomes the loop's bounds.
// shape window: loops 1, innermost branches 0, innermost checks 0
let window (v: float[]) (w: float[]) start =
    ifold (fun total i -> if i - start >= 0 && i - start < w.Length then total + v[i] * w[i - start] else total) 0.0 (length v)

// A stencil's edges are split off.
// shape smoothed_dps: loops 3, innermost checks 0
let smoothed (v: float[]) =
    Array.init v.Length (fun i -> if i = 0 || i = v.Length - 1 then v[i] else v[i - 1] + v[i + 1]) // is vectorised
