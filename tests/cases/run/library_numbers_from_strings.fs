// The forms of number that a conversion reads from a string.
printfn "%A" (Array.map int [| " 12 "; "+5"; "1_000"; "0x1F"; "0b11"; "0o17"; "-0x10"; "-2147483648"; "0xFFFFFFFF"; "007" |])
printfn "%A" (Array.map float [| " 1.5 "; "1_0.5"; ".5"; "5."; "-1E-3"; "NaN"; "-infinity"; "+Infinity"; "1e400"; "-0" |])
printfn "%d %d %d %d %d" (byte "255") (byte "-0") (int16 "-32768") (uint16 "0xFFFF") (uint32 "4294967295")
printfn "%d %d %A" (int64 "-9223372036854775808") (uint64 "18446744073709551615") (float32 "0.1")
