/// What the compiler provides. Everything else in the library is F~ over these.
///
/// A parameter called constant must be known at compile time. An `if` on a constant elaborates one
/// branch only, which is how the library dispatches on types.
module internal Prim

// Types

/// A constant: whether the two values have one type.
let sameType (a: 'a) (b: 'b) : bool = primitive "sameType"

/// A constant: whether `'a` is a number type.
let holdsNumbers (xs: 'a[]) : bool = primitive "holdsNumbers"

/// The identity, in a branch where `'a` and `'b` are known to be one type.
let cast (x: 'a) : 'b = primitive "cast"

/// The value made of zeros, `false` and first union cases. A type that holds an array is refused.
let zero () : 'a = primitive "zero"

// Arrays

/// `element 0`, `element 1`, and so on. A negative count gives the empty array.
let build (count: int) (element: int -> 'a) : 'a[] = primitive "build"

/// `count` elements with unspecified contents, each of the shape of an element of `like`.
/// Reads no element of `like`.
let blank (count: int) (like: 'a[]) : 'a[] = primitive "blank"

/// `xs[index]`, unchecked.
let item (xs: 'a[]) (index: int) : 'a = primitive "item"

/// A copy of `count` elements from `start` on, unchecked. It costs nothing until either side is written.
let slice (xs: 'a[]) (start: int) (count: int) : 'a[] = primitive "slice"

/// `result`, with a promise that it holds only elements of `source`, each at most once. Its rows
/// are then known to be as distinct as those of `source`, so that they can be written.
let rearranged (source: 'a[]) (result: 'a[]) : 'a[] = primitive "rearranged"

/// As `rearranged`, for the elements of two arrays.
let joined (front: 'a[]) (back: 'a[]) (result: 'a[]) : 'a[] = primitive "joined"

/// The wrapping sum of `count` terms, in any grouping. A term is a number, or a pair of numbers
/// that are summed side by side.
let sum (count: int) (term: int -> 'a) : 'a = primitive "sum"

/// The first of `count` numbers, until a greater one comes. Unspecified if there are none.
let greatest (count: int) (element: int -> 'a) : 'a = primitive "greatest"

/// The first of `count` numbers, until a lesser one comes. Unspecified if there are none.
let least (count: int) (element: int -> 'a) : 'a = primitive "least"

/// The `max` of `count` floats and negative infinity, so NaN if any of them is.
let maximum (count: int) (element: int -> float) : float = primitive "maximum"

// Structural comparison

let equal (a: 'a) (b: 'a) : bool = primitive "equal"
let less (a: 'a) (b: 'a) : bool = primitive "less"
let lessOrEqual (a: 'a) (b: 'a) : bool = primitive "lessOrEqual"

/// -1, 0 or 1. NaN equals itself and comes before every other number.
let compare (a: 'a) (b: 'a) : int = primitive "compare"

// Numbers

/// Between any two number types, as F# converts.
let convert (x: 'a) : 'b = primitive "convert"

/// The same bits as another number type of the same width.
let reinterpret (x: 'a) : 'b = primitive "reinterpret"

/// Chooses between two numbers or booleans without a branch.
let select (condition: bool) (ifTrue: 'a) (ifFalse: 'a) : 'a = primitive "select"

/// NaN if either side is.
let min (a: 'a) (b: 'a) : 'a = primitive "min"

/// NaN if either side is.
let max (a: 'a) (b: 'a) : 'a = primitive "max"

let bitAnd (a: 'a) (b: 'a) : 'a = primitive "bitAnd"
let bitOr (a: 'a) (b: 'a) : 'a = primitive "bitOr"
let bitXor (a: 'a) (b: 'a) : 'a = primitive "bitXor"
let bitNot (a: 'a) : 'a = primitive "bitNot"

/// The count is masked to the width of `'a`.
let shiftLeft (a: 'a) (count: int) : 'a = primitive "shiftLeft"

/// Arithmetic for a signed type and logical for an unsigned one. The count is masked.
let shiftRight (a: 'a) (count: int) : 'a = primitive "shiftRight"

/// Wraps on the least integer.
let abs (x: 'a) : 'a = primitive "abs"

let sqrt (x: 'a) : 'a = primitive "sqrt"
let floor (x: 'a) : 'a = primitive "floor"
let ceil (x: 'a) : 'a = primitive "ceil"
let truncate (x: 'a) : 'a = primitive "truncate"

/// To the nearest whole number, and from a tie to the even one.
let round (x: 'a) : 'a = primitive "round"

/// `a * b + c`, rounded once.
let fma (a: 'a) (b: 'a) (c: 'a) : 'a = primitive "fma"

/// `a * b + c`, rounded once where the processor can, and otherwise twice.
let mulAdd (a: 'a) (b: 'a) (c: 'a) : 'a = primitive "mulAdd"

/// Calls the function of the C maths library that has this constant name.
let libm (name: string) (x: float) : float = primitive "libm"

/// As `libm`, for a function of two arguments.
let libm2 (name: string) (x: float) (y: float) : float = primitive "libm2"

// Failure. The statuses are those of the C header.

[<Literal>]
let OutOfBounds = 1

[<Literal>]
let ShapeMismatch = 2

[<Literal>]
let Failed = 4

/// Fails unless `condition` holds. `status` and `message` are constants, and `{0}` and `{1}` in
/// the message stand for `a` and `b`.
let check (condition: bool) (status: int) (message: string) (a: int) (b: int) : unit = primitive "check"

/// Fails with the status `Failed` and with what has been written to the stream `FailureMessage`.
let fail () : 'a = primitive "fail"

// The outside world

[<Literal>]
let FailureMessage = 0

[<Literal>]
let StandardOutput = 1

/// A byte of a string, unchecked. A zero follows the last one.
let textByte (text: string) (index: int) : byte = primitive "textByte"

let writeText (stream: int) (text: string) : unit = primitive "writeText"
let writeBytes (stream: int) (bytes: byte[]) : unit = primitive "writeBytes"

/// A handle to read the file by, or zero if it cannot be opened.
let openFile (path: string) : int64 = primitive "openFile"

/// The next byte of a file, or -1 at its end, or -2 if reading failed.
let readByte (file: int64) : int = primitive "readByte"

let closeFile (file: int64) : unit = primitive "closeFile"

/// The float nearest to a well-formed decimal numeral that ends in a zero byte.
let parseFloat (numeral: byte[]) : float = primitive "parseFloat"

/// Nanoseconds on a clock that never goes back.
let clock () : int64 = primitive "clock"
