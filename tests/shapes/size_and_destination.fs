// A call that is not inlined asks for the size, provides the memory, and has it filled.
// shape padded_size: loops 0, checks 0, calls 0
// shape padded_dps: allocations 0, moves 0
[<DontInline>]
let padded (a: float[]) (b: float[]) =
    let at (v: float[]) i = if i < v.Length then v[i] else 0.0
    Array.init (max a.Length b.Length) (fun i -> at a i + at b i)

// shape twice: calls 4, allocations 2, releases 1, moves 0
let twice a b c = sqnorm (padded (padded a b) c)

// The outer call's destination is the caller's own.
// shape nested_size: loops 0, calls 2
// shape nested_dps: allocations 1, moves 0
let nested a b c = padded (padded a b) c

// shape rows_size: loops 0
// shape rows_dps: allocations 0, moves 0
let rows (m: float[][]) (v: float[]) = m |> Array.map (fun row -> padded row v)

// A size that divides keeps the check of its divisor.
// shape everyNth_size: loops 0
// shape thinnedTotal: calls 2
[<DontInline>]
let everyNth (v: float[]) step = Array.init (v.Length / step) (fun i -> v[i * step])

let thinnedTotal v step = Array.sum (everyNth v step)

// One temporary is gone before the next is made.
// shape oneAfterAnother: allocations 2, releases 2
let oneAfterAnother a b = sqnorm (padded a b) + Array.max (padded b a)
