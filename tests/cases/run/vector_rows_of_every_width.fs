// Rows that are spread over lanes move in tiles: every width and height must reach each element once, and no other.
let table rows width = Array.init rows (fun i -> Array.init width (fun j -> float ((i * 31 + j * 7) % 19)))

let digest (m: float[][]) =
    let mutable total = 0
    for row in m do
        for x in row do
            total <- (total * 31 + int x) % 1000003
    total

[<DontInline>]
let foldEach (m: float[][]) = m |> Array.map (fun row -> row |> Array.fold (fun s x -> x - s) 0.0 |> abs)

[<DontInline>]
let scaleEach (m: float[][]) =
    m |> Array.map (fun row ->
        let last = row |> Array.fold (fun s x -> x - s) 0.0 |> abs
        row |> Array.map (fun x -> x * last))

[<DontInline>]
let shiftSingles (m: float32[][]) =
    m |> Array.map (fun row ->
        let last = row |> Array.fold (fun s x -> x - s) 0.0f |> abs
        Array.init (row.Length - 1) (fun j -> row[j + 1] + last))

[<DontInline>]
let foldFlat (cells: int[]) width =
    Array.init (cells.Length / width) (fun i ->
        let mutable s = 0
        for j in 0 .. width - 1 do
            s <- 3 * s + cells[i * width + j]
        s &&& 1023)

[<DontInline>]
let pickColumns (m: float[][]) (chosen: int[]) =
    assert (m[0].Length = 7)
    chosen |> Array.map (fun i ->
        let row = m[i]
        if i % 3 = 0 then [| row[6]; row[4]; row[6] + 1.0; row[5]; 2.0 |]
        else [| row[2] * row[0]; row[3]; row[1]; sqrt (row[6] * row[6]); row[0] |])

for rows in [| 1; 7; 33; 70 |] do
    let mutable total = 0
    for width in [| 1; 2; 3; 4; 5; 15; 16; 17; 35 |] do
        let m = table rows width
        let singles = m |> Array.map (Array.map float32) |> shiftSingles |> Array.map (Array.map float)
        let flat = foldFlat (m |> Array.collect (Array.map int)) width |> Array.map float
        total <- total + digest [| foldEach m |] + digest (scaleEach m) + digest singles + digest [| flat |]
    printfn "%d %d" total (digest (pickColumns (table 5 7) (Array.init rows (fun i -> i * i % 5))))
