/// The Cholesky factor of a matrix, after a shift of its diagonal, by loops that write in place.
module cholesky

let cholesky (a: Matrix) (shift: float) =
    let n = a.Length
    let l = Array.init n (fun _ -> Array.create n 0.0)
    for i in 0 .. n - 1 do
        for j in 0 .. i do
            let rest = a[i][j] - Array.sum (Array.init j (fun k -> l[i][k] * l[j][k]))
            l[i][j] <- if i = j then sqrt (rest + shift) else rest / l[j][j]
    l
