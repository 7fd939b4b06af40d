/// Conversions from any number type, or from a string.
///
/// Between integers they wrap. From a float they truncate and saturate, and NaN gives 0.
[<AutoOpen>]
module Conversions

let private convert (x: 'a) : 'b =
    if Prim.sameType x "" then Parse.number (Prim.cast x) else Prim.convert x

/// As in .NET, a float reaches a type of under 32 bits by way of `int`.
let private convertToNarrow (x: 'a) : 'b =
    if Numeric.isFloat x then Prim.convert (Prim.convert x: int) else convert x

let inline float (x: 'convertible) : float = convert x
let inline double (x: 'convertible) : float = convert x
let inline float32 (x: 'convertible) : float32 = convert x
let inline single (x: 'convertible) : float32 = convert x
let inline int (x: 'convertible) : int = convert x
let inline int32 (x: 'convertible) : int = convert x
let inline int64 (x: 'convertible) : int64 = convert x
let inline uint (x: 'convertible) : uint32 = convert x
let inline uint32 (x: 'convertible) : uint32 = convert x
let inline uint64 (x: 'convertible) : uint64 = convert x
let inline int16 (x: 'convertible) : int16 = convertToNarrow x
let inline uint16 (x: 'convertible) : uint16 = convertToNarrow x
let inline byte (x: 'convertible) : byte = convertToNarrow x
let inline uint8 (x: 'convertible) : byte = convertToNarrow x
