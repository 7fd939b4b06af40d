// A multigrid V-cycle for Poisson's equation on a line, as mutually recursive functions.
let residual (u: float[]) (f: float[]) h =
    [| yield 0.0
       for i in 1 .. u.Length - 2 do
           yield f[i] + (u[i - 1] - 2.0 * u[i] + u[i + 1]) / (h * h)
       yield 0.0 |]

let relax (u: float[]) f h =
    Array.map2 (fun x r -> x + h * h / 3.0 * r) u (residual u f h)

let restrict (r: float[]) =
    let n = r.Length / 2
    Array.init (n + 1) (fun i -> if i = 0 || i = n then 0.0 else dot_prod r[2 * i - 1 .. 2 * i + 1] [| 0.25; 0.5; 0.25 |])

let prolong (e: float[]) = Array.init (2 * e.Length - 1) (fun i -> (e[i / 2] + e[(i + 1) / 2]) / 2.0)

let rec cycle (u: float[]) (f: float[]) h =
    if u.Length = 3 then [| 0.0; f[1] * h * h / 2.0; 0.0 |]
    else
        let smoothed = relax (relax u f h) f h
        relax (vectorAdd smoothed (correction (residual smoothed f h) h)) f h
and correction r h =
    let coarse = restrict r
    cycle (Array.zeroCreate coarse.Length) coarse (2.0 * h) |> prolong

let h = 1.0 / 32.0
let f = [| for i in 0 .. 32 -> exp (float i * h) |]

Array.zeroCreate 33
|> Array.unfold (fun u ->
    let error = residual u f h |> Array.map abs |> Array.max
    if error < 1e-4 then None else Some((error, u[16]), cycle u f h))
|> Array.iter (fun (error, middle) -> printfn "%.3e %.7f" error middle)
