// A biquad, a windowed-sinc filter and 16-bit quantisation, in float32.
module Dsp =
    let pi = float32 System.Math.PI

    type Biquad = { B0: float32; B1: float32; B2: float32; A1: float32; A2: float32 }

    let lowPass cutoff q =
        let w = 2.0f * pi * cutoff
        let alpha = sin w / (2.0f * q)
        let a0 = 1.0f + alpha
        let b = (1.0f - cos w) / a0
        { B0 = b / 2.0f; B1 = b; B2 = b / 2.0f; A1 = -2.0f * cos w / a0; A2 = (1.0f - alpha) / a0 }

    let run filter samples =
        samples
        |> Array.mapFold (fun (z1, z2) x ->
            let y = filter.B0 * x + z1
            y, (filter.B1 * x - filter.A1 * y + z2, filter.B2 * x - filter.A2 * y)) (0.0f, 0.0f)
        |> fst

    let sincTaps count cutoff =
        let raw =
            Array.init count (fun i ->
                let t = float32 (i - count / 2)
                let hann = 0.5f + 0.5f * cos (2.0f * pi * t / float32 count)
                hann * (if t = 0.0f then 2.0f * cutoff else sin (2.0f * pi * cutoff * t) / (pi * t)))
        let gain = Array.sum raw
        raw |> Array.map (fun x -> x / gain)

    let convolve (taps: float32[]) samples =
        Array.windowed taps.Length samples |> Array.map (Array.map2 (*) (Array.rev taps) >> Array.sum)

    let decibels samples = 10.0f * log10 (Array.averageBy (fun x -> x * x) samples)

let tone frequency = Array.init 120 (fun i -> sin (2.0f * Dsp.pi * frequency * float32 i))

for frequency in [| 0.02f; 0.1f; 0.2f |] do
    let iir = tone frequency |> Dsp.run (Dsp.lowPass 0.1f 0.7071f) |> Array.skip 20
    let fir = tone frequency |> Dsp.convolve (Dsp.sincTaps 11 0.1f)
    printfn "%.2f: %6.2f dB %6.2f dB" frequency (Dsp.decibels iir) (Dsp.decibels fir)

let quantise x = int16 (max -128.0f (min 127.0f (round (tanh (2.0f * x) * 140.0f))))
printfn "%A" (tone 0.07f |> Array.take 10 |> Array.map quantise)
