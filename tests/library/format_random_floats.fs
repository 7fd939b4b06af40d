// Floats from all over the range print with the digits that .NET gives them.
let mutable seed = 1UL

for _ in 1 .. 40 do
    seed <- seed * 6364136223846793005UL + 1442695040888963407UL
    let anywhere = System.BitConverter.Int64BitsToDouble(int64 seed)
    let ordinary = float (int64 seed >>> 40) / pown 10.0 (int (seed >>> 20 &&& 7UL))
    printfn $"{anywhere} %.20e{anywhere} %g{anywhere} %A{anywhere} {ordinary} %.3f{ordinary} %g{ordinary} {float32 ordinary}"
