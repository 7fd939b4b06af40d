// Tail calls that swap or replace the arrays that they write run in constant memory.
let rec zigzag (front: int[]) (back: int[]) i =
    if i < front.Length then
        front[i] <- back[i - 1] + 1
        zigzag back front (i + 1)

let rec restart (xs: int[]) steps =
    xs[0] <- xs[0] + 1
    if steps = 0 then xs[0] else restart [| xs[0] % 1000 |] (steps - 1)

let rec mark (xs: int[]) (ys: int[]) steps =
    if steps > 0 then
        xs[0] <- xs[0] + 1
        skip (steps - 1) ys xs

and skip steps (xs: int[]) (ys: int[]) = mark xs ys steps

let odd, even = Array.zeroCreate 2000, Array.zeroCreate 2000
zigzag odd even 1
printfn "%d %d %d" odd[1999] even[1998] even[1999]

let first = [| 5 |]
printfn "%d %d" (restart first 200_000) first[0]

let left, right = [| 0 |], [| 0 |]
mark left right 200_001
printfn "%d %d" left[0] right[0]
