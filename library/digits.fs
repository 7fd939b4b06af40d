/// The exact decimal digits of a float, and how they round.
module internal Digits

/// The number `0.d1 d2 d3 … * 10^Point`. Neither end of `Digits` is a zero, so zero itself has none.
type Decimal = { Digits: byte[]; Point: int }

/// The digit at `index`, which is zero on either side of those that are held.
let digitAt (number: Decimal) (index: int) : byte =
    if index >= 0 && index < number.Digits.Length then number.Digits.[index] else 0uy

/// A large whole number is an array of limbs in this base, least first.
[<Literal>]
let private Limb = 1000000000UL

/// `start * factor^count`, for a factor below `Limb`.
let private scaled (start: uint64) (factor: uint64) (count: int) : uint64[] =
    let limbs = Prim.blank (count + 3) [| 0UL |]
    let mutable used = 0
    let mutable carry = start
    for _ in 0 .. count do
        let filled = used
        used <- 0
        while used < filled || carry > 0UL do
            let product = (if used < filled then limbs[used] * factor else 0UL) + carry
            limbs[used] <- product % Limb
            carry <- product / Limb
            used <- used + 1
    Prim.slice limbs 0 used

/// Every digit of the magnitude of a finite float.
[<DontInline>]
let exact (x: float) : Decimal =
    let bits: uint64 = Prim.reinterpret (abs x)
    let biased = int (bits >>> 52)
    let mantissa = (bits &&& 0x000FFFFFFFFFFFFFUL) ||| (if biased = 0 then 0UL else 0x0010000000000000UL)
    // The exponent is applied twelve bits at a time. To halve is to multiply by five and move the point.
    let raised = max biased 1 + 5
    let dozens = raised / 12 - 90
    let limbs = scaled (mantissa <<< raised % 12) (if dozens < 0 then 244140625UL else 4096UL) (Prim.abs dozens)
    let digits = Prim.blank (9 * limbs.Length) [| 0uy |]
    let mutable limb = 0UL
    let mutable start = 0
    let mutable stop = 0
    for place in 0 .. digits.Length - 1 do
        let index = digits.Length - 1 - place
        if place % 9 = 0 then limb <- Prim.item limbs (place / 9)
        digits[index] <- byte (limb % 10UL)
        if limb % 10UL <> 0UL then
            start <- index
            stop <- max stop (index + 1)
        limb <- limb / 10UL
    { Digits = Prim.slice digits start (stop - start)
      Point = if x = 0.0 then 1 else digits.Length - start + 12 * min dozens 0 }

/// To `count` significant digits, and from a tie to the even neighbour.
[<DontInline>]
let rounded (number: Decimal) (count: int) : Decimal =
    let dropped = digitAt number count
    let isTie = dropped = 5uy && number.Digits.Length = count + 1
    let goesUp = if isTie then digitAt number (count - 1) % 2uy = 1uy else dropped >= 5uy
    let mutable kept = 0
    for i in 0 .. (min count number.Digits.Length) - 1 do
        if Prim.item number.Digits i <> (if goesUp then 9uy else 0uy) then kept <- i + 1
    // If every digit was a nine, the one that goes up is the zero before them.
    let extra = if goesUp && kept = 0 then 1 else 0
    let length = kept + extra
    { Digits = Prim.build length (fun i -> digitAt number (i - extra) + (if goesUp && i = length - 1 then 1uy else 0uy))
      Point = number.Point + extra }

/// The character for the units (0), tens (1) or hundreds (2) of an exponent.
let exponentDigit (exponent: int) (place: int) : byte =
    Parse.ascii "0" + byte (Prim.abs exponent / (if place = 0 then 1 elif place = 1 then 10 else 100) % 10)

/// The float nearest to `number`.
let private toFloat (number: Decimal) : float =
    let exponent = number.Point - number.Digits.Length
    let digit = exponentDigit exponent
    let suffix = [| Parse.ascii "e"; Parse.ascii (if exponent < 0 then "-" else "+"); digit 2; digit 1; digit 0; 0uy |]
    Prim.parseFloat (Array.append (Array.map (fun d -> Parse.ascii "0" + d) number.Digits) suffix)

/// The fewest digits that read back as the magnitude of `x`, at the precision that `x` came in.
[<DontInline>]
let shortest (x: float) (isSingle: bool) : Decimal =
    let number = exact x
    let readsBack (count: int) : bool =
        let value = toFloat (rounded number count)
        (if isSingle then float (float32 value) else value) = abs x
    // A normal float keeps any 15 digits, so a shorter form shows there as trailing zeros.
    let mutable count = if isSingle || abs x < 1e-307 then 1 else 15
    while count < number.Digits.Length && not (readsBack count) do
        count <- count + 1
    rounded number count
