// Everyday imperative code, in which arrays are kept, replaced and written by turns.
type State = { Weights: float[]; Steps: int }

let train (samples: float[][]) =
    let learn state (sample: float[]) =
        for j in 0 .. sample.Length - 1 do
            state.Weights[j] <- state.Weights[j] + sample[j]
        { state with Steps = state.Steps + 1 }
    Array.fold learn { Weights = Array.zeroCreate 2; Steps = 0 } samples

let search steps =
    let current = [| 3; 1; 2 |]
    let mutable best = Array.copy current
    let history = Array.init steps (fun _ -> Array.zeroCreate 3)
    for step in 0 .. steps - 1 do
        current[step % 3] <- current[step % 3] * 5 % 7
        if Array.sum current > Array.sum best then best <- Array.copy current
        history[step] <- Array.copy current
        history[step][0] <- -step
    best, history

let grown (xs: int[]) =
    let mutable items = [| 0 |]
    let mutable count = 0
    let add x =
        if count = items.Length then items <- Array.append items (Array.zeroCreate count)
        items[count] <- x
        count <- count + 1
    Array.iter add xs
    items

let shuffled n =
    let rows = Array.init n (fun i -> [| i; 0 |])
    let mutable seed = 7
    for i = n - 1 downto 1 do
        seed <- seed * 31 % 101
        let held = rows[i]
        rows[i] <- rows[seed % (i + 1)]
        rows[seed % (i + 1)] <- held
    Array.sortInPlace rows
    rows |> Array.iteri (fun i row -> row[1] <- i)
    rows

let normalised (m: float[][]) =
    m
    |> Array.map (fun row ->
        let row = Array.copy row
        row[0] <- row[0] / Array.sum row
        row)

let table n =
    let rows = Array.create n (Array.zeroCreate n)
    for i in 0 .. n - 1 do
        let row = Array.zeroCreate n
        for j in 0 .. i do
            row[j] <- if j = 0 then 1 else rows[i - 1][j - 1] + rows[i - 1][j]
        rows[i] <- row
    rows

let samples = [| [| 1.0; 3.0 |]; [| 2.0; 2.0 |] |]
vectorPrint (train samples).Weights
printfn "%A" (search 3)
printfn "%A %A" (grown [| 1 .. 5 |]) (shuffled 4)
matrixPrint (normalised samples)
printfn "%A" (table 3)
