//! What stays the same throughout one search: the rows, the building blocks and the judging.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::atoms::{Atom, library};
use super::descent::{Bench, Fitted};
use super::expression::{Base, Factor, Prices, Sum};
use super::rows::{Columns, Rows, Scale};
use super::vectors::{dot, mapped};
use crate::Data;
use crate::data::{extent, sample_rows};
use crate::formula::Function;

/// Formulas are compared on this many rows, and mostly tried on one of a few smaller samples.
const JUDGED: usize = 1200;
const SAMPLE: usize = 128;
const SAMPLES: usize = 4;
const PROBES: usize = 384;
/// What it costs to say that errors are relative.
const RELATIVE: f64 = 4.0;

pub(super) struct Space {
    pub names: Vec<String>,
    pub judged: Rows,
    pub samples: Vec<Rows>,
    pub prices: Prices,
    /// The columns that vary, the most promising first.
    pub ranked: Vec<usize>,
    pub is_positive: Vec<bool>,
    pub scales: &'static [Scale],
    library: Vec<Base>,
    /// Points all over the box that the columns' ranges span.
    probes: Columns,
    /// Points on the lines from one row to another.
    between: Columns,
}

/// A formula, fitted and judged.
#[derive(Clone)]
pub(super) struct Model {
    pub sum: Sum,
    pub scale: Scale,
    /// In nats: what the residuals cost to describe, and the formula.
    pub misfit: f64,
    pub length: f64,
    pub is_exact: bool,
}

impl Model {
    pub fn score(&self) -> f64 {
        self.misfit + self.length
    }
}

impl Space {
    /// `ranges` are those of the whole table, of which `data` may be a sample.
    pub fn new(data: Data, ranges: &[(f64, f64)], seed: u64) -> Space {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let knee = Rows::knee(data.target);
        let judged = Rows::new(data, &sample_rows(data.rows(), JUDGED), knee);
        let count = if data.rows() > 3 * SAMPLE / 2 {
            SAMPLES
        } else {
            0
        };
        let mut sample = |_| {
            let chosen = rand::seq::index::sample(&mut random, data.rows(), SAMPLE);
            Rows::new(data, &chosen.into_vec(), knee)
        };
        let samples = (0..count).map(&mut sample).collect();
        let ranked = ranked(&judged);
        let mut row = || random.random_range(0..judged.len());
        let ends: Vec<[usize; 2]> = (0..PROBES).map(|_| [row(), row()]).collect();
        let between = |column: &Vec<f64>| {
            let point = |(place, [a, b]): (usize, &[usize; 2])| {
                column[*a] + (column[*b] - column[*a]) * place as f64 / PROBES as f64
            };
            ends.iter().enumerate().map(point).collect()
        };
        let between = Columns::new(judged.columns.values.iter().map(between).collect(), PROBES);
        let probe = |&(low, high): &(f64, f64)| {
            let place = |row: usize| match row % 3 {
                0 => f64::from(random.random_bool(0.5)),
                1 => random.random(),
                _ => random.random::<f64>().powi(6),
            };
            let shares = (0..PROBES).map(place);
            shares
                .map(|share| low * (1.0 - share) + high * share)
                .collect()
        };
        Space {
            names: data.features.iter().map(|it| it.0.into()).collect(),
            prices: Prices::new(judged.len(), ranked.len()),
            is_positive: ranges.iter().map(|range| range.0 > 0.0).collect(),
            scales: match data.sigma {
                Some(_) => &[Scale::Plain],
                None => &[Scale::Plain, Scale::Relative],
            },
            library: library(&judged.columns, &ranked),
            probes: Columns::new(ranges.iter().map(probe).collect(), PROBES),
            between,
            judged,
            samples,
            ranked,
        }
    }

