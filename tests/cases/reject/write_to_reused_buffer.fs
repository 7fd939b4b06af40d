// Valid F#, but each element is the one buffer, which later iterations overwrite.
let states n =
    let buffer = [| 0 |]
    let history =
        Array.init n (fun i ->
            buffer[0] <- i
            buffer)
    history[0][0] // rejected: another name

printfn "%d" (states 2)
