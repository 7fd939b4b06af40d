/// The sample covariance of the columns of a table.
module covariance

let covariance (table: Matrix) =
    let columns = Array.transpose table
    let centred = columns |> Array.map (fun column -> let mean = Array.average column in column |> Array.map (fun x -> x - mean))
    centred |> Array.map (fun a -> centred |> Array.map (fun b -> dot_prod a b / float (table.Length - 1)))
