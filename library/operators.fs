/// F#'s core operators. Arithmetic, `&&` and `||` are built into the compiler.
[<AutoOpen>]
module Operators

let (|>) (x: 'a) (f: 'a -> 'b) : 'b = f x
let (<|) (f: 'a -> 'b) (x: 'a) : 'b = f x
let (||>) (a: 'a, b: 'b) (f: 'a -> 'b -> 'c) : 'c = f a b
let (|||>) (a: 'a, b: 'b, c: 'c) (f: 'a -> 'b -> 'c -> 'd) : 'd = f a b c
let (<||) (f: 'a -> 'b -> 'c) (a: 'a, b: 'b) : 'c = f a b
let (>>) (first: 'a -> 'b) (second: 'b -> 'c) (x: 'a) : 'c = second (first x)
let (<<) (second: 'b -> 'c) (first: 'a -> 'b) (x: 'a) : 'c = second (first x)

let id (x: 'a) : 'a = x
let ignore (_: 'a) : unit = ()
let fst (a: 'a, _: 'b) : 'a = a
let snd (_: 'a, b: 'b) : 'b = b
let not (condition: bool) : bool = Prim.select condition false true

let (=) (a: 'a) (b: 'a) : bool = Prim.equal a b
let (<>) (a: 'a) (b: 'a) : bool = not (Prim.equal a b)
let (<) (a: 'a) (b: 'a) : bool = Prim.less a b
let (>) (a: 'a) (b: 'a) : bool = Prim.less b a
let (<=) (a: 'a) (b: 'a) : bool = Prim.lessOrEqual a b
let (>=) (a: 'a) (b: 'a) : bool = Prim.lessOrEqual b a

/// -1, 0 or 1. NaN equals itself and comes before every other number.
let compare (a: 'a) (b: 'a) : int = Prim.compare a b

/// The lesser value; NaN if either is.
let min (a: 'a) (b: 'a) : 'a =
    if Prim.holdsNumbers [| a |] then Prim.min a b
    elif a < b then a
    else b

/// The greater value; NaN if either is.
let max (a: 'a) (b: 'a) : 'a =
    if Prim.holdsNumbers [| a |] then Prim.max a b
    elif a < b then b
    else a

let inline (&&&) (a: 'integer) (b: 'integer) : 'integer = Prim.bitAnd a b
let inline (|||) (a: 'integer) (b: 'integer) : 'integer = Prim.bitOr a b
let inline (^^^) (a: 'integer) (b: 'integer) : 'integer = Prim.bitXor a b
let inline (~~~) (a: 'integer) : 'integer = Prim.bitNot a
let inline (<<<) (a: 'integer) (count: int) : 'integer = Prim.shiftLeft a count
let inline (>>>) (a: 'integer) (count: int) : 'integer = Prim.shiftRight a count

/// The value of an option, or `fallback` for `None`.
let defaultArg (option: 'a option) (fallback: 'a) : 'a =
    match option with
    | Some value -> value
    | None -> fallback

/// Ends the call with this message.
let failwith (message: string) : 'a =
    Prim.writeText Prim.FailureMessage message
    Prim.fail ()

/// Ends the call with a complaint about the named parameter.
let invalidArg (parameter: string) (message: string) : 'a =
    Prim.writeText Prim.FailureMessage message
    Prim.writeText Prim.FailureMessage " (Parameter '"
    Prim.writeText Prim.FailureMessage parameter
    failwith "')"
