// An overloaded operator uses a top-level value, and is reached only through generic functions.
let modulus = Array.sum [| 3; 4 |]

type Residue =
    | Residue of int
    static member Zero = Residue 0
    static member (+)(Residue a, Residue b) = Residue((a + b) % modulus)

let inline twice x = x + x
let total (xs: int[]) = xs |> Array.map Residue |> Array.sum |> twice

printfn "%A" (total [| 5; 6; 2 |])
