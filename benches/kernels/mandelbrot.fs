/// How many points of a square grid stay near the origin for so many steps: a loop of its own for every point.
module mandelbrot

let private stays (re: float) (im: float) (steps: int) =
    let mutable x = 0.0
    let mutable y = 0.0
    let mutable step = 0
    while step < steps && x * x + y * y <= 4.0 do
        let next = x * x - y * y + re
        y <- 2.0 * x * y + im
        x <- next
        step <- step + 1
    step = steps

let mandelbrot (width: float) (size: int) (steps: int) =
    let at i = width * (float i / float size - 0.5)
    Array.sum (Array.init size (fun i -> Array.sum (Array.init size (fun j -> if stays (at j - 0.7) (at i) steps then 1.0 else 0.0))))
