// Valid F#, but F~ has no null to stand for a row.
let m: float[][] = Array.zeroCreate 3 // rejected: Array.init

m[0] <- [| 1.0 |]
