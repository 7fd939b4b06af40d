// An array whose elements are read twice is stored.
// shape normalised_dps: allocations 1
let normalised (xs: float[]) =
    let weights = Array.map sqrt xs // is not fused
    mult_by_scalar weights (1.0 / Array.sum weights)

let pairs (xs: float[]) =
    let roots = Array.map sqrt xs // is not fused
    xs |> Array.sumBy (fun x -> roots |> Array.sumBy (fun root -> root * x))
