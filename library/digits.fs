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

/// The decimal digits of `mantissa * factor^count`, behind some zeros. `factor` is 2 or 5.
let private scaledDigits (mantissa: uint64) (factor: uint64) (count: int) : byte[] =
    let limbs: uint64[] = Prim.blank (count / 12 + 4) [| 0UL |]
    limbs[0] <- mantissa % Limb
    limbs[1] <- mantissa / Limb
    let mutable used = 2
    let mutable remaining = count
    while remaining > 0 do
        // A batch stays below `Limb`, so its carry is one limb.
        let mutable batch = 1UL
        while remaining > 0 && batch < Limb / 5UL do
            batch <- batch * factor
            remaining <- remaining - 1
        let mutable carry = 0UL
        for i in 0 .. used - 1 do
            let product = limbs[i] * batch + carry
            limbs[i] <- product % Limb
            carry <- product / Limb
        if carry > 0UL then
            limbs[used] <- carry
            used <- used + 1
    let digits = Prim.blank (9 * used) [| 0uy |]
    for i in 0 .. used - 1 do
        let mutable limb = limbs[i]
        for place in 1 .. 9 do
            digits[9 * (used - i) - place] <- byte (limb % 10UL)
            limb <- limb / 10UL
    digits

/// Every digit of the magnitude of a finite float.
[<DontInline>]
let exact (x: float) : Decimal =
    let bits: uint64 = Prim.reinterpret (abs x)
    let biased = int (bits >>> 52)
    let mantissa = (bits &&& 0x000FFFFFFFFFFFFFUL) ||| (if biased = 0 then 0UL else 0x0010000000000000UL)
    let exponent = if x = 0.0 then 0 else max biased 1 - 1075
    // To halve is to multiply by five and move the point.
    let digits = scaledDigits mantissa (if exponent < 0 then 5UL else 2UL) (Prim.abs exponent)
    let mutable start = 0
    let mutable stop = digits.Length
    while start < stop && digits[start] = 0uy do
        start <- start + 1
    while start < stop && digits[stop - 1] = 0uy do
        stop <- stop - 1
    { Digits = Prim.slice digits start (stop - start)
      Point = if x = 0.0 then 1 else digits.Length - start + min exponent 0 }

/// To `count` significant digits, and from a tie to the even neighbour.
[<DontInline>]
let rounded (number: Decimal) (count: int) : Decimal =
    let dropped = digitAt number count
    let isTie = dropped = 5uy && number.Digits.Length = count + 1
    let goesUp = if isTie then digitAt number (count - 1) % 2uy = 1uy else dropped >= 5uy
    let mutable kept = max 0 (min count number.Digits.Length)
    while kept > 0 && number.Digits.[kept - 1] = (if goesUp then 9uy else 0uy) do
        kept <- kept - 1
    // If every digit was a nine, the one that goes up is the zero before them.
    let extra = if goesUp && kept = 0 then 1 else 0
    let length = kept + extra
    { Digits = Prim.build length (fun i -> digitAt number (i - extra) + (if goesUp && i = length - 1 then 1uy else 0uy))
      Point = number.Point + extra }

/// The float nearest to `number`.
let private toFloat (number: Decimal) : float =
    let exponent = number.Point - number.Digits.Length
    let digit (scale: int) : byte = Parse.ascii "0" + byte (Prim.abs exponent / scale % 10)
    let suffix = [| Parse.ascii "e"; Parse.ascii (if exponent < 0 then "-" else "+"); digit 100; digit 10; digit 1; 0uy |]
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
