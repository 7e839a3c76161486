//! The one expression type.

mod error;
mod latex;
mod names;
mod node;
mod parse;
mod print;
mod tokens;

pub use error::FormulaError;
pub use latex::name_in_latex;
pub use names::{is_reserved, split_equation};
pub(crate) use node::{Function, Node, Operator};

use crate::program::Program;

/// An arithmetic expression over numbers and names. `Display` writes it as Python, exactly.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula(pub(crate) Node);

impl Formula {
    /// Reads a formula as scientists type or paste it; docs/formulas.md has the syntax and limits.
    pub fn parse(text: &str) -> Result<Formula, FormulaError> {
        parse::parse(text).map(Formula)
    }

    /// The free names, in order of first appearance. The `e` of `e**x` is among them until
    /// [`Formula::resolve_e`] has settled what it means.
    pub fn names(&self) -> Vec<String> {
        self.0.names().into_iter().map(String::from).collect()
    }

    /// Turns `e**x` into `exp(x)` unless a feature is named `e`. Evaluating and fitting do this
    /// themselves. In `(1 - e**2)/(1 + e*cos(t))` the name has another use, and `e**2` is its square.
    pub fn resolve_e(&self, features: &[&str]) -> Formula {
        if features.contains(&"e") {
            return self.clone();
        }
        let resolve = |constant_powers_too: bool| {
            self.0.rewrite(&|node| match node {
                Node::Binary(Operator::Power, base, exponent)
                    if matches!(&*base, Node::Name(name) if name == "e")
                        && (constant_powers_too || !exponent.names().is_empty()) =>
                {
                    Node::Call(Function::Exp, exponent)
                }
                other => other,
            })
        };
        let resolved = resolve(true);
        let has_another_use = resolved.names().contains(&"e");
        Formula(if has_another_use {
            resolve(false)
        } else {
            resolved
        })
    }

    /// The formula's value in each of the first `rows` rows. NaN and infinities pass through.
    pub fn evaluate(
        &self,
        columns: &[(&str, &[f64])],
        rows: usize,
    ) -> Result<Vec<f64>, FormulaError> {
        let known: Vec<&str> = columns.iter().map(|(name, _)| *name).collect();
        let Formula(root) = self.resolve_e(&known);
        let names = root.names();
        let lookup = |name: &&str| match columns.iter().find(|(known, _)| known == name) {
            Some((_, values)) => values.get(..rows).ok_or_else(|| FormulaError::ShortColumn {
                name: name.to_string(),
                found: values.len(),
                rows,
            }),
            None => Err(FormulaError::UnknownName {
                name: name.to_string(),
                known: known.iter().map(|name| name.to_string()).collect(),
            }),
        };
        let used = names.iter().map(lookup).collect::<Result<Vec<_>, _>>()?;
        let program = Program::compile(&root, &names, &[]);
        Ok(program.evaluate(program.root(), &used, &[], rows))
    }

    /// Puts numbers in the place of names.
    pub fn substitute(&self, values: &[(&str, f64)]) -> Formula {
        self.replace(values, |value| Node::number(*value))
    }

    /// Replaces names, all at once, so two can be swapped.
    pub fn rename(&self, names: &[(&str, &str)]) -> Formula {
        self.replace(names, |name| Node::Name(name.to_string()))
    }

    /// The number of nodes: numbers, names, operators and functions.
    pub fn complexity(&self) -> usize {
        self.0.size()
    }

    /// Plain text for a terminal, with numbers cut to `digits` significant digits.
    pub fn rounded(&self, digits: usize) -> String {
        print::plain(&self.0, Some(digits))
    }

    /// LaTeX for math mode, with numbers cut to `digits` significant digits.
    pub fn latex(&self, digits: usize) -> String {
        latex::typeset(&self.0, digits)
    }

    fn replace<T>(&self, pairs: &[(&str, T)], replacement: impl Fn(&T) -> Node) -> Formula {
        Formula(self.0.rewrite(&|node| {
            let pair = pairs
                .iter()
                .find(|(old, _)| matches!(&node, Node::Name(name) if name == old));
            pair.map_or(node, |(_, new)| replacement(new))
        }))
    }
}

impl std::fmt::Display for Formula {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(&print::plain(&self.0, None))
    }
}
