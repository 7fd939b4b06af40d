// Successive over-relaxation on a compressed sparse row matrix assembled from triplets.
type Csr = { Starts: int[]; Columns: int[]; Values: float[] }

let ofTriplets n triplets =
    let sorted = triplets |> Array.sortBy (fun (i, j, _) -> i, j)
    let counts = Array.zeroCreate<int> n
    for (i, _, _) in sorted do
        counts[i] <- counts[i] + 1
    { Starts = Array.scan (+) 0 counts
      Columns = [| for (_, j, _) in sorted -> j |]
      Values = [| for (_, _, v) in sorted -> v |] }

let sweep omega (m: Csr) (b: float[]) (x: float[]) =
    let mutable change = 0.0
    for i in 0 .. x.Length - 1 do
        let mutable rest = b[i]
        let mutable diagonal = 0.0
        for k in m.Starts[i] .. m.Starts[i + 1] - 1 do
            match m.Columns[k] with
            | j when j = i -> diagonal <- m.Values[k]
            | j -> rest <- rest - m.Values[k] * x[j]
        let delta = omega * (rest / diagonal - x[i])
        x[i] <- x[i] + delta
        change <- max change (abs delta)
    change

let solve side =
    let n = side * side
    let m =
        ofTriplets n [| for r in 0 .. side - 1 do
                          for c in 0 .. side - 1 do
                              let i = r * side + c
                              yield i, i, 4.0
                              for dr, dc in [| -1, 0; 1, 0; 0, -1; 0, 1 |] do
                                  if r + dr >= 0 && r + dr < side && c + dc >= 0 && c + dc < side then
                                      yield i, i + dr * side + dc, -1.0 |]
    let x = Array.zeroCreate n
    let b = Array.create n 1.0
    let mutable sweeps = 1
    while sweep 1.25 m b x > 1e-8 do
        sweeps <- sweeps + 1
    printfn "%d non-zeros, %d sweeps" m.Values.Length sweeps
    x

solve 4 |> Array.chunkBySize 4 |> matrixPrint
