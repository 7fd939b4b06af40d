// An embedded Runge-Kutta pair, driven by a tableau and a record of functions.
type Problem = { Derivative: float -> float[] -> float[]; Stop: float[] -> bool; Start: float[] }

module Vec =
    let combine (weights: float[]) (vectors: float[][]) (origin: float[]) =
        origin |> Array.mapi (fun i x -> x + Array.sum (vectors |> Array.mapi (fun s v -> weights.[s] * v.[i])))

let a = array2D [| [| 0.; 0.; 0.; 0. |]; [| 0.5; 0.; 0.; 0. |]; [| 0.; 0.75; 0.; 0. |]; [| 2./9.; 1./3.; 4./9.; 0. |] |]
let lower = [| 7./24.; 1./4.; 1./3.; 1./8. |]

let integrate problem tolerance =
    let mutable t, h, y = 0.0, 0.1, problem.Start
    [| while not (problem.Stop y) do
         let stages = Array.init 4 (fun _ -> Array.zeroCreate y.Length)
         for s in 0..3 do
             let slope = problem.Derivative (t + h * Array.sum a.[s, *]) (Vec.combine a.[s, *] stages y)
             stages.[s] <- mult_by_scalar slope h
         let high = Vec.combine a.[3, *] stages y
         let error = vectorSub high (Vec.combine lower stages y) |> sqnorm |> sqrt
         if error < tolerance then
             t <- t + h
             y <- high
             yield t, y
         h <- h * System.Math.Clamp(0.9 * (tolerance / error) ** (1.0 / 3.0), 0.2, 2.0) |]

let pendulum = { Derivative = (fun _ y -> [| y.[1]; -sin y.[0] |]); Stop = (fun y -> y.[0] < 0.0); Start = [| 2.5; 0.0 |] }
let path = integrate pendulum 1e-4
let t, y = Array.last path
printfn "%d steps to t = %.5f, speed %.5f" path.Length t y.[1]
