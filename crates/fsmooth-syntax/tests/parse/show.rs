//! Prints a tree on one line with all its grouping explicit, so that a test shows how it was parsed.

use fsmooth_syntax::ast::*;

pub fn file(file: &File) -> String {
    let header = file.header.map(|h| format!("{}{:?} {}", prefix(h.attributes, h.access), h.kind, path(h.path)));
    header.into_iter().chain(file.declarations.iter().map(declaration)).collect::<Vec<_>>().join("\n")
}

fn join<T>(items: &[T], separator: &str, show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(separator)
}

fn maybe<T>(before: &str, item: Option<T>, show: impl Fn(T) -> String) -> String {
    item.map_or(String::new(), |item| format!("{before}{}", show(item)))
}

fn path(path: Path) -> String {
    join(path, ".", |name| name.text.to_owned())
}

fn prefix(attributes: Attributes, access: Access) -> String {
    let access = if access == Access::Public { String::new() } else { format!("{access:?} ") };
    join(attributes, "", |name| format!("@{} ", name.text)) + &access
}

fn declaration(item: &Declaration) -> String {
    match *item {
        Declaration::Let(group) => bindings(group),
        Declaration::Types(types) => format!("type {}", join(types, " and ", type_definition)),
        Declaration::Module(m) => {
            let body = join(m.declarations, " ;; ", declaration);
            format!("{}module {} = {{{body}}}", prefix(m.attributes, m.access), m.name.text)
        }
        Declaration::ModuleAbbreviation { name, target } => format!("module {} = {}", name.text, path(target)),
        Declaration::Open(target) => format!("open {}", path(target)),
        Declaration::Load { path, .. } => format!("#load {path:?}"),
        Declaration::Do(statement) => expr(statement),
    }
}

fn type_definition(t: &TypeDefinition) -> String {
    let field = |f: &CaseField| maybe(" ", f.name, |name| format!("{}:", name.text)) + " " + &ty(&f.ty);
    let body = match t.body {
        TypeBody::Abbreviation(target) => ty(target),
        TypeBody::Record(fields) => {
            format!("{{{}}}", join(fields, "; ", |f| format!("{}: {}", f.name.text, ty(&f.ty))))
        }
        TypeBody::Union(cases) => {
            join(cases, " ", |case| format!("| {}{}", case.name.text, join(case.fields, ",", field)))
        }
    };
    let member = |m: &Member| format!(" member({}) {}", m.receiver.map_or("static", |r| r.text), binding(&m.binding));
    let parameters = join(t.parameters, "", |name| format!(" '{}", name.text));
    format!("{}{}{parameters} = {body}{}", prefix(t.attributes, t.access), t.name.text, join(t.members, "", member))
}

fn bindings(group: Let) -> String {
    format!("let {}{}", if group.is_recursive { "rec " } else { "" }, join(group.bindings, " and ", binding))
}

fn binding(b: &Binding) -> String {
    let head = match b.head {
        BindingHead::Named { name, type_parameters, parameters } => {
            let types = join(type_parameters, "", |name| format!(" '{}", name.text));
            format!("{}{types}{}", name.text, join(parameters, "", |p| format!(" {}", pattern(p))))
        }
        BindingHead::Pattern(p) => pattern(p),
    };
    let doc = maybe("", b.doc, |doc| format!("{doc:?} "));
    let flags = ["inline ".repeat(b.is_inline.into()), "mutable ".repeat(b.is_mutable.into())].concat();
    format!("{doc}{}{flags}{head}{} = {}", prefix(b.attributes, b.access), maybe(": ", b.annotation, ty), expr(b.body))
}

