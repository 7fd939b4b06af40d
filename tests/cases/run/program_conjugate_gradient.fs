// A matrix-free conjugate gradient solver whose state is a record.
type State = { X: float[]; R: float[]; P: float[]; Rho: float; Steps: int }

let dot = Array.fold2 (fun s a b -> s + a * b) 0.0
let axpy a = Array.map2 (fun x y -> a * x + y + 0.0)

let cg apply (b: float[]) tolerance =
    let rec iterate s =
        if sqrt s.Rho < tolerance || s.Steps >= 100 then s
        else
            let q = apply s.P
            let alpha = s.Rho / dot s.P q
            let r = axpy -alpha q s.R
            let rho = dot r r
            iterate { X = axpy alpha s.P s.X; R = r; P = axpy (rho / s.Rho) s.P r; Rho = rho; Steps = s.Steps + 1 }
    iterate { X = Array.zeroCreate b.Length; R = b; P = b; Rho = dot b b; Steps = 0 }

let laplacian (u: float[]) =
    let at i = if i < 0 || i >= u.Length then 0.0 else u[i]
    u |> Array.mapi (fun i x -> 2.0 * x - at (i - 1) - at (i + 1))

let { X = x; Steps = steps } = cg laplacian (Array.create 12 1.0) 1e-9
printfn $"converged in {steps} steps"
vectorPrint x
