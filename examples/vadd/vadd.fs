/// Vector addition that pads the shorter side with zeros.
module vadd

/// As long as the longer vector.
[<DontInline>]
let vadd (a: Vector) (b: Vector) : Vector =
    let at (v: Vector) i = if i < v.Length then v[i] else 0.0
    Array.init (max a.Length b.Length) (fun i -> at a i + at b i)

let norm (v: Vector) : float = sqrt (sqnorm v)

/// The norm of `a + b + c`, which needs two temporary vectors.
let normOfSum (a: Vector) (b: Vector) (c: Vector) : float = norm (vadd (vadd a b) c)
