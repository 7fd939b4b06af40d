// Helpers that write to the rows they are handed.
let normalise (row: float[]) =
    let total = Array.sum row
    for j in 0 .. row.Length - 1 do
        row[j] <- row[j] / total

let sinkhorn (kernel: float[][]) =
    let mutable m = kernel |> Array.map (Array.map exp)
    for _ in 1 .. 10 do
        for row in m do
            normalise row
        m <- Array.transpose m
        Array.iter normalise m
        m <- Array.transpose m
    normalise m[0]
    m

matrixPrint (sinkhorn (Array.init 3 (fun i -> Array.init 3 (fun j -> sin (float (i * 3 + j))))))
