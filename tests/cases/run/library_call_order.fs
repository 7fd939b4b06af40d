// The library calls a user's function in F#'s order, and no more often.
let xs = [| 3; 1; 2 |]

let traced name run =
    printf "%s:" name
    run (fun x -> printf " %d" x; x) |> ignore
    printfn ""

traced "sumBy" (fun see -> Array.sumBy see xs)
traced "sumBy int64" (fun see -> Array.sumBy (see >> int64) xs)
traced "averageBy" (fun see -> Array.averageBy (see >> float) xs)
traced "minBy" (fun see -> Array.minBy see xs)
traced "sortBy" (fun see -> Array.sortBy see xs)
traced "sortBy one" (fun see -> Array.sortBy see xs[..0])
traced "filter" (fun see -> Array.filter (fun x -> see x > 1) xs)
traced "partition" (fun see -> Array.partition (fun x -> see x > 1) xs)
traced "choose" (fun see -> Array.choose (see >> Some) xs)
traced "collect" (fun see -> Array.collect (fun x -> Array.create (see x) 0) xs)
traced "find" (fun see -> Array.find (fun x -> see x = 1) xs)
traced "forall" (fun see -> Array.forall (fun x -> see x > 1) xs)
traced "foldBack" (fun see -> Array.foldBack (fun x s -> see x + s) xs 0)
traced "reduceBack" (fun see -> Array.reduceBack (fun x s -> see x + s) xs)
traced "scan" (fun see -> Array.scan (fun s x -> see x + s) 0 xs)
traced "init of rows" (fun see -> Array.init 2 (fun i -> Array.create 2 (see i)))
traced "Array2D.init" (fun see -> Array2D.init 2 2 (fun i j -> see (10 * i + j)))
