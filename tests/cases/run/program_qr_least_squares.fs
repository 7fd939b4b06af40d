// Fits a cubic by modified Gram-Schmidt, in a functional style.
let inline (<.>) a b = Array.map2 (*) a b |> Array.sum
let norm v = sqrt (v <.> v: float)

let orthonormalise (columns: float[][]) =
    columns
    |> Array.fold
        (fun basis column ->
            let rest =
                (column, basis)
                ||> Array.fold (fun v q ->
                    let along = v <.> q
                    Array.map2 (fun x y -> x - along * y) v q)
            let size = norm rest
            Array.append basis [| rest |> Array.map (fun x -> x / size) |])
        [||]

let backSubstitute (r: float[][]) (y: float[]) =
    Array.foldBack
        (fun i (known: float[]) -> Array.append [| (y[i] - (r[i].[i + 1 ..] <.> known)) / r[i][i] |] known)
        [| 0 .. y.Length - 1 |]
        Array.empty

let fit degree xs ys =
    let columns = [| for p in 0..degree -> xs |> Array.map (fun x -> pown x p) |]
    let q = orthonormalise columns
    let r = q |> Array.map (fun row -> columns |> Array.map ((<.>) row))
    backSubstitute r (q |> Array.map (fun row -> row <.> ys))

let xs = [| -1.0 .. 0.25 .. 1.0 |]
fit 3 xs (Array.map exp xs) |> vectorPrint
