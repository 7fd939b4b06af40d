// Buffers change places in variables, in a fold's state, in a function's result and in a recursion.
let relax (source: float[]) (target: float[]) =
    for i in 1 .. source.Length - 2 do
        target[i] <- 0.5 * (source[i - 1] + source[i + 1]) + 1.0

let start () = Array.init 5 float

let rotating steps =
    let mutable older, old, next = start (), start (), start ()
    for _ in 1 .. steps do
        for i in 0 .. 4 do
            next[i] <- older[i] + old[4 - i]
        let held = older
        older <- old
        old <- next
        next <- held
    old

let step (source, target) =
    relax source target
    target, source

let rec recursively steps source target =
    if steps = 0 then
        source
    else
        relax source target
        recursively (steps - 1) target source

vectorPrint (rotating 5)
vectorPrint (fst (Array.fold (fun buffers _ -> step buffers) (start (), start ()) [| 1 .. 3 |]))
vectorPrint (recursively 3 (start ()) (start ()))

let a, b = start (), start ()
recursively 200_001 a b |> ignore
vectorPrint a
vectorPrint b
