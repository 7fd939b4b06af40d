// Closures write to the variables and arrays that they capture, also after their maker has returned.
let counter start =
    let mutable count = start
    fun () ->
        count <- count + 1
        count

let stack capacity =
    let items = Array.zeroCreate capacity
    let mutable top = 0
    let push x =
        items[top] <- x
        top <- top + 1
    let pop () =
        top <- top - 1
        items[top]
    push, pop

let times n action =
    for _ in 1 .. n do
        action ()

let demonstrate n =
    let next = counter 10
    let other = if n > 2 then counter 100 else fun () -> 0
    let push, pop = stack 8
    times n (fun () -> push (next () + other ()))
    Array.init n (fun _ -> pop ()), next ()

printfn "%A" (demonstrate 2)
printfn "%A" (demonstrate 4)

let seen = Array.zeroCreate 3
let mutable total = 0
[| 1; 5; 7 |] |> Array.iter (fun x -> seen[x % 3] <- x)
times 3 (fun () -> total <- total + seen[1])
printfn "%A %d" seen total
