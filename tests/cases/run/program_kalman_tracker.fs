// A constant-velocity Kalman filter with missing measurements, over user-defined matrix operators.
type Belief = { Mean: Matrix; Covariance: Matrix }

let ( *@ ) = matrixMult
let ( +@ ) a b = matrixAdd a b
let scale k : Matrix -> Matrix = Array.map (Array.map ((*) k))
let tr = matrixTranspose

let F = [| [| 1.0; 1.0 |]; [| 0.0; 1.0 |] |]
let H = [| [| 1.0; 0.0 |] |]
let Q = scale 0.01 [| [| 0.25; 0.5 |]; [| 0.5; 1.0 |] |]

let predict b = { Mean = F *@ b.Mean; Covariance = F *@ b.Covariance *@ tr F +@ Q }

let correct b z =
    let s = (H *@ b.Covariance *@ tr H).[0].[0] + 0.5
    let gain = scale (1.0 / s) (b.Covariance *@ tr H)
    { Mean = b.Mean +@ scale (z - b.Mean.[0].[0]) gain
      Covariance = b.Covariance +@ scale -1.0 (gain *@ H *@ b.Covariance) }

let step belief measurement =
    let prior = predict belief
    measurement |> Option.map (correct prior) |> Option.defaultValue prior

[| Some 1.1; Some 1.9; None; Some 4.2; None; None; Some 6.8 |]
|> Array.scan step { Mean = [| [| 0.0 |]; [| 0.0 |] |]; Covariance = [| [| 10.0; 0.0 |]; [| 0.0; 10.0 |] |] }
|> Array.tail
|> Array.iter (fun b -> printfn "%7.4f %7.4f ± %.4f" b.Mean.[0].[0] b.Mean.[1].[0] (sqrt b.Covariance.[0].[0]))
