// Vector loops over awkward values, with lengths that leave a tail. Each prints a checksum of exact results.
[<DontInline>]
let show (name: string) (xs: int64[]) = printfn "%s %d" name (Array.fold (fun sum x -> sum * 31L + x) 0L xs)

[<DontInline>]
let floats (xs: float[]) (ys: float[]) =
    show "saturate" (xs |> Array.map (fun x -> int64 (int x) + int64 x / 4L + int64 (float32 x * 0.5f) / 4L))
    show "round" (xs |> Array.map (fun x -> int64 (floor x + 3.0 * ceil x + 5.0 * round x + sqrt (abs x))))
    show "order" (Array.map2 (fun x y -> int64 (int (1.0 / min x y)) - 3L * int64 (int (1.0 / max x y))) xs ys)

[<DontInline>]
let integers (xs: int[]) (table: int64[]) =
    show "wrap" (xs |> Array.map (fun x -> int64 ((x * x + (x <<< x) - (x >>> 3)) / 7)))
    show "gather" (xs |> Array.map (fun x -> if x > 0 then table[x % table.Length] else -1L))

[<DontInline>]
let rows (m: float[][]) =
    let running = m |> Array.map (fun row -> Array.fold (fun sum x -> sum * 2.0 + x) 0.0 row)
    show "rows" (Array.map int64 running)

let edges = [| 0.0; -0.0; 0.5; 1.5; -2.5; 3e9; -3e9; 1e19; -1e19; nan; infinity; -infinity; 2147483647.5 |]
floats (Array.init 43 (fun i -> edges[i % 13])) (Array.init 43 (fun i -> edges[(i / 13 + i) % 13]))
integers (Array.init 43 (fun i -> i * 123456789)) (Array.init 11 (fun i -> int64 i <<< 40))
rows (Array.init 19 (fun i -> Array.init 14 (fun j -> float (i * j % 7))))
