[<ReflectedDefinition>]
module program_prototype_skinning

// A chain of joints, in the style of the paper's prototype and with a `linalg` of its own.
open corelang
open types
open cardinality

module linalg =
    let inline rows (m: Matrix) = length m
    let inline cols (m: Matrix) = length m.[0]

    let vectorSum (v: Vector): Number =
      foldOnRange (fun acc i -> acc + v.[i]) 0. (Card 0) (length v)

    let matrixMult (a: Matrix) (b: Matrix): Matrix =
      build (rows a) (fun r ->
        build (cols b) (fun c ->
          vectorSum (build (cols a) (fun k -> a.[r].[k] * b.[k].[c]))
        )
      )

open linalg

let joint (angle: Number) (reach: Number): Matrix =
  [| [| cos(angle); -sin(angle); reach |];
     [| sin(angle); cos(angle); 0. |];
     [| 0.; 0.; 1. |]; |]

let absolutes (relatives: Matrix3D) (parents: Vector): Matrix3D =
  foldOnRange (fun (acc: Matrix3D) (i: Index) ->
      if parents.[i] = -1.0 then
        matrix3DConcat acc ([| relatives.[i] |])
      else
        matrix3DConcat acc ([| matrixMult acc.[int parents.[i]] relatives.[i] |])
    ) (build (Card 0) (fun i -> relatives.[i])) (Card 0) (length relatives)

let skin (bones: Matrix3D) (weights: Matrix) (rest: Matrix) =
  ifold 
    (fun total b ->
      matrixAdd total 
        (matrixMultElementwise
          (matrixMult bones.[b] rest).[0..1]
          (matrixFillFromVector (Card 2) weights.[b])))
    (matrixFill (Card 2) (cols rest) 0.)
    (length bones)

let bones = absolutes (build (Card 3) (fun i -> joint (0.3 * (double)(i + 1)) 1.)) [| -1.; 0.; 1. |]
let rest = matrixConcat [| [| 0.; 1. |]; [| 0.5; -0.5 |] |] (matrixFill (Card 1) (Card 2) 1.)
alloc (Card 2 .+ Card 2) (fun storage ->
  matrixPrint (skin bones [| [| 0.5; 0. |]; [| 0.5; 0.25 |]; [| 0.; 0.75 |] |] rest))
