/// The core of the F~ of the paper and its prototype, so that programs written for it compile unchanged.
[<AutoOpen>]
module Prototype

[<AutoOpen>]
module types =
    type Number = float
    type Index = int
    type Vector = float[]
    type Matrix = Vector[]
    type Matrix3D = Matrix[]

    /// A number of elements.
    type Cardinality = Card of int

    type Storage = Storage of Cardinality
    type Timer = { StartedAtNanosecond: int64 }

[<AutoOpen>]
module cardinality =
    let cardToInt (Card count) : int = count
    let (.+) (Card a) (Card b) : Cardinality = Card(a + b)
    let (.-) (Card a) (Card b) : Cardinality = Card(a - b)

[<AutoOpen>]
module corelang =
    /// A negative count gives the empty array.
    let build (Card count) (element: Index -> 'a) : 'a[] = Prim.build count element

    let length (xs: 'a[]) : Cardinality = Card xs.Length
    let get (xs: 'a[]) (index: Index) : 'a = xs[index]

    /// Folds over the indices from `first` to just before `stop`.
    let foldOnRange (step: 'state -> Index -> 'state) (initial: 'state) (Card first) (Card stop) : 'state =
        let mutable state = initial
        for i in first .. stop - 1 do
            state <- step state i
        state

    /// Folds over the indices below `count`.
    let ifold (step: 'state -> Index -> 'state) (initial: 'state) (count: Cardinality) : 'state =
        foldOnRange step initial (Card 0) count

    /// Only runs `body`, since the compiler places all storage itself.
    let alloc (size: Cardinality) (body: Storage -> 'a) : 'a = body (Storage size)

    let numberPrint (x: Number) : unit = printfn "%f" x

    [<DontInline>]
    let vectorPrint (v: Vector) : unit =
        printf "["
        v |> Array.iteri (fun i x -> printf "%s%f" (if i = 0 then "" else ", ") x)
        printfn "]"

    [<DontInline>]
    let matrixPrint (m: Matrix) : unit =
        printf "[\n   "
        for i in 0 .. m.Length - 1 do
            if i > 0 then printf " , "
            vectorPrint m[i]
        printfn "]"

    /// The first `cols` numbers on each of `rows` lines. Lines count from 0.
    let matrixRead (path: string) (firstLine: Index) (Card rows) (Card cols) : Matrix =
        Reader.table path firstLine rows cols

[<AutoOpen>]
module utils =
    let tic () : Timer = { StartedAtNanosecond = Prim.clock () }

    /// Prints the milliseconds since `tic`.
    let toc (timer: Timer) (label: string) : unit =
        printfn "Time[%s]: %d ms" label ((Prim.clock () - timer.StartedAtNanosecond) / 1000000L)

[<AutoOpen>]
module special =
    /// The logarithm of the magnitude of the gamma function.
    let lgamma (x: float) : float = Prim.libm "lgamma" x

    let erf (x: float) : float = Prim.libm "erf" x

    /// `log (1.0 + x)`, accurate near zero.
    let log1p (x: float) : float = Prim.libm "log1p" x

    /// `exp x - 1.0`, accurate near zero.
    let expm1 (x: float) : float = Prim.libm "expm1" x

    /// `a * b + c`, rounded once.
    let fma (a: float) (b: float) (c: float) : float = Prim.fma a b c
