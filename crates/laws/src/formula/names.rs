//! What a word means in a formula.

use super::{Function, Node, Operator};

const PYTHON_KEYWORDS: [&str; 35] = [
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
    "def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import",
    "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while",
    "with", "yield",
];

/// Whether a column must give up this name: a function, `pi`, or a Python keyword.
pub fn is_reserved(name: &str) -> bool {
    is_pi(name) || is_keyword(name) || is_function(name)
}

/// Splits `y = a*x`, `y ~ a*x` or `y(t) = a*t` into the target's name and the formula.
/// Any other left side, such as `log(y)`, is returned whole.
pub fn split_equation(text: &str) -> (Option<&str>, &str) {
    let Some((left, right)) = text.split_once(['=', '~', '≈']) else {
        return (None, text.trim());
    };
    let left = left.trim_end_matches(':').trim();
    let right = right.strip_prefix('=').unwrap_or(right).trim();
    let is_name = |text: &str| text.chars().all(continues_name);
    let called = left.strip_suffix(')').and_then(|call| call.split_once('('));
    let target = match called {
        Some((name, arguments))
            if is_name(name)
                && !is_function(&name.to_lowercase())
                && arguments
                    .split([',', ';'])
                    .all(|argument| is_name(argument.trim())) =>
        {
            name
        }
        _ => left,
    };
    ((!target.is_empty()).then_some(target), right)
}

pub(super) fn starts_name(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

pub(super) fn continues_name(character: char) -> bool {
    // Unicode allows the middle dot in identifiers; scientists multiply with it.
    character != '·' && unicode_ident::is_xid_continue(character)
}

pub(super) fn is_pi(name: &str) -> bool {
    matches!(name, "pi" | "π")
}

pub(super) fn is_keyword(name: &str) -> bool {
    PYTHON_KEYWORDS.contains(&name)
}

pub(super) fn is_function(name: &str) -> bool {
    function(name).is_some()
}

/// How to apply the function of this name. Those that a printed formula may not contain are
/// spelled out in those that it may.
pub(super) fn function(name: &str) -> Option<fn(Node) -> Node> {
    Some(match name {
        "sqrt" => |x| Node::call(Function::Sqrt, x),
        "exp" => |x| Node::call(Function::Exp, x),
        "log" | "ln" => |x| Node::call(Function::Log, x),
        "sin" => |x| Node::call(Function::Sin, x),
        "cos" => |x| Node::call(Function::Cos, x),
        "tan" => |x| Node::call(Function::Tan, x),
        "tanh" => |x| Node::call(Function::Tanh, x),
        "asin" | "arcsin" => |x| Node::call(Function::Asin, x),
        "acos" | "arccos" => |x| Node::call(Function::Acos, x),
        "atan" | "arctan" => |x| Node::call(Function::Atan, x),
        "abs" | "fabs" => |x| Node::call(Function::Abs, x),
        "log10" => |x| logarithm(10.0, x),
        "log2" => |x| logarithm(2.0, x),
        "sinh" => |x| hyperbolic(Operator::Subtract, x),
        "cosh" => |x| hyperbolic(Operator::Add, x),
        _ => return None,
    })
}

fn logarithm(base: f64, x: Node) -> Node {
    let [top, bottom] = [x, Node::Number(base)].map(|x| Node::call(Function::Log, x));
    Node::binary(Operator::Divide, top, bottom)
}

fn hyperbolic(operator: Operator, x: Node) -> Node {
    let [rising, falling] = [x.clone(), x.negated()].map(|x| Node::call(Function::Exp, x));
    Node::binary(
        Operator::Divide,
        Node::binary(operator, rising, falling),
        Node::Number(2.0),
    )
}
