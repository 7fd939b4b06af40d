/// Writes values as F#'s `printf` does.
///
/// Each conversion takes a stream, flags, a width (0 for none), a precision (-1 for none) and the
/// value. The conversions are thin, and the work is in a few functions that all calls share.
module internal Format

open Digits

// Fields

/// Where a number is written, and how it is padded.
type private Field = { Stream: int; Flags: int; Width: int }

let private fieldOf (stream: int) (flags: int) (width: int) : Field = { Stream = stream; Flags = flags; Width = width }

[<Literal>]
let private AlignLeft = 1

[<Literal>]
let private PadWithZeros = 2

[<Literal>]
let private PlusSign = 4

[<Literal>]
let private SpaceForSign = 8

let private has (flag: int) (flags: int) : bool = (flags &&& flag) <> 0

[<DontInline>]
let private repeat (stream: int) (text: string) (count: int) : unit =
    for _ in 1 .. count do
        Prim.writeText stream text

/// Writes `body` with a sign and padding. As in F#, zeros go between the sign and the body,
/// or after the body if it is aligned left.
[<DontInline>]
let private padded (field: Field) (isNegative: bool) (body: byte[]) : unit =
    let { Stream = stream; Flags = flags; Width = width } = field
    let sign = if isNegative then "-" elif has PlusSign flags then "+" elif has SpaceForSign flags then " " else ""
    let padding = width - body.Length - (if Parse.ascii sign = 0uy then 0 else 1)
    let filler = if has PadWithZeros flags then "0" else " "
    let alignment = flags &&& (AlignLeft ||| PadWithZeros)
    repeat stream filler (if alignment = 0 then padding else 0)
    if Parse.ascii sign <> 0uy then Prim.writeText stream sign
    repeat stream filler (if alignment = PadWithZeros then padding else 0)
    Prim.writeBytes stream body
    repeat stream filler (if has AlignLeft flags then padding else 0)

/// `%s`
[<DontInline>]
let text (stream: int) (flags: int) (width: int) (_: int) (value: string) : unit =
    let padding = if width > 0 then width - Sugar.textLength value else 0
    repeat stream " " (if has AlignLeft flags then 0 else padding)
    Prim.writeText stream value
    repeat stream " " (if has AlignLeft flags then padding else 0)

/// `%b`
let boolean (stream: int) (flags: int) (width: int) (precision: int) (value: bool) : unit =
    text stream flags width precision (if value then "true" else "false")

// Integers

/// `bits` is in two's complement if the number is negative.
[<DontInline>]
let private whole (field: Field) (alphabet: string) (radix: uint64) (isNegative: bool) (bits: uint64) : unit =
    let body = Prim.blank 20 [| 0uy |]
    let mutable rest = if isNegative then 0UL - bits else bits
    let mutable length = 0
    while length = 0 || rest > 0UL do
        length <- length + 1
        body[body.Length - length] <- Prim.textByte alphabet (int (rest % radix))
        rest <- rest / radix
    let flags = if has AlignLeft field.Flags then field.Flags &&& ~~~PadWithZeros else field.Flags
    padded { field with Flags = flags } isNegative (Prim.slice body (body.Length - length) length)

