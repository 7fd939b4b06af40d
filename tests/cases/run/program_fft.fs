// A recursive FFT over a complex record, against an in-place one over two arrays.
open System

type Complex =
    { Re: float; Im: float }
    static member (+)(a, b) = { Re = a.Re + b.Re; Im = a.Im + b.Im }
    static member (-)(a, b) = { Re = a.Re - b.Re; Im = a.Im - b.Im }
    static member (*)(a, b) = { Re = a.Re * b.Re - a.Im * b.Im; Im = a.Re * b.Im + a.Im * b.Re }
    static member Polar(r, angle) = { Re = r * cos angle; Im = r * sin angle }
    member this.Magnitude = sqrt (this.Re * this.Re + this.Im * this.Im)

let rec fft (xs: Complex[]) =
    match xs.Length with
    | 0 | 1 -> xs
    | n ->
        let even = fft [| for i in 0 .. 2 .. n - 1 -> xs[i] |]
        let odd =
            fft [| for i in 1 .. 2 .. n - 1 -> xs[i] |]
            |> Array.mapi (fun k z -> Complex.Polar(1.0, -2.0 * Math.PI * float k / float n) * z)
        Array.append (Array.map2 (+) even odd) (Array.map2 (-) even odd)

let swap (a: 'T[]) i j =
    let t = a[i]
    a[i] <- a[j]
    a[j] <- t

let fftInPlace (re: float[]) (im: float[]) =
    let n = re.Length
    let mutable j = 0
    for i in 1 .. n - 1 do
        let mutable bit = n >>> 1
        while j &&& bit <> 0 do
            j <- j ^^^ bit
            bit <- bit >>> 1
        j <- j ||| bit
        if i < j then
            swap re i j
            swap im i j
    let mutable len = 2
    while len <= n do
        for start in 0 .. len .. n - 1 do
            for k in 0 .. len / 2 - 1 do
                let angle = -2.0 * Math.PI * float k / float len
                let p, q = start + k, start + k + len / 2
                let tr = re[q] * cos angle - im[q] * sin angle
                let ti = re[q] * sin angle + im[q] * cos angle
                re[q] <- re[p] - tr; im[q] <- im[p] - ti
                re[p] <- re[p] + tr; im[p] <- im[p] + ti
        len <- len * 2

let spectrum (signal: float[]) =
    let re, im = Array.copy signal, Array.zeroCreate signal.Length
    fftInPlace re im
    Array.map2 (fun a b -> sqrt (a * a + b * b)) re im

let signal = Array.init 16 (fun i -> sin (0.9 * float i) + 0.25 * float (i % 3))
let recursive = signal |> Array.map (fun x -> { Re = x; Im = 0.0 }) |> fft |> Array.map (fun z -> z.Magnitude)
vectorPrint recursive[..8]
printfn "%b" (Array.forall2 (fun a b -> abs (a - b) < 1e-12) recursive (spectrum signal))
