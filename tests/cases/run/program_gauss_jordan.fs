// Inverts a matrix through named rows, as one would in Java.
let invert (m: float[][]) =
    let n = m.Length
    let a = Array.init n (fun i -> Array.append m.[i] (Array.init n (fun j -> if i = j then 1.0 else 0.0)))
    for c in 0 .. n - 1 do
        let best = [| c .. n - 1 |] |> Array.maxBy (fun r -> abs a.[r].[c])
        let tmp = a.[c]
        a.[c] <- a.[best]
        a.[best] <- tmp
        let pivotRow = a.[c]
        let scale = 1.0 / pivotRow.[c]
        for j in 0 .. 2 * n - 1 do
            pivotRow.[j] <- pivotRow.[j] * scale
        for r in 0 .. n - 1 do
            if r <> c then
                let row = a.[r]
                let factor = row.[c]
                for j in 0 .. 2 * n - 1 do
                    row.[j] <- row.[j] - factor * pivotRow.[j]
    a |> Array.map (fun row -> row.[n..])

matrixPrint (invert [| [| 0.0; 2.0; 1.0 |]; [| 1.0; 1.0; 0.5 |]; [| 4.0; -1.0; 3.0 |] |])
