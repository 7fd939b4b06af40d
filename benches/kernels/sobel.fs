/// The strength of the edge at each inner pixel of an image, in single precision.
module sobel

let sobel (image: float32[][]) =
    Array.init (image.Length - 2) (fun i ->
        let above, here, below = image[i], image[i + 1], image[i + 2]
        Array.init (here.Length - 2) (fun j ->
            let column k = above[k] + 2.0f * here[k] + below[k]
            let line (row: float32[]) = row[j] + 2.0f * row[j + 1] + row[j + 2]
            let across, down = column (j + 2) - column j, line below - line above
            sqrt (across * across + down * down)))
