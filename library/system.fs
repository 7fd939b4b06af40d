/// The numerical corner of .NET.
namespace System

module Math =
    [<Literal>]
    let PI = 3.141592653589793

    [<Literal>]
    let Tau = 6.283185307179586

    [<Literal>]
    let E = 2.718281828459045

    let Sqrt (x: float) : float = sqrt x
    let Exp (x: float) : float = exp x
    let Log (x: float) : float = log x
    let Log10 (x: float) : float = log10 x
    let Pow (x: float, y: float) : float = x ** y
    let Sin (x: float) : float = sin x
    let Cos (x: float) : float = cos x
    let Tan (x: float) : float = tan x
    let Asin (x: float) : float = asin x
    let Acos (x: float) : float = acos x
    let Atan (x: float) : float = atan x
    let Atan2 (y: float, x: float) : float = atan2 y x
    let Sinh (x: float) : float = sinh x
    let Cosh (x: float) : float = cosh x
    let Tanh (x: float) : float = tanh x
    let Floor (x: float) : float = floor x
    let Ceiling (x: float) : float = ceil x
    let Round (x: float) : float = round x
    let Truncate (x: float) : float = truncate x
    let FusedMultiplyAdd (a: float, b: float, c: float) : float = Prim.fma a b c
    let inline Abs (x: 'signed) : 'signed = abs x
    let inline Sign (x: 'signed) : int = sign x
    let inline Min (a: 'number, b: 'number) : 'number = min a b
    let inline Max (a: 'number, b: 'number) : 'number = max a b

    let inline Clamp (x: 'number, low: 'number, high: 'number) : 'number =
        Prim.check (not (low > high)) Prim.Failed "the lower limit of `Math.Clamp` is above the upper one" 0 0
        if x < low then low
        elif x > high then high
        else x

    /// `Math.Log(x, radix)`
    let internal Log'2 (x: float, radix: float) : float =
        if radix = 1.0 || (x <> 1.0 && (radix = 0.0 || radix = infinity)) then nan else log x / log radix

    /// `Math.Round(x, decimals)`
    let internal Round'2 (x: float, decimals: int) : float =
        let message = "`Math.Round` keeps 0 to 15 decimals, not {0}"
        Prim.check (decimals >= 0 && decimals <= 15) Prim.Failed message decimals 0
        let scale = pown 10.0 decimals
        if abs x < 1e16 then round (x * scale) / scale else x

module Double =
    [<Literal>]
    let MaxValue = 1.7976931348623157e308

    [<Literal>]
    let MinValue = -1.7976931348623157e308

    /// The least positive float, not the machine epsilon.
    [<Literal>]
    let Epsilon = 5e-324

    let PositiveInfinity: float = infinity
    let NegativeInfinity: float = -infinity
    let NaN: float = nan
    let IsNaN (x: float) : bool = x <> x
    let IsFinite (x: float) : bool = abs x < infinity
    let IsInfinity (x: float) : bool = abs x = infinity
    let IsPositiveInfinity (x: float) : bool = x = infinity
    let IsNegativeInfinity (x: float) : bool = x = -infinity

module Int32 =
    [<Literal>]
    let MaxValue = 2147483647

    [<Literal>]
    let MinValue = -2147483648

module Int64 =
    [<Literal>]
    let MaxValue = 9223372036854775807L

    [<Literal>]
    let MinValue = -9223372036854775808L

module BitConverter =
    let DoubleToInt64Bits (x: float) : int64 = Prim.reinterpret x
    let Int64BitsToDouble (bits: int64) : float = Prim.reinterpret bits
    let SingleToInt32Bits (x: float32) : int = Prim.reinterpret x
    let Int32BitsToSingle (bits: int) : float32 = Prim.reinterpret bits
