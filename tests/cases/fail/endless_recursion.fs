// A call that never returns is not a tail call for that.
let rec runaway x = 1.0 + sqrt (runaway x) // fails: too deep

printfn "%f" (runaway 1.0)
