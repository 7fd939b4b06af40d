// An array of unions may have elements that lack the arrays of the others.
type Shape =
    | Empty
    | Path of float[]
    | Mesh of int[][] * float

let describe shape =
    match shape with
    | Empty -> 0.0
    | Path points -> Array.sum points
    | Mesh(faces, weight) -> weight * float (Array.sumBy Array.sum faces)

let shapes =
    Array.init 5 (fun i ->
        match i % 3 with
        | 0 -> Empty
        | 1 -> Path [| float i; 0.5 |]
        | _ -> Mesh([| [| i; 1; 2 |] |], 2.0))

vectorPrint (Array.map describe shapes)
printfn "%A" [| None; Some [| 1; 2 |]; None |]
printfn "%A" [| for i in 0 .. 10 do if i > 7 then yield (if i = 9 then Some [| i |] else None) |]
printfn "%A" (shapes |> Array.filter (fun shape -> shape <> Empty) |> Array.sortDescending |> Array.map describe)

let memoised n =
    let cache: int[] option[] = Array.zeroCreate n
    for i in [| 2; 0; 2 |] do
        match cache[i] with
        | Some row -> row[1] <- 50
        | None -> cache[i] <- Some(Array.create 2 i)
    cache

printfn "%A" (memoised 3)
printfn "%A" [| [| None; None |]; [| Some [| 1.5 |]; None |] |]
printfn "%A" (Array.create 2 (), Array.init 2 (fun _ -> Some [| (); () |]))
