/// Reads numbers from text, by the rules of .NET's invariant culture.
module internal Parse

/// The first byte of a string, which is how the library writes a character.
let ascii (character: string) : byte = Prim.textByte character 0

let private isSpace (code: byte) : bool = code = 32uy || (code >= 9uy && code <= 13uy)
let private lowerCase (code: byte) : byte = if code - ascii "A" < 26uy then code + 32uy else code

/// The byte at `index`, or zero past the end.
let private peek (word: byte[]) (index: int) : byte = if index < word.Length then word[index] else 0uy

let private skipSign (word: byte[]) (index: int) : int =
    if peek word index = ascii "-" || peek word index = ascii "+" then index + 1 else index

let private skipDigits (word: byte[]) (start: int) : int =
    let mutable index = start
    while peek word index - ascii "0" < 10uy do
        index <- index + 1
    index

/// Whether the rest of `word` is `name`, in either case.
[<DontInline>]
let private spells (word: byte[]) (start: int) (name: string) : bool =
    let mutable i = 0
    while Prim.textByte name i <> 0uy && lowerCase (peek word (start + i)) = Prim.textByte name i do
        i <- i + 1
    Prim.textByte name i = 0uy && start + i = word.Length

/// A decimal numeral, `NaN` or `Infinity`, with an optional sign.
[<DontInline>]
let tryFloat (word: byte[]) : float option =
    let start = skipSign word 0
    let point = skipDigits word start
    let fraction = if peek word point = ascii "." then point + 1 else point
    let marker = skipDigits word fraction
    let hasExponent = lowerCase (peek word marker) = ascii "e"
    let exponent = if hasExponent then skipSign word (marker + 1) else marker
    let stop = skipDigits word exponent
    let hasDigits = point > start || marker > fraction
    if hasDigits && hasExponent = (stop > exponent) && stop = word.Length then
        Some(Prim.parseFloat (Sugar.append word [| 0uy |]))
    elif spells word start "infinity" then
        Some((if word[0] = ascii "-" then -1.0 else 1.0) / 0.0)
    elif spells word start "nan" then
        Some(0.0 / 0.0)
    else
        None

/// The bytes of `text`, without the space around them or the underscores among them.
[<DontInline>]
let private significant (text: string) : byte[] =
    let mutable start = 0
    while isSpace (Prim.textByte text start) do
        start <- start + 1
    let mutable index = start
    let mutable stop = start
    while Prim.textByte text index <> 0uy do
        if not (isSpace (Prim.textByte text index)) then stop <- index + 1
        index <- index + 1
    let first, last = start, stop - 1
    [| for i in first .. last do
           if Prim.textByte text i <> ascii "_" then yield Prim.textByte text i |]

let private refuse (text: string) (reason: string) : 'a =
    Prim.writeText Prim.FailureMessage "\""
    Prim.writeText Prim.FailureMessage text
    Prim.writeText Prim.FailureMessage "\" "
    failwith reason

[<DontInline>]
let private floatOf (text: string) : float =
    match tryFloat (significant text) with
    | Some value -> value
    | None -> refuse text "is not a number"

/// The radix that a prefix `0x`, `0o` or `0b` at `start` asks for, or else ten.
let private radixAt (word: byte[]) (start: int) : uint64 =
    let letter = if peek word start = ascii "0" then lowerCase (peek word (start + 1)) else 0uy
    if letter = ascii "x" then 16UL
    elif letter = ascii "o" then 8UL
    elif letter = ascii "b" then 2UL
    else 10UL

/// Past every radix if the byte is no digit.
let private digitValue (code: byte) : uint64 =
    if code - ascii "0" < 10uy then Prim.convert (code - ascii "0")
    else Prim.convert (lowerCase code - ascii "a") + 10UL

/// The bits of an integer, for a type whose bits are those set in `allBits`.
[<DontInline>]
let private integerOf (text: string) (isSigned: bool) (allBits: uint64) : uint64 =
    let word = significant text
    let isNegative = peek word 0 = ascii "-"
    let radix = radixAt word (if isNegative then 1 else 0)
    let start = skipSign word 0 + (if radix = 10UL then 0 else 2)
    let limit =
        if not isSigned then (if isNegative then 0UL else allBits)
        elif radix <> 10UL then allBits
        else allBits / 2UL + (if isNegative then 1UL else 0UL)
    let mutable magnitude = 0UL
    let mutable isWellFormed = start < word.Length
    let mutable fits = true
    for i in start .. word.Length - 1 do
        let digit = digitValue word[i]
        isWellFormed <- isWellFormed && digit < radix
        fits <- fits && digit <= limit && magnitude <= (limit - digit) / radix
        magnitude <- magnitude * radix + digit
    if not (isWellFormed && fits) then
        refuse text (if isWellFormed then "is out of range for this integer type" else "is not a whole number")
    if isNegative then 0UL - magnitude else magnitude

/// The number of any type that `text` spells.
let number (text: string) : 'a =
    let minusOne: 'a = Prim.convert -1
    if Numeric.isFloat minusOne then
        Prim.convert (floatOf text)
    else
        Prim.convert (integerOf text (Numeric.isSignedInteger minusOne) (Numeric.unsignedBits minusOne))
