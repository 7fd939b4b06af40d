/// The functions that measure_ulps.c measures. Each takes two arrays, so that all have one C type.
module elementary

let exp64 (xs: float[]) (_: float[]) = Array.map exp xs
let log64 (xs: float[]) (_: float[]) = Array.map log xs
let sin64 (xs: float[]) (_: float[]) = Array.map sin xs
let cos64 (xs: float[]) (_: float[]) = Array.map cos xs
let tanh64 (xs: float[]) (_: float[]) = Array.map tanh xs
let pow64 (xs: float[]) (ys: float[]) = Array.map2 ( ** ) xs ys

let exp32 (xs: float32[]) (_: float32[]) = Array.map exp xs
let log32 (xs: float32[]) (_: float32[]) = Array.map log xs
let sin32 (xs: float32[]) (_: float32[]) = Array.map sin xs
let cos32 (xs: float32[]) (_: float32[]) = Array.map cos xs
let tanh32 (xs: float32[]) (_: float32[]) = Array.map tanh xs
let pow32 (xs: float32[]) (ys: float32[]) = Array.map2 ( ** ) xs ys
