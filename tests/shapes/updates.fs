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
