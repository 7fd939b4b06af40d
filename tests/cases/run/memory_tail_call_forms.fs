// A call is a tail call in a match, after `||` and `&&`, through a pipe and through a local function.
let depth = 200_000

let rec holds n = n = 0 || (n > 0 && holds (n - 1))
let rec piped n total = if n = 0 then total else total + 1 |> piped (n - 1)

let rec firstAbove (m: int[][]) i =
    if i = m.Length then None
    elif m[i][0] >= depth then Some m[i]
    else firstAbove m (i + 1)

let rec lastRow (m: int[][]) (row: int[]) i = if i = m.Length then row else lastRow m m[i] (i + 1)

let rec flicker (state: (int * float[]) option) n =
    match state with
    | _ when n = 0 -> state
    | None -> flicker (Some(n, [| 1.0 |])) (n - 1)
    | Some(count, v) -> flicker (if count % 3 = 0 then None else Some(count + 1, v)) (n - 1)

let rec indirect n =
    let again k = indirect k
    if n = 0 then "done" else again (n - 1)

let rows = Array.init (depth + 1) (fun i -> [| i |])
printfn "%b %d %s" (holds depth) (piped depth 0) (indirect depth)
printfn "%A %A %A" (firstAbove rows 0) (lastRow rows [| -1 |] 0) (flicker None (depth + 1))
