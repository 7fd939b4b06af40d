/// Each number's distance from the mean, in standard deviations, clipped to three.
module standardise

let standardise (xs: Vector) =
    let mean = Array.average xs
    let scale = 1.0 / sqrt (xs |> Array.averageBy (fun x -> (x - mean) * (x - mean)))
    xs |> Array.map (fun x -> (x - mean) * scale |> max -3.0 |> min 3.0)
