//! Writes a tree in Python's syntax.

use super::{Node, Operator};
use crate::format_number;

/// How tightly a node holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Binding {
    Sum,
    Product,
    Sign,
    Power,
    Value,
}

pub(super) fn binding(node: &Node) -> Binding {
    match node {
        Node::Binary(Operator::Add | Operator::Subtract, ..) => Binding::Sum,
        Node::Binary(Operator::Multiply | Operator::Divide, ..) => Binding::Product,
        Node::Binary(Operator::Power, ..) => Binding::Power,
        _ if node.is_negative() => Binding::Sign,
        _ => Binding::Value,
    }
}

/// Numbers are exact unless `digits` is given.
pub(super) fn plain(node: &Node, digits: Option<usize>) -> String {
    let operand = |node: &Node, least: Binding| {
        let text = plain(node, digits);
        if binding(node) < least {
            format!("({text})")
        } else {
            text
        }
    };
    match node {
        Node::Number(value) => match digits {
            Some(digits) => constant(*value, digits),
            None => format!("{value:?}").trim_end_matches(".0").into(),
        },
        Node::Pi => "pi".into(),
        Node::Name(name) => name.clone(),
        Node::Negate(inner) => format!("-{}", operand(inner, Binding::Sign)),
        Node::Call(function, argument) => {
            format!("{}({})", function.name(), plain(argument, digits))
        }
        Node::Binary(operator, left, right) => {
            // Rounding makes `a + (b + c)` differ from `a + b + c`, so such parentheses stay.
            let (before, symbol, after) = match operator {
                Operator::Add => (Binding::Sum, " + ", Binding::Product),
                Operator::Subtract => (Binding::Sum, " - ", Binding::Product),
                Operator::Multiply => (Binding::Product, "*", Binding::Sign),
                Operator::Divide => (Binding::Product, "/", Binding::Sign),
                Operator::Power => (Binding::Value, "**", Binding::Sign),
            };
            operand(left, before) + symbol + &operand(right, after)
        }
    }
}

/// A number for people to read. A whole number is exact, like the origin in `(t - 1700000500)`,
/// and rounding it would change the formula.
pub(super) fn constant(value: f64, digits: usize) -> String {
    let rounded = format_number(value, digits);
    if value.fract() == 0.0 && value.abs() < 1e11 && rounded.parse() != Ok(value) {
        format!("{value}")
    } else {
        rounded
    }
}
