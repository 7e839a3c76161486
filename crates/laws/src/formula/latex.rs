//! Typesets a tree, in the part of LaTeX that KaTeX and math-core share.

use super::print::{Binding, binding, constant};
use super::{Function, Node, Operator};

const GREEK: &str = "α alpha β beta γ gamma δ delta ϵ epsilon ε varepsilon ζ zeta η eta θ theta \
    ι iota κ kappa λ lambda μ mu µ mu ν nu ξ xi π pi ρ rho σ sigma τ tau υ upsilon ϕ phi φ varphi \
    χ chi ψ psi ω omega Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi \
    Ω Omega";

/// A name as a symbol: `tau` is τ, `T_0` and `x1` have subscripts, and longer names stand upright.
/// Only letters and digits of the name reach the output as themselves.
pub fn name_in_latex(name: &str) -> String {
    let name = name
        .strip_suffix('_')
        .filter(|kept| !kept.is_empty())
        .unwrap_or(name);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let (head, tail) = name.split_once('_').unwrap_or((stem, &name[stem.len()..]));
    match symbol(head) {
        Some(head) if tail.is_empty() => head,
        Some(head) => format!(
            "{head}_{{{}}}",
            symbol(tail).unwrap_or_else(|| upright(tail))
        ),
        None => upright(name),
    }
}

/// One Latin or Greek letter, a difference such as `Δt`, or a run of digits.
fn symbol(text: &str) -> Option<String> {
    let is_letter = text.len() == 1 && text.chars().all(|c| c.is_ascii_alphabetic());
    if is_letter || (!text.is_empty() && text.chars().all(|c| c.is_ascii_digit())) {
        return Some(text.into());
    }
    if let Some(rest) = text
        .strip_prefix('Δ')
        .filter(|rest| rest.chars().count() == 1)
    {
        return Some(format!("\\Delta {}", symbol(rest)?));
    }
    let greek: Vec<&str> = GREEK.split(' ').collect();
    let pair = greek.chunks(2).find(|pair| pair.contains(&text))?;
    Some(format!("\\{}", pair[1]))
}

fn upright(text: &str) -> String {
    let command = if text.is_ascii() { "mathrm" } else { "text" };
    let safe = text
        .chars()
        .map(|c| if c.is_alphanumeric() { c } else { '_' });
    format!(
        "\\{command}{{{}}}",
        safe.collect::<String>().replace('_', "\\_")
    )
}

pub(super) fn typeset(node: &Node, digits: usize) -> String {
    let bare = |node: &Node| typeset(node, digits);
    let enclosed = |node: &Node| format!("\\left({}\\right)", bare(node));
    let term = |node: &Node| {
        if binding(node) == Binding::Sum {
            enclosed(node)
        } else {
            bare(node)
        }
    };
    match node {
        Node::Number(value) => number(&constant(*value, digits)),
        Node::Pi => "\\pi".into(),
        Node::Name(name) => name_in_latex(name),
        Node::Negate(inner) => format!("-{}", term(inner)),
        Node::Call(Function::Sqrt, inner) => format!("\\sqrt{{{}}}", bare(inner)),
        Node::Call(Function::Abs, inner) => format!("\\left|{}\\right|", bare(inner)),
        Node::Call(Function::Log, inner) => format!("\\ln{}", enclosed(inner)),
        Node::Call(inverse @ (Function::Asin | Function::Acos | Function::Atan), inner) => {
            format!("\\arc{}{}", &inverse.name()[1..], enclosed(inner))
        }
        Node::Call(function, inner) => format!("\\{}{}", function.name(), enclosed(inner)),
        Node::Binary(Operator::Add, left, right) => format!("{} + {}", bare(left), term(right)),
        Node::Binary(Operator::Subtract, left, right) => {
            format!("{} - {}", bare(left), term(right))
        }
        Node::Binary(Operator::Multiply, left, right) => {
            let right = term(right);
            let could_merge =
                right.starts_with(|c: char| c.is_ascii_digit()) || right.starts_with("\\frac");
            format!(
                "{}{}{right}",
                term(left),
                if could_merge { " \\cdot " } else { "\\," }
            )
        }
        Node::Binary(Operator::Divide, ..) if node.is_negative() => {
            format!("-{}", bare(&node.clone().negated()))
        }
        Node::Binary(Operator::Divide, top, bottom) => match (&**top, &**bottom) {
            (Node::Call(Function::Log, inner), Node::Call(Function::Log, base))
                if matches!(**base, Node::Number(_)) =>
            {
                format!("\\log_{{{}}}{}", bare(base), enclosed(inner))
            }
            _ => format!("\\frac{{{}}}{{{}}}", bare(top), bare(bottom)),
        },
        Node::Binary(Operator::Power, base, exponent) => {
            let text = bare(base);
            let is_loose = binding(base) < Binding::Value
                || (matches!(**base, Node::Number(_)) && text.contains('^'));
            let base = if is_loose {
                format!("\\left({text}\\right)")
            } else {
                text
            };
            format!("{base}^{{{}}}", bare(exponent))
        }
    }
}

fn number(text: &str) -> String {
    match text.split_once('e') {
        Some(("1", exponent)) => format!("10^{{{exponent}}}"),
        Some((mantissa, exponent)) => format!("{mantissa}\\times10^{{{exponent}}}"),
        None => text.into(),
    }
}
