/// F#'s functions on arrays.
///
/// A function reads its array in one place where it can, so that the array's producer fuses into it.
/// The user's function is called in F#'s order, once for each element that F# calls it on.
[<RequireQualifiedAccess>]
module Array

let private checkCount (count: int) : unit =
    Prim.check (count >= 0) Prim.Failed "an array cannot have a negative length, such as {0}" count 0

let private checkNotEmpty (xs: 'a[]) (message: string) : unit = Prim.check (xs.Length > 0) Prim.Failed message 0 0

let private checkSameLength (xs: 'a[]) (ys: 'b[]) : unit =
    let message = "the arrays differ in shape: their lengths are {0} and {1}"
    Prim.check (xs.Length = ys.Length) Prim.ShapeMismatch message xs.Length ys.Length

let private checkSpan (xs: 'a[]) (start: int) (count: int) : unit =
    let isInside = start >= 0 && count >= 0 && count <= xs.Length - start
    Prim.check isInside Prim.OutOfBounds "a run of {0} elements from index {1} is out of bounds" count start

// Making

let init (count: int) (element: int -> 'a) : 'a[] =
    checkCount count
    Prim.build count element

let create (count: int) (value: 'a) : 'a[] = init count (fun _ -> value)
let replicate (count: int) (value: 'a) : 'a[] = create count value
let zeroCreate (count: int) : 'a[] = create count (Prim.zero ())
let empty: 'a[] = [||]
let singleton (value: 'a) : 'a[] = [| value |]
let copy (xs: 'a[]) : 'a[] = Prim.slice xs 0 xs.Length

/// The values that `generator` gives, each from the state that came with the one before.
let unfold (generator: 'state -> ('a * 'state) option) (initial: 'state) : 'a[] =
    Sugar.gather (fun emit ->
        let mutable state = initial
        let mutable running = true
        while running do
            match generator state with
            | Some(value, next) ->
                emit value
                state <- next
            | None -> running <- false)

// Elements and parts

let length (xs: 'a[]) : int = xs.Length
let isEmpty (xs: 'a[]) : bool = xs.Length = 0
let get (xs: 'a[]) (index: int) : 'a = xs[index]
let item (index: int) (xs: 'a[]) : 'a = xs[index]

let head (xs: 'a[]) : 'a =
    checkNotEmpty xs "an empty array has no `head`"
    xs[0]

let last (xs: 'a[]) : 'a =
    checkNotEmpty xs "an empty array has no `last` element"
    xs[xs.Length - 1]

let tail (xs: 'a[]) : 'a[] =
    checkNotEmpty xs "an empty array has no `tail`"
    Prim.slice xs 1 (xs.Length - 1)

/// Unlike a slice, this fails if it reaches outside the array.
let sub (xs: 'a[]) (start: int) (count: int) : 'a[] =
    checkSpan xs start count
    Prim.slice xs start count

let take (count: int) (xs: 'a[]) : 'a[] =
    let message = "taking {0} elements is out of bounds for an array of {1}"
    Prim.check (count >= 0 && count <= xs.Length) Prim.OutOfBounds message count xs.Length
    Prim.slice xs 0 count

/// A negative count skips nothing.
let skip (count: int) (xs: 'a[]) : 'a[] =
    let message = "skipping {0} elements is out of bounds for an array of {1}"
    Prim.check (count <= xs.Length) Prim.OutOfBounds message count xs.Length
    Sugar.sliceFrom xs count

/// At most the first `count` elements.
let truncate (count: int) (xs: 'a[]) : 'a[] = Sugar.sliceTo xs (max count 0 - 1)

let splitAt (index: int) (xs: 'a[]) : 'a[] * 'a[] = take index xs, skip index xs

// Element by element

let map (mapping: 'a -> 'b) (xs: 'a[]) : 'b[] = Sugar.mapArray xs mapping
let mapi (mapping: int -> 'a -> 'b) (xs: 'a[]) : 'b[] = Prim.build xs.Length (fun i -> mapping i (Prim.item xs i))

let mapi2 (mapping: int -> 'a -> 'b -> 'c) (xs: 'a[]) (ys: 'b[]) : 'c[] =
    checkSameLength xs ys
    mapi (fun i x -> mapping i x (Prim.item ys i)) xs

let map2 (mapping: 'a -> 'b -> 'c) (xs: 'a[]) (ys: 'b[]) : 'c[] = mapi2 (fun _ x y -> mapping x y) xs ys

let map3 (mapping: 'a -> 'b -> 'c -> 'd) (xs: 'a[]) (ys: 'b[]) (zs: 'c[]) : 'd[] =
    checkSameLength xs zs
    mapi2 (fun i x y -> mapping x y (Prim.item zs i)) xs ys

let iteri (action: int -> 'a -> unit) (xs: 'a[]) : unit =
    for i in 0 .. xs.Length - 1 do
        action i (Prim.item xs i)

let iter (action: 'a -> unit) (xs: 'a[]) : unit = iteri (fun _ x -> action x) xs

let iteri2 (action: int -> 'a -> 'b -> unit) (xs: 'a[]) (ys: 'b[]) : unit =
    checkSameLength xs ys
    iteri (fun i x -> action i x (Prim.item ys i)) xs

let iter2 (action: 'a -> 'b -> unit) (xs: 'a[]) (ys: 'b[]) : unit = iteri2 (fun _ x y -> action x y) xs ys

// Folds, which keep their order

let fold (folder: 'state -> 'a -> 'state) (initial: 'state) (xs: 'a[]) : 'state =
    let mutable state = initial
    for i in 0 .. xs.Length - 1 do
        state <- folder state (Prim.item xs i)
    state

let fold2 (folder: 'state -> 'a -> 'b -> 'state) (initial: 'state) (xs: 'a[]) (ys: 'b[]) : 'state =
    checkSameLength xs ys
    let mutable state = initial
    for i in 0 .. xs.Length - 1 do
        state <- folder state (Prim.item xs i) (Prim.item ys i)
    state

let foldBack (folder: 'a -> 'state -> 'state) (xs: 'a[]) (initial: 'state) : 'state =
    let mutable state = initial
    for i in 0 .. xs.Length - 1 do
        state <- folder (Prim.item xs (xs.Length - 1 - i)) state
    state

let reduce (reduction: 'a -> 'a -> 'a) (xs: 'a[]) : 'a =
    checkNotEmpty xs "an empty array cannot be reduced"
    let mutable state = xs[0]
    for i in 1 .. xs.Length - 1 do
        state <- reduction state (Prim.item xs i)
    state

let reduceBack (reduction: 'a -> 'a -> 'a) (xs: 'a[]) : 'a =
    checkNotEmpty xs "an empty array cannot be reduced"
    foldBack reduction (Prim.slice xs 0 (xs.Length - 1)) xs[xs.Length - 1]

/// Every state of a fold, from `initial` to the last.
let scan (folder: 'state -> 'a -> 'state) (initial: 'state) (xs: 'a[]) : 'state[] =
    let states = Prim.blank (xs.Length + 1) [| initial |]
    let mutable state = initial
    states[0] <- state
    for i in 0 .. xs.Length - 1 do
        state <- folder state (Prim.item xs i)
        states[i + 1] <- state
    states

/// Maps while it folds, and gives the results and the last state.
let mapFold (mapping: 'state -> 'a -> 'b * 'state) (initial: 'state) (xs: 'a[]) : 'b[] * 'state =
    let mutable state = initial
    let step (x: 'a) : 'b =
        let result, next = mapping state x
        state <- next
        result
    let results = map step xs
    results, state

// Sums, which may regroup

/// Sums in more bits than the terms have, so that only the total can overflow.
let private integerSum (count: int) (term: int -> 'a) : 'a =
    let message = "overflow: the sum does not fit its integer type"
    if Numeric.isWideInteger (Prim.zero (): 'a) then
        let halves (x: 'a) : int64 * int64 = Prim.convert (Prim.shiftRight x 32), Prim.convert x &&& 0xFFFFFFFFL
        let high, low = Prim.sum count (fun i -> halves (term i))
        let total: 'a = Prim.convert ((high <<< 32) + low)
        Prim.check (fst (halves total) = high + (low >>> 32)) Prim.Failed message 0 0
        total
    else
        let wide: int64 = Prim.sum count (fun i -> Prim.convert (term i))
        let total: 'a = Prim.convert wide
        Prim.check (Numeric.keepsValue wide total) Prim.Failed message 0 0
        total

/// The terms are numbers, or of a type with the static members `Zero` and `+`.
let inline sumBy (projection: 'a -> 'b) (xs: 'a[]) : 'b =
    let zero: 'b = LanguagePrimitives.GenericZero
    let term (i: int) : 'b = projection (Prim.item xs i)
    if Numeric.isFloat zero then Prim.sum xs.Length term
    elif Prim.holdsNumbers [| zero |] then integerSum xs.Length term
    else fold (fun (total: 'b) (x: 'a) -> (total + projection x: 'b)) zero xs

let inline sum (xs: 'a[]) : 'a = sumBy id xs

let inline averageBy (projection: 'a -> 'float) (xs: 'a[]) : 'float =
    checkNotEmpty xs "an empty array has no average"
    Prim.sum xs.Length (fun i -> projection (Prim.item xs i)) / Prim.convert xs.Length

let inline average (xs: 'float[]) : 'float = averageBy id xs

// Searches, which stop at the first hit

/// The first index below `count` that `isHit` accepts, or `count`.
let private firstHit (count: int) (isHit: int -> bool) : int =
    let mutable i = 0
    let mutable isFound = false
    // The condition of a `while` is compiled twice, so the user's function stays out of it.
    while not isFound && i < count do
        isFound <- isHit i
        i <- i + 1
    if isFound then i - 1 else count

let tryFindIndex (predicate: 'a -> bool) (xs: 'a[]) : int option =
    let index = firstHit xs.Length (fun i -> predicate xs[i])
    if index < xs.Length then Some index else None

let findIndex (predicate: 'a -> bool) (xs: 'a[]) : int =
    let index = firstHit xs.Length (fun i -> predicate xs[i])
    Prim.check (index < xs.Length) Prim.Failed "not found: none of the {0} elements satisfies the predicate" xs.Length 0
    index

let tryFind (predicate: 'a -> bool) (xs: 'a[]) : 'a option = Option.map (get xs) (tryFindIndex predicate xs)
let find (predicate: 'a -> bool) (xs: 'a[]) : 'a = xs[findIndex predicate xs]
let exists (predicate: 'a -> bool) (xs: 'a[]) : bool = firstHit xs.Length (fun i -> predicate xs[i]) < xs.Length
let forall (predicate: 'a -> bool) (xs: 'a[]) : bool = not (exists (fun x -> not (predicate x)) xs)
let contains (value: 'a) (xs: 'a[]) : bool = exists (fun x -> x = value) xs

let exists2 (predicate: 'a -> 'b -> bool) (xs: 'a[]) (ys: 'b[]) : bool =
    checkSameLength xs ys
    firstHit xs.Length (fun i -> predicate xs[i] ys[i]) < xs.Length

let forall2 (predicate: 'a -> 'b -> bool) (xs: 'a[]) (ys: 'b[]) : bool =
    not (exists2 (fun x y -> not (predicate x y)) xs ys)

// Selecting

let filter (predicate: 'a -> bool) (xs: 'a[]) : 'a[] =
    // As in F#, elements are taken after the last verdict, which shows if the predicate writes to them.
    let verdicts = map predicate xs
    let kept = Prim.blank xs.Length xs
    let mutable count = 0
    for i in 0 .. xs.Length - 1 do
        if Prim.item verdicts i then
            kept[count] <- Prim.item xs i
            count <- count + 1
    Prim.rearranged xs (Prim.slice kept 0 count)

/// The elements that satisfy the predicate, and the others.
let partition (predicate: 'a -> bool) (xs: 'a[]) : 'a[] * 'a[] =
    let accepted, refused = Prim.blank xs.Length xs, Prim.blank xs.Length xs
    let mutable count = 0
    for i in 0 .. xs.Length - 1 do
        let x = Prim.item xs i
        if predicate x then
            accepted[count] <- x
            count <- count + 1
        else
            refused[i - count] <- x
    Prim.slice accepted 0 count, Prim.slice refused 0 (xs.Length - count)

/// The values for which `chooser` gives `Some`.
let choose (chooser: 'a -> 'b option) (xs: 'a[]) : 'b[] =
    Sugar.gather (fun emit ->
        for x in xs do
            match chooser x with
            | Some value -> emit value
            | None -> ())

// Reshaping

let zip (xs: 'a[]) (ys: 'b[]) : ('a * 'b)[] = map2 (fun x y -> x, y) xs ys
let zip3 (xs: 'a[]) (ys: 'b[]) (zs: 'c[]) : ('a * 'b * 'c)[] = map3 (fun x y z -> x, y, z) xs ys zs
let unzip (pairs: ('a * 'b)[]) : 'a[] * 'b[] = map fst pairs, map snd pairs

let unzip3 (triples: ('a * 'b * 'c)[]) : 'a[] * 'b[] * 'c[] =
    map (fun (x, _, _) -> x) triples, map (fun (_, y, _) -> y) triples, map (fun (_, _, z) -> z) triples

let indexed (xs: 'a[]) : (int * 'a)[] = mapi (fun i x -> i, x) xs
let rev (xs: 'a[]) : 'a[] = Prim.build xs.Length (fun i -> Prim.item xs (xs.Length - 1 - i))
let append (front: 'a[]) (back: 'a[]) : 'a[] = Sugar.append front back

/// Each element with the one after it.
let pairwise (xs: 'a[]) : ('a * 'a)[] = Prim.build (xs.Length - 1) (fun i -> Prim.item xs i, Prim.item xs (i + 1))

/// Every run of `size` neighbours.
let windowed (size: int) (xs: 'a[]) : 'a[][] =
    Prim.check (size > 0) Prim.Failed "the size of a window must be positive, not {0}" size 0
    Prim.build (xs.Length - size + 1) (fun i -> Prim.slice xs i size)

/// Rows of `size` elements. Since arrays are rectangular, a short last row must be the only one.
let chunkBySize (size: int) (xs: 'a[]) : 'a[][] =
    Prim.check (size > 0) Prim.Failed "the size of a chunk must be positive, not {0}" size 0
    let width = max 1 (min size xs.Length)
    let message = "chunks of {0} would give {1} elements a ragged shape, and arrays are rectangular"
    Prim.check (xs.Length % width = 0) Prim.ShapeMismatch message size xs.Length
    Prim.build (xs.Length / width) (fun i -> Prim.slice xs (i * width) width)

let transpose (rows: 'a[][]) : 'a[][] =
    let width = if rows.Length = 0 then 0 else rows.[0].Length
    Prim.build width (fun j -> map (fun (row: 'a[]) -> row[j]) rows)

/// The pieces that `mapping` gives, one after another. They may differ in length.
let collect (mapping: 'a -> 'b[]) (xs: 'a[]) : 'b[] =
    Sugar.gather (fun emit -> iter (fun x -> iter emit (mapping x)) xs)

let concat (rows: 'a[][]) : 'a[] =
    if rows.Length = 0 then
        [||]
    else
        let width = rows.[0].Length
        let fits = int64 rows.Length * int64 width <= 2147483647L
        Prim.check fits Prim.Failed "{0} rows of {1} elements are too many to join" rows.Length width
        let joined = Prim.blank (rows.Length * width) rows[0]
        iteri (fun i row -> iteri (fun j x -> joined[i * width + j] <- x) row) rows
        joined

/// A copy with one element replaced. If `xs` is not needed again, this is a single store.
let updateAt (index: int) (value: 'a) (xs: 'a[]) : 'a[] =
    let updated = copy xs
    updated[index] <- value
    updated

// Writing

let set (target: 'a[]) (index: int) (value: 'a) : unit = target[index] <- value

let fill (target: 'a[]) (start: int) (count: int) (value: 'a) : unit =
    if start < 0 || count <> 0 then checkSpan target start count
    for i in 0 .. count - 1 do
        target[start + i] <- value

/// The two runs may overlap.
let blit (source: 'a[]) (sourceStart: int) (target: 'a[]) (targetStart: int) (count: int) : unit =
    let run = sub source sourceStart count
    checkSpan target targetStart count
    for i in 0 .. count - 1 do
        target[targetStart + i] <- Prim.item run i

// Sorting, which is stable and puts NaN before every other number

let sort (xs: 'a[]) : 'a[] = Prim.rearranged xs (Sort.ascending xs)
let sortDescending (xs: 'a[]) : 'a[] = rev (sort (rev xs))

let sortBy (projection: 'a -> 'key) (xs: 'a[]) : 'a[] =
    if xs.Length < 2 then copy xs else Prim.rearranged xs (map (get xs) (Sort.order (map projection xs)))

let sortByDescending (projection: 'a -> 'key) (xs: 'a[]) : 'a[] =
    if xs.Length < 2 then copy xs
    else map (fun i -> xs[xs.Length - 1 - i]) (rev (Sort.order (rev (map projection xs)))) |> Prim.rearranged xs

let sortInPlace (xs: 'a[]) : unit =
    let sorted = sort xs
    blit sorted 0 xs 0 xs.Length
    Prim.rearranged sorted xs |> ignore

// Extremes. The first element stays until another beats it, so only a leading NaN survives.

let private bestBy (beats: 'key -> 'key -> bool) (projection: 'a -> 'key) (xs: 'a[]) : 'a =
    let mutable bestIndex = 0
    let mutable bestKey = projection xs[0]
    for i in 1 .. xs.Length - 1 do
        let key = projection (Prim.item xs i)
        if beats key bestKey then
            bestIndex <- i
            bestKey <- key
    xs[bestIndex]

let minBy (projection: 'a -> 'key) (xs: 'a[]) : 'a =
    checkNotEmpty xs "an empty array has no least element"
    bestBy (<) projection xs

let maxBy (projection: 'a -> 'key) (xs: 'a[]) : 'a =
    checkNotEmpty xs "an empty array has no greatest element"
    bestBy (>) projection xs

let min (xs: 'a[]) : 'a =
    checkNotEmpty xs "an empty array has no least element"
    if Prim.holdsNumbers xs then Prim.least xs.Length (Prim.item xs) else bestBy (<) id xs

let max (xs: 'a[]) : 'a =
    checkNotEmpty xs "an empty array has no greatest element"
    if Prim.holdsNumbers xs then Prim.greatest xs.Length (Prim.item xs) else bestBy (>) id xs
