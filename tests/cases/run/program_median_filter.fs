// Median, erosion and bilinear resampling of an image of RGB records.
type Rgb = { R: byte; G: byte; B: byte }

let luma { R = r; G = g; B = b } = byte ((77 * int r + 150 * int g + 29 * int b) >>> 8)
let picture = Array.init 13 (fun y -> Array.init 21 (fun x -> { R = byte (x * 12); G = byte (y * x * 5); B = byte (255 - y * 19) }))

let neighbourhood (image: 'p[][]) y x = image.[y - 1 .. y + 1] |> Array.collect (fun row -> row.[x - 1 .. x + 1])
let filterWith pick (image: 'p[][]) = image |> Array.mapi (fun y row -> row |> Array.mapi (fun x _ -> pick (neighbourhood image y x)))
let median values = (Array.sort values).[Array.length values / 2]

let resize height width (image: byte[][]) =
    let locate count size i =
        let position = float32 i * float32 (size - 1) / float32 (count - 1)
        let low = min (int position) (size - 2)
        low, position - float32 low
    let mix a b t = a + (b - a) * t
    Array.init height (fun i ->
        let y, v = locate height image.Length i
        Array.init width (fun j ->
            let x, u = locate width image.[0].Length j
            let along (row: byte[]) = mix (float32 row.[x]) (float32 row.[x + 1]) u
            mix (along image.[y]) (along image.[y + 1]) v + 0.5f |> byte))

let grey = Array.map (Array.map luma) picture

for image in [| filterWith median grey; filterWith Array.min grey |] do
    for row in resize 3 9 image do
        printfn "%A" row
