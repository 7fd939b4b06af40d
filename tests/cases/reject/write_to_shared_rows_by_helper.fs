// Valid F#, but this caller's rows are all one array.
let bump (m: int[][]) = m[0][0] <- 1 // rejected: more than once

bump (Array.init 2 (fun _ -> [| 0 |]))
bump (Array.create 2 [| 0 |])
