// Two-dimensional arrays own their elements, so that copies and slices of them are independent.
let source = [| [| 1; 2 |]; [| 3; 4 |] |]
let grid = array2D source
let twin = Array2D.copy grid
let row, corner = grid[0, *], grid[0..0, 0..1]
grid[0, 0] <- 10
source[1][1] <- 40
twin[0, 1] <- 20
printfn "%A %A %d %d %d %d" source row corner[0, 0] grid[1, 1] grid[0, 1] twin[0, 0]

let life steps =
    let mutable cells = Array2D.create 3 3 1
    let mutable next = Array2D.zeroCreate 3 3
    for _ in 1 .. steps do
        cells |> Array2D.iteri (fun i j x -> next[i, j] <- x + cells[(i + 1) % 3, j] * j)
        let held = cells
        cells <- next
        next <- held
    cells

let repeated = array2D (Array.create 2 [| 0; 0 |])
repeated[0, 0] <- 1
printfn "%d %d" (life 3).[2, 2] repeated[1, 0]
