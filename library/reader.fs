/// Reads tables of numbers from text files.
///
/// Spaces and tabs separate the numbers, a line ends in LF, CRLF or CR, and a byte order mark is skipped.
module internal Reader

[<Literal>]
let private Unreadable = -2

[<Literal>]
let private LineFeed = 10

[<Literal>]
let private CarriageReturn = 13

let private isBlank (code: int) : bool = code = 32 || code = 9
let private endsLine (code: int) : bool = code < 0 || code = LineFeed || code = CarriageReturn
let private printable (code: byte) : byte = if code - 32uy < 95uy then code else Parse.ascii "?"

let private say (text: string) : unit = Prim.writeText Prim.FailureMessage text
let private sayCount (count: int) : unit = Format.decimal Prim.FailureMessage 0 0 -1 count

/// Closes the file and starts a failure's message. `line` counts from 0, and the message from 1.
[<DontInline>]
let private giveUp (file: int64) (path: string) (line: int) : unit =
    Prim.closeFile file
    say path
    say ", line "
    sayCount (line + 1)
    say ": "

// These take the byte that has just been read, and give the one that they stop at.

let private skipByteOrderMark (file: int64) (current: int) : int =
    if current <> 0xEF then current
    elif Prim.readByte file = 0xBB && Prim.readByte file = 0xBF then Prim.readByte file
    else current

[<DontInline>]
let private skipLine (file: int64) (current: int) : int =
    let mutable code = current
    while not (endsLine code) do
        code <- Prim.readByte file
    let next = if code < 0 then code else Prim.readByte file
    if code = CarriageReturn && next = LineFeed then Prim.readByte file else next

/// Also gives the next word on this line, which is empty if there is none.
let private readWord (file: int64) (current: int) : byte[] * int =
    let mutable code = current
    while isBlank code do
        code <- Prim.readByte file
    let word =
        Sugar.gather (fun emit ->
            while not (isBlank code || endsLine code) do
                emit (byte code)
                code <- Prim.readByte file)
    word, code

let private checkLineExists (file: int64) (path: string) (line: int) (current: int) : unit =
    if current < 0 then
        giveUp file path line
        failwith (if current = Unreadable then "the file cannot be read" else "the file ends before this line")

let private refuseWord (word: byte[]) (found: int) (wanted: int) : unit =
    if word.Length = 0 then
        say "expected "
        sayCount wanted
        say (if wanted = 1 then " number, but found " else " numbers, but found ")
        sayCount found
    else
        say "\""
        Prim.writeBytes Prim.FailureMessage (Array.map printable word[..39])
        say "\" is not a number"
    Prim.fail ()

/// The first `width` numbers on each of `height` lines, from `firstLine` on. Lines count from 0.
[<DontInline>]
let table (path: string) (firstLine: int) (height: int) (width: int) : float[][] =
    Prim.check (height >= 0 && width >= 0) Prim.Failed "a table of {0} by {1} numbers cannot be read" height width
    Prim.check (firstLine >= 0) Prim.OutOfBounds "line {0} is out of bounds: lines count from 0" firstLine 0
    // A failure to find room must not leave the file open.
    let rows = Prim.blank height [| Prim.blank width [| 0.0 |] |]
    let file = Prim.openFile path
    if file = 0L then
        say path
        failwith ": the file cannot be opened"
    let mutable code = skipByteOrderMark file (Prim.readByte file)
    let mutable skipped = 0
    while skipped < firstLine && code >= 0 do
        code <- skipLine file code
        skipped <- skipped + 1
    for i in 0 .. height - 1 do
        checkLineExists file path (firstLine + i) code
        for j in 0 .. width - 1 do
            let word, next = readWord file code
            code <- next
            match Parse.tryFloat word with
            | Some value -> rows.[i].[j] <- value
            | None ->
                giveUp file path (firstLine + i)
                refuseWord word j width
        code <- skipLine file code
    Prim.closeFile file
    rows
