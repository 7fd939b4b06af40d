// Systematic resampling, with a random generator whose state is a one-element array.
type Particle = { Position: float; Weight: float }

let next (state: uint64[]) =
    state[0] <- state[0] + 0x9E3779B97F4A7C15UL
    let mutable z = state[0]
    z <- (z ^^^ (z >>> 30)) * 0xBF58476D1CE4E5B9UL
    z <- (z ^^^ (z >>> 27)) * 0x94D049BB133111EBUL
    float ((z ^^^ (z >>> 31)) >>> 11) / float (1UL <<< 53)

let gaussian rng = sqrt (-2.0 * log (1.0 - next rng)) * cos (2.0 * System.Math.PI * next rng)

let resample rng (particles: Particle[]) =
    let n = particles.Length
    let cumulative = particles |> Array.scan (fun total p -> total + p.Weight) 0.0 |> Array.tail
    let offset = next rng
    Array.init n (fun i ->
        let target = (float i + offset) / float n * cumulative[n - 1]
        { particles[Array.findIndex (fun c -> c >= target) cumulative] with Weight = 1.0 })

let track observations =
    let rng = [| 2024UL |]
    let mutable cloud = Array.init 40 (fun _ -> { Position = gaussian rng; Weight = 1.0 })
    for z in observations do
        cloud <-
            cloud
            |> Array.map (fun p ->
                let x = p.Position + 0.5 + 0.3 * gaussian rng
                { Position = x; Weight = exp (-0.5 * (z - x) ** 2.0) })
            |> resample rng
        printfn "%.2f -> %.5f" z (cloud |> Array.averageBy (fun p -> p.Position))

track [| 0.4; 1.2; 1.4; 2.1 |]
