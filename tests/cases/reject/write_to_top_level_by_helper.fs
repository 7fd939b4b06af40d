// Valid F#, but a function cannot hand a top-level array to one that writes to it. Nothing calls `reset`.
let totals = Array.create 3 1.0
let clear (xs: float[]) = Array.fill xs 0 xs.Length 0.0
let reset () = clear totals // rejected: totals
