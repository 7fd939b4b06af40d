// Valid F#, but every row here is one array.
let marked n =
    let m = Array.create n (Array.create n 0.0)
    m[0][1] <- 1.0 // rejected: more than once
    m

matrixPrint (marked 3)
