// Arrays of small constant size live in registers, also as loop state and as the result of a branch.
// shape orbit: loops 1, allocations 0, stack slots 0, checks 0
let orbit (x: float) steps =
    let step (v: Vector) _ =
        let turned = cross v (vec3 0.0 0.0 1.0)
        if v[0] > 0.0 then vectorAdd v turned else vectorSub v turned
    sqnorm (ifold step (vec3 x 1.0 2.0) (Card steps))

// An assertion about a length is a fact from there on.
// shape volume: loops 0, allocations 0, stack slots 0
let volume (a: Vector) (b: Vector) (c: Vector) =
    assert (a.Length = 3 && b.Length = 3 && c.Length = 3)
    dot_prod (vectorAdd a b) (cross b c)

// One that is indexed at run time is on the stack.
// shape pick: allocations 0, stack slots 1
let pick (x: float) (i: int) = [| x; x * x; x + 1.0 |].[i]
