// Valid F#, but a function cannot assign a top-level variable.
let mutable calls = 0

let counted x =
    calls <- calls + 1 // rejected: calls
    x

printfn "%d" (counted 1)
