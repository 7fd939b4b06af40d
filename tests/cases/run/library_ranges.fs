// Ranges that step, run backwards, are empty, or touch the ends of their type.
open System

let show (xs: float[]) = printfn $"{xs.Length} {Array.last xs}"
show [| 0.0 .. 0.1 .. 0.3 |]
show [| 0.0 .. 0.1 .. 0.7 |]
show [| 0.0 .. 0.1 .. 1.0 |]
show [| 0.1 .. 0.01 .. 0.35 |]
show [| 1.0 .. -0.1 .. 0.0 |]
show [| 1.5 .. 4.0 |]
printfn "%A" [| 0.0f .. 0.1f .. 0.5f |]
printfn "%A %A %A" [| 1.0 .. 0.0 |] [| 3 .. 1 |] [| 1 .. -1 .. 3 |]
printfn "%A %A" [| 10 .. -3 .. 0 |] [| Int32.MaxValue - 1 .. Int32.MaxValue |]
printfn "%A" [| Int32.MinValue .. Int32.MaxValue .. Int32.MaxValue |]
printfn "%A %A" [| Int32.MaxValue .. Int32.MinValue |] [| 0 .. Int32.MinValue .. Int32.MinValue |]
printfn "%A %A" [| 250uy .. 2uy .. 255uy |] [| -2L .. 1L |]

for i in Int64.MaxValue - 4L .. 2L .. Int64.MaxValue do printf "%d " i
for b in 254uy .. 255uy do printf "%d " b
for i = Int32.MinValue + 1 downto Int32.MinValue do printf "%d " i
for u in 5UL .. 4UL do printf "%d " u
printfn "%A" [| 1; 2; 3 |].[Int32.MinValue .. Int32.MaxValue]
