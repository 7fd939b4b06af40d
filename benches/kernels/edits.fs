/// The Levenshtein distance between two sequences, a row of the table at a time.
module edits

let edits (a: int[]) (b: int[]) =
    let row = Array.init (b.Length + 1) id
    for i in 0 .. a.Length - 1 do
        let mutable diagonal = row[0]
        let mutable left = i + 1
        row[0] <- left
        for j in 0 .. b.Length - 1 do
            let above = row[j + 1]
            left <- min (left + 1) (min (above + 1) (if a[i] = b[j] then diagonal else diagonal + 1))
            row[j + 1] <- left
            diagonal <- above
    row[b.Length]
