// A named row stands for its place in the matrix, also in a helper and in a loop over the rows.
let scale (factor: float) (row: float[]) =
    for j in 0 .. row.Length - 1 do
        row[j] <- factor * row[j]

let addInto (target: float[]) (source: float[]) =
    for j in 0 .. target.Length - 1 do
        target[j] <- target[j] + source[j]

let worked n =
    let m = Array.init n (fun i -> Array.init 3 (fun j -> float (3 * i + j)))
    let first = m[0]
    for row in m do
        row[1] <- -row[1]
    scale 2.0 m[1]
    for i in 0 .. n - 1 do
        addInto m[i] m[n - 1 - i]
    addInto first first
    m |> Array.iteri (fun i row -> row[2] <- float i)
    let chosen = if n % 2 = 0 then m[0] else m[n - 1]
    chosen[0] <- 99.0
    (Array.maxBy Array.sum m).[1] <- 0.5
    m, first

for n in 2 .. 3 do
    let m, first = worked n
    matrixPrint m
    vectorPrint first
