// Blurs, finds edges in, and thresholds a byte image.
let image = Array2D.init 9 14 (fun y x -> if (x - 6) * (x - 6) + 3 * (y - 4) * (y - 4) < 22 then 220uy else byte (x * y % 17))
let clamp lo hi = max lo >> min hi

let convolve (kernel: int[,]) (source: byte[,]) =
    let height, width = Array2D.length1 source, Array2D.length2 source
    Array2D.init height width (fun y x ->
        let mutable total = 0
        for dy in -1 .. 1 do
            for dx in -1 .. 1 do
                total <- total + kernel[dy + 1, dx + 1] * int source[clamp 0 (height - 1) (y + dy), clamp 0 (width - 1) (x + dx)]
        total)

let outer (a: int[]) (b: int[]) = Array2D.init 3 3 (fun i j -> a[i] * b[j])
let smooth, slope = [| 1; 2; 1 |], [| -1; 0; 1 |]

let otsu (source: byte[,]) =
    let histogram = Array.zeroCreate<int> 256
    source |> Array2D.iter (fun v -> histogram[int v] <- histogram[int v] + 1)
    let counts = Array.scan (+) 0 histogram
    let masses = histogram |> Array.mapi (*) |> Array.scan (+) 0
    [| 1 .. 255 |]
    |> Array.filter (fun t -> counts[t] > 0 && counts[t] < source.Length)
    |> Array.maxBy (fun t ->
        let dark, light = float counts[t], float (source.Length - counts[t])
        dark * light * pown (float masses[t] / dark - float (masses[256] - masses[t]) / light) 2)
    |> byte

let blurred = convolve (outer smooth smooth) image |> Array2D.map (fun v -> byte (v / 16))
let gx, gy = convolve (outer smooth slope) blurred, convolve (outer slope smooth) blurred
let edges = gx |> Array2D.mapi (fun y x v -> float (v * v + gy[y, x] * gy[y, x]) |> sqrt |> fun g -> byte (min 255.0 (g / 3.0)))
let threshold = otsu edges
printfn "threshold 0x%02X" threshold

edges |> Array2D.iteri (fun _ x v ->
    printf "%s" (if v >= threshold then "#" else ".")
    if x = edges.GetLength 1 - 1 then printfn "")
