/// `exp`, `log`, `sin`, `cos`, `tanh` and powers, as straight-line code that vectorises.
///
/// Each is within 2 ulp whether or not `Prim.mulAdd` fuses. None uses a table or turns a float into
/// an integer, and each leaves its rare arguments to the C library. The constants come from
/// derive_coefficients.py.
module internal Elementary

/// The constant that suits the precision of `'float`.
let inline private byPrecision (forDouble: float) (forSingle: float) : 'float =
    if Numeric.isDouble (Prim.zero (): 'float) then Prim.convert forDouble else Prim.convert forSingle

let inline private constant (x: float) : 'float = Prim.convert x

/// One step of Horner's rule, for a pipeline that starts from the highest coefficient.
let inline private horner (x: 'float) (coefficient: float) (higher: 'float) : 'float =
    Prim.mulAdd higher x (constant coefficient)

/// A function of the C library, at either precision.
let inline viaLibm (name: string) (x: 'float) : 'float = Prim.convert (Prim.libm name (Prim.convert x))

// Working on bits

/// 1.5 * 2^52. Adding it rounds a float to a whole number, which appears in the low bits of the sum.
[<Literal>]
let private Rounder = 6755399441055744.0

/// 1.5 * 2^23, which does the same for a float32.
[<Literal>]
let private SingleRounder = 12582912.0

let private bitsOf (x: float) : uint64 = Prim.reinterpret x
let private singleBitsOf (x: float32) : uint32 = Prim.reinterpret x

/// `x`, negated if the sign bit of `source` is set.
let inline private flipSign (source: 'float) (x: 'float) : 'float =
    if Numeric.isDouble x then
        Prim.reinterpret (Prim.reinterpret x ^^^ (Prim.reinterpret source &&& 0x8000000000000000UL))
    else
        Prim.reinterpret (Prim.reinterpret x ^^^ (Prim.reinterpret source &&& 0x80000000u))

/// A zero that is negative if the whole number in the low bits of `rounded` is odd.
let private parity (rounded: float) : float = Prim.reinterpret (bitsOf rounded <<< 63)

/// The leading 26 bits, so that the product of two such is exact.
let private leadingHalf (x: float) : float = Prim.reinterpret (bitsOf x &&& 0xFFFFFFFFF8000000UL)

// exp x = 2^k * exp r, where x = k * log 2 + r.
//
// 2^k is built 2^53 times too large (2^24 for a float32), and the polynomial makes up for it. So one
// multiplication underflows gradually, and the very negative arguments of a softmax need no branch.

/// Multiples of this part of `log 2` are exact.
let inline private logTwoHigh () : 'float = byPrecision 0.6931471806019545 0.693145751953125
let inline private logTwoLow () : 'float = byPrecision -4.2009150726810846e-11 1.4286068203094173e-06

/// Above this, the enlarged power of two overflows.
let inline private greatestExponent () : 'float = byPrecision 672.0 71.0

/// What makes up for the enlarged power of two.
let inline private shrinkage () : 'float = byPrecision (1.0 / 9007199254740992.0) (1.0 / 16777216.0)

/// `k`, and the enlarged `2^k`.
let inline private nearestPowerOfTwo (x: 'float) : 'float * 'float =
    let rounder: 'float = byPrecision (Rounder + 1023.0 + 53.0) (SingleRounder + 127.0 + 24.0)
    let rounded = Prim.mulAdd x (constant 1.4426950408889634) rounder
    let power: 'float =
        if Numeric.isDouble x then Prim.reinterpret (bitsOf (Prim.cast rounded) <<< 52)
        else Prim.reinterpret (singleBitsOf (Prim.cast rounded) <<< 23)
    rounded - rounder, power

/// `scale * (exp r - 1 - r) / r^2`, for `r` within half of `log 2` and a constant `scale`.
let inline private expSeries (scale: 'float) (r: 'float) : 'float =
    let next (coefficient: float) (higher: 'float) : 'float = Prim.mulAdd higher r (constant coefficient * scale)
    if Numeric.isDouble r then
        constant 2.500003443912843e-08 * scale
        |> next 2.763028668700571e-07
        |> next 2.7557586653833966e-06
        |> next 2.4801493000081038e-05
        |> next 0.00019841269506051562
        |> next 0.00138888889437161
        |> next 0.008333333333494801
        |> next 0.04166666666652987
        |> next 0.16666666666666413
        |> next 0.5000000000000011
    else
        constant 0.001381455698043443 * scale
        |> next 0.008368735548679023
        |> next 0.04166838990284484
        |> next 0.1666652047771015
        |> next 0.49999993437251367

/// For an argument that is neither too large nor far past underflow.
let inline private ordinaryExp (x: 'float) : 'float =
    let k, power = nearestPowerOfTwo x
    let r = Prim.mulAdd k (-(logTwoLow ())) (Prim.mulAdd k (-(logTwoHigh ())) x)
    let one: 'float = shrinkage ()
    Prim.mulAdd (Prim.mulAdd (expSeries one r) r one) r one * power

let inline exp (x: 'float) : 'float =
    if x > greatestExponent () then
        viaLibm "exp" x
    else
        // Here the power of two is exactly zero.
        let least: 'float = byPrecision -745.8 -104.7
        ordinaryExp (Prim.select (least > x) least x)

// log x = k * log 2 + log m, where x = 2^k * m, and log m = 2 * atanh s, where s = (m - 1) / (m + 1).

let inline private isPositiveAndNormal (x: 'float) : bool =
    if Numeric.isDouble x then Prim.reinterpret x - 0x0010000000000000UL < 0x7FE0000000000000UL
    else Prim.reinterpret x - 0x00800000u < 0x7F000000u

/// `k` and `m`, which is between `sqrt 0.5` and `sqrt 2`.
let inline private exponentAndMantissa (x: 'float) : 'float * 'float =
    if Numeric.isDouble x then
        let rootHalf = bitsOf 0.7071067811865476
        let carried = Prim.reinterpret x + (bitsOf 1.0 - rootHalf)
        let k = Prim.reinterpret ((carried >>> 52) ||| bitsOf Rounder) - constant (Rounder + 1023.0)
        k, Prim.reinterpret ((carried &&& 0x000FFFFFFFFFFFFFUL) + rootHalf)
    else
        let rootHalf = singleBitsOf 0.70710677f
        let offset = Prim.reinterpret x - rootHalf
        Prim.convert ((Prim.reinterpret offset: int) >>> 23), Prim.reinterpret ((offset &&& 0x007FFFFFu) + rootHalf)

/// `2 * (atanh s - s) / s^3`, given `z = s * s`.
let inline private logSeries (z: 'float) : 'float =
    if Numeric.isDouble z then
        constant (2.0 * 0.07397982680252041)
        |> horner z (2.0 * 0.07657026270424468)
        |> horner z (2.0 * 0.09091782052171841)
        |> horner z (2.0 * 0.11111099290160291)
        |> horner z (2.0 * 0.14285714371144648)
        |> horner z (2.0 * 0.19999999999707627)
        |> horner z (2.0 * 0.3333333333333367)
    else
        constant (2.0 * 0.1493568097703243)
        |> horner z (2.0 * 0.19988779754891514)
        |> horner z (2.0 * 0.33333388095583305)

/// For a positive normal argument.
let inline private ordinaryLog (x: 'float) : 'float =
    let k, m = exponentAndMantissa x
    let f = m - constant 1.0
    let s = f / (m + constant 1.0)
    let z = s * s
    // 2 * s = f - s * f, and starting from the exact `f` makes the error in `s` matter little.
    Prim.mulAdd k (constant 0.6931471805599453) (Prim.mulAdd s (Prim.mulAdd z (logSeries z) (-f)) f)

let inline log (x: 'float) : 'float =
    if isPositiveAndNormal x then ordinaryLog x else viaLibm "log" x

// x ** y = exp (y * log x). A float needs that product to more than its own precision.

/// `log x` as the sum of a leading half and a small remainder.
let private extendedLog (x: float) : float * float =
    let k, m = exponentAndMantissa x
    let f = m - 1.0
    let reciprocal = 1.0 / (m + 1.0)
    let sHigh = leadingHalf (f * reciprocal)
    let fHigh = leadingHalf f
    let sLow = (f - 2.0 * sHigh - sHigh * fHigh - sHigh * (f - fHigh)) * reciprocal
    let s = sHigh + sLow
    let z = s * s
    let series =
        0.06625615184302883
        |> horner z 0.06625065996137598
        |> horner z 0.07693544996202584
        |> horner z 0.09090887843468355
        |> horner z 0.11111111323236196
        |> horner z 0.14285714284544238
        |> horner z 0.20000000000003118
        |> horner z 0.3333333333333333
    let whole = k * logTwoHigh ()
    let rest = Prim.mulAdd k (logTwoLow ()) (2.0 * Prim.mulAdd (s * z) series sLow)
    let high = leadingHalf (whole + 2.0 * sHigh + rest)
    high, whole - high + 2.0 * sHigh + rest

/// `exp (high + low)`, with so little error before its last rounding that `10.0 ** 3.0` is exact.
let private extendedExp (high: float) (low: float) : float =
    let k, power = nearestPowerOfTwo high
    let rHigh = Prim.mulAdd k (-(logTwoHigh ())) high
    let rLow = Prim.mulAdd k (-(logTwoLow ())) low
    let r = rHigh + rLow
    let linear = 1.0 + rHigh
    (linear + Prim.mulAdd (r * r) (expSeries 1.0 r) (1.0 - linear + rHigh + rLow)) * shrinkage () * power

/// `x ** y` and roughly its logarithm, for a positive normal `x` and to the precision of `like`.
let private ordinaryPower (like: 'a) (x: float) (y: float) : float * float =
    if Numeric.isDouble like then
        let logHigh, logLow = extendedLog x
        let yHigh = leadingHalf y
        let exponent = yHigh * logHigh
        extendedExp exponent (Prim.mulAdd y logLow ((y - yHigh) * logHigh)), exponent
    else
        let exponent = y * ordinaryLog x
        ordinaryExp exponent, exponent

let inline power (radix: 'float) (exponent: 'float) : 'float =
    if exponent = constant 2.0 then
        radix * radix
    else
        let x: float = Prim.convert radix
        let y: float = Prim.convert exponent
        let magnitude, logarithm = ordinaryPower radix (Prim.abs x) y
        let rounded = y + Rounder
        let isWhole = rounded - Rounder = y
        // The error in the logarithm grows with `y`.
        let isModerate = Prim.abs y <= 32.0 && Prim.abs logarithm < greatestExponent ()
        if isModerate && isPositiveAndNormal (Prim.select isWhole (Prim.abs x) x) then
            Prim.convert (flipSign (Prim.reinterpret (bitsOf x &&& bitsOf (parity rounded))) magnitude)
        else
            Prim.convert (Prim.libm2 "pow" x y)

// sin and cos. The multiples of pi that they subtract are exact up to `GreatestAngle`.

[<Literal>]
let private GreatestAngle = 200000.0

/// `sin (x + quarterTurns * pi / 2)`, from the sine or the cosine of an angle within `pi / 4`.
let private turnedSine (quarterTurns: float) (x: float) : float =
    let rounded = Prim.mulAdd x 0.6366197723675814 (Rounder + quarterTurns)
    let k = rounded - (Rounder + quarterTurns)
    let coarse = Prim.mulAdd k -1.5707963267923333 x
    let correction = k * 2.5633441515839558e-12
    let r = coarse - correction
    let rLow = Prim.mulAdd k -1.0562999066987428e-23 (coarse - r - correction)
    let z = r * r
    let sineSeries =
        1.589622939338367e-10
        |> horner z -2.5050747749920957e-08
        |> horner z 2.755731362130483e-06
        |> horner z -0.0001984126982958931
        |> horner z 0.008333333333322118
        |> horner z -0.1666666666666663
    let cosineSeries =
        -1.1358536063585614e-11
        |> horner z 2.0875700833300054e-09
        |> horner z -2.755731417923411e-07
        |> horner z 2.480158728885149e-05
        |> horner z -0.0013888888888873056
        |> horner z 0.041666666666666595
        |> horner z -0.5
    let sine = r + Prim.mulAdd (r * z) sineSeries rLow
    let cosine = 1.0 + Prim.mulAdd z cosineSeries (-r * rLow)
    let quadrant = bitsOf rounded
    flipSign (Prim.reinterpret (quadrant <<< 62)) (Prim.select ((quadrant &&& 1UL) = 0UL) sine cosine)

/// The same to a float32's precision, for which one polynomial over half a turn is enough.
let private roughTurnedSine (quarterTurns: float) (x: float) : float =
    let rounded = Prim.mulAdd x 0.3183098861837907 (0.5 * quarterTurns) + Rounder
    let k = rounded - Rounder - 0.5 * quarterTurns
    let r = Prim.mulAdd k -1.2154201013012384e-10 (Prim.mulAdd k -3.1415926534682512 x)
    let z = r * r
    let series =
        2.6057611222240905e-06
        |> horner z -0.0001980959456813264
        |> horner z 0.008333066139849535
        |> horner z -0.16666659546625023
        |> horner z 1.0
    flipSign (parity rounded) (r * series)

let inline private ordinarySine (quarterTurns: float) (x: 'float) : 'float =
    if Numeric.isDouble x then Prim.cast (turnedSine quarterTurns (Prim.cast x))
    else Prim.convert (roughTurnedSine quarterTurns (Prim.convert x))

let inline sin (x: 'float) : 'float =
    if Prim.abs x < constant GreatestAngle then flipSign x (ordinarySine 0.0 (Prim.abs x)) else viaLibm "sin" x

let inline cos (x: 'float) : 'float =
    if Prim.abs x < constant GreatestAngle then ordinarySine 1.0 (Prim.abs x) else viaLibm "cos" x

// tanh a = 1 - 2 / (exp (2 * a) + 1), which cancels near zero, where a polynomial takes over.

/// `(tanh a - a) / a^3`, given `z = a * a`, for `a` up to 0.625.
let inline private tanhSeries (z: 'float) : 'float =
    if Numeric.isDouble z then
        constant -1.6072576859611156e-05
        |> horner z 7.714438232111988e-05
        |> horner z -0.0002285642260141848
        |> horner z 0.0005863165484143632
        |> horner z -0.0014549588807368367
        |> horner z 0.003591989174423931
        |> horner z -0.00886322100271833
        |> horner z 0.021869487576102586
        |> horner z -0.05396825393126813
        |> horner z 0.13333333333262093
        |> horner z -0.33333333333332854
    else
        constant -0.005704989572749496
        |> horner z 0.020639089512654803
        |> horner z -0.053739715773388944
        |> horner z 0.13331442206613617
        |> horner z -0.3333328194237007

let inline tanh (x: 'float) : 'float =
    let saturated: 'float = constant 20.0
    let a = Prim.select (saturated < Prim.abs x) saturated (Prim.abs x)
    let z = a * a
    let near = Prim.mulAdd (a * z) (tanhSeries z) a
    let far = constant 1.0 - constant 2.0 / (ordinaryExp (a + a) + constant 1.0)
    flipSign x (Prim.select (a < constant 0.625) near far)
