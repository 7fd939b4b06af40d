// Array functions at their limits: nothing, one element, NaN, equal keys and overlapping runs.
let none: int[] = [||]
let noRows: int[][] = [||]
printfn "%A %A %A %A" (Array.skip -1 [| 1 |]) (Array.sub [| 1 |] 1 0) (Array.truncate -1 [| 1 |]) (Array.take 0 none)
printfn "%A %A %A" (Array.chunkBySize 5 [| 1; 2 |]) (Array.chunkBySize 2 none) (Array.windowed 1 none)
printfn "%A %A %A" (Array.concat noRows) (Array.transpose noRows) (Array.concat [| none; none |])
printfn "%A %A %A" (Array.scan (+) 1 none) (Array.sort none) (Array.mapFold (fun s x -> x, s + x) 0 none)
printfn "%A %A" (Array.sort [| 1.0; nan; -1.0; nan |]) (Array.sortDescending [| 1.0; nan; -1.0 |])
printfn "%A %A" (Array.sort [| true; false |]) (Array.sort [| Some 2; None; Some 1 |])
printfn "%A" (Array.sort [| [| 2; 0 |]; [| 1; 9 |]; [| 1; 2 |] |])
printfn "%A %A" (Array.max [| 1, 2; 1, 3; 0, 9 |]) (Array.maxBy snd [| 1, 5; 2, 5 |])
printfn "%A %b" (Array.sum [| -0.0 |]) (Array.contains nan [| nan |])
printfn "%d %d" (Array.sum [| 200uy; 55uy |]) (Array.sum [| 18446744073709551614UL; 1UL |])
printfn "%d" (Array.sum [| -9223372036854775807L; -1L; 5L |])
printfn "%A" (pown 2 -1, pown -1 -3, pown -2 31, pown 0 0, pown 3L 39, pown 2uy 7)
printfn $"{pown 1.1234567 5} {pown 1.1234567 13} {pown 1.1234567 -100} {pown 1.0000001 -2147483648}"
printfn "%A" (byte 300.5, int16 300500.0, uint32 -1.0, int nan)

let shifted () =
    let xs = [| 0 .. 5 |]
    Array.blit xs 0 xs 2 4
    Array.blit xs 3 xs 2 2
    Array.fill xs 9 0 7
    xs

printfn "%A" (shifted ())
let scrambled = Array.init 300 (fun i -> i * 7919 % 300)
printfn "%b %b" (Array.sort scrambled = [| 0 .. 299 |]) (Array.sortBy (~-) scrambled = [| 299 .. -1 .. 0 |])
