// Arrays inside records and tuples, and inside the elements of an array, are written in place.
type Particle = { Position: float[]; Velocity: float[]; Mass: float }

let advance (p: Particle) dt =
    for k in 0 .. 1 do
        p.Position[k] <- p.Position[k] + dt * p.Velocity[k]

let simulate steps =
    let swarm = Array.init 3 (fun i -> { Position = [| float i; 0.0 |]; Velocity = [| 1.0; float -i |]; Mass = 1.0 })
    for step in 1 .. steps do
        for i in 0 .. swarm.Length - 1 do
            let p = swarm[i]
            swarm[i] <- { p with Mass = p.Mass + 0.5 }
            p.Velocity[0] <- p.Velocity[0] / swarm[i].Mass
            advance swarm[i] 0.25
        let held = swarm[0]
        swarm[0] <- swarm[step % 3]
        swarm[step % 3] <- held
    swarm

for p in simulate 4 do
    printfn "%f %f %f %f" p.Position[0] p.Position[1] p.Velocity[0] p.Mass
