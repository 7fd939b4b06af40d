// A predicate that writes to the array being searched: filter takes its elements last, and partition as it goes.
let swappedRows () =
    let m = Array.init 3 (fun i -> Array.create 2 (float i))
    let calls = [| 0 |]
    let kept =
        m |> Array.filter (fun _ ->
            if calls[0] = 1 then
                let held = m[0]
                m[0] <- m[2]
                m[2] <- held
            calls[0] <- calls[0] + 1
            true)
    kept

let overwritten () =
    let xs = [| 1; 2; 3; 4 |]
    let isEven x =
        xs[0] <- xs[0] + 10
        x % 2 = 0
    let odd = xs |> Array.filter (isEven >> not)
    odd, Array.partition isEven xs

matrixPrint (swappedRows ())
printfn "%A" (overwritten ())
