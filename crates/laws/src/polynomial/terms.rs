//! The monomials that a polynomial is built from.

use crate::Data;
use crate::data::{extent, largest};
use crate::formula::{Node, Operator};
use crate::numbers::roundest;

/// A column is also tried about a new origin when it lies this many of its ranges from zero.
const FAR: f64 = 4.0;

/// A product of variables, as their sorted indices: `[0, 0, 2]` is x²z, and `[]` is the constant.
pub(super) type Term = Vec<usize>;

/// The features, each measured from some origin.
pub(super) struct Variables<'a>(Vec<Variable<'a>>);

struct Variable<'a> {
    name: &'a str,
    values: &'a [f64],
    origin: f64,
    /// A power of two that brings the values to order 1 without rounding them.
    scale: f64,
}

impl<'a> Variables<'a> {
    /// The features as they are and, if some lie far from zero, a second set with those centred.
    pub fn sets(data: Data<'a>) -> Vec<Variables<'a>> {
        let mut features = data.features.to_vec();
        features.retain(|(_, values)| values.iter().any(|value| *value != values[0]));
        features.sort_by_key(|(name, _)| *name);
        let set = |origin: fn(f64, f64) -> f64| {
            let variable = |&(name, values): &(&'a str, &'a [f64])| {
                let (low, high) = extent(values);
                let origin = origin(low, high);
                let size = largest(&[low - origin, high - origin]);
                Variable {
                    name,
                    values,
                    origin,
                    scale: (-size.log2().round()).exp2(),
                }
            };
            Variables(features.iter().map(variable).collect())
        };
        let centred = Some(set(round_origin)).filter(|set| set.0.iter().any(|x| x.origin != 0.0));
        [set(|_, _| 0.0)].into_iter().chain(centred).collect()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// All terms of degree 1 and up, as far as whole degrees fit within `limit` terms.
    pub fn terms(&self, max_degree: usize, limit: usize) -> Vec<Term> {
        let mut terms: Vec<Term> = Vec::new();
        let mut level = vec![Term::new()];
        for degree in 1..=max_degree {
            if degree > 1 && terms.len() as f64 + self.count(degree) > limit as f64 {
                break;
            }
            let extend = |term: &Term| {
                let from = term.last().copied().unwrap_or(0);
                (from..self.len())
                    .map(|next| [term, &[next][..]].concat())
                    .collect::<Vec<_>>()
            };
            level = level.iter().flat_map(extend).collect();
            terms.extend_from_slice(&level);
        }
        terms
    }

    /// The number of terms of exactly this degree.
    fn count(&self, degree: usize) -> f64 {
        (1..=degree)
            .map(|d| (self.len() + d - 1) as f64 / d as f64)
            .product()
    }

    /// The logarithm of the number of equally plain polynomials that this one was picked from.
    pub fn surprise(&self, terms: &[Term], rows: usize) -> f64 {
        (0..terms.len())
            .map(|i| self.added_surprise(&terms[i], &terms[..i], rows))
            .sum()
    }

    /// What `term` adds to the surprise of the `earlier` ones. Each degree costs, and more for a
    /// power that builds on none of them. A handful of rows could never pay the full price.
    pub fn added_surprise(&self, term: &Term, earlier: &[Term], rows: usize) -> f64 {
        let builds_on = |other: &Term| {
            other.len() + 1 == term.len()
                && (0..term.len()).any(|i| term[..i] == other[..i] && term[i + 1..] == other[i..])
        };
        let peers = earlier
            .iter()
            .filter(|other| other.len() == term.len())
            .count() as f64;
        let choices = ((self.count(term.len()) - peers) / (peers + 1.0)).max(1.0);
        let price = (0.15 * rows.saturating_sub(4) as f64).min(1.5);
        let per_degree = price
            + if earlier.iter().any(builds_on) {
                0.0
            } else {
                0.7
            };
        choices.ln() + per_degree * (term.len() as f64 - 1.0)
    }

    /// Multiplies `out` by the term's scaled values in these rows.
    pub fn multiply(
        &self,
        term: &Term,
        rows: impl Iterator<Item = usize> + Clone,
        out: &mut [f64],
    ) {
        for x in term.iter().map(|index| &self.0[*index]) {
            for (out, row) in out.iter_mut().zip(rows.clone()) {
                *out *= (x.values[row] - x.origin) * x.scale;
            }
        }
    }

    pub fn scale(&self, term: &Term) -> f64 {
        term.iter().map(|index| self.0[*index].scale).product()
    }

    pub fn is_centred(&self, term: &Term) -> bool {
        term.iter().any(|index| self.0[*index].origin != 0.0)
    }

    /// `coefficient` times the term.
    pub fn write(&self, coefficient: &str, term: &Term) -> Node {
        term.chunk_by(|a, b| a == b)
            .fold(Node::Name(coefficient.into()), |product, run| {
                let x = &self.0[run[0]];
                let mut factor = Node::Name(x.name.into());
                if x.origin != 0.0 {
                    factor = Node::binary(Operator::Subtract, factor, Node::Number(x.origin));
                }
                if run.len() > 1 {
                    factor = Node::binary(Operator::Power, factor, Node::Number(run.len() as f64));
                }
                Node::binary(Operator::Multiply, product, factor)
            })
    }
}

/// Zero if the range is near it, or else the roundest number in the range.
fn round_origin(low: f64, high: f64) -> f64 {
    if low.abs().min(high.abs()) <= FAR * (high - low) {
        return 0.0;
    }
    roundest(low / 2.0 + high / 2.0, high / 2.0 - low / 2.0)
}
