[<ReflectedDefinition>]
module program_prototype_bundle

// Camera reprojection, in the style of the paper's prototype.
open corelang
open linalg
open types
open utils
open cardinality

let distort (kappa: Vector) (p: Vector) =
    let r2 = sqnorm p
    mult_by_scalar p (1. + kappa.[0] * r2 + kappa.[1] * r2 * r2)

let rotate (axis: Vector) (x: Vector) =
    let angle2 = sqnorm axis
    if angle2 <> 0. then
      let angle = sqrt angle2
      let w = mult_by_scalar axis (1. / angle)
      let along = (dot_prod w x) * (1. - cos angle)
      vectorAdd3
        (mult_by_scalar x (cos angle))
        (mult_by_scalar (cross w x) (sin angle))
        (mult_by_scalar w along)
    else 
      vectorAdd x (cross axis x)

let view (cams: Matrix) (c: Index) (x: Vector) =
    let local = rotate cams.[c].[0..2] (vectorSub x cams.[c].[3..5])
    let flat = mult_by_scalar (vectorSlice (Card 2) 0 local) (1. / local.[2])
    vectorAdd cams.[c].[7..8] (mult_by_scalar (distort cams.[c].[9..10] flat) cams.[c].[6])

[<DontInline>]
let errors (cams: Matrix) (xs: Matrix) (pairs: Matrix) (seen: Matrix): Matrix =
    let range = vectorRange (Card 0) ((rows pairs) .- (Card 1))
    vectorMapToMatrix (fun i -> 
        vectorSub (view cams (int pairs.[int i].[0]) xs.[int (int pairs.[int i].[1])]) seen.[int i]
      ) range

let test_bundle (unused: Vector) =
    let cams = 
      [| [| 0.1; -0.2; 0.3; 1.0; 2.0; -9.0; 400.; 3.; 4.; 0.01; -0.002; |];
         [| 0.; 0.; 0.; -1.0; 0.5; -7.0; 380.; 0.; 1.; 0.; 0.001; |];
      |]
    let xs = build (Card 3) (fun i -> build (Card 3) (fun j -> double(i * j) + (double)(j) / 2.))
    let pairs = build (Card 4) (fun i -> [| double (i % 2); double (i % 3) |])
    let half: Number -> Number = fun x -> x / 2.
    let result = errors cams xs pairs (matrixFill (Card 4) (Card 2) 1.5)
    matrixPrint result
    numberPrint (half (vectorSum (matrixMapToVector sqnorm result)))
    ()

test_bundle [| 0. |]
