// A counter-based generator drives independent paths, and a Metropolis chain threads its own state.
let hash (x: uint32) =
    let a = (x ^^^ (x >>> 16)) * 0x7feb352du
    let b = (a ^^^ (a >>> 15)) * 0x846ca68bu
    b ^^^ (b >>> 16)

let uniform i = (float (hash (uint32 i)) + 0.5) / 4294967296.0

let hitsInCircle count =
    Array.init count (fun i -> uniform (2 * i), uniform (2 * i + 1))
    |> Array.sumBy (fun (x, y) -> if x * x + y * y < 1.0 then 1 else 0)

let timeToRuin path =
    let rec walk wealth t =
        if wealth <= 0 || t = 60 then t
        else walk (wealth + (if uniform (path * 100 + t) < 0.45 then 1 else -1)) (t + 1)
    walk 3 0

let metropolis logDensity count =
    (0.0, 0)
    |> Array.unfold (fun (x, i) ->
        if i = count then None
        else
            let proposal = x + 4.0 * (uniform (-2 * i) - 0.5)
            let x' = if log (uniform (-2 * i - 1)) < logDensity proposal - logDensity x then proposal else x
            Some(x', (x', i + 1)))

let autocorrelation lag (xs: float[]) =
    let mean = Array.average xs
    let d = xs |> Array.map (fun x -> x - mean)
    dot_prod d[lag..] d / sqnorm d

printfn "%d" (hitsInCircle 1003)
printfn "%.3f" (Array.init 101 timeToRuin |> Array.averageBy float)
let chain = metropolis (fun x -> -0.5 * (x - 1.0) ** 2.0) 500
vectorPrint [| for lag in 0 .. 4 -> autocorrelation lag chain |]
