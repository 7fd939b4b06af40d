// Adaptive Simpson, Romberg and Gauss-Legendre agree on the same integrals.
let adaptive (f: float -> float) a b =
    let simpson a b = (b - a) / 6.0 * (f a + 4.0 * f ((a + b) / 2.0) + f b)
    let rec refine a b whole eps =
        let m = (a + b) / 2.0
        let left, right = simpson a m, simpson m b
        if abs (left + right - whole) <= 15.0 * eps then
            left + right + (left + right - whole) / 15.0
        else
            refine a m left (eps / 2.0) + refine m b right (eps / 2.0)
    refine a b (simpson a b) 1e-8

let romberg f a b levels =
    let mutable row = [| (b - a) * (f a + f b) / 2.0 |]
    for level in 1 .. levels do
        let h = (b - a) / float (1 <<< level)
        let fresh = Array.init (1 <<< (level - 1)) (fun k -> f (a + float (2 * k + 1) * h)) |> Array.sum
        let next = Array.zeroCreate (level + 1)
        next[0] <- row[0] / 2.0 + h * fresh
        for k in 1 .. level do
            next[k] <- next[k - 1] + (next[k - 1] - row[k - 1]) / (4.0 ** float k - 1.0)
        row <- next
    Array.last row

let legendreNodes n =
    let evaluate x =
        let p, previous =
            [| 2 .. n |] |> Array.fold (fun (p, q) k -> (float (2 * k - 1) * x * p - float (k - 1) * q) / float k, p) (x, 1.0)
        p, float n * (x * p - previous) / (x * x - 1.0)
    [| for i in 1 .. n do
         let mutable x = cos (System.Math.PI * (float i - 0.25) / (float n + 0.5))
         for _ in 1 .. 5 do
             let p, slope = evaluate x
             x <- x - p / slope
         let _, slope = evaluate x
         x, 2.0 / ((1.0 - x * x) * slope * slope) |]

let gauss f a b =
    (b - a) / 2.0 * (legendreNodes 10 |> Array.sumBy (fun (x, w) -> w * f ((a + b + (b - a) * x) / 2.0)))

let compareOn name f a b = printfn "%s: %.7f %.7f %.7f" name (adaptive f a b) (romberg f a b 6) (gauss f a b)
compareOn "gaussian" (fun x -> exp (-x * x)) 0.0 2.0
compareOn "log" log 1.0 3.0
