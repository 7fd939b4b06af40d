module main

open vadd

let a = [| 1.0; 2.0; 3.0 |]
let b = [| 10.0; 20.0; 30.0; 40.0; 50.0 |]

vectorPrint (vadd a b)
numberPrint (normOfSum a b a)
