// Valid F#, but these rows certainly differ in length.
let short = [| 1.0 |]
let long = [| 2.0; 3.0 |]

matrixPrint [| short; long |] // rejected: length
