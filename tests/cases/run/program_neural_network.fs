// A two-layer network learns XOR by backpropagation; the layers are nested records.
type Layer = { W: float[][]; B: float[] }
type Network = { Hidden: Layer; Output: Layer }

let σ x = 1.0 / (1.0 + exp -x)

let layer inputs outputs seed =
    { W = Array.init outputs (fun o -> Array.init inputs (fun i -> sin (float (seed + 7 * o + 3 * i))))
      B = Array.zeroCreate outputs }

let apply activation l x = Array.map2 (fun w b -> activation (dot_prod w x + b)) l.W l.B

let descend η l (δ: float[]) x =
    { W = Array.map2 (fun w d -> Array.map2 (fun wi xi -> wi - η * d * xi) w x) l.W δ
      B = Array.map2 (fun b d -> b - η * d) l.B δ }

let train net (x, target) =
    let h = apply tanh net.Hidden x
    let δ = apply σ net.Output h |> Array.map (fun y -> y - target)
    let δ' = Array.map2 (fun column hi -> dot_prod column δ * (1.0 - hi * hi)) (Array.transpose net.Output.W) h
    { Hidden = descend 0.5 net.Hidden δ' x; Output = descend 0.5 net.Output δ h }

let data = [| for a in 0..1 do for b in 0..1 -> [| float a; float b |], float (a ^^^ b) |]
let rec epochs n net = if n = 0 then net else epochs (n - 1) (Array.fold train net data)
let net = epochs 80 { Hidden = layer 2 3 1; Output = layer 3 1 2 }

for x, target in data do
    printfn "%A %g %.4f" x target (x |> apply tanh net.Hidden |> apply σ net.Output |> Array.head)
