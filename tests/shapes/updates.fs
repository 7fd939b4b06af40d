// A write is a store. Only what is still needed is copied, and only where F# would copy it.
// shape histogram_dps: allocations 0, moves 0
let histogram bins (values: int[]) =
    let counts = Array.create bins 0
    for x in values do
        counts[x] <- counts[x] + 1 // is not copied
    counts

// shape scattered_dps: allocations 0, moves 1
let scattered (start: float[]) (at: int[]) =
    at |> Array.fold (fun v i -> Array.updateAt i 1.0 v) start

// Swapping two rows copies one row, not the matrix.
// shape swapped_dps: allocations 1, moves 3
let swapped (source: float[][]) i j =
    let m = source |> Array.map (Array.map sqrt)
    let held = m[i]
    m[i] <- m[j]
    m[j] <- held
    m

// Two buffers take turns, outside the loop.
// shape diffused: allocations 2, moves 0
let diffused (start: float[]) steps =
    let step (u: float[]) _ = u |> Array.mapi (fun i x -> x + u[u.Length - 1 - i])
    ifold step start (Card steps) |> Array.sum

// Buffers that may have changed places are still two.
// shape alternated: allocations 2, moves 0
let alternated n =
    let mutable front = Array.create n 0.0
    let mutable back = Array.create n 1.0
    for i in 0 .. n - 1 do
        if i % 3 = 0 then
            let held = front
            front <- back
            back <- held
        front[i] <- float i
    Array.sum front - Array.sum back

// shape clamped_dps: moves 1
let clamped (source: float[]) =
    let v = Array.copy source
    if v[0] < 0.0 then v[0] <- 0.0
    if v[1] < 0.0 then v[1] <- 0.0
    v[2] <- 1.0
    v
