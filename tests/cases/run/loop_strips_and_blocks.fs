// Ordered loops whose terms run ahead in strips, and nests that are blocked or split, at lengths around each boundary.
[<DontInline>]
let wave n = Array.init n (fun i -> float (i * 7 % 11 - 5))

[<DontInline>]
let decayed (xs: float[]) first =
    let mutable total = 0.0
    let mutable best = -1
    for i in first .. xs.Length - 1 do
        let size = floor (sqrt (abs xs[i] * float i))
        total <- (3.0 * total + size) % 1009.0
        if size > total then best <- i
    total, best

[<DontInline>]
let binned (xs: float[]) =
    let counts = Array.zeroCreate 5
    for x in xs do
        let bin = int ((x + 5.0) * 0.5) |> max 0 |> min 4
        counts[bin] <- counts[bin] + 1
    counts

[<DontInline>]
let atTheTop count =
    let mutable total = 0.0
    for i in System.Int32.MaxValue - (count - 1) .. System.Int32.MaxValue do
        total <- (2.0 * total + floor (sqrt (float i))) % 1013.0
    total

[<DontInline>]
let lowerProducts (m: float[][]) (points: float[][]) =
    points |> Array.sumBy (fun p -> m |> Array.mapi (fun i row -> dot_prod row[..i] p) |> sqnorm)

[<DontInline>]
let product (a: float[][]) (b: float[][]) =
    a |> Array.map (fun row -> Array.init b[0].Length (fun j -> row |> Array.mapi (fun k x -> x * b[k][j]) |> Array.sum))

[<DontInline>]
let relaxed (u: float[][]) =
    u |> Array.mapi (fun i row ->
        row |> Array.mapi (fun j x ->
            if i = 0 || j = 0 || i = u.Length - 1 || j = row.Length - 1 then x
            else u[i - 1][j] + 2.0 * u[i + 1][j] + 3.0 * row[j - 1] - row[j + 1]))

let table height width = Array.init height (fun i -> (wave (width + i))[i..])
let digest (m: float[][]) = Array.concat m |> Array.fold (fun sum x -> (3.0 * sum + x) % 10007.0) 0.0

for n in [| 0; 1; 63; 64; 65; 128; 200 |] do
    printfn "%A %A %A %.0f" (decayed (wave n) 0) (decayed (wave n) 3) (binned (wave n)) (atTheTop (n + 1))

for n, d in [| 1, 1; 2, 2; 3, 9; 33, 3; 37, 10; 6, 35 |] do
    let square, points = table d d, table n d
    printfn "%.0f %.0f %.0f" (lowerProducts square points) (digest (product points square)) (digest (relaxed points))
