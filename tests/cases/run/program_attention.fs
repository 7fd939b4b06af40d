// Causal self-attention with layer normalisation, in a point-free style.
let softmax (xs: float[]) =
    let top = Array.max xs
    let weights = xs |> Array.map (fun x -> exp (x - top))
    weights |> Array.map ((*) (1.0 / Array.sum weights))

let layerNorm (xs: float[]) =
    let μ = Array.average xs
    let σ = xs |> Array.averageBy (fun x -> (x - μ) ** 2.0) |> (+) 1e-5 |> sqrt
    [| for x in xs -> (x - μ) / σ |]

let gelu x = 0.5 * x * (1.0 + tanh (sqrt (2.0 / System.Math.PI) * (x + 0.044715 * x ** 3.0)))
let weights seed rows columns = Array.init rows (fun i -> Array.init columns (fun j -> cos (float (seed * (i + 1) + j * j)) / 2.0))

let attend (tokens: float[][]) =
    let d = tokens[0].Length
    let project seed = matrixMult tokens (weights seed d d)
    let q, k, v = project 1, project 2, project 3
    q
    |> Array.mapi (fun i query ->
        k
        |> Array.mapi (fun j key -> if j > i then -infinity else dot_prod query key / sqrt (float d))
        |> softmax)
    |> fun scores -> matrixMult scores v

let block tokens = matrixAdd tokens (attend tokens) |> Array.map (layerNorm >> Array.map gelu)
let output = (block >> block) (weights 7 19 9)
matrixPrint [| Array.head output; Array.last output |]
