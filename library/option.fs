/// Functions on `option`.
[<RequireQualifiedAccess>]
module Option

let bind (binder: 'a -> 'b option) (option: 'a option) : 'b option =
    match option with
    | Some value -> binder value
    | None -> None

let map (mapping: 'a -> 'b) (option: 'a option) : 'b option = bind (fun value -> Some(mapping value)) option
let defaultValue (fallback: 'a) (option: 'a option) : 'a = defaultArg option fallback

let isSome (option: 'a option) : bool =
    match option with
    | Some _ -> true
    | None -> false

let isNone (option: 'a option) : bool = not (isSome option)

/// Fails on `None`.
let get (option: 'a option) : 'a =
    match option with
    | Some value -> value
    | None -> failwith "the option is None, so it has no value to get"
