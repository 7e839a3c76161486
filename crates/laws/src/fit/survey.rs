//! The global search: rounds of many guesses on a sample of rows, the best of which go downhill.

use std::f64::consts::PI;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::convention::conventional;
use super::guess::Guesser;
use super::problem::{Point, Problem};
use super::waves::Wave;
use super::{FitError, Stop};
use crate::data::{pick, sample_rows};
use crate::program::Step;

const SAMPLE: usize = 1500;
/// The most extreme rows join the sample, so that a narrow peak is in it.
const EXTREMES: usize = 100;
const MAX_ROUNDS: usize = 24;
const DESCENTS: usize = 8;
const MAX_SLIPS: usize = 50;

/// `given` holds the caller's starting values, and NaN elsewhere.
pub(super) fn best_point(problem: &Problem, given: &[f64], stop: Stop) -> Result<Point, FitError> {
    let undefined = || FitError::undefined(&problem.residuals(&vec![1.0; given.len()]));
    if problem.nonlinear.is_empty() {
        return problem.project(given.to_vec()).ok_or_else(undefined);
    }
    let deviations = deviations(problem);
    let rows = sample(problem, &deviations);
    let columns: Vec<Vec<f64>> = problem
        .columns
        .iter()
        .map(|column| pick(column, &rows))
        .collect();
    let (target, weights) = (pick(problem.target, &rows), pick(problem.weights, &rows));
    let sample = Problem::new(
        problem.program,
        columns.iter().map(Vec::as_slice).collect(),
        &target,
        &weights,
    );
    let mut survey = Survey {
        problem,
        sample: &sample,
        rows: &rows,
        waves: Wave::all(problem),
        random: Xoshiro256PlusPlus::seed_from_u64(0),
        stop,
    };

    let has_start = problem
        .nonlinear
        .iter()
        .any(|parameter| !given[*parameter].is_nan());
    let started = has_start
        .then(|| survey.round(&deviations, given, None))
        .flatten();
    let found = survey.run(&deviations, given.len());
    // The sample can miss rows where the formula is undefined, so there are runners-up.
    let finish = |point: &Point| {
        let point = problem.project(point.values.clone())?;
        Some(problem.descend(point, 200, 1e-13, stop))
    };
    let found = found
        .iter()
        .rev()
        .find_map(|point| finish(&conventional(&sample, point.clone())));
    match (started.as_ref().and_then(finish), found) {
        (Some(started), Some(found)) if problem.improves(found.cost, started.cost) => Ok(found),
        (Some(point), _) | (None, Some(point)) => Ok(point),
        (None, None) => Err(if stop() {
            FitError::Stopped
        } else {
            undefined()
        }),
    }
}

struct Survey<'a> {
    problem: &'a Problem<'a>,
    sample: &'a Problem<'a>,
    /// The sample's rows in the whole problem.
    rows: &'a [usize],
    waves: Vec<Wave>,
    random: Xoshiro256PlusPlus,
    stop: Stop<'a>,
}

