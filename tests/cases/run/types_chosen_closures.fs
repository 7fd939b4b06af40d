// Closures are chosen by a recursion, kept in options and variables, and returned with what they capture.
let rec pick n : int -> int =
    if n = 0 then (fun x -> -x)
    elif n % 5 = 0 then (fun x -> x + n)
    else pick (n - 1)

let maybe n = if n > 0 then Some(fun x -> x * n) else None

let combined n =
    let mutable f = pick n
    if n = 7 then f <- f >> f
    match maybe (n - 3) with
    | Some g -> g (f 1)
    | None -> f 1

printfn "%A" (Array.init 12 combined)

let rec sumWith (f: int -> int) n = if n = 0 then f 0 else f n + sumWith (fun x -> x + n) (n - 1)
printfn "%d" (sumWith abs 4)
