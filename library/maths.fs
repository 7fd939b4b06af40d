/// F#'s mathematical functions and constants.
[<AutoOpen>]
module Maths

let infinity: float = 1.0 / 0.0
let nan: float = 0.0 / 0.0
let infinityf: float32 = 1.0f / 0.0f
let nanf: float32 = 0.0f / 0.0f

let inline sqrt (x: 'float) : 'float = Prim.sqrt x
let inline floor (x: 'float) : 'float = Prim.floor x
let inline ceil (x: 'float) : 'float = Prim.ceil x
let inline truncate (x: 'float) : 'float = Prim.truncate x

/// To the nearest whole number, and from a tie to the even one.
let inline round (x: 'float) : 'float = Prim.round x

let inline exp (x: 'float) : 'float = Elementary.exp x
let inline log (x: 'float) : 'float = Elementary.log x
let inline sin (x: 'float) : 'float = Elementary.sin x
let inline cos (x: 'float) : 'float = Elementary.cos x
let inline tanh (x: 'float) : 'float = Elementary.tanh x
let inline ( ** ) (x: 'float) (y: 'float) : 'float = Elementary.power x y

let inline log10 (x: 'float) : 'float = Elementary.viaLibm "log10" x
let inline tan (x: 'float) : 'float = Elementary.viaLibm "tan" x
let inline asin (x: 'float) : 'float = Elementary.viaLibm "asin" x
let inline acos (x: 'float) : 'float = Elementary.viaLibm "acos" x
let inline atan (x: 'float) : 'float = Elementary.viaLibm "atan" x
let inline sinh (x: 'float) : 'float = Elementary.viaLibm "sinh" x
let inline cosh (x: 'float) : 'float = Elementary.viaLibm "cosh" x

/// The angle of the point `(x, y)`.
let inline atan2 (y: 'float) (x: 'float) : 'float =
    Prim.convert (Prim.libm2 "atan2" (Prim.convert y) (Prim.convert x))

/// Fails on the least value of an integer type, which has no positive counterpart.
let inline abs (x: 'signed) : 'signed =
    if not (Numeric.isFloat x) then
        let least = Prim.shiftLeft (Prim.convert 1) (if Prim.sameType x 0s then 15 else 63)
        Prim.check (x <> least) Prim.Failed "overflow: `abs` of the least integer does not fit its type" 0 0
    Prim.abs x

/// -1, 0 or 1. Fails on NaN.
let inline sign (x: 'signed) : int =
    Prim.check (x = x) Prim.Failed "NaN has no `sign`" 0 0
    if x > Prim.zero () then 1
    elif x < Prim.zero () then -1
    else 0

let inline private checkedProduct (a: 'number) (b: 'number) : 'number =
    let product = a * b
    let fits =
        if Numeric.isFloat a then true
        elif Numeric.isWideInteger a then a = Prim.zero () || product / a = b
        else Numeric.keepsValue (Prim.convert a * Prim.convert b) product
    Prim.check fits Prim.Failed "overflow: the result of `pown` does not fit its type" 0 0
    product

/// Squares from the highest bit of `n` down, which rounds as F# does.
let inline private naturalPower (x: 'number) (n: uint32) : 'number =
    // The highest bit comes from a float's exponent, so that a constant `n` gives a loop that unrolls.
    let highest = int ((Prim.reinterpret (float n): int64) >>> 52) - 1023
    let mutable result = if n = 0u then Prim.convert 1 else x
    for bit in 1 .. highest do
        result <- checkedProduct result result
        if ((n >>> (highest - bit)) &&& 1u) = 1u then result <- checkedProduct result x
    result

/// `x` to a whole power. Fails if an integer result overflows.
let inline pown (x: 'number) (n: int) : 'number =
    let magnitude = naturalPower x (Prim.convert (Prim.abs n))
    if n < 0 then Prim.convert 1 / magnitude else magnitude