    /// The ranked columns and then the library, with their values in `rows`.
    pub fn atoms<'a>(&self, rows: &'a Rows) -> &'a [Atom] {
        rows.atoms.get_or_init(|| {
            let columns = self.ranked.iter().map(|column| Base::Column(*column));
            let bases = columns.chain(self.library.iter().cloned());
            bases.map(|base| Atom::new(base, &rows.columns)).collect()
        })
    }

    /// The formula as it stands, on the scale that suits its residuals in `rows` best.
    pub fn measure(&self, rows: &Rows, sum: Sum) -> Option<Model> {
        let values = sum.values(&rows.columns);
        let parameters = sum.parameters().len();
        let misfits = self.scales.iter().filter_map(|&scale| {
            let residuals = rows.residuals(scale, values.clone()).0;
            let cost = Some(dot(&residuals, &residuals)).filter(|it| it.is_finite())?;
            let bench = Bench { rows, scale };
            Some((
                scale,
                misfit(bench, cost, parameters),
                cost <= bench.floor(),
            ))
        });
        let (scale, misfit, is_exact) = misfits.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Model {
            length: self.prices.sum(&sum),
            is_exact: is_exact && 2 * parameters < rows.len(),
            sum,
            scale,
            misfit,
        })
    }

    /// The model fitted to `rows`.
    pub fn refit(&self, rows: &Rows, model: &Model, iterations: usize) -> Option<Model> {
        let bench = Bench {
            rows,
            scale: model.scale,
        };
        let Fitted { sum, .. } = bench.descend(model.sum.clone(), iterations)?;
        self.measure(rows, sum)
    }

    /// A formula must leave most rows to test it with. Unless it is exact, it must also have
    /// neither a pole nor a gap within the columns' ranges.
    pub fn admits(&self, model: &Model) -> bool {
        let parameters = model.sum.parameters().len();
        let rows = self.judged.len();
        !model.sum.0.is_empty()
            && 3 * parameters <= rows.max(6)
            && (model.is_exact || self.is_regular(&model.sum))
    }

    pub fn is_regular(&self, sum: &Sum) -> bool {
        let places = [&self.probes, &self.judged.columns];
        let is_divisor = |factor: &&Factor| {
            factor.power.value < 0.0 && !matches!(factor.base, Base::Call(Function::Exp, _))
        };
        sum.values(&self.probes)
            .iter()
            .all(|value| value.is_finite())
            && sum.factors().filter(is_divisor).all(|factor| {
                let signed = match &factor.base {
                    Base::Call(Function::Abs, inner) => &Base::Group(inner.clone()),
                    base => base,
                };
                let (low, high) = extent(&places.map(|it| signed.values(it)).concat());
                // A divisor that all but vanishes between the rows makes a spike as bad as a pole.
                let least = |it: &Columns| extent(&mapped(&signed.values(it), f64::abs)).0;
                (low > 0.0 || high < 0.0)
                    && least(&self.between) > 0.1 * least(&self.judged.columns)
            })
    }
}

/// Each parameter takes a row's worth of evidence, as it does in a Bayes factor with a g-prior.
fn misfit(bench: Bench, cost: f64, parameters: usize) -> f64 {
    let measure = bench.rows.on(bench.scale);
    let cost = cost.max(measure.floor);
    let evidence = 0.5 * (bench.rows.len() as f64 - parameters as f64).max(0.0);
    let price = if bench.scale == Scale::Relative {
        RELATIVE
    } else {
        0.0
    };
    trust(bench.rows.len()) * (evidence * (cost / measure.spread).ln() + measure.offset) + price
}

/// The share of their evidence that so many rows are credited with. In a short table of real
/// measurements, one stray row or a drifting instrument looks just like a law.
pub(super) fn trust(rows: usize) -> f64 {
    rows as f64 / (rows as f64 + 16.0)
}

/// By how much of the target, or of its size, the means of a few stretches along each explain.
fn ranked(rows: &Rows) -> Vec<usize> {
    let target = &rows.on(Scale::Relative).target;
    let sizes: Vec<f64> = target.iter().map(|value| value.abs()).collect();
    let promise = |column: &Vec<f64>| {
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by(|a, b| column[*a].total_cmp(&column[*b]));
        let stretches = order.chunks(rows.len().div_ceil(6));
        let explained = |stretch: &[usize]| {
            let total = |of: &[f64]| stretch.iter().map(|row| of[*row]).sum::<f64>();
            (total(target).powi(2) + total(&sizes).powi(2)) / stretch.len() as f64
        };
        stretches.map(explained).sum::<f64>()
    };
    let columns = &rows.columns.values;
    let promises: Vec<f64> = columns.iter().map(promise).collect();
    let varies = |column: &usize| columns[*column].iter().any(|it| *it != columns[*column][0]);
    let mut ranked: Vec<usize> = (0..columns.len()).filter(varies).collect();
    ranked.sort_by(|a, b| promises[*b].total_cmp(&promises[*a]));
    ranked
}
