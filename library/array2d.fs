/// F#'s functions on two-dimensional arrays.
[<AutoOpen>]
module Grids

open Sugar

/// The two-dimensional array with these rows.
let array2D (rows: 'a[][]) : 'a[,] =
    { Rows = Array.map Array.copy rows
      Width = if rows.Length = 0 then 0 else rows.[0].Length }

[<RequireQualifiedAccess>]
module Array2D =
    let length1 (m: 'a[,]) : int = m.Rows.Length
    let length2 (m: 'a[,]) : int = m.Width

    let init (height: int) (width: int) (element: int -> int -> 'a) : 'a[,] =
        let message = "an array cannot have a negative length, as in {0} by {1}"
        Prim.check (height >= 0 && width >= 0) Prim.Failed message height width
        { Rows = Prim.build height (fun i -> Prim.build width (fun j -> element i j)); Width = width }

    let create (height: int) (width: int) (value: 'a) : 'a[,] = init height width (fun _ _ -> value)
    let zeroCreate (height: int) (width: int) : 'a[,] = create height width (Prim.zero ())

    let mapi (mapping: int -> int -> 'a -> 'b) (m: 'a[,]) : 'b[,] =
        { Rows = m.Rows |> Array.mapi (fun i row -> row |> Array.mapi (fun j x -> mapping i j x)); Width = m.Width }

    let map (mapping: 'a -> 'b) (m: 'a[,]) : 'b[,] = mapi (fun _ _ x -> mapping x) m
    let copy (m: 'a[,]) : 'a[,] = map id m

    let iteri (action: int -> int -> 'a -> unit) (m: 'a[,]) : unit =
        for i in 0 .. length1 m - 1 do
            for j in 0 .. length2 m - 1 do
                action i j m[i, j]

    let iter (action: 'a -> unit) (m: 'a[,]) : unit = iteri (fun _ _ x -> action x) m
