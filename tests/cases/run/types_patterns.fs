// Patterns of every kind, nested, with guards and alternatives.
type Token =
    | Number of int
    | Pair of int * int
    | Word of string
    | Stop

type Point = { X: int; Y: int }

let classify token =
    match token with
    | Number 0 | Pair(0, 0) -> -1
    | Number n | Pair(n, 0) | Pair(0, n) when n > 0 -> n
    | Pair(a, b) as whole when whole < Pair(5, 5) -> a + b
    | Word "stop" | Stop -> 100
    | _ -> 0

printfn "%A" (Array.map classify [| Number 0; Number 3; Number -3; Pair(0, 4); Pair(2, 9); Pair(6, 1); Word "stop"; Word "sto"; Stop |])

let shapeOf = function
    | [||] -> 0
    | [| Some { X = 0; Y = y } |] -> y
    | [| _; None |] -> 2
    | points -> -points.Length

for points in 0 .. 3 do
    printfn "%d" (shapeOf (Array.init points (fun i -> if i = 0 then Some { X = 0; Y = 7 } else None)))

printfn "%A" [| compare "ab" "b"; compare "" ""; compare "abc" "ab"; compare (1, nan) (1, 2.0); compare None (Some 1) |]
printfn "%A" [| (nan, 1) < (nan, 2); [| nan |] = [| nan |]; [| 3 |] < [| 1; 1 |]; Some 2.0 >= Some 2.0; (1, "a") <> (1, "a") |]
