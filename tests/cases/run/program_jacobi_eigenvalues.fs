// Cyclic Jacobi rotations on a two-dimensional array, with a local helper that writes.
open System

let eigen (input: float[,]) =
    let n = input.GetLength(0)
    let a = Array2D.copy input
    let v = Array2D.init n n (fun i j -> if i = j then 1.0 else 0.0)
    let rotateColumns (m: float[,]) p q c s =
        for k in 0 .. n - 1 do
            let mp, mq = m.[k, p], m.[k, q]
            m.[k, p] <- c * mp - s * mq
            m.[k, q] <- s * mp + c * mq
    for _ in 1 .. 6 do
        for p in 0 .. n - 2 do
            for q in p + 1 .. n - 1 do
                if Math.Abs(a.[p, q]) > 1e-14 then
                    let theta = 0.5 * Math.Atan2(2.0 * a.[p, q], a.[q, q] - a.[p, p])
                    let c, s = Math.Cos theta, Math.Sin theta
                    rotateColumns a p q c s
                    rotateColumns v p q c s
                    for k in 0 .. n - 1 do
                        let ap, aq = a.[p, k], a.[q, k]
                        a.[p, k] <- c * ap - s * aq
                        a.[q, k] <- s * ap + c * aq
    Array.init n (fun i -> a.[i, i], v.[*, i]) |> Array.sortByDescending fst

let hilbert = Array2D.init 4 4 (fun i j -> 1.0 / float (i + j + 1))

for value, vector in eigen hilbert do
    printf "%.6e " value
    vectorPrint (vector |> Array.map (fun x -> x * float (sign vector.[0])))
