// Forward differentiation by a single-case union with operators, through inline generic code.
type Dual =
    | Dual of float * float
    static member Zero = Dual(0.0, 0.0)
    static member One = Dual(1.0, 0.0)
    static member (+)(Dual(a, a'), Dual(b, b')) = Dual(a + b, a' + b')
    static member (-)(Dual(a, a'), Dual(b, b')) = Dual(a - b, a' - b')
    static member (*)(Dual(a, a'), Dual(b, b')) = Dual(a * b, a' * b + a * b')
    static member (/)(Dual(a, a'), Dual(b, b')) = Dual(a / b, (a' * b - a * b') / (b * b))

let inline energy (xs: ^T[]) : ^T =
    let one: ^T = LanguagePrimitives.GenericOne
    xs |> Array.pairwise |> Array.sumBy (fun (a, b) -> (b - a * a) * (b - a * a) + one / (one + a * a))

let gradient f (xs: float[]) =
    Array.init xs.Length (fun k ->
        let (Dual(_, slope)) = f (xs |> Array.mapi (fun i x -> Dual(x, (if i = k then 1.0 else 0.0))))
        slope)

let point = [| 0.5; -1.0; 2.0 |]
printfn "%f %d" (energy point) (energy [| 0; 2; 5 |])
vectorPrint (gradient energy point)
