// Conway's Life with two swapped boards, then a flood fill that labels what is left.
let evolve generations (start: bool[][]) =
    let h, w = start.Length, start[0].Length
    let mutable board = start |> Array.map Array.copy
    let mutable spare = Array.init h (fun _ -> Array.create w false)
    for _ in 1 .. generations do
        for y in 0 .. h - 1 do
            for x in 0 .. w - 1 do
                let mutable around = 0
                for dy, dx in [| -1, -1; -1, 0; -1, 1; 0, -1; 0, 1; 1, -1; 1, 0; 1, 1 |] do
                    if board[(y + dy + h) % h][(x + dx + w) % w] then around <- around + 1
                spare[y][x] <-
                    match board[y][x], around with
                    | true, (2 | 3) | false, 3 -> true
                    | _ -> false
        let t = board
        board <- spare
        spare <- t
    board

let label (board: bool[][]) =
    let labels = board |> Array.map (Array.map (fun _ -> 0))
    let rec flood id y x =
        if y >= 0 && y < board.Length && x >= 0 && x < board[y].Length && board[y][x] && labels[y][x] = 0 then
            labels[y][x] <- id
            for dy in -1 .. 1 do
                for dx in -1 .. 1 do
                    flood id (y + dy) (x + dx)
    let mutable count = 0
    for y in 0 .. board.Length - 1 do
        for x in 0 .. board[y].Length - 1 do
            if board[y][x] && labels[y][x] = 0 then
                count <- count + 1
                flood count y x
    labels

let start = [| 0x200; 0x100; 0x700; 0; 0; 0; 0x00E; 0 |] |> Array.map (fun bits -> Array.init 12 (fun x -> (bits >>> (11 - x)) &&& 1 = 1))

for row in start |> evolve 4 |> label do
    row |> Array.iter (function 0 -> printf "." | id -> printf "%d" id)
    printfn ""
