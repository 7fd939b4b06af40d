// Shades spheres and a plane as text, with optional hits and one bounce.
type Vec = float * float * float

let inline (+.) ((a, b, c): Vec) ((x, y, z): Vec) = a + x, b + y, c + z
let inline ( *. ) k ((x, y, z): Vec) = k * x, k * y, k * z
let dot ((a, b, c): Vec) ((x, y, z): Vec) = a * x + b * y + c * z
let unit v = (1.0 / sqrt (dot v v)) *. v

type Shape =
    | Sphere of centre: Vec * radius: float
    | Floor of height: float

type Hit = { Distance: float; Normal: Vec }

let intersect origin direction shape =
    match shape with
    | Sphere(centre, radius) ->
        let offset = origin +. -1.0 *. centre
        let b = dot offset direction
        let discriminant = b * b - dot offset offset + radius * radius
        if discriminant < 0.0 then None
        else
            let t = -b - sqrt discriminant
            Some { Distance = t; Normal = unit (offset +. t *. direction) }
    | Floor height ->
        let (_, y, _), (_, dy, _) = origin, direction
        if dy >= 0.0 then None else Some { Distance = (height - y) / dy; Normal = 0.0, 1.0, 0.0 }
    |> Option.bind (fun hit -> if hit.Distance > 1e-6 then Some hit else None)

let scene = [| Sphere((-0.6, 0.0, 3.0), 1.0); Sphere((1.3, -0.4, 2.6), 0.6); Floor -1.0 |]
let light = unit (1.0, 2.0, -1.5)

let rec trace depth origin direction =
    match Array.choose (intersect origin direction) scene with
    | [||] -> 0.0
    | hits ->
        let hit = hits |> Array.minBy (fun h -> h.Distance)
        let point = origin +. hit.Distance *. direction
        let lit = scene |> Array.forall (intersect point light >> Option.isNone)
        let diffuse = if lit then max 0.0 (dot hit.Normal light) else 0.0
        let bounce = direction +. (-2.0 * dot direction hit.Normal) *. hit.Normal
        0.8 * diffuse + (if depth > 0 then 0.2 * trace (depth - 1) point bounce else 0.0)

let shades = [| "."; ":"; "-"; "+"; "*"; "#" |]

for row in 0 .. 7 do
    for column in 0 .. 23 do
        let brightness = trace 1 (0.0, 0.0, 0.0) (unit (float (column - 12) / 14.0, float (3 - row) / 7.0, 1.0))
        printf "%s" shades[int (brightness * 5.9)]
    printfn ""
