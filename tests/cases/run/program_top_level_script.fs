// A script with no functions: top-level loops write to top-level arrays.
let n = 11
let temperature = Array.create n 0.0
temperature.[0] <- 100.0
let history = Array2D.zeroCreate<float> 4 n
let mutable peak = 0.0

for step in 0 .. 39 do
    let old = Array.copy temperature
    for i in 1 .. n - 2 do
        temperature.[i] <- old.[i] + 0.4 * (old.[i - 1] - 2.0 * old.[i] + old.[i + 1])
        peak <- max peak (temperature.[i] - old.[i])
    if step % 10 = 9 then
        for i in 0 .. n - 1 do
            history.[step / 10, i] <- temperature.[i]

vectorPrint history.[*, 3]
printfn $"peak rise: %.2f{peak}, hot cells: {temperature |> Array.filter (fun t -> t > 50.0) |> Array.length}"
