// Rows are swapped in line, by a generic helper and through a tuple, and are then written.
let swap (xs: 'a[]) i j =
    let held = xs[i]
    xs[i] <- xs[j]
    xs[j] <- held

let eliminate (exchange: float[][] -> int -> int -> unit) (input: float[][]) =
    let a = Array.map Array.copy input
    for k in 0 .. a.Length - 1 do
        let pivot = [| k .. a.Length - 1 |] |> Array.maxBy (fun i -> abs (a[i][k]))
        if pivot <> k then exchange a k pivot
        let pivotRow = a[k]
        for i in k + 1 .. a.Length - 1 do
            let row = a[i]
            let factor = row[k] / pivotRow[k]
            for j in k .. row.Length - 1 do
                row[j] <- row[j] - factor * pivotRow[j]
    a

let viaTuple (a: float[][]) i j =
    let upper, lower = a[i], a[j]
    a[i] <- lower
    a[j] <- upper

let system = [| [| 1.0; 2.0; 3.0 |]; [| 4.0; 1.0; 0.0 |]; [| 2.0; 8.0; 1.0 |] |]
matrixPrint (eliminate swap system)
matrixPrint (eliminate viaTuple system)
matrixPrint system
