/// A sparse matrix, in compressed rows, times a vector.
module sparse

let sparse (entries: Vector) (columns: int[]) (starts: int[]) (x: Vector) =
    Array.init (starts.Length - 1) (fun row ->
        let mutable total = 0.0
        for k in starts[row] .. starts[row + 1] - 1 do
            total <- total + entries[k] * x[columns[k]]
        total)
