/// How many numbers fall in each of some equal bins between -4 and 4. The outer bins take the rest.
module histogram

let histogram (xs: Vector) (bins: int) =
    let counts = Array.zeroCreate bins
    for x in xs do
        let bin = int ((x + 4.0) * (float bins / 8.0)) |> max 0 |> min (bins - 1)
        counts[bin] <- counts[bin] + 1
    counts
