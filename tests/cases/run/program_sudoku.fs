// Backtracking with bit masks, undoing its writes.
let solve (puzzle: int[][]) =
    let grid = Array.concat puzzle
    let rows, columns, boxes = Array.zeroCreate 4, Array.zeroCreate 4, Array.zeroCreate 4
    let place cell = cell / 4, cell % 4, cell / 8 * 2 + cell % 4 / 2
    let toggle cell digit =
        let r, c, b = place cell
        let flip (masks: int[]) i = masks[i] <- masks[i] ^^^ (1 <<< digit)
        flip rows r
        flip columns c
        flip boxes b
    grid |> Array.iteri (fun cell digit -> if digit > 0 then toggle cell digit)
    let rec search () =
        match Array.tryFindIndex ((=) 0) grid with
        | None -> true
        | Some cell ->
            let r, c, b = place cell
            [| 1 .. 4 |]
            |> Array.exists (fun digit ->
                (rows[r] ||| columns[c] ||| boxes[b]) &&& (1 <<< digit) = 0
                && (grid[cell] <- digit
                    toggle cell digit
                    search ()
                    || (toggle cell digit
                        grid[cell] <- 0
                        false)))
    if search () then Some(Array.chunkBySize 4 grid) else None

printfn "%A" (solve [| [| 0; 0; 0; 3 |]; [| 0; 4; 0; 0 |]; [| 0; 0; 3; 2 |]; [| 0; 0; 0; 0 |] |])
printfn "%b" (solve [| [| 1; 2; 0; 0 |]; [| 0; 0; 3; 4 |]; [| 0; 0; 4; 0 |]; [| 0; 0; 0; 0 |] |]).IsSome
