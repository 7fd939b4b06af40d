// Andrew's monotone chain with an array for a stack, against a recursive quickhull.
type Point = { X: int; Y: int }

let turn o a b = int64 (a.X - o.X) * int64 (b.Y - o.Y) - int64 (a.Y - o.Y) * int64 (b.X - o.X)

let chain (points: Point[]) =
    let stack = Array.zeroCreate<Point> points.Length
    let mutable top = 0
    for p in points do
        while top >= 2 && turn stack[top - 2] stack[top - 1] p <= 0L do
            top <- top - 1
        stack[top] <- p
        top <- top + 1
    Array.sub stack 0 (top - 1)

let monotone points = Array.append (chain (Array.sort points)) (chain (Array.sortDescending points))

let quickhull (points: Point[]) =
    let rec side a b candidates =
        let outside = candidates |> Array.filter (fun p -> turn a b p < 0L)
        if outside.Length = 0 then [| a |]
        else
            let far = outside |> Array.minBy (turn a b)
            Array.concat [| side a far outside; side far b outside |]
    let left, right = Array.min points, Array.max points
    Array.append (side left right points) (side right left points)

let points = Array.init 25 (fun i -> { X = i * 7919 % 101; Y = i * i * 31 % 97 })
let hull = monotone points
printfn "%A" (hull |> Array.map (fun p -> p.X, p.Y) |> Array.truncate 6)
printfn "%b" (hull = quickhull points)
printfn "area %.1f" (float (Array.pairwise hull |> Array.sumBy (fun (a, b) -> turn hull[0] a b)) / 2.0)
