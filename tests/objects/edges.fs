/// One kernel for each way in which vector code reaches memory.
module edges

let scaled (v: float[]) = v |> Array.map (fun x -> 2.0 * x)
let total (v: float[]) = Array.sum v
let reversed (v: float[]) = Array.rev v
let smoothed (v: float[]) = Array.init v.Length (fun i -> if i = 0 || i = v.Length - 1 then v[i] else v[i - 1] + v[i + 1])
let shifted (v: float[]) = v |> Array.mapi (fun i x -> if x < float v.Length then v[i + 1] else 0.0)
let singles (v: float32[]) = v |> Array.map (fun x -> x + 1.0f)
let bytes (v: byte[]) = v |> Array.map (fun x -> x + 1uy)

let centred (m: float[][]) =
    m |> Array.map (fun row ->
        let sum = Array.sum row
        row |> Array.map (fun x -> x - sum))

let columnTotals (m: float[][]) width = Array.init width (fun j -> m |> Array.sumBy (fun row -> row[j]))
