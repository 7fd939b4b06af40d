// What inference decides shows at run time: overloads, widened ints, named case fields and the order of evaluation.
open System

type Money =
    { Cents: int64 }
    static member Zero = { Cents = 0L }
    static member (+) (a: Money, b: Money) = { Cents = a.Cents + b.Cents }
    static member (*) (a: Money, times: int64) = { Cents = a.Cents * times }
    static member (<+>) (a: Money, b: Money) = a + b + b
    static member Of(cents: int64) = { Cents = cents }
    static member Of(whole: int64, cents: int64) = { Cents = 100L * whole + cents }

type Shape = Box of width: float * height: float

[<Literal>]
let Eight = 2 * 4

let noisy (x: int) =
    printf "%d " x
    x

let inline twice x = x + x
let half (x: float) = x / 2.0
let count = 7

printfn "%d" (Array.sum [| Money.Of 5L * 3L; Money.Of(1, 2) <+> Money.Of 1L |]).Cents
printfn "%f %d" (twice 1.5) (twice { Cents = 4L }).Cents
printfn "%f %f %f" (half count) (Math.Max(0, half 3.0)) (Math.Log(8.0, 2.0))
printfn "%A" (Box(height = 1.0, width = 2.0))
printfn "%b" (match count + 1 with Eight -> true | _ -> false)

for i = noisy Int32.MaxValue downto noisy (Int32.MaxValue - 1) do
    printf "%d " i
let later = printfn "%d %d" (noisy 1)
later (noisy 2)
printfn $"[{count,4}] [{count,-4}] {half 1.0:F3} %05d{count} {true}"
