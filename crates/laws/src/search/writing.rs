//! Between the search's nested sums and the [`Formula`] that people read.

use std::f64::consts::PI;

use super::expression::{Base, Factor, Number, Sum, Term, fixed, free};
use crate::Formula;
use crate::formula::{Node, Operator::*};

/// Reads a polynomial, with its parameters' values put in.
pub(super) fn read(node: &Node, columns: &[&str]) -> Option<Sum> {
    let group = |node: &Node| Some(Base::Group(read(node, columns)?));
    let product = |factors: Vec<Factor>| Term::new(fixed(1.0), factors).alone();
    Some(match node {
        Node::Number(value) => Term::new(free(*value), []).alone(),
        Node::Name(name) => product(vec![
            Base::Column(columns.iter().position(|it| it == name)?).to(1.0),
        ]),
        Node::Binary(Add, a, b) => Sum([read(a, columns)?.0, read(b, columns)?.0].concat()),
        Node::Binary(Subtract, a, b) => {
            Sum([read(a, columns)?.0, read(&b.clone().negated(), columns)?.0].concat())
        }
        Node::Binary(Multiply, a, b) => product(vec![group(a)?.to(1.0), group(b)?.to(1.0)]),
        Node::Binary(Power, base, power) => match **power {
            Node::Number(power) => product(vec![group(base)?.to(power)]),
            _ => return None,
        },
        _ => return None,
    })
}

/// The formula with a name for each parameter, and their values.
pub(super) fn write(sum: &Sum, columns: &[&str]) -> (Formula, Vec<(String, f64)>) {
    let mut writer = Writer {
        columns,
        parameters: Vec::new(),
    };
    let root = writer.sum(sum);
    (Formula(root), writer.parameters)
}

struct Writer<'a> {
    columns: &'a [&'a str],
    parameters: Vec<(String, f64)>,
}

impl Writer<'_> {
    /// Constants come last, but a sum does not open with a minus sign if it can help it.
    fn sum(&mut self, sum: &Sum) -> Node {
        let mut terms: Vec<&Term> = sum.0.iter().collect();
        terms.sort_by_key(|term| term.factors.is_empty() && !term.coefficient.is_unit());
        if let Some(place) = terms.iter().position(|term| term.coefficient.value > 0.0) {
            terms[..=place].rotate_right(1);
        }
        let nodes = terms.into_iter().map(|term| self.term(term));
        nodes
            .reduce(|a, b| Node::binary(Add, a, b))
            .unwrap_or(Node::Number(0.0))
    }

    /// Signs are written out, so parameters are positive.
    fn term(&mut self, term: &Term) -> Node {
        let (mut above, mut below) = self.number(term.coefficient);
        for Factor { base, power } in &term.factors {
            let node = match base {
                Base::Column(column) => Node::Name(self.columns[*column].into()),
                Base::Group(inner) => self.sum(inner),
                Base::Call(function, inner) => Node::call(*function, self.sum(inner)),
            };
            let node = match power.value.abs() {
                1.0 if !power.is_free => node,
                0.5 if !power.is_free => Node::call(crate::formula::Function::Sqrt, node),
                size if !power.is_free && (4.0 * size).fract() == 0.0 => {
                    Node::binary(Power, node, Node::Number(size))
                }
                _ => Node::binary(Power, node, quotient(self.number(*power))),
            };
            if power.value > 0.0 {
                &mut above
            } else {
                &mut below
            }
            .push(node);
        }
        let node = quotient((above, below));
        if term.coefficient.value < 0.0 {
            node.negated()
        } else {
            node
        }
    }

    /// The number's size, as factors above and below the line.
    fn number(&mut self, number: Number) -> (Vec<Node>, Vec<Node>) {
        let size = number.value.abs();
        if number.is_free {
            let is_new = |name: &String| {
                !self.columns.contains(&name.as_str())
                    && self.parameters.iter().all(|it| it.0 != *name)
            };
            let name = (0..)
                .map(|index| format!("c{index}"))
                .find(is_new)
                .unwrap_or_default();
            self.parameters.push((name.clone(), size));
            return (vec![Node::Name(name)], Vec::new());
        }
        let is_clearer = |it: &Plain| it.pi != 0 || it.above == 1.0 || it.below % 3.0 == 0.0;
        let Some(Plain { above, below, pi }) = Plain::near(size, 1e-14 * size).filter(is_clearer)
        else {
            return (vec![Node::Number(size)], Vec::new());
        };
        let side = |whole: f64, pi: i32| {
            let pi = match pi {
                ..=0 => None,
                1 => Some(Node::Pi),
                _ => Some(Node::binary(Power, Node::Pi, Node::Number(pi.into()))),
            };
            (whole != 1.0)
                .then_some(Node::Number(whole))
                .into_iter()
                .chain(pi)
                .collect()
        };
        (side(above, pi), side(below, -pi))
    }
}

fn quotient((above, below): (Vec<Node>, Vec<Node>)) -> Node {
    let product = |nodes: Vec<Node>| {
        nodes
            .into_iter()
            .reduce(|a, b| Node::binary(Multiply, a, b))
    };
    let above = product(above).unwrap_or(Node::Number(1.0));
    product(below)
        .into_iter()
        .fold(above, |above, below| Node::binary(Divide, above, below))
}

/// A ratio of small whole numbers, times a power of π.
pub(super) struct Plain {
    above: f64,
    below: f64,
    pi: i32,
}

impl Plain {
    pub fn near(size: f64, tolerance: f64) -> Option<Plain> {
        let fractions = [1, 2, 3, 4, 6, 8, 12, 16, 32].map(f64::from);
        let options = [0, 1, -1, 2, -2].into_iter().flat_map(|pi| {
            fractions.map(|below| Plain {
                above: (size / PI.powi(pi) * below).round(),
                below,
                pi,
            })
        });
        let is_small =
            |it: &Plain| it.above >= 1.0 && it.above <= if it.pi == 0 { 5.0 } else { 8.0 };
        options
            .filter(is_small)
            .find(|it| (it.value() - size).abs() <= tolerance)
    }

    pub fn value(&self) -> f64 {
        self.above / self.below * PI.powi(self.pi)
    }
}
