// Local functions use the generics around them, and mutually recursive functions are generic together.
let tagged (xs: 'a[]) =
    let rec last i (found: 'a option) = if i = xs.Length then found else last (i + 1) (Some xs[i])
    let pair tag = last 0 None, tag
    pair 1, pair "s"

let rec isEven (xs: 'a[]) i = i = xs.Length || isOdd xs (i + 1)
and isOdd (ys: 'a[]) i = i < ys.Length && isEven ys (i + 1)

printfn "%A" (tagged [| 1.5 |])
printfn "%A" (tagged [| [| 1 |] |])
printfn "%b %b" (isEven [| 1 |] 0) (isOdd [| "a"; "b"; "c" |] 0)
