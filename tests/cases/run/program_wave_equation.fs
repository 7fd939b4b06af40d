// Leapfrog on a plate with three rotating buffers, at a size that leaves a ragged vector tail.
let simulate n steps =
    let bump = Array2D.init n n (fun i j -> exp (-0.1 * float (pown (i - n / 2) 2 + pown (j - n / 3) 2)))
    let mutable previous = Array2D.copy bump
    let mutable current = Array2D.copy bump
    let mutable next = Array2D.zeroCreate n n
    for _ = 1 to steps do
        for i = 1 to n - 2 do
            for j = 1 to n - 2 do
                let laplacian =
                    current.[i - 1, j] + current.[i + 1, j]
                    + current.[i, j - 1] + current.[i, j + 1]
                    - 4.0 * current.[i, j]
                next.[i, j] <- 2.0 * current.[i, j] - previous.[i, j] + 0.25 * laplacian
        let oldest = previous
        previous <- current
        current <- next
        next <- oldest
    current

let u = simulate 23 9
vectorPrint u.[11, 3..9]
numberPrint (Array.sum [| for i in 0 .. 22 -> sqnorm u.[i, *] |])
