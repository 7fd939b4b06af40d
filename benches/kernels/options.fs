/// The Black-Scholes price of European calls, with a polynomial for the normal distribution.
module options

let private normal (d: float) =
    let k = 1.0 / (1.0 + 0.2316419 * abs d)
    let series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))))
    let tail = 0.3989422804014327 * exp (-0.5 * d * d) * series
    if d > 0.0 then 1.0 - tail else tail

let options (spots: Vector) (strikes: Vector) (years: Vector) (rate: float) (volatility: float) =
    let price spot strike time =
        let spread = volatility * sqrt time
        let d = (log (spot / strike) + (rate + 0.5 * volatility * volatility) * time) / spread
        spot * normal d - strike * exp (-rate * time) * normal (d - spread)
    Array.map3 price spots strikes years
