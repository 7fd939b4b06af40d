// Sorting is right and stable at every small length, where runs are uneven or empty.
let isStablySorted before (pairs: (int * int)[]) =
    Array.pairwise pairs |> Array.forall (fun ((a, i), (b, j)) -> before a b || (a = b && i < j))

let holdsAt n =
    let pairs = Array.init n (fun i -> (i * i * 7 + n * i) % 5, i)
    let shuffled = Array.init n (fun i -> float (i * 101 % n))
    isStablySorted (<) (Array.sortBy fst pairs)
    && isStablySorted (>) (Array.sortByDescending fst pairs)
    && Array.sort pairs = Array.sortBy fst pairs
    && Array.sort shuffled = Array.init n float

printfn "%A" ([| 0 .. 40 |] |> Array.filter (holdsAt >> not))
