// A sieve, modular powers, a long factorial, CRC-32 and the eight queens.
let primesBelow n =
    let composite = Array.create n false
    [| for i in 2 .. n - 1 do
           if not composite[i] then
               for multiple in i * i .. i .. n - 1 do
                   composite[multiple] <- true
               yield i |]

let rec gcd a b = if b = 0L then abs a else gcd b (a % b)

let rec powMod (b: uint64) e m =
    match e with
    | 0UL -> 1UL
    | _ when e % 2UL = 0UL -> powMod (b * b % m) (e / 2UL) m
    | _ -> b * powMod b (e - 1UL) m % m

let factorial n =
    let times (limbs: int[]) k =
        let product, carry = limbs |> Array.mapFold (fun carry limb -> (limb * k + carry) % 10000, (limb * k + carry) / 10000) 0
        if carry > 0 then Array.append product [| carry |] else product
    Array.fold times [| 1 |] [| 2 .. n |]

let crcTable =
    Array.init 256 (fun n ->
        let mutable c = uint32 n
        for _ = 0 to 7 do
            c <- if c &&& 1u <> 0u then 0xEDB88320u ^^^ (c >>> 1) else c >>> 1
        c)

let crc32 = Array.fold (fun c (b: byte) -> crcTable[int (byte c ^^^ b)] ^^^ (c >>> 8)) ~~~0u >> (~~~)

let rec queens n (placed: int[]) =
    let isSafe column = placed |> Array.indexed |> Array.forall (fun (row, c) -> c <> column && abs (c - column) <> placed.Length - row)
    if placed.Length = n then 1
    else [| 0 .. n - 1 |] |> Array.filter isSafe |> Array.sumBy (fun c -> queens n (Array.append placed [| c |]))

printfn "%A" (primesBelow 50)
printfn "%d %d" (gcd -1071L 462L) (powMod 2UL 1_000_000UL 1_000_000_007UL)
factorial 30 |> Array.rev |> Array.iteri (fun i limb -> if i = 0 then printf "%d" limb else printf "%04d" limb)
printfn "\n%08x" (crc32 [| 49uy .. 57uy |])
printfn "%d" (queens 5 [||])
