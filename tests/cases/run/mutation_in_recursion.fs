// Recursive functions write to their parameters and captures, directly and through each other.
let quicksort (xs: int[]) =
    let rec sort low high =
        if low < high then
            let mutable split = low
            for i in low .. high do
                if xs[i] <= xs[high] then
                    let held = xs[i]
                    xs[i] <- xs[split]
                    xs[split] <- held
                    split <- split + 1
            sort low (split - 2)
            sort split high
    sort 0 (xs.Length - 1)

let rec root (parent: int[]) i =
    if parent[i] <> i then parent[i] <- root parent parent[i]
    parent[i]

let queens n =
    let columns = Array.create n 0
    let mutable solutions = 0
    let rec place row = if row = n then solutions <- solutions + 1 else attempt row 0
    and attempt row column =
        if column < n then
            if Array.forall (fun r -> columns[r] <> column && abs (columns[r] - column) <> row - r) [| 0 .. row - 1 |] then
                columns[row] <- column
                place (row + 1)
            attempt row (column + 1)
    place 0
    solutions

let rec filled (xs: int[]) i =
    if i = xs.Length then xs
    else
        xs[i] <- i * i
        filled xs (i + 1)

let rec halving (xs: int[]) =
    xs[0] <- xs[0] + 1
    if xs.Length = 1 then xs[0] else halving xs[.. xs.Length / 2 - 1]

let data = Array.init 11 (fun i -> i * 7 % 11)
quicksort data
let parent = [| 0; 0; 1; 2; 3 |]
printfn "%A %d %A %d" data (root parent 4) parent (queens 6)
let same = filled data 0
same[1] <- -1
printfn "%d %A" (halving data) data
