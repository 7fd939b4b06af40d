// The pieces of a comprehension that is given straight to Array.concat may differ in length, as a literal's may.
let triangle n = [| for i in 1 .. n -> Array.init i (fun j -> 10 * i + j) |] |> Array.concat

let oddRuns n =
    Array.concat [| yield [| 0 |]
                    for i in 1 .. n do
                        if i % 2 = 1 then yield Array.create i i |]

let patched (xs: int[]) =
    Array.concat [| (let copy = Array.copy xs
                     for i in 0 .. copy.Length - 1 do
                         copy[i] <- -copy[i]
                     copy)
                    [| 7 |] |]

printfn "%A" (triangle 3)
printfn "%A" (oddRuns 4)
printfn "%A" (patched [| 1; 2 |])
