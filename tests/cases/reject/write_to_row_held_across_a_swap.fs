// Valid F#, but once rows have moved, it is not known which of them `held` is.
let poked (m: int[][]) i =
    let held = m[0]
    m[i] <- [| 5 |]
    m[0][0] <- 7
    held[0] // rejected: another name
