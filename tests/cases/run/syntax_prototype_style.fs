// The habits of programs written for the paper's prototype.
[<ReflectedDefinition>]
module habits

open corelang
open linalg
open types
open utils
open cardinality

(** Helpers **)

let halve: Number -> Number = fun x -> x/2.

let corner (m: Matrix) (size: Cardinality)
      (shift: Index): Matrix=
  build size (fun i ->
    if(i = shift) then
      vectorMap
          halve
          m.[i].[0..1]
    else
      [| double(i); (double)(int shift) |]
  )

let spread (m: Matrix) =
    vectorSum ( build (rows m) (fun i ->
      vectorMax( build (cols m) (fun j ->
        m.[i].[j] - 1./m.[j].[i]
      )))) -
      (double (cardToInt (rows m))) * 0.5 +
      -cos(0.)

let sample =
  [| [| 1.; 2.; 4.; |];
     [| 8.; -1.; 2. |] ;
     [| 4.; 2.; 1.|]; |]

matrixPrint (corner sample (Card 3) 1)
numberPrint (spread sample)
