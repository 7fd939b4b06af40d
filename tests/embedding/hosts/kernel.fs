let private squares = Array.init 100 (fun i -> float (i * i))

/// Reads a top-level table.
let square (i: int) = squares[i]

let scale (k: float) (xs: float[]) = Array.map (fun x -> k * x) xs

/// Needs a temporary array as long as its argument.
let median (xs: float[]) = (Array.sort xs)[xs.Length / 2]

let positives (xs: float[]) = Array.filter (fun x -> x > 0.0) xs

/// Recurses `n` deep.
let rec nest (n: int) : float = if n = 0 then 0.0 else sqrt (2.0 + nest (n - 1))

let quotient (x: int) (y: int) = x / y, x % y

let multiplyAdd (x: float) (y: float) (z: float) = x * y + z

let overflows (x: int) = x + 1 < x
