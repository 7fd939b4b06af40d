// Holt smoothing, Levinson-Durbin, dynamic time warping and run-length coding of one series.
let series = Array.init 45 (fun t -> 0.1 * float t + sin (0.7 * float t) + 0.3 * cos (float (t * t)))

let holt alpha beta (xs: float[]) =
    ((xs[0], xs[1] - xs[0]), xs[1..])
    ||> Array.fold (fun (level, trend) x ->
        let level' = alpha * x + (1.0 - alpha) * (level + trend)
        level', beta * (level' - level) + (1.0 - beta) * trend)

let autoregression order (xs: float[]) =
    let r = Array.init (order + 1) (fun lag -> dot_prod xs[lag..] xs)
    let rec extend (a: float[]) error =
        match a.Length with
        | m when m = order -> a
        | m ->
            let k = (r[m + 1] - dot_prod a (Array.rev r[1..m])) / error
            extend [| yield! Array.map2 (fun x y -> x - k * y) a (Array.rev a); k |] (error * (1.0 - k * k))
    extend [||] r[0]

let warp (a: float[]) (b: float[]) =
    let first = Array.append [| 0.0 |] (Array.create b.Length infinity)
    a
    |> Array.fold (fun (above: float[]) x ->
        Array.indexed b |> Array.scan (fun left (j, y) -> abs (x - y) + min left (min above[j] above[j + 1])) infinity) first
    |> Array.last

let runs (xs: 'a[]) =
    let starts = [| for i in 0 .. xs.Length do if i = 0 || i = xs.Length || xs[i] <> xs[i - 1] then i |]
    [| for a, b in Array.pairwise starts -> xs[a], b - a |]

let changes = Array.map2 (-) (Array.tail series) series[.. series.Length - 2]
holt 0.4 0.1 series ||> printfn "%.5f %.5f"
vectorPrint (autoregression 4 changes)
numberPrint (warp series[..19] series[5..29])
printfn "%A" (runs (Array.map sign changes[..11]))
