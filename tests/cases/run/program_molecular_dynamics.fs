// Velocity Verlet for a few Lennard-Jones atoms, updating an array of records in place.
type Pair = { X: float; Y: float }
type Atom = { Position: Pair; Velocity: Pair }

let forces (atoms: Atom[]) =
    let f = Array.init atoms.Length (fun _ -> [| 0.0; 0.0 |])
    let mutable potential = 0.0
    for i in 0 .. atoms.Length - 1 do
        for j in i + 1 .. atoms.Length - 1 do
            let d = [| atoms[i].Position.X - atoms[j].Position.X; atoms[i].Position.Y - atoms[j].Position.Y |]
            let inverse6 = pown (sqnorm d) -3
            potential <- potential + 4.0 * inverse6 * (inverse6 - 1.0)
            let push = mult_by_scalar d (24.0 * inverse6 * (2.0 * inverse6 - 1.0) / sqnorm d)
            f[i] <- vectorAdd f[i] push
            f[j] <- vectorSub f[j] push
    f, potential

let kick dt (atoms: Atom[]) =
    let f, _ = forces atoms
    for i in 0 .. atoms.Length - 1 do
        let a = atoms[i]
        atoms[i] <- { a with Velocity.X = a.Velocity.X + dt * f[i][0]; Velocity.Y = a.Velocity.Y + dt * f[i][1] }

let simulate steps dt =
    let atoms =
        [| for i in 0 .. 3 ->
             { Position = { X = 1.2 * float (i % 2); Y = 1.1 * float (i / 2) }
               Velocity = { X = 0.1 * float i; Y = 0.0 } } |]
    for step in 0 .. steps do
        if step % 10 = 0 then
            let kinetic = atoms |> Array.sumBy (fun { Velocity = v } -> 0.5 * (v.X * v.X + v.Y * v.Y))
            printfn "%3d %.6f %.6f" step kinetic (kinetic + snd (forces atoms))
        kick (dt / 2.0) atoms
        atoms |> Array.iteri (fun i a ->
            atoms[i] <- { a with Position = { X = a.Position.X + dt * a.Velocity.X; Y = a.Position.Y + dt * a.Velocity.Y } })
        kick (dt / 2.0) atoms

simulate 30 0.005
