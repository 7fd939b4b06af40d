/// The gradient of the loss of a logistic regression.
module logistic

let logistic (features: Matrix) (labels: Vector) (weights: Vector) =
    let errors = Array.map2 (fun row label -> 1.0 / (1.0 + exp (-(dot_prod row weights))) - label) features labels
    weights |> Array.mapi (fun j _ -> Array.sum (Array.map2 (fun (row: Vector) error -> row[j] * error) features errors))
