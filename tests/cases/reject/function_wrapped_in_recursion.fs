// Valid F#, but each level would need its own version of `repeat`.
let rec repeat (f: int -> int) n =
    if n = 0 then f 0 else repeat (fun x -> f (f x)) (n - 1) // rejected: recursion

printfn "%d" (repeat abs 3)
