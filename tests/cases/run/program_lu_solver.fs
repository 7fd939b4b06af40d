// Gaussian elimination with partial pivoting, written as a Fortran programmer would.
let decompose (a: float[][]) =
    let n = a.Length
    let lu = Array.map Array.copy a
    let perm = [| 0 .. n - 1 |]
    let mutable sign = 1.0
    for k = 0 to n - 2 do
        let mutable p = k
        for i = k + 1 to n - 1 do
            if abs lu.[i].[k] > abs lu.[p].[k] then p <- i
        if p <> k then
            let row = lu.[k]
            lu.[k] <- lu.[p]
            lu.[p] <- row
            let t = perm.[k]
            perm.[k] <- perm.[p]
            perm.[p] <- t
            sign <- -sign
        for i = k + 1 to n - 1 do
            lu.[i].[k] <- lu.[i].[k] / lu.[k].[k]
            for j = k + 1 to n - 1 do
                lu.[i].[j] <- lu.[i].[j] - lu.[i].[k] * lu.[k].[j]
    lu, perm, sign

let solve (lu: float[][], perm: int[], _) (b: float[]) =
    let n = b.Length
    let x = Array.init n (fun i -> b.[perm.[i]])
    for i = 1 to n - 1 do
        for j = 0 to i - 1 do
            x.[i] <- x.[i] - lu.[i].[j] * x.[j]
    for i = n - 1 downto 0 do
        for j = i + 1 to n - 1 do
            x.[i] <- x.[i] - lu.[i].[j] * x.[j]
        x.[i] <- x.[i] / lu.[i].[i]
    x

let a =
    [| [| 2.0; 1.0; -1.0; 3.0 |]
       [| -3.0; -1.0; 2.0; 0.5 |]
       [| -2.0; 1.0; 2.0; 1.0 |]
       [| 8.0; 0.0; 1.0; -4.0 |] |]

let (lu, perm, sign) as factors = decompose a
printfn "%A" perm
printfn "det = %.4f" (Array.fold (*) sign (Array.mapi (fun i (row: float[]) -> row.[i]) lu))
solve factors [| 8.0; -11.0; -3.0; 1.0 |] |> Array.iteri (printfn "x%d = %9.5f")
