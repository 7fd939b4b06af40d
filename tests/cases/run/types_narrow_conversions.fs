// Floats go to narrow integers as .NET takes them there, and narrow division does not overflow.
for x in [| 300.7; -1.5; 70000.0; 3e10; -3e10; nan |] do
    printfn "%d %d %d %d %d" (byte x) (int16 x) (uint16 x) (uint32 x) (uint64 x)

for d in [| -1s; 7s |] do
    printfn "%d %d" (-32768s / d) (-32768s % d)

for n in [| 9; 17; 33 |] do
    printfn "%d %d %d %f" (1uy <<< n) (-256s >>> n) (1L <<< n) (float32 n % 2.5f)
