// Valid F#, but the state of this fold is a function.
let addAll = Array.fold (fun f x -> f >> (+) x) id [| 1; 2 |] // rejected: function

printfn "%d" (addAll 0)
