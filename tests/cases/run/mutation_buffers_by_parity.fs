// Which of two buffers is written is chosen at run time, and both are read afterwards.
let diffuse steps =
    let even = Array.init 5 (fun i -> float (i * i))
    let odd = Array.copy even
    for step in 0 .. steps - 1 do
        let source, target = if step % 2 = 0 then even, odd else odd, even
        for i in 1 .. 3 do
            target[i] <- 0.5 * (source[i - 1] + source[i + 1])
    even, odd

let tally (xs: int[]) =
    let small, large = Array.zeroCreate 3, Array.zeroCreate 3
    for x in xs do
        let counts = if x < 10 then small else large
        counts[x % 3] <- counts[x % 3] + 1
    small, large

printfn "%A" (diffuse 3)
printfn "%A" (tally [| 1; 12; 4; 17; 20; 9 |])
