// Quicksort, quickselect and a radix sort that write to their caller's array.
let inline swap i j (a: _[]) =
    let t = a.[i] in a.[i] <- a.[j]; a.[j] <- t

let partition before (a: 'T[]) lo hi =
    let pivot = a.[hi]
    let mutable store = lo
    for i in lo .. hi - 1 do
        if before a.[i] pivot then
            a |> swap i store
            store <- store + 1
    swap store hi a
    store

let rec quicksort before a lo hi =
    if lo < hi then
        let p = partition before a lo hi
        quicksort before a lo (p - 1)
        quicksort before a (p + 1) hi

let sortedWith before (xs: 'T[]) =
    let a = Array.copy xs
    quicksort before a 0 (a.Length - 1)
    a

let nthSmallest k (xs: float[]) =
    let a = xs.[0..]
    let rec narrow lo hi =
        let p = partition (<) a lo hi
        if p = k then a.[p] elif p < k then narrow (p + 1) hi else narrow lo (p - 1)
    narrow 0 (a.Length - 1)

let radixSort (xs: uint16[]) =
    let a, buffer = Array.copy xs, Array.zeroCreate xs.Length
    let starts = Array.zeroCreate 17
    for shift in 0 .. 4 .. 12 do
        let digit (x: uint16) = int ((x >>> shift) &&& 15us)
        Array.fill starts 0 starts.Length 0
        a |> Array.iter (fun x -> starts.[digit x + 1] <- starts.[digit x + 1] + 1)
        for d in 1 .. 16 do starts.[d] <- starts.[d] + starts.[d - 1]
        for x in a do
            buffer.[starts.[digit x]] <- x
            starts.[digit x] <- starts.[digit x] + 1
        Array.blit buffer 0 a 0 a.Length
    a

let data = Array.init 9 (fun i -> uint16 (i * 40503 + 977))
printfn "%A" (radixSort data)
printfn "%b" (sortedWith (>) data = Array.sortDescending data)
printfn "%A" (sortedWith (fun (_, a) (_, b) -> a < b) [| "pear", 3; "fig", 1; "plum", 2 |])
printfn "%g" (nthSmallest 4 (Array.map float data))
