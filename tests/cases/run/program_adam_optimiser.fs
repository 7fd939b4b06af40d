// Logistic regression by Adam, with the optimiser's arrays in a record that each step writes.
type Adam = { Parameters: float32[]; First: float32[]; Second: float32[] }

let update (adam: Adam) t (gradient: float32[]) =
    let b1, b2 = 0.9f, 0.999f
    gradient |> Array.iteri (fun i g ->
        adam.First[i] <- b1 * adam.First[i] + (1.f - b1) * g
        adam.Second[i] <- b2 * adam.Second[i] + (1.f - b2) * g * g
        let m, v = adam.First[i] / (1.f - pown b1 t), adam.Second[i] / (1.f - b2 ** float32 t)
        adam.Parameters[i] <- adam.Parameters[i] - 0.1f * m / (sqrt v + 1e-8f))

let features = Array.init 37 (fun i -> [| 1.f; sin (float32 i); cos (float32 (3 * i)) |])
let labels = features |> Array.mapi (fun i x -> if x[1] - 0.5f * x[2] > 0.2f <> (i % 9 = 0) then 1.f else 0.f)
let predict w x = 1.f / (1.f + exp (-(Array.map2 (*) w x |> Array.sum)))

let fit () =
    let zeros () = Array.zeroCreate 3
    let adam = { Parameters = zeros (); First = zeros (); Second = zeros () }
    for t in 1 .. 25 do
        let errors = Array.map2 (fun x y -> predict adam.Parameters x - y) features labels
        Array.init 3 (fun j -> Array.fold2 (fun s e (x: float32[]) -> s + e * x[j]) 0.f errors features) |> update adam t
    adam.Parameters

fit () |> Array.iter (printfn "%.3f")
