/// A stable merge sort.
module internal Sort

/// In the order of `compare`, where NaN comes first.
let private precedes (a: 'a) (b: 'a) : bool =
    if Prim.holdsNumbers [| a |] then Prim.select (a <> a) (b = b) (a < b) else compare a b < 0

/// Merges ever longer runs, from one buffer into the other and back.
let private mergeSort (key: 'a -> 'key) (xs: 'a[]) : 'a[] =
    let count = xs.Length
    let mutable source = Prim.slice xs 0 count
    let mutable target = Prim.blank count xs
    let mutable width = 1
    while width < count do
        let mutable start = 0
        while start < count do
            let middle = start + min width (count - start)
            let stop = middle + min width (count - middle)
            let mutable left = start
            let mutable right = middle
            for next in start .. stop - 1 do
                let takesRight = left = middle || (right < stop && precedes (key source[right]) (key source[left]))
                // Which side is next cannot be predicted, so nothing branches on it.
                target[next] <- source[Prim.select takesRight right left]
                left <- left + Prim.select takesRight 0 1
                right <- right + Prim.select takesRight 1 0
            start <- stop
        let merged = target
        target <- source
        source <- merged
        width <- width + min width (count - width)
    source

[<DontInline>]
let ascending (xs: 'a[]) : 'a[] = mergeSort id xs

/// The indices of `keys`, from that of the least key to that of the greatest.
[<DontInline>]
let order (keys: 'key[]) : int[] =
    let entries = Prim.build keys.Length (fun i -> Prim.item keys i, i)
    Sugar.mapArray (mergeSort fst entries) snd
