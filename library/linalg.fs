/// The prototype's linear algebra.
///
/// A function of two arrays takes its length from the first, and the second may be longer.
[<AutoOpen>]
module linalg

let private zipWith (f: 'a -> 'b -> 'c) (xs: 'a[]) (ys: 'b[]) : 'c[] = Array.mapi (fun i x -> f x ys[i]) xs

// Shapes and parts

let rows (m: Matrix) : Cardinality = length m
let cols (m: Matrix) : Cardinality = length m[0]
let vec3 (x: Number) (y: Number) (z: Number) : Vector = [| x; y; z |]

/// Includes both ends.
let vectorRange (Card first) (Card last) : Vector = Array.map float [| first .. last |]

let vectorSlice (size: Cardinality) (offset: Index) (v: Vector) : Vector = build size (fun i -> v[offset + i])
let matrixSlice (size: Cardinality) (offset: Index) (m: Matrix) : Matrix = build size (fun i -> m[offset + i])

// Maps and folds

let vectorMap (f: Number -> Number) (v: Vector) : Vector = Array.map f v
let matrixMap (f: Vector -> Vector) (m: Matrix) : Matrix = Array.map f m
let matrixMapToVector (f: Vector -> Number) (m: Matrix) : Vector = Array.map f m
let vectorMapToMatrix (f: Number -> Vector) (v: Vector) : Matrix = Array.map f v
let vectorMapToMatrix3D (f: Number -> Matrix) (v: Vector) : Matrix3D = Array.map f v
let vectorMap2 (f: Number -> Number -> Number) (a: Vector) (b: Vector) : Vector = zipWith f a b
let matrixMap2 (f: Vector -> Vector -> Vector) (a: Matrix) (b: Matrix) : Matrix = zipWith f a b
let matrix3DMap2 (f: Matrix -> Matrix -> Matrix) (a: Matrix3D) (b: Matrix3D) : Matrix3D = zipWith f a b
let vectorFoldNumber (f: Number -> Number -> Number) (initial: Number) (v: Vector) : Number = Array.fold f initial v

// Vectors

let vectorSum (v: Vector) : Number = Array.sum v

/// Negative infinity for the empty vector, and NaN if any element is NaN.
let vectorMax (v: Vector) : Number = Prim.maximum v.Length (Prim.item v)

let vectorAdd (a: Vector) (b: Vector) : Vector = zipWith (+) a b
let vectorAdd3 (a: Vector) (b: Vector) (c: Vector) : Vector = vectorAdd (vectorAdd a b) c
let vectorSub (a: Vector) (b: Vector) : Vector = zipWith (-) a b
let mult_vec_elementwise (a: Vector) (b: Vector) : Vector = zipWith (*) a b
let (.*) (a: Vector) (b: Vector) : Vector = mult_vec_elementwise a b
let mult_by_scalar (v: Vector) (factor: Number) : Vector = vectorMap (fun x -> x * factor) v

/// `factor * x + shift` for each element `x`.
let gaxpy (factor: Number) (v: Vector) (shift: Number) : Vector = vectorMap (fun x -> factor * x + shift) v

let dot_prod (a: Vector) (b: Vector) : Number = Prim.sum a.Length (fun i -> Prim.item a i * b[i])

/// The sum of the squares.
let sqnorm (v: Vector) : Number = Array.sumBy (fun (x: Number) -> x * x) v

let cross (a: Vector) (b: Vector) : Vector =
    let minor (p: Index) (q: Index) : Number = a[p] * b[q] - a[q] * b[p]
    [| minor 1 2; minor 2 0; minor 0 1 |]

// Matrices

let matrixAdd (a: Matrix) (b: Matrix) : Matrix = zipWith vectorAdd a b
let matrixMultElementwise (a: Matrix) (b: Matrix) : Matrix = zipWith mult_vec_elementwise a b
let matrixFillFromVector (count: Cardinality) (row: Vector) : Matrix = build count (fun _ -> Array.copy row)

let matrixFill (height: Cardinality) (width: Cardinality) (value: Number) : Matrix =
    build height (fun _ -> build width (fun _ -> value))

/// Fails if there are no rows.
let matrixTranspose (m: Matrix) : Matrix = build (cols m) (fun j -> matrixMapToVector (fun row -> row[j]) m)

let matrixVectorMult (m: Matrix) (v: Vector) : Vector = Array.map (fun row -> dot_prod row v) m

let matrixMult (a: Matrix) (b: Matrix) : Matrix =
    let columns = matrixTranspose b
    Array.map (fun row -> Array.map (dot_prod row) columns) a

/// The rows of `a`, then those of `b`.
let matrixConcat (a: Matrix) (b: Matrix) : Matrix = Array.append a b

/// The columns of `a`, then those of `b`.
let matrixConcatCol (a: Matrix) (b: Matrix) : Matrix = Array.map2 Array.append a b

let matrix3DConcat (a: Matrix3D) (b: Matrix3D) : Matrix3D = Array.append a b

// Reading. Lines count from 0.

/// The first `count` numbers on a line.
let vectorRead (path: string) (line: Index) (count: Cardinality) : Vector =
    Array.copy (Array.head (matrixRead path line (Card 1) count))

/// The first number on a line.
let numberRead (path: string) (line: Index) : Number = Array.head (vectorRead path line (Card 1))
