// Ties, signed zeros, padding of special values and the shortest form, as .NET writes them.
printfn "%.0f %.0f %.0f %.1f %.2f %.1f %.2f" 0.5 1.5 2.5 0.25 0.125 0.35 2.675
printfn "%.0f %.1f %.2f %.0f %.3f %.1f" 9.5 99.95 0.999 0.06 0.0006 0.05
printfn "%f %.1f %.0f %e %g %A" -0.0 -0.01 -0.4 -0.0 -0.0 -0.0
printfn "%.0e %.1e %.0e %.1g %.2g %.0g %E %G" 2.5 1.25 9.5 2.5 0.125 1234.5 1234.5 1e-10
printfn "%g %g %g %g %g %g %g %g" 1e5 1e6 123456.5 999999.5 0.00001 0.00001234 1e100 0.0
printfn "%.20f %.30e %.20g %f" 0.1 0.1 0.1 1e25
printfn "%.120f" 1e-99
printfn "%.0f" System.Double.MaxValue
printfn "%e %.40e %g" 5e-324 2.2250738585072014e-308 2.2250738585072009e-308
printfn "[%08.2f] [%-8.2f] [%+.2f] [% .2f] [%+08.2f] [%+08.2f] [%-08.2f] [% 08.2f]" -1.5 1.5 1.5 1.5 1.5 -1.5 1.5 1.5
printfn "[%010f] [%+f] [%+f] [%+f] [%010f] [%+f] [%08.2f] [%-010f]" nan nan infinity -0.0 -infinity 0.0 -0.0 infinity
printfn "[%012.2e] [%-12.2e] [%+g] [%08g] [%8.3f]" -1.5 1.5 1.5 1.5 -0.0001
printfn "[%05d] [%-5d] [%+d] [% d] [%+05d] [%-05d] [%+u] [%05x] [%X] [%x] [%+d]" -42 42 42 42 42 42 42u 255 255 -8 0
printfn "[%x] [%u] [%x] [%d] [%d] [%x]" -1s -1s 200uy 18446744073709551615UL System.Int64.MinValue -1L
printfn "[%-5s] [%5s] [%-6b] [%5s]" "é" "é" true "😀"
printfn "%A %A %A %A %A %A %A %A" 1e9 1e10 123456789012.0 1e-5 0.0001 1234567890.5 100.0 1.5e300
printfn "%A %A %A %A %A %A %A %A %A" 0.1f 1e10f nanf infinityf -infinityf 3.0f 16777216.0f 1s 2us
printfn "%f %.10f %g %e" 0.1f 0.1f 0.1f 0.1f
printfn $"{1e15} {1e16} {1e17} {123456789012345678.0} {0.00001} {0.0001} {1.0} {0.1 + 0.2} {-0.0} {5e-324} {1e23}"
printfn $"{nan} {-infinity} {true} {1.5f} {0.1f} {1e8f} {1e9f} {123456789.0f} {3L} {1.0 / 3.0} {1.7976931348623157e308}"
printfn "%A" (array2D [| [| 1.0; 2.0 |]; [| 3.0; 4.0 |] |])
printfn "%A %A" (Array2D.create 0 2 1) (Array2D.create 2 0 1)
