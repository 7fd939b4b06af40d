// A natural cubic spline: the Thomas algorithm, a binary search and a returned closure.
let thomas (lower: float[]) (diagonal: float[]) (upper: float[]) (rhs: float[]) =
    let d, r = Array.copy diagonal, Array.copy rhs
    let n = d.Length
    for i in 1 .. n - 1 do
        let w = lower[i] / d[i - 1]
        d[i] <- d[i] - w * upper[i - 1]
        r[i] <- r[i] - w * r[i - 1]
    r[n - 1] <- r[n - 1] / d[n - 1]
    for i in n - 2 .. -1 .. 0 do
        r[i] <- (r[i] - upper[i] * r[i + 1]) / d[i]
    r

let spline (xs: float[]) (ys: float[]) =
    let h = xs |> Array.pairwise |> Array.map (fun (a, b) -> b - a)
    let slopes = Array.mapi (fun i step -> (ys[i + 1] - ys[i]) / step) h
    let inner =
        thomas h[.. h.Length - 2]
               [| for a, b in Array.pairwise h -> 2.0 * (a + b) |]
               h[1..]
               [| for a, b in Array.pairwise slopes -> 6.0 * (b - a) |]
    let m = Array.concat [| [| 0.0 |]; inner; [| 0.0 |] |]
    let rec locate x lo hi =
        if hi - lo <= 1 then lo
        else
            let mid = (lo + hi) >>> 1
            if xs[mid] > x then locate x lo mid else locate x mid hi
    fun x ->
        let i = locate x 0 (xs.Length - 1)
        let t = x - xs[i]
        ys[i] + t * (slopes[i] - h[i] * (2.0 * m[i] + m[i + 1]) / 6.0
                     + t * (m[i] / 2.0 + t * (m[i + 1] - m[i]) / (6.0 * h[i])))

let knots = [| 0.0; 0.4; 1.1; 1.5; 2.4; 3.0 |]
let curve = spline knots (Array.map sin knots)

for x in 0.0 .. 0.6 .. 3.0 do
    printfn "%4.1f %+.6f %+.1e" x (curve x) (curve x - sin x + 1e-9)
