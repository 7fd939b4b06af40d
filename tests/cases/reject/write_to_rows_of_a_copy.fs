// Valid F#, but a copied matrix shares its rows with the original.
let cleared (m: float[][]) =
    let copy = Array.copy m
    copy[0][0] <- 0.0
    copy

let original = [| [| 1.0 |] |]
matrixPrint (cleared original)
matrixPrint original // rejected: another name
