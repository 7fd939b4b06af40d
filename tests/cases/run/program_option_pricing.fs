// Black-Scholes against a binomial tree whose layer shrinks at each step.
[<RequireQualifiedAccess>]
type Kind =
    | Call
    | Put

type Contract = { Kind: Kind; Strike: float; Years: float; American: bool }

[<Literal>]
let Rate = 0.05

let private payoff contract spot =
    match contract.Kind with
    | Kind.Call -> max (spot - contract.Strike) 0.0
    | Kind.Put -> max (contract.Strike - spot) 0.0

let blackScholes spot vol ({ Strike = k; Years = t } as contract) =
    let cdf x = 0.5 * (1.0 + erf (x / sqrt 2.0))
    let d1 = (log (spot / k) + (Rate + vol * vol / 2.0) * t) / (vol * sqrt t)
    let d2 = d1 - vol * sqrt t
    let w = if contract.Kind = Kind.Call then 1.0 else -1.0
    w * (spot * cdf (w * d1) - k * exp (-Rate * t) * cdf (w * d2))

let binomial steps spot vol contract =
    let dt = contract.Years / float steps
    let up = exp (vol * sqrt dt)
    let p = (exp (Rate * dt) - 1.0 / up) / (up - 1.0 / up)
    let exercise level j = payoff contract (spot * pown up (2 * j - level))
    let mutable values = Array.init (steps + 1) (exercise steps)
    for level = steps - 1 downto 0 do
        values <-
            values
            |> Array.pairwise
            |> Array.mapi (fun j (low, high) ->
                let held = exp (-Rate * dt) * (p * high + (1.0 - p) * low)
                if contract.American then max held (exercise level j) else held)
    values[0]

let put = { Kind = Kind.Put; Strike = 105.0; Years = 0.75; American = false }

for contract in [| put; { put with American = true }; { put with Kind = Kind.Call } |] do
    printfn "%A %-5b %8.4f %8.4f" contract.Kind contract.American (blackScholes 100.0 0.2 contract) (binomial 30 100.0 0.2 contract)
