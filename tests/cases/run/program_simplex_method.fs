// The simplex method on a tableau whose rows are replaced whole.
type Answer =
    | Optimal of value: float * point: float[]
    | Unbounded

let maximise (c: float[]) (a: float[][]) (b: float[]) =
    let m, n = a.Length, c.Length
    let tableau =
        [| for i in 0 .. m - 1 do
               Array.concat [| a[i]; Array.init m (fun k -> if k = i then 1.0 else 0.0); [| b[i] |] |]
           Array.append (Array.map (~-) c) (Array.zeroCreate (m + 1)) |]
    let basis = Array.init m ((+) n)
    let rec improve () =
        match tableau[m].[.. n + m - 1] |> Array.tryFindIndex (fun x -> x < -1e-12) with
        | None ->
            let level j = basis |> Array.tryFindIndex ((=) j) |> Option.map (fun i -> Array.last tableau[i])
            Optimal(Array.last tableau[m], Array.init n (fun j -> defaultArg (level j) 0.0))
        | Some column ->
            let candidates = [| 0 .. m - 1 |] |> Array.filter (fun i -> tableau[i][column] > 1e-12)
            if Array.isEmpty candidates then Unbounded
            else
                let row = candidates |> Array.minBy (fun i -> tableau[i][n + m] / tableau[i][column])
                let pivot = tableau[row][column]
                tableau[row] <- tableau[row] |> Array.map (fun x -> x / pivot)
                for i in 0 .. m do
                    if i <> row then
                        let factor = tableau[i][column]
                        tableau[i] <- Array.map2 (fun x p -> x - factor * p) tableau[i] tableau[row]
                basis[row] <- column
                improve ()
    improve ()

printfn "%A" (maximise [| 3.0; 5.0 |] [| [| 1.0; 0.0 |]; [| 0.0; 2.0 |]; [| 3.0; 2.0 |] |] [| 4.0; 12.0; 18.0 |])
printfn "%A" (maximise [| 1.0; 1.0 |] [| [| 1.0; -1.0 |] |] [| 1.0 |])