impl Survey<'_> {
    /// Each point that was the best in its time.
    fn run(&mut self, deviations: &[f64], parameters: usize) -> Vec<Point> {
        let blank = vec![f64::NAN; parameters];
        let patience = (self.problem.nonlinear.len() + self.waves.len()).clamp(3, 6);
        let mut records: Vec<Point> = Vec::new();
        let mut idle = 0;
        for _ in 0..MAX_ROUNDS {
            // Mend the best fit where it fails for as long as that helps, then take turns with fresh starts.
            let best = records.last();
            let found = match best.filter(|_| idle % 2 == 0) {
                Some(best) => self.round(&self.problem.residuals(&best.values), &blank, Some(best)),
                None => self.round(deviations, &blank, None),
            };
            match (found, best) {
                (Some(found), Some(best))
                    if !self.sample.improves(self.rank(&found), self.rank(best)) =>
                {
                    idle += 1
                }
                (Some(found), _) => {
                    records.push(found);
                    idle = 0;
                }
                (None, _) => {}
            }
            let is_exact = records
                .last()
                .is_some_and(|best| !self.sample.improves(0.0, self.rank(best)));
            if idle >= patience || is_exact || (self.stop)() {
                break;
            }
        }
        records
    }

    /// The best of one round. Guesses keep the values in `fixed`, or all but one part of `base`.
    fn round(&mut self, residuals: &[f64], fixed: &[f64], base: Option<&Point>) -> Option<Point> {
        let (sample, stop) = (self.sample, self.stop);
        for index in 0..self.waves.len() {
            let (earlier, rest) = self.waves.split_at_mut(index);
            match earlier.iter().find(|wave| wave.carrier == rest[0].carrier) {
                Some(twin) => rest[0].peaks = twin.peaks.clone(),
                None => rest[0].listen(self.problem, residuals),
            }
        }
        let parts = parts(sample);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.random.random());
        let mut guesser = Guesser::new(
            sample,
            &self.waves,
            &pick(residuals, self.rows),
            &mut random,
        );
        // Redrawing a part that hardly matters scores best at first, so parts compete separately.
        let mut pools = vec![Vec::new(); if base.is_some() { parts.len() } else { 1 }];
        let draws = 40 * (sample.nonlinear.len() + 2 * self.waves.len()).clamp(2, 10);
        for draw in 0..draws {
            let part = draw % pools.len();
            let mut kept = base.map_or(fixed, |base| &base.values).to_vec();
            if base.is_some() {
                parts[part]
                    .iter()
                    .for_each(|parameter| kept[*parameter] = f64::NAN);
            }
            pools[part].extend(sample.project(guesser.draw(kept)));
            if stop() {
                break;
            }
        }
        let each = DESCENTS.div_ceil(pools.len()).max(2);
        let mut points = Vec::new();
        for mut pool in pools {
            pool.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            pool.dedup_by(|a, b| !sample.improves(b.cost, a.cost));
            // The very best guesses tend to share a valley, so later ones are taken ever further down.
            let chosen = (0..each).filter_map(|i| pool.get(i + i * i / 3).cloned());
            points.extend(chosen.map(|point| sample.descend(point, 8, 1e-4, stop)));
        }
        points.sort_by(|a, b| self.rank(a).total_cmp(&self.rank(b)));
        let finalists = points
            .into_iter()
            .take(2)
            .map(|point| sample.descend(point, 60, 1e-9, stop));
        let best = finalists.min_by(|a, b| self.rank(a).total_cmp(&self.rank(b)))?;
        std::iter::successors(Some(best), |point| self.slip(point))
            .take(MAX_SLIPS)
            .last()
    }

    /// A wave with no phase, seen far from zero, has a valley at every half turn, and all are nearly
    /// as deep. This gives a better neighbour of `point`, if there is one.
    fn slip(&self, point: &Point) -> Option<Point> {
        let sample = self.sample;
        let half_turns = self.waves.iter().flat_map(|wave| [(wave, -PI), (wave, PI)]);
        let neighbours = half_turns.filter_map(|(wave, turn)| {
            let [parameter] = sample.program.parameters[wave.argument][..] else {
                return None;
            };
            let angle = |values: &[f64]| sample.at(wave.argument, values, sample.rows() / 2);
            let mut values = point.values.clone();
            values[parameter] *= 1.0 + 1e-6;
            values[parameter] = point.values[parameter]
                * (1.0 + 1e-6 * turn / (angle(&values) - angle(&point.values)));
            Some(sample.descend(sample.project(values)?, 20, 1e-9, self.stop))
        });
        neighbours
            .min_by(|a, b| self.rank(a).total_cmp(&self.rank(b)))
            .filter(|next| sample.improves(self.rank(next), self.rank(point)))
    }

    /// The cost, with a handicap that makes an alias lose to the wave that it mimics.
    fn rank(&self, point: &Point) -> f64 {
        let is_alias = self
            .waves
            .iter()
            .any(|wave| wave.is_alias(self.problem, &point.values));
        if is_alias {
            4.0 * point.cost + 1e10 * self.sample.exact
        } else {
            point.cost
        }
    }
}

/// The sets of nonlinear parameters that belong to one part of the formula, such as one peak.
pub(super) fn parts(problem: &Problem) -> Vec<Vec<usize>> {
    let program = problem.program;
    let mut parts = Vec::new();
    for step in
        (0..program.steps.len()).filter(|step| program.varies[*step] || *step == program.root())
    {
        let mut part = program.parameters[step].clone();
        part.retain(|parameter| problem.nonlinear.contains(parameter));
        if !part.is_empty() && !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts
}

/// The target's weighted distance from its median.
fn deviations(problem: &Problem) -> Vec<f64> {
    let mut target = problem.target.to_vec();
    let median = *target
        .select_nth_unstable_by(problem.rows() / 2, f64::total_cmp)
        .1;
    problem
        .target
        .iter()
        .zip(problem.weights)
        .map(|(y, weight)| (y - median) * weight)
        .collect()
}

/// The rows to survey, in order along the first column that meets a nonlinear parameter.
fn sample(problem: &Problem, deviations: &[f64]) -> Vec<usize> {
    let mut rows = sample_rows(problem.rows(), SAMPLE);
    if rows.len() < problem.rows() {
        let mut all: Vec<usize> = (0..problem.rows()).collect();
        let by_size = |a: &usize, b: &usize| deviations[*b].abs().total_cmp(&deviations[*a].abs());
        rows.extend_from_slice(all.select_nth_unstable_by(EXTREMES, by_size).0);
        rows.sort_unstable();
        rows.dedup();
    }
    let program = problem.program;
    let is_nonlinear = |step: &usize| {
        program.parameters[*step]
            .iter()
            .any(|p| problem.nonlinear.contains(p))
    };
    let mut step = (0..program.steps.len())
        .filter(is_nonlinear)
        .find(|step| program.varies[*step]);
    while let Some(current) = step {
        if let Step::Column(column) = program.steps[current] {
            let along = problem.columns[column];
            rows.sort_by(|a, b| along[*a].total_cmp(&along[*b]));
        }
        step = program.steps[current]
            .operands()
            .find(|operand| program.varies[*operand]);
    }
    rows
}
