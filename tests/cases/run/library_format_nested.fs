// %A of values inside one another.
type Inner = { A: int; B: float option }
type Outer = { Name: string; Inner: Inner }
type Wrapper = Wrapper of int
type Tree = Leaf | Node of Inner | Both of Wrapper * int option

printfn "%A" { Name = "n"; Inner = { A = 1; B = Some -2.0 } }
printfn "%A" (Some(Some 1), Some(None: int option), Some(1, 2), Some [| 1 |], Some(Wrapper 2), Some Leaf)
printfn "%A" (Node { A = 1; B = None })
printfn "%A" (Both(Wrapper 1, Some 2))
printfn "%A" [| { A = 1; B = None } |]
printfn "%A %A" () (None: int option)
printfn "%A" (array2D [| [| 1; 2 |]; [| 3; 4 |] |])
