//! The small functions of one or two columns that a term may be multiplied by.

use super::expression::{Base, Sum, Term, fixed, free};
use super::rows::Columns;
use crate::data::{extent, largest};
use crate::formula::Function::{Abs, Cos, Exp, Log, Sin};

/// Pairs are formed among this many columns.
const PAIRED: usize = 10;

pub(super) struct Atom {
    pub base: Base,
    pub values: Vec<f64>,
}

impl Atom {
    pub fn new(base: Base, columns: &Columns) -> Atom {
        let values = base.values(columns);
        Atom { base, values }
    }
}

/// `ranked` lists the columns that vary, the most promising first.
pub(super) fn library(columns: &Columns, ranked: &[usize]) -> Vec<Base> {
    let term = |coefficient, powers: &[(usize, f64)]| {
        let factors = powers
            .iter()
            .map(|&(column, power)| Base::Column(column).to(power));
        Term::new(coefficient, factors.collect::<Vec<_>>())
    };
    let times = |size: f64, column: usize| term(fixed(size), &[(column, 1.0)]);
    let range = |column: usize| extent(&columns.values[column]);
    let size = |column: usize| largest(&columns.values[column]);
    let could_be_angle = |column: usize| size(column) < 40.0 && size(column) > 0.7;
    let mut atoms = Vec::new();
    let mut angles = Vec::new();
    for (rank, &x) in ranked.iter().enumerate() {
        let (low, high) = range(x);
        if low > 0.0 {
            atoms.push(Base::Call(Log, times(1.0, x).alone()));
        } else if low < 0.0 && high > 0.0 {
            atoms.push(Base::Call(Abs, times(1.0, x).alone()));
        }
        if could_be_angle(x) {
            angles.extend([1.0, 0.5, 2.0].map(|size| times(size, x).alone()));
            let shifted = |sign| Base::Group(Sum(vec![term(fixed(1.0), &[]), times(sign, x)]));
            atoms.extend([1.0, -1.0].map(shifted));
        }
        if low >= 0.0 && high < 1.0 && high > 0.3 {
            let rest = Sum(vec![term(fixed(1.0), &[]), times(-1.0, x)]);
            atoms.extend([Base::Call(Log, rest.clone()), Base::Group(rest)]);
        }
        if rank >= PAIRED {
            continue;
        }
        let rate = |times: f64| term(free(times), &[(x, 1.0)]);
        atoms.extend([-8.0, -2.0, 3.0].map(|it| Base::Call(Exp, rate(it / (high - low)).alone())));
        if low >= 0.0 {
            let saturating =
                |it: f64| Base::Group(Sum(vec![term(fixed(1.0), &[]), rate(it / high)]));
            atoms.extend([3.0, 30.0].map(saturating));
        }
        for &y in &ranked[..rank] {
            let pair = |sign| Sum(vec![times(1.0, y), times(sign, x)]);
            if (0.05..20.0).contains(&(size(x) / size(y))) {
                atoms.extend([1.0, -1.0].map(|sign| Base::Group(pair(sign))));
            }
            if low > 0.0 && range(y).0 > 0.0 {
                atoms.push(Base::Call(
                    Log,
                    term(fixed(1.0), &[(y, 1.0), (x, -1.0)]).alone(),
                ));
            }
            if could_be_angle(x) && could_be_angle(y) {
                angles.push(pair(-1.0));
                angles.extend(
                    [1.0, 0.5].map(|size| term(fixed(size), &[(y, 1.0), (x, 1.0)]).alone()),
                );
            }
        }
    }
    let waves = |angle: Sum| [Base::Call(Sin, angle.clone()), Base::Call(Cos, angle)];
    atoms.extend(angles.into_iter().flat_map(waves));
    atoms
}
