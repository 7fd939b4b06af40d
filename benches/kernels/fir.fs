/// A signal through a finite impulse response filter, in single precision.
module fir

let fir (signal: float32[]) (taps: float32[]) =
    Array.init (signal.Length - taps.Length + 1) (fun i -> taps |> Array.mapi (fun k tap -> tap * signal[i + k]) |> Array.sum)
