// Nelder-Mead on Rosenbrock's valley; the simplex is an array of (point, value) pairs.
let rosenbrock (p: float[]) =
    match p with
    | [| x; y |] -> 100.0 * pown (y - x * x) 2 + pown (1.0 - x) 2
    | _ -> failwithf "expected two coordinates, got %d" p.Length

let minimise f (start: float[]) iterations =
    let scored p = p, f p
    let towards t (a: float[]) (b: float[]) = Array.map2 (fun x y -> x + t * (y - x)) a b
    let step (unsorted: (float[] * float)[]) =
        let simplex = Array.sortBy snd unsorted
        let n = simplex.Length - 1
        let (best, fBest), (worst, fWorst) = simplex[0], simplex[n]
        let centre = simplex[.. n - 1] |> Array.map fst |> Array.transpose |> Array.map Array.average
        let replace candidate = simplex |> Array.updateAt n candidate
        let reflected = scored (towards -1.0 centre worst)
        if snd reflected < fBest then
            replace (Array.minBy snd [| scored (towards -2.0 centre worst); reflected |])
        elif snd reflected < snd simplex[n - 1] then
            replace reflected
        else
            match scored (towards 0.5 centre worst) with
            | (_, value) as contracted when value < fWorst -> replace contracted
            | _ -> simplex |> Array.map (fst >> towards 0.5 best >> scored)
    let mutable simplex =
        Array.init (start.Length + 1) (fun k -> start |> Array.mapi (fun i x -> if i = k then x + 0.5 else x) |> scored)
    for _ in 1 .. iterations do
        simplex <- step simplex
    Array.minBy snd simplex

let point, value = minimise rosenbrock [| -1.2; 1.0 |] 90
printfn "%.4f %.4f %b" point[0] point[1] (value < 1e-8)
