/// Prints the log posterior of the mixture in a file, or of a generated one.
module main

type Instance =
    { Points: Matrix
      LogWeights: Vector
      Means: Matrix
      /// For each component, d log-diagonals and then the entries below the diagonal.
      Factors: Matrix
      Gamma: float
      M: int }

/// The format is that of ADBench, which README.md describes.
let read (path: string) =
    let sizes = vectorRead path 0 (Card 3) |> Array.map int
    let d, k, n = sizes[0], sizes[1], sizes[2]
    let logWeights = matrixRead path 1 (Card k) (Card 1) |> Array.map Array.head
    let means = matrixRead path (1 + k) (Card k) (Card d)
    let factors = matrixRead path (1 + 2 * k) (Card k) (Card(d * (d + 1) / 2))
    let points = matrixRead path (1 + 3 * k) (Card n) (Card d)
    let prior = vectorRead path (1 + 3 * k + n) (Card 2)
    { Points = points; LogWeights = logWeights; Means = means; Factors = factors; Gamma = prior[0]; M = int prior[1] }

/// Numbers from -1 to 1 that look random. main.c makes the same ones.
let noise seed height width =
    Array.init height (fun i -> Array.init width (fun j -> float ((seed + i * width + j) * 7919 % 2001) / 1000.0 - 1.0))

let generate d k n =
    { Points = noise 1 n d
      LogWeights = Array.head (noise 2 1 k)
      Means = noise 3 k d
      Factors = Array.map2 Array.append (noise 4 k d) (noise 5 k (d * (d - 1) / 2))
      Gamma = 1.0
      M = 0 }

[<EntryPoint>]
let main argv =
    let instance =
        match argv with
        | [||] -> generate 4 5 1000
        | [| path |] -> read path
        | _ -> failwith "expected one file, or none"
    let d = instance.Means[0].Length
    let qs = instance.Factors |> Array.map (Array.take d)
    let ls = instance.Factors |> Array.map (Array.skip d)
    let logPosterior = gmm.gmm instance.Points instance.LogWeights instance.Means qs ls instance.Gamma instance.M
    printfn "%d points, %d components, %d dimensions: log posterior %f" instance.Points.Length qs.Length d logPosterior
    0
