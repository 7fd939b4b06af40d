/// What slices, ranges, comprehensions and built-in members stand for.
module internal Sugar

/// `text.Length`, which counts UTF-16 units, as .NET does.
[<DontInline>]
let textLength (text: string) : int =
    let mutable length = 0
    let mutable index = 0
    while Prim.textByte text index <> 0uy do
        let code = Prim.textByte text index
        if code >= 0xF0uy then length <- length + 2
        elif code < 0x80uy || code >= 0xC0uy then length <- length + 1
        index <- index + 1
    length

/// `[| for x in xs -> element x |]`
let mapArray (xs: 'a[]) (element: 'a -> 'b) : 'b[] =
    Prim.build xs.Length (fun i -> element (Prim.item xs i))

// Slices include both ends and are clamped to the array.

/// The start and the count of `first .. last` within `length` elements.
let private clamp (length: int) (first: int) (last: int) : int * int =
    let stop = max (min last (length - 1)) -1 + 1
    let start = min (max first 0) stop
    start, stop - start

/// `xs[first..last]`
let slice (xs: 'a[]) (first: int) (last: int) : 'a[] =
    let start, count = clamp xs.Length first last
    Prim.slice xs start count

/// `xs[first..]`
let sliceFrom (xs: 'a[]) (first: int) : 'a[] =
    let start = min (max first 0) xs.Length
    Prim.slice xs start (xs.Length - start)

/// `xs[..last]`
let sliceTo (xs: 'a[]) (last: int) : 'a[] =
    Prim.slice xs 0 (snd (clamp xs.Length 0 last))

// Two-dimensional arrays. The open end of a slice is 0 or the greatest `int`.

/// `'a[,]`, which knows its width even when it has no rows.
type Array2D<'a> = { Rows: 'a[][]; Width: int }

/// `m[row, column]`
let gridItem (m: Array2D<'a>) (row: int) (column: int) : 'a = m.Rows.[row].[column]

/// `m[row, column] <- value`
let setGridItem (m: Array2D<'a>) (row: int) (column: int) (value: 'a) : unit = m.Rows.[row].[column] <- value

/// `m.Length`
let gridLength (m: Array2D<'a>) : int = m.Rows.Length * m.Width

/// `m.GetLength dimension`
let gridExtent (m: Array2D<'a>) (dimension: int) : int =
    let message = "dimension {0} is out of bounds: it must be 0 or 1"
    Prim.check (dimension = 0 || dimension = 1) Prim.OutOfBounds message dimension 0
    if dimension = 0 then m.Rows.Length else m.Width

/// `m[row, first..last]`
let sliceRow (m: Array2D<'a>) (row: int) (first: int) (last: int) : 'a[] =
    let start, count = clamp m.Width first last
    Prim.build count (fun j -> gridItem m row (start + j))

/// `m[first..last, column]`
let sliceColumn (m: Array2D<'a>) (first: int) (last: int) (column: int) : 'a[] =
    mapArray (slice m.Rows first last) (fun row -> row[column])

/// `m[top..bottom, left..right]`
let sliceGrid (m: Array2D<'a>) (top: int) (bottom: int) (left: int) (right: int) : Array2D<'a> =
    let start, width = clamp m.Width left right
    { Rows = mapArray (slice m.Rows top bottom) (fun row -> Prim.slice row start width); Width = width }

// Comprehensions

/// The elements that `produce` hands to its argument, in order: `[| … yield x … |]`.
let gather (produce: ('a -> unit) -> unit) : 'a[] =
    let mutable items: 'a[] = [||]
    let mutable count = 0
    produce (fun item ->
        if count = items.Length then
            Prim.check (count < 2147483647) Prim.Failed "an array cannot grow past {0} elements" count 0
            let larger = Prim.blank (count + min (max count 8) (2147483647 - count)) [| item |]
            for i in 0 .. count - 1 do
                larger[i] <- Prim.item items i
            items <- Prim.rearranged items larger
        items[count] <- item
        count <- count + 1)
    Prim.slice items 0 count

/// One array after the other. A literal given to `Array.concat` is a chain of these.
let append (front: 'a[]) (back: 'a[]) : 'a[] =
    let count = front.Length + back.Length
    Prim.check (count >= 0) Prim.Failed "arrays of {0} and {1} elements are too long to join" front.Length back.Length
    Prim.build count (fun i -> if i < front.Length then Prim.item front i else Prim.item back (i - front.Length))
    |> Prim.joined front back

// Ranges

let inline private checkStep (step: 'number) : unit =
    Prim.check (step <> Prim.zero ()) Prim.Failed "the step of a range cannot be zero" 0 0

let inline private reaches (first: 'number) (step: 'number) (last: 'number) : bool =
    if step > Prim.zero () then first <= last else first >= last

/// How many steps fit between two integers that `reaches` accepts. Exact at the ends of every type.
let inline private stepsBetween (first: 'number) (step: 'number) (last: 'number) : uint64 =
    let distance: uint64 = Prim.convert last - Prim.convert first
    let stride: uint64 = Prim.convert step
    if step > Prim.zero () then distance / stride else (0UL - distance) / (0UL - stride)

/// `for x in first .. step .. last do body x`
let inline forStep (first: 'number) (step: 'number) (last: 'number) (body: 'number -> unit) : unit =
    checkStep step
    if Numeric.isFloat first then
        Prim.check (first = first && step = step && last = last) Prim.Failed "a range cannot be made from NaN" 0 0
        // As in F#, a step that divides the distance is multiplied, and any other is added up.
        let wholeSteps = (last - first) / step
        let divides = wholeSteps = Prim.floor wholeSteps
        let mutable x = first
        let mutable steps = 0L
        let mutable running = reaches first step last
        while running do
            body x
            steps <- steps + 1L
            let next = if divides then first + Prim.convert steps * step else x + step
            running <- if divides then Prim.convert steps <= wholeSteps else next <> x && reaches next step last
            x <- next
    elif Numeric.isWideInteger first then
        let mutable x = first
        let mutable running = reaches first step last
        while running do
            body x
            running <- stepsBetween x step last > 0UL
            x <- x + step
    else
        // A counted loop is one that the optimiser can reason about.
        let steps = if reaches first step last then Prim.convert (stepsBetween first step last) else -1L
        Prim.check (steps < 2147483647L) Prim.Failed "a stepped range cannot have more than {0} elements" 2147483647 0
        for i in 0 .. Prim.convert steps do
            body (first + Prim.convert i * step)

/// `for x in first .. last do body x`, for a type other than `int`.
let inline forRange (first: 'number) (last: 'number) (body: 'number -> unit) : unit =
    forStep first (Prim.convert 1) last body

let private checkRangeFits (fits: bool) : unit =
    Prim.check fits Prim.Failed "the range has too many elements for an array" 0 0

/// `[| first .. step .. last |]`
let inline rangeStep (first: 'number) (step: 'number) (last: 'number) : 'number[] =
    if Numeric.isFloat first then
        gather (fun emit -> forStep first step last emit)
    else
        checkStep step
        let isEmpty = not (reaches first step last)
        let steps = stepsBetween first step last
        checkRangeFits (isEmpty || steps < 2147483647UL)
        Prim.build (if isEmpty then 0 else Prim.convert steps + 1) (fun i -> first + Prim.convert i * step)

/// `[| first .. last |]`
let inline range (first: 'number) (last: 'number) : 'number[] =
    if Prim.sameType first 0 then
        // Sizes in plain `int` arithmetic simplify best.
        let count: int = Prim.cast last - Prim.cast first + 1
        checkRangeFits (first > last || count > 0)
        Prim.build (if first > last then 0 else count) (fun i -> first + Prim.cast i)
    else
        rangeStep first (Prim.convert 1) last