/// `%d` and `%i`
let decimal (stream: int) (flags: int) (width: int) (_: int) (value: 'a) : unit =
    whole (fieldOf stream flags width) "0123456789" 10UL (value < Prim.zero ()) (Prim.convert value)

/// `%u`
let unsigned (stream: int) (flags: int) (width: int) (precision: int) (value: 'a) : unit =
    decimal stream flags width precision (Numeric.unsignedBits value)

/// `%x`
let hex (stream: int) (flags: int) (width: int) (_: int) (value: 'a) : unit =
    whole (fieldOf stream flags width) "0123456789abcdef" 16UL false (Numeric.unsignedBits value)

/// `%X`
let upperHex (stream: int) (flags: int) (width: int) (_: int) (value: 'a) : unit =
    whole (fieldOf stream flags width) "0123456789ABCDEF" 16UL false (Numeric.unsignedBits value)

// Floats

/// Where the digits of a float go.
type private Layout =
    { /// How many digits come before the point. If none do, a zero stands there.
      Leading: int
      Decimals: int
      /// How many digits the exponent has; 0 if there is none.
      ExponentDigits: int }

/// Writes `x`, whose rounded digits are `number`. `marker` starts the exponent.
[<DontInline>]
let private real (field: Field) (marker: string) (x: float) (number: Decimal) (layout: Layout) : unit =
    // F# takes the minus of -0.0 for a digit, and signs and pads it as a positive number.
    let start = if x = 0.0 && Numeric.hasSignBit x then 1 else 0
    let point = start + max layout.Leading 1
    let stop = point + (if layout.Decimals > 0 then 1 + layout.Decimals else 0)
    let length = stop + (if layout.ExponentDigits > 0 then 2 + layout.ExponentDigits else 0)
    let exponent = number.Point - 1
    let character (i: int) : byte =
        if i < start then Parse.ascii "-"
        elif i = stop then Parse.ascii marker
        elif i = point then Parse.ascii "."
        elif i < stop then Parse.ascii "0" + digitAt number (layout.Leading + i - point - (if i > point then 1 else 0))
        elif i = stop + 1 then Parse.ascii (if exponent < 0 then "-" else "+")
        else exponentDigit exponent (length - 1 - i)
    padded field (x < 0.0) (Prim.build length character)

/// Calls `write` on a finite number, and names any other.
let private whenFinite (field: Field) (x: float) (write: unit -> unit) : unit =
    if abs x < infinity then
        write ()
    else
        let name, length = if x = x then "Infinity", 8 else "NaN", 3
        padded { field with Flags = field.Flags &&& AlignLeft } (x < 0.0) (Prim.build length (Prim.textByte name))

/// F# defaults a precision to 6 and caps it at 99.
let private digitCount (precision: int) : int = if precision < 0 then 6 else min precision 99

/// All the digits of `number`, with an exponent if it is tiny or has over `limit` digits before the point.
let private compactLayout (limit: int) (number: Decimal) : Layout =
    let hasExponent = number.Point > limit || number.Point < -3
    let leading = if hasExponent then 1 else number.Point
    { Leading = leading
      Decimals = max 0 (number.Digits.Length - leading)
      ExponentDigits = if not hasExponent then 0 elif Prim.abs (number.Point - 1) < 100 then 2 else 3 }

[<DontInline>]
let private withDecimals (field: Field) (precision: int) (x: float) : unit =
    whenFinite field x (fun () ->
        let decimals = digitCount precision
        let all = exact x
        let number = rounded all (all.Point + decimals)
        real field "" x number { Leading = number.Point; Decimals = decimals; ExponentDigits = 0 })

[<DontInline>]
let private withExponent (field: Field) (precision: int) (marker: string) (x: float) : unit =
    whenFinite field x (fun () ->
        let decimals = digitCount precision
        let number = rounded (exact x) (decimals + 1)
        real field marker x number { Leading = 1; Decimals = decimals; ExponentDigits = 3 })

[<DontInline>]
let private withDigits (field: Field) (precision: int) (marker: string) (x: float) : unit =
    whenFinite field x (fun () ->
        let number = rounded (exact x) (digitCount precision)
        real field marker x number (compactLayout (digitCount precision) number))

[<DontInline>]
let private withShortestDigits (field: Field) (marker: string) (isSingle: bool) (x: float) : unit =
    whenFinite field x (fun () ->
        let number = shortest x isSingle
        real field marker x number (compactLayout (if isSingle then 9 else 17) number))

/// A precision of 0 asks for as many digits as it takes to tell the value from its neighbours.
let private compact (field: Field) (precision: int) (marker: string) (value: 'a) : unit =
    if precision = 0 then withShortestDigits field marker (Numeric.isSingle value) (Prim.convert value)
    else withDigits field precision marker (Prim.convert value)

/// `%f` and `%F`
let fixedPoint (stream: int) (flags: int) (width: int) (precision: int) (value: 'a) : unit =
    withDecimals (fieldOf stream flags width) precision (Prim.convert value)

/// `%e`
let exponential (stream: int) (flags: int) (width: int) (precision: int) (value: 'a) : unit =
    withExponent (fieldOf stream flags width) precision "e" (Prim.convert value)

/// `%E`
let upperExponential (stream: int) (flags: int) (width: int) (precision: int) (value: 'a) : unit =
    withExponent (fieldOf stream flags width) precision "E" (Prim.convert value)

/// `%g`
let general (stream: int) (flags: int) (width: int) (precision: int) (value: 'a) : unit =
    compact (fieldOf stream flags width) precision "e" value

/// `%G`
let upperGeneral (stream: int) (flags: int) (width: int) (precision: int) (value: 'a) : unit =
    compact (fieldOf stream flags width) precision "E" value

// Any value

/// A bare hole of an interpolated string, for a number, a boolean or a string.
let plain (stream: int) (flags: int) (width: int) (_: int) (value: 'a) : unit =
    if Prim.sameType value "" then text stream flags width -1 (Prim.cast value)
    elif Prim.sameType value true then text stream flags width -1 (if Prim.cast value then "True" else "False")
    elif Numeric.isFloat value then upperGeneral stream flags width 0 value
    else decimal stream flags width -1 value

/// Ten digits, in a form that F# would read as a float.
[<DontInline>]
let private floatLiteral (stream: int) (x: float) : unit =
    if abs x < infinity then
        let number = rounded (exact x) 10
        let layout = compactLayout 10 number
        let decimals = if layout.ExponentDigits = 0 then max layout.Decimals 1 else layout.Decimals
        real (fieldOf stream 0 0) "e" x number { layout with Decimals = decimals }
    else
        Prim.writeText stream (if x > 0.0 then "infinity" elif x < 0.0 then "-infinity" else "nan")

let private literalSuffix (value: 'a) : string =
    if Prim.sameType value 0.0f then "f"
    elif Prim.sameType value 0L then "L"
    elif Prim.sameType value 0s then "s"
    elif Prim.sameType value 0uy then "uy"
    elif Prim.sameType value 0us then "us"
    elif Prim.sameType value 0u then "u"
    else "UL"

/// `%A`, for a number, a boolean or a string. Its width is that of the page, so it pads nothing.
let structured (stream: int) (_: int) (_: int) (_: int) (value: 'a) : unit =
    if Prim.sameType value "" then
        Prim.writeText stream "\""
        Prim.writeText stream (Prim.cast value)
        Prim.writeText stream "\""
    elif Prim.sameType value true then
        boolean stream 0 0 -1 (Prim.cast value)
    else
        if Numeric.isFloat value then floatLiteral stream (Prim.convert value) else decimal stream 0 0 -1 value
        if not (Prim.sameType value 0 || Numeric.isDouble value) then Prim.writeText stream (literalSuffix value)

/// As F# does, this cuts a long sequence short.
let private sequence (stream: int) (opening, separator, closing) (write: 'a -> unit) (xs: 'a[]) : unit =
    let longest = 100
    Prim.writeText stream opening
    for i in 0 .. min (xs.Length - 1) longest do
        if i > 0 then Prim.writeText stream separator
        if i < longest then write xs[i] else Prim.writeText stream "..."
    Prim.writeText stream closing

/// `%A`, for an array.
let array (stream: int) (writeElement: 'a -> unit) (xs: 'a[]) : unit =
    sequence stream ("[|", "; ", "|]") writeElement xs

/// `%A`, for a two-dimensional array.
let grid (stream: int) (writeElement: 'a -> unit) (m: 'a[,]) : unit =
    sequence stream ("[", "\n ", "]") (sequence stream ("[", "; ", "]") writeElement) m.Rows
