// A function that can end only by failing still makes its tail calls in constant memory.
let rec search (candidate: int) : int =
    if candidate < 1_000_000 then search (candidate + 1) else failwith "nothing was found" // fails: nothing was found

printfn "searching"
printfn "%d" (search 0)
