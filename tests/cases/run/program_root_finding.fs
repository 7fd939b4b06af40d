// Root finders that report how they ended with a union.
type Outcome =
    | Converged of root: float * iterations: int
    | NoBracket
    | Stalled of float

let rec bisect f lo hi count =
    let mid = (lo + hi) / 2.
    if sign (f lo: float) = sign (f hi) then NoBracket
    elif hi - lo < 1e-10 then Converged(mid, count)
    elif sign (f mid) = sign (f lo) then bisect f mid hi (count + 1)
    else bisect f lo mid (count + 1)

let newton f x0 =
    let derivative x = (f (x + 1e-6) - f (x - 1e-6)) / 2e-6
    let rec go x =
        function
        | 50 -> Stalled x
        | n when abs (f x) < 1e-9 -> Converged(x, n)
        | n -> go (x - f x / derivative x) (n + 1)
    go x0 0

let report name outcome =
    match outcome with
    | Converged(root, n) -> printfn "%-10s %12.8f after %2d" name root n
    | NoBracket -> printfn "%-10s no sign change" name
    | Stalled _ -> printfn "%-10s stalled" name

let kepler e m = fun anomaly -> anomaly - e * sin anomaly - m
report "kepler" <| newton (kepler 0.6 1.0) 1.0
report "cosine" <| bisect (fun x -> cos x - x) 0. 1. 0
report "square" <| bisect (fun x -> x * x + 1.) 0. 1. 0
report "cycle" <| newton (fun x -> x ** 3. - 2. * x + 2.) 0.
