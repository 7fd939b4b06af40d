// Summaries of a sample that has gaps: moments, quantiles, a histogram and rank correlation.
open System

type Summary = { Count: int; Mean: float; M2: float } with
    member s.Variance = if s.Count < 2 then nan else s.M2 / float (s.Count - 1)
    member s.Add x =
        let delta = x - s.Mean
        let mean = s.Mean + delta / float (s.Count + 1)
        { Count = s.Count + 1; Mean = mean; M2 = s.M2 + delta * (x - mean) }

let summarise = Array.fold (fun (s: Summary) x -> s.Add x) { Count = 0; Mean = 0.0; M2 = 0.0 }

let quantile p (xs: float[]) =
    let sorted = Array.sort xs
    let position = p * float (xs.Length - 1)
    let below, above = int (floor position), int (ceil position)
    sorted[below] + (position % 1.0) * (sorted[above] - sorted[below])

let ranks (xs: float[]) =
    let result = Array.zeroCreate xs.Length
    Array.indexed xs |> Array.sortBy snd |> Array.iteri (fun rank (i, _) -> result[i] <- float rank)
    result

let pearson xs ys =
    let centre (v: float[]) = let mean = Array.average v in Array.map (fun x -> x - mean) v
    let a, b = centre xs, centre ys
    dot_prod a b / Math.Sqrt(sqnorm a * sqnorm b)

let raw = [| 2.3; nan; 4.1; 0.7; 9.9; 3.3; infinity; 5.6; 1.2; 3.9; 4.4; 7.05 |]
let sample, gaps = Array.partition Double.IsFinite raw
let summary = summarise sample
printfn $"n = {summary.Count}, dropped {gaps.Length}, mean {Math.Round(summary.Mean, 2)}, sd %.4f{sqrt summary.Variance}"
printfn "%A" ([| 0.0; 0.25; 0.5; 0.75; 1.0 |] |> Array.map (fun p -> quantile p sample))
printfn "%f" (summarise sample[..0]).Variance

for low in 0.0 .. 2.5 .. 7.5 do
    printf "%4.1f | " low
    for _ in sample |> Array.filter (fun x -> low <= x && x < low + 2.5) do printf "#"
    printfn ""

let response = sample |> Array.map (fun x -> exp (x / 2.0) - 3.0 * sin x)
printfn "%.5f %.5f" (pearson sample response) (pearson (ranks sample) (ranks response))
