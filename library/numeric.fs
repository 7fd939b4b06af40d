/// Questions about number types. The answers that depend on the type alone are constants.
module internal Numeric

let isDouble (x: 'a) : bool = Prim.sameType x 0.0
let isSingle (x: 'a) : bool = Prim.sameType x 0.0f
let isFloat (x: 'a) : bool = isDouble x || isSingle x
let isSignedInteger (x: 'a) : bool = Prim.sameType x 0 || Prim.sameType x 0L || Prim.sameType x 0s
let isWideInteger (x: 'a) : bool = Prim.sameType x 0L || Prim.sameType x 0UL

/// Whether the sign bit of a float is set, as it is in `-0.0`.
let hasSignBit (x: float) : bool = Prim.reinterpret x < 0L

/// Whether the integer `narrowed` has the value of the `wide` that it was converted from.
let keepsValue (wide: int64) (narrowed: 'a) : bool = Prim.convert narrowed = wide

/// The bits of an integer, extended with zeros.
let unsignedBits (x: 'a) : uint64 =
    if Prim.sameType x 0 then Prim.convert x &&& 0xFFFFFFFFUL
    elif Prim.sameType x 0s then Prim.convert x &&& 0xFFFFUL
    else Prim.convert x
