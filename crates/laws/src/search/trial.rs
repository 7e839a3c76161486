//! One unit of work: make a formula or change one, fit it with its exponents set free, round them
//! again, and judge what comes out.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::archive::Archive;
use super::descent::{Bench, Fitted};
use super::expression::Sum;
use super::rows::Scale;
use super::snap::Snapper;
use super::space::{Model, Space};

const MOST_PARAMETERS: usize = 44;

pub(super) struct Trial<'a> {
    pub space: &'a Space,
    pub bench: Bench<'a>,
    pub plan: &'a Plan,
    pub random: Xoshiro256PlusPlus,
}

pub(super) struct Plan {
    pub seed: u64,
    /// Without one the trial starts afresh.
    pub parent: Option<Model>,
    /// Another good formula, to borrow parts from.
    pub donor: Sum,
    /// The greatest length that a result may have.
    pub longest: f64,
    /// Whether what is left to find may be too faint to show in a sample.
    pub is_faint: bool,
}

impl<'a> Trial<'a> {
    pub fn new(space: &'a Space, plan: &'a Plan) -> Trial<'a> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(plan.seed);
        let sample = space.samples.choose(&mut random).filter(|_| !plan.is_faint);
        let scale = match &plan.parent {
            Some(parent) if plan.is_faint || random.random_bool(0.8) => parent.scale,
            _ => *space.scales.choose(&mut random).unwrap_or(&Scale::Plain),
        };
        let rows = sample.unwrap_or(&space.judged);
        let bench = Bench { rows, scale };
        Trial {
            space,
            bench,
            plan,
            random,
        }
    }

    /// The formulas made that `archive` might keep.
    pub fn run(mut self, archive: &Archive) -> Vec<Model> {
        let made = match &self.plan.parent {
            Some(parent) => self.change(&parent.sum),
            None => self.start().map(|sum| (sum, f64::INFINITY)),
        };
        let sums = made.and_then(|(sum, bar)| self.develop(sum, bar));
        let sums = sums.into_iter().flatten();
        sums.filter_map(|sum| self.judge(sum, archive)).collect()
    }

    /// Gives up on a formula whose cost does not get below `bar`.
    fn develop(&mut self, sum: Sum, bar: f64) -> Option<Vec<Sum>> {
        let prices = self.space.prices;
        if prices.sum(&sum) > self.plan.longest + 40.0 {
            return None;
        }
        let mut fitted = self.bench.descend(sum, 12)?;
        if fitted.cost > self.bench.floor() && self.chance(0.75) {
            let loose = self.relaxed(&fitted.sum);
            let loose = self.bench.descend(loose, 40);
            fitted = loose.filter(|it| it.cost < fitted.cost).unwrap_or(fitted);
        } else {
            fitted = self.bench.descend(fitted.sum, 25)?;
        }
        if fitted.cost > bar {
            return None;
        }
        let rows = self.bench.rows.len() as f64;
        let simplify = |fitted: Fitted, evidence: f64| {
            Snapper {
                bench: self.bench,
                prices,
                evidence,
            }
            .simplify(fitted)
        };
        let tidy = |fitted: &Fitted| fitted.sum.clone().tidied(prices);
        let faithful = simplify(fitted, rows);
        let bold = simplify(
            faithful.clone(),
            rows.min(self.random.random_range(3.0..25.0)),
        );
        let mut sums = vec![tidy(&faithful), tidy(&bold)];
        sums.dedup();
        Some(sums)
    }

    fn judge(&self, sum: Sum, archive: &Archive) -> Option<Model> {
        let (space, judged) = (self.space, &self.space.judged);
        let mut model = space
            .measure(judged, sum)
            .filter(|it| it.length < self.plan.longest)?;
        // A fit to a sample is worse on the other rows by about this much.
        let handicap = judged.len() as f64 / self.bench.rows.len() as f64;
        let slack = handicap * (2.0 + model.sum.parameters().len() as f64);
        if model.misfit - slack > archive.bar(model.length) {
            return None;
        }
        if handicap > 1.0 || model.scale != self.bench.scale {
            model = space.refit(judged, &model, 5)?;
        }
        (model.misfit < archive.bar(model.length) && space.admits(&model)).then_some(model)
    }

    /// With free exponents, on as many of its columns as the rows can bear.
    pub fn relaxed(&mut self, sum: &Sum) -> Sum {
        let mut offered = sum.columns();
        if self.chance(0.3) {
            offered.extend(self.space.ranked.iter().take(10));
        }
        offered.retain(|column| self.space.is_positive[*column]);
        if self.chance(0.15) {
            offered.clear();
        }
        let most = MOST_PARAMETERS.min(self.bench.rows.len() / 2);
        for offered in [&offered[..], &[]] {
            let mut loose = sum.clone();
            loose.relax(&self.bench.rows.columns, offered);
            if loose.parameters().len() <= most {
                return loose;
            }
        }
        sum.clone()
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.random.random_range(0..count.max(1))
    }
}
