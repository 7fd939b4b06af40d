// The Haar transform by recursion on halves, thresholded and inverted.
let rec forward (signal: float[]) : float[] =
    if signal.Length = 1 then signal else
    let pairs = Array.chunkBySize 2 signal
    let means, details = pairs |> Array.map (fun p -> (p.[0] + p.[1]) / 2.0, (p.[0] - p.[1]) / 2.0) |> Array.unzip
    Array.append (forward means) details

let rec inverse (coefficients: float[]) =
    if coefficients.Length = 1 then coefficients
    else
        let coarse, details = Array.splitAt (coefficients.Length / 2) coefficients
        Array.zip (inverse coarse) details |> Array.collect (fun (m, d) -> [| m + d; m - d |])

let shrink limit x = float (sign x) * max 0.0 (abs x - limit)
let signal = [| 4.; 4.2; 3.9; 4.1; 9.; 9.3; 1.; 0.8 |]
printfn "%A" (forward signal)
signal |> forward |> Array.map (shrink 0.2) |> inverse |> vectorPrint
