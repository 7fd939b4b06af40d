// Viterbi decoding and the scaled forward algorithm for a hidden Markov model.
type Weather = Sunny | Rainy | Foggy

type Model = { Start: float[]; Transition: float[][]; Emission: float[][] }

let states = [| Sunny; Rainy; Foggy |]

let model =
    { Start = [| 0.5; 0.3; 0.2 |]
      Transition = [| [| 0.7; 0.2; 0.1 |]; [| 0.3; 0.5; 0.2 |]; [| 0.0; 0.4; 0.6 |] |]
      Emission = [| [| 0.8; 0.15; 0.05 |]; [| 0.1; 0.7; 0.2 |]; [| 0.2; 0.2; 0.6 |] |] }

let viterbi m (observations: int[]) =
    let first = m.Start |> Array.mapi (fun s p -> log p + log m.Emission.[s].[observations.[0]])
    let pointers, final =
        (first, observations.[1..])
        ||> Array.mapFold (fun scores o ->
            Array.init states.Length (fun s ->
                let from, score = scores |> Array.mapi (fun r x -> r, x + log m.Transition.[r].[s]) |> Array.maxBy snd
                from, score + log m.Emission.[s].[o])
            |> Array.unzip)
    let last = final |> Array.indexed |> Array.maxBy snd |> fst
    Array.rev pointers |> Array.scan (fun s (back: int[]) -> back.[s]) last |> Array.rev |> Array.map (Array.get states)

let logLikelihood m observations =
    let mutable alpha = m.Start
    let mutable total = 0.0
    for o in observations do
        let joint = Array.map2 (fun a (e: float[]) -> a * e.[o]) alpha m.Emission
        let evidence = Array.sum joint
        total <- total + log evidence
        alpha <- matrixVectorMult (Array.transpose m.Transition) (mult_by_scalar joint (1.0 / evidence))
    total

let seen = [| 0; 0; 1; 2; 2; 1; 0 |]
printfn "%A" (viterbi model seen)
printfn "%.8f" (logLikelihood model seen)
