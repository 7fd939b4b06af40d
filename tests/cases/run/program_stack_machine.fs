// An interpreter for arithmetic whose program is an array of union values.
type Operator = Add | Multiply | Power

type Instruction =
    | Push of float
    | Load of slot: int
    | Apply of Operator
    | JumpIfBelow of limit: float * target: int
    | Store of int

let meaning =
    function
    | Add -> (+)
    | Multiply -> (*)
    | Power -> fun (a: float) b -> a ** b

let run (program: Instruction[]) =
    let rec step pc (stack: float[]) (slots: float[]) =
        if pc >= program.Length then slots else
        match program[pc], stack.Length with
        | Push x, _ -> step (pc + 1) (Array.append [| x |] stack) slots
        | Load i, _ -> step (pc + 1) (Array.append [| slots[i] |] stack) slots
        | Apply op, depth when depth >= 2 -> step (pc + 1) (Array.append [| meaning op stack[1] stack[0] |] stack[2..]) slots
        | Store i, depth when depth >= 1 -> step (pc + 1) (Array.tail stack) (Array.updateAt i stack[0] slots)
        | JumpIfBelow(limit, target), depth when depth >= 1 -> step (if stack[0] < limit then target else pc + 1) stack[1..] slots
        | instruction, _ -> failwithf "the stack is too short for %A" instruction
    step 0 [||] [| 0.0; 0.0 |]

[| Load 0; Push 1.0; Apply Add; Store 0
   Load 0; Push 3.0; Apply Power; Push 2.0; Apply Multiply; Load 1; Apply Add; Store 1
   Load 0; JumpIfBelow(10.0, 0) |]
|> run
|> printfn "%A"
