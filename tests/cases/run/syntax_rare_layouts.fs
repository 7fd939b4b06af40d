// Where an operator that starts a line belongs, and other layouts that are easy to misread.
let whole c =
    if c then 1 else 2
    + 10

let branch c =
    if c then
        1
    else
        2
      + 10

let afterMatch n =
    match n with
    | 0 -> 1
    | _ -> 2
    |> (*) 100

let inRange x =
    if x > 0
       && x < 10
    then "in"
    else "out"

let positiveSquare x =
    x > 0 &&
    let square = x * x
    square > 10

let scoped () =
    let x = 5
    let x = 1 in printf "%d " x
    printfn "%d" x

type Point = { X: int
             ; Y: int }

let first ((a, _) as pair, extra) = a + snd pair + extra

printfn "%d %d %d" (whole true) (branch true) (afterMatch 0)
printfn "%s %b %b" (inRange 3) (positiveSquare 3) (positiveSquare 4)
scoped ()
printfn "%d %d" (1 ||| 2 <<< 3) (1 ^^^ 2 &&& 6)
printfn "%A" ([| { X = 1; Y = 2 } |] |> Array.map _.Y)
printfn "%A" [| for i in 1..2 -> first ((i, 10), 100) |]
for i = 1 to 2 do printf "%d " i done; printfn "once"
printfn $"{1,4}|{2.5,-6:F2}|{{}}|%d{3}"
printfn "%s|%s|%s" "\065\x42\u00e9\q" @"a\""b" """c"d"""
