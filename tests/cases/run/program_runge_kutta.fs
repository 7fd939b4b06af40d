// The Lorenz system by RK4, over a record with operators.
[<Struct>]
type V3 =
    { X: float; Y: float; Z: float }
    static member Zero = { X = 0.0; Y = 0.0; Z = 0.0 }
    static member (+)(a: V3, b: V3) = { X = a.X + b.X; Y = a.Y + b.Y; Z = a.Z + b.Z }
    static member (*)(k: float, a: V3) = { X = k * a.X; Y = k * a.Y; Z = k * a.Z }
    static member (~-)(a: V3) = -1.0 * a
    member v.Norm = sqrt (v.X ** 2.0 + v.Y ** 2.0 + v.Z ** 2.0)
    member v.DistanceTo(other: V3) = (v + -other).Norm

let rk4 (f: V3 -> V3) (h: float) (y: V3) =
    let k1 = f y
    let k2 = f (y + h / 2.0 * k1)
    let k3 = f (y + h / 2.0 * k2)
    let k4 = f (y + h * k3)
    y + h / 6.0 * (k1 + 2.0 * k2 + 2.0 * k3 + k4)

let lorenz { X = x; Y = y; Z = z } =
    { X = 10.0 * (y - x); Y = x * (28.0 - z) - y; Z = x * y - 8.0 / 3.0 * z }

let path = [| 1..200 |] |> Array.scan (fun y _ -> rk4 lorenz 0.01 y) { V3.Zero with X = 1.0 }

for i in 0..50..200 do
    printfn $"t=%.2f{float i * 0.01} x=%8.4f{path[i].X} |y|=%.4f{path[i].Norm}"

printfn "%A" (1.0 / float path.Length * Array.sum path)
printfn "arc %.4f" (path |> Array.pairwise |> Array.sumBy (fun (a, b) -> a.DistanceTo b))