fn expr(e: &Expr) -> String {
    let subscript = |s: &Subscript| match *s {
        Subscript::At(index) => expr(index),
        Subscript::Slice { first, last } => format!("{}..{}", maybe("", first, expr), maybe("", last, expr)),
    };
    let arm = |a: &Arm| format!(" | {}{} -> {}", pattern(&a.pattern), maybe(" when ", a.guard, expr), expr(&a.body));
    let statement = |s: &Statement| match s {
        Statement::Let(group) => bindings(*group),
        Statement::Do(e) => expr(e),
    };
    let piece = |p: &Piece| match *p {
        Piece::Text(text) => format!("{text:?}"),
        Piece::Hole { value, alignment, format } => {
            expr(value) + &maybe(",", alignment, |width| width.to_string()) + &maybe(":", format, str::to_owned)
        }
    };
    let grouped = match e.kind {
        ExprKind::Literal(value) => return literal(value),
        ExprKind::Path(names) => return path(names),
        ExprKind::Field(base, name) => return format!("{}.{}", expr(base), name.text),
        ExprKind::TypeApply(base, types) => return format!("{}<{}>", expr(base), join(types, ", ", ty)),
        ExprKind::Index(base, subscripts) => return format!("{}[{}]", expr(base), join(subscripts, ", ", subscript)),
        ExprKind::Array(elements) => return format!("[|{}|]", join(elements, "; ", expr)),
        ExprKind::Block(before, result) => return format!("{{{}; {}}}", join(before, "; ", statement), expr(result)),
        ExprKind::Interpolated(pieces) => format!("$ {}", join(pieces, " ", piece)),
        ExprKind::Apply(function, arguments) => format!("{} {}", expr(function), join(arguments, " ", expr)),
        ExprKind::Unary(op, operand) => format!("{} {}", op.text, expr(operand)),
        ExprKind::Binary(op, left, right) => format!("{} {} {}", expr(left), op.text, expr(right)),
        ExprKind::Assign(target, value) => format!("{} <- {}", expr(target), expr(value)),
        ExprKind::Annotated(value, t) => format!("{}: {}", expr(value), ty(t)),
        ExprKind::Tuple(parts) => join(parts, ", ", expr),
        ExprKind::Record { base, fields } => {
            let fields = join(fields, "; ", |f| format!("{} = {}", path(f.path), expr(&f.value)));
            format!("record{} {fields}", maybe(" from ", base, expr))
        }
        ExprKind::Comprehension(body) => format!("collect {}", expr(body)),
        ExprKind::Yield(value) => format!("yield {}", expr(value)),
        ExprKind::YieldAll(values) => format!("yield! {}", expr(values)),
        ExprKind::Range { first, step, last } => {
            format!("{}{} .. {}", expr(first), maybe(" .. ", step, expr), expr(last))
        }
        ExprKind::Lambda(parameters, body) => format!("fun {} -> {}", join(parameters, " ", pattern), expr(body)),
        ExprKind::Function(arms) => format!("function{}", join(arms, "", arm)),
        ExprKind::Match(subject, arms) => format!("match {}{}", expr(subject), join(arms, "", arm)),
        ExprKind::If { condition, then, otherwise } => {
            format!("if {} then {}{}", expr(condition), expr(then), maybe(" else ", otherwise, expr))
        }
        ExprKind::For { pattern: p, source, body } => {
            format!("for {} in {} do {}", pattern(p), expr(source), expr(body))
        }
        ExprKind::While { condition, body } => format!("while {} do {}", expr(condition), expr(body)),
        ExprKind::Assert(condition) => format!("assert {}", expr(condition)),
    };
    format!("({grouped})")
}

fn literal(value: Literal) -> String {
    match value {
        Literal::Unit => "()".to_owned(),
        Literal::Bool(value) => value.to_string(),
        Literal::Integer(value, IntegerType::Int32) => value.to_string(),
        Literal::Integer(value, ty) => format!("{value}_{ty:?}"),
        Literal::Float(value) => format!("{value:?}"),
        Literal::Float32(value) => format!("{value:?}f"),
        Literal::String(text) => format!("{text:?}"),
    }
}

fn pattern(p: &Pattern) -> String {
    let fields = |fields| join(fields, "; ", |f: &FieldPattern| format!("{} = {}", path(f.path), pattern(&f.pattern)));
    match p.kind {
        PatternKind::Wildcard => "_".to_owned(),
        PatternKind::Literal(value) => literal(value),
        PatternKind::Path(names) => path(names),
        PatternKind::Case(case, argument) => format!("({} {})", path(case), pattern(argument)),
        PatternKind::CaseFields(case, named) => format!("({} {})", path(case), fields(named)),
        PatternKind::Tuple(parts) => format!("({})", join(parts, ", ", pattern)),
        PatternKind::Record(named) => format!("{{{}}}", fields(named)),
        PatternKind::Array(elements) => format!("[|{}|]", join(elements, "; ", pattern)),
        PatternKind::Or(left, right) => format!("({} | {})", pattern(left), pattern(right)),
        PatternKind::As(inner, name) => format!("({} as {})", pattern(inner), name.text),
        PatternKind::Annotated(inner, t) => format!("({}: {})", pattern(inner), ty(t)),
    }
}

fn ty(t: &Type) -> String {
    match t.kind {
        TypeKind::Wildcard => "_".to_owned(),
        TypeKind::Variable(name) => format!("'{}", name.text),
        TypeKind::Named(name, []) => path(name),
        TypeKind::Named(name, arguments) => format!("{}<{}>", path(name), join(arguments, ", ", ty)),
        TypeKind::Array { element, rank } => format!("{}[{}]", ty(element), ",".repeat(rank as usize - 1)),
        TypeKind::Tuple(parts) => format!("({})", join(parts, " * ", ty)),
        TypeKind::Function(parameter, result) => format!("({} -> {})", ty(parameter), ty(result)),
    }
}
