// A negative length is reported as such, although the caller asks for the size before the callee checks it.
[<DontInline>]
let filled (m: int) (n: int) =
    let sorted = Array.init m (fun i -> float (m - i)) |> Array.sort
    printfn "%f" sorted[0]
    Array.create n sorted[0] // fails: negative

let kept = filled 100 100_000
printfn "%d" kept.Length
printfn "%d" (filled 100_000 -100_000_000).Length
