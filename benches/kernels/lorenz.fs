/// Runge-Kutta steps of the Lorenz system, from each of many starts.
module lorenz

let private slope (p: Vector) = vec3 (10.0 * (p[1] - p[0])) (p[0] * (28.0 - p[2]) - p[1]) (p[0] * p[1] - 2.5 * p[2])

let lorenz (starts: Matrix) (dt: float) (steps: int) =
    assert (starts[0].Length = 3)
    let along p k h = vectorAdd p (mult_by_scalar k h)
    let advance p _ =
        let k1 = slope p
        let k2 = slope (along p k1 (0.5 * dt))
        let k3 = slope (along p k2 (0.5 * dt))
        let k4 = slope (along p k3 dt)
        along p (along (vectorAdd k1 k4) (vectorAdd k2 k3) 2.0) (dt / 6.0)
    starts |> Array.map (fun start -> ifold advance start (Card steps))
