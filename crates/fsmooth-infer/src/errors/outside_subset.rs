//! Names from the rest of F# and .NET, each with the F~ way to do the same.

use fsmooth_syntax::Diagnostic;
use fsmooth_syntax::ast::Path;
use itertools::Itertools;

/// The names, what they belong to, and the way out.
const FEATURES: &[(&str, &str, &str)] = &[
    ("List list @ :: Array.toList Array.ofList", "lists", "use arrays: `[| a; b |]`, `Array.map`, `Array.append`"),
    (
        "Seq seq IEnumerable Array.toSeq Array.ofSeq",
        "sequences (`seq`)",
        "use arrays and the module `Array`; a chain of them is fused into one loop",
    ),
    (
        "ResizeArray Stack Queue",
        "growing collections",
        "use a comprehension, `[| for x in xs do if p x then yield x |]`, or an array and a count",
    ),
    ("Map Set set dict Dictionary HashSet", "maps or sets", "use an array indexed by the key, or a sorted array"),
    (
        "sprintf string String StringBuilder ^",
        "way to build strings",
        "print the parts with `printf`, or fail with `failwithf`",
    ),
    ("char Char", "characters", "use `byte` or `int`"),
    ("Console stdout stderr stdin fprintf fprintfn", "console or stream objects", "print with `printfn` or `eprintfn`"),
    ("IO File Path Directory", "file objects", "read numbers with `matrixRead`, `vectorRead` or `numberRead`"),
    ("Random", "`System.Random`", "write a small generator on `uint64`, such as xorshift, and pass its state along"),
    (
        "Diagnostics Stopwatch DateTime",
        "clock objects",
        "time work with `let timer = tic ()` and `toc timer \"label\"`",
    ),
    ("ref ! := incr decr byref", "reference cells", "use `let mutable` and `<-`"),
    (
        "raise reraise exn Exception ArgumentException invalidOp nullArg",
        "exceptions",
        "end the call with `failwith` or `invalidArg`, or return an option",
    ),
    ("exit", "`exit`", "return the status from the `[<EntryPoint>]`, or call `failwith`"),
    (
        "box unbox obj typeof Unchecked isNull",
        "objects or run-time types",
        "use a union for a value that may have one of several types",
    ),
    ("decimal bigint BigInteger", "numbers wider than 64 bits", "use `float`, `int64` or `uint64`"),
    ("sbyte int8 nativeint unativeint", "such number type", "use `byte`, `int16`, `int` or `int64`"),
    ("Complex Numerics", "`System.Numerics`", "define a record with operators as static members"),
    (
        "Result Ok Error Choice",
        "built-in `Result` or `Choice`",
        "define the union: `type Result<'a, 'e> = Ok of 'a | Error of 'e`",
    ),
    ("ValueOption voption ValueSome ValueNone", "value options", "use `option`, which is never allocated"),
    ("Array3D Array4D", "arrays with more than two indices in one bracket", "nest arrays, as in `float[][][]`"),
    ("Async Task Threading Parallel Array.Parallel", "threads or tasks", "use plain `Array.init` and `Array.map`"),
    ("Lazy", "lazy values", "use a function of `()`"),
];

/// The refusal of a path whose first `known` names are modules, if it is F# that F~ leaves out.
pub fn refusal(path: Path, known: usize) -> Option<Diagnostic> {
    let written = path.iter().map(|name| name.text).join(".");
    let is_dotnet =
        matches!(path[0].text, "System" | "Microsoft" | "FSharp" | "Math" | "Double" | "Single" | "Int32" | "Int64");
    let prefix = path[..=known].iter().map(|name| name.text).join(".");
    let is_named = |name: &str| name == prefix || (is_dotnet && path[known..].iter().any(|part| part.text == name));
    let (message, help) = match FEATURES.iter().find(|(names, ..)| names.split(' ').any(is_named)) {
        Some((_, feature, help)) => (format!("`{written}` is not part of F~, which has no {feature}"), *help),
        None if known == 0
            && is_dotnet
            && path.len() > 1
            && path[0].text != "Microsoft"
            && path[0].text != "FSharp" =>
        {
            (format!("`{written}` is in the namespace `System`, which is not open"), "add `open System`")
        }
        None if is_dotnet && known < 2 && path[0].text == "System" => (
            format!("`{written}` is part of .NET, which F~ leaves out"),
            "of `System`, F~ has `Math` and the constants and tests of the number types",
        ),
        None => return None,
    };
    Some(Diagnostic::error("outside-subset", path[0].span.to(path[path.len() - 1].span), message).with_help(help))
}
