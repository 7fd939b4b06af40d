// The rows of a newly made matrix can be written, however the matrix was made.
let fresh n = Array.init n (fun i -> [| i; -i |])

let poke (m: int[][]) =
    m[0][1] <- 77
    printfn "%A" m

poke [| [| 1; 2 |]; [| 3; 4 |] |]
poke [| for i in 1 .. 12 do if i % 3 = 1 then yield Array.create 2 i |]
poke (Array.append (fresh 2) (fresh 1))
poke (Array.rev (fresh 3))
poke (Array.copy (fresh 2))
poke ((fresh 4).[1..])
poke (fresh 5 |> Array.filter (fun row -> row[0] % 2 = 0))
poke (fresh 3 |> Array.sortBy (fun row -> row[1]))
poke (Array.sortDescending (fresh 3))
poke (Array.transpose (fresh 3))
poke (fresh 3 |> Array.map id)
poke (Array.scan (fun (row: int[]) x -> [| row[1]; x |]) [| 0; 0 |] [| 5; 6 |])
poke (Array.choose (fun i -> if i > 0 then Some [| i; i |] else None) [| 1; 0; 2 |])
poke (Array.chunkBySize 2 [| 1 .. 6 |])
poke (Array.updateAt 1 [| 8; 9 |] (fresh 2))
