// Lloyd's k-means until the labels settle, and a nearest-neighbour vote.
let distance a b = sqnorm (vectorSub a b)
let nearest (centres: float[][]) p = [| 0 .. centres.Length - 1 |] |> Array.minBy (fun k -> distance centres[k] p)

let kmeans k (points: float[][]) =
    let mutable centres = Array.take k points
    let mutable labels = Array.empty
    let mutable settled = false
    while not settled do
        let assigned = points |> Array.map (nearest centres)
        settled <- (assigned = labels)
        labels <- assigned
        centres <-
            centres |> Array.mapi (fun c old ->
                match Array.zip assigned points |> Array.choose (fun (l, p) -> if l = c then Some p else None) with
                | [||] -> old
                | members -> Array.reduce vectorAdd members |> Array.map (fun s -> s / float members.Length))
    centres, labels

let classify k points (labels: int[]) query =
    let votes = Array.zeroCreate (Array.max labels + 1)
    for _, label in Array.zip points labels |> Array.sortBy (fst >> distance query) |> Array.take k do
        votes[label] <- votes[label] + 1
    Array.findIndex ((=) (Array.max votes)) votes

let points = Array.init 18 (fun i -> [| float (i / 6) * 4.0 + sin (float i); float (i / 6 % 2) * 3.0 + cos (float (i * i)) |])
let centres, labels = kmeans 3 points
matrixPrint centres
printfn "%A %d" labels (classify 5 points labels [| 6.5; 0.5 |])
