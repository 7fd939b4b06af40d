/// A stable merge sort.
module internal Sort

/// In the order of `compare`, where NaN comes first.
let private precedes (a: 'a) (b: 'a) : bool =
    if Prim.holdsNumbers [| a |] then b = b && not (a >= b) else compare a b < 0

/// Merges the runs on either side of `middle`, whose lengths differ by one at most.
///
/// It works from both ends at once. The two chains of comparisons overlap in the processor, and
/// neither can run off a run before they meet.
let private merge (key: 'a -> 'key) (source: 'a[]) (target: 'a[]) (start: int) (middle: int) (stop: int) : unit =
    let mutable left = start
    let mutable right = middle
    let mutable lastLeft = middle - 1
    let mutable lastRight = stop - 1
    let half = (stop - start) / 2
    for i in 0 .. half - 1 do
        // Which side is next cannot be predicted, so nothing branches on it.
        let takesRight = precedes (key source[right]) (key source[left])
        target[start + i] <- source[Prim.select takesRight right left]
        left <- Prim.select takesRight left (left + 1)
        right <- Prim.select takesRight (right + 1) right
        let takesLeft = precedes (key source[lastRight]) (key source[lastLeft])
        target[stop - 1 - i] <- source[Prim.select takesLeft lastLeft lastRight]
        lastLeft <- Prim.select takesLeft (lastLeft - 1) lastLeft
        lastRight <- Prim.select takesLeft lastRight (lastRight - 1)
    if 2 * half < stop - start then
        target[start + half] <- source[Prim.select (left <= lastLeft) left right]

/// Cuts the array evenly into a power of two of runs, and merges them from one buffer into the other and back.
let private mergeSort (key: 'a -> 'key) (xs: 'a[]) : 'a[] =
    let mutable source = Prim.slice xs 0 xs.Length
    let mutable target = Prim.blank xs.Length xs
    let mutable levels = 0
    while (1L <<< levels) < int64 xs.Length do
        levels <- levels + 1
    for level = levels downto 1 do
        let boundary (run: int64) : int = int ((run * int64 xs.Length) >>> level)
        for pair in 0 .. (1 <<< (level - 1)) - 1 do
            let run = 2L * int64 pair
            merge key source target (boundary run) (boundary (run + 1L)) (boundary (run + 2L))
        let merged = target
        target <- source
        source <- merged
    source

[<DontInline>]
let ascending (xs: 'a[]) : 'a[] = mergeSort id xs

/// The indices of `keys`, from that of the least key to that of the greatest.
[<DontInline>]
let order (keys: 'key[]) : int[] =
    let entries = Prim.build keys.Length (fun i -> Prim.item keys i, i)
    Sugar.mapArray (mergeSort fst entries) snd
