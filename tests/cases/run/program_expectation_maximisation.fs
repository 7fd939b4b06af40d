// Fits a mixture of normals on a line; the components are an array of records.
type Component = { Weight: float; Mean: float; Variance: float }

let density c x = c.Weight * exp (-(x - c.Mean) * (x - c.Mean) / (2.0 * c.Variance)) / sqrt (2.0 * System.Math.PI * c.Variance)

let improve (data: float[]) components =
    let responsibilities =
        data
        |> Array.map (fun x ->
            let joint = components |> Array.map (fun c -> density c x)
            let evidence = Array.sum joint
            joint |> Array.map (fun p -> p / evidence))
    Array.transpose responsibilities
    |> Array.map (fun r ->
        let mass = Array.sum r
        let mean = dot_prod r data / mass
        { Weight = mass / float data.Length
          Mean = mean
          Variance = Array.sum (Array.map2 (fun w x -> w * (x - mean) ** 2.0) r data) / mass })

let data = Array.init 67 (fun i -> (if i % 3 = 0 then 4.0 else -1.0) + sin (float i * 1.7) * cos (float i * 0.3))
let start = [| for m in [| -2.0; 1.0 |] -> { Weight = 0.5; Mean = m; Variance = 1.0 } |]

for c in Array.fold (fun components _ -> improve data components) start [| 1 .. 8 |] do
    printfn "%.5f %9.5f %.5f" c.Weight c.Mean c.Variance
