//! From the archive to the answer: the choice, its constants, their errors, the front and rivals.

use rayon::prelude::*;

use super::archive::Archive;
use super::descent::{Bench, Bowl};
use super::expression::{Role, Sum, fixed};
use super::rows::{Rows, Scale};
use super::snap::Snapper;
use super::space::{Model, Space, trust};
use super::writing::{Plain, read, write};
use crate::data::{largest, sample_rows};
use crate::fit::{Stop, refine};
use crate::numbers::roundest;
use crate::{Data, Fit, FitError, Search};

/// The nats by which a formula must beat the best polynomial, which is the plainer kind of answer.
const MARGIN: f64 = 3.0;
const FRONT: usize = 12;
/// A constant is rounded only if the data fix it to this share, and agree with the rounding.
const TIGHT: f64 = 0.02;
const AGREES: f64 = 2.5;

pub(super) struct Finish<'a> {
    pub space: &'a Space,
    pub archive: &'a Archive,
    pub baseline: Option<&'a Search>,
    /// The table, and the part of it that choices are made on.
    pub data: Data<'a>,
    pub sample: Data<'a>,
    pub stop: Stop<'a>,
}

impl Finish<'_> {
    pub fn answer(&self) -> Result<Search, FitError> {
        let space = self.space;
        let is_longer = self.sample.rows() > space.judged.len();
        let all = is_longer.then(|| {
            Rows::new(
                self.sample,
                &sample_rows(self.sample.rows(), usize::MAX),
                space.judged.knee,
            )
        });
        let rows = all.as_ref().unwrap_or(&space.judged);
        let mut models: Vec<Model> = self.archive.models().cloned().collect();
        models.sort_by(|a, b| a.score().total_cmp(&b.score()));
        let leaders = models.par_iter().take(if is_longer { 4 } else { 8 });
        let mut leaders: Vec<Model> = leaders.filter_map(|it| self.polished(rows, it)).collect();
        leaders.sort_by(|a, b| a.score().total_cmp(&b.score()));

        let incumbent = self
            .baseline
            .and_then(|it| Some((&it.best, as_model(space, rows, &it.best)?)));
        let challenger = leaders.iter().find_map(|model| {
            let model = self.presented(rows, model);
            let fit = self.fitted(&model, self.sample).ok()?;
            let beats = |(other, other_model): &(&Fit, Model)| {
                self.beats((&fit, &model), (other, other_model))
            };
            incumbent.as_ref().is_none_or(beats).then_some((model, fit))
        });
        let is_whole = self.data.rows() == self.sample.rows();
        let (best, chosen) = match (challenger, incumbent) {
            (Some((model, fit)), _) if is_whole => (fit, model),
            (Some((model, _)), _) => (self.fitted(&model, self.data)?, model),
            (None, Some((fit, model))) if is_whole => (fit.clone(), model),
            (None, Some((fit, model))) => {
                let values: Vec<_> = fit
                    .parameters
                    .iter()
                    .map(|it| (it.name.clone(), it.value))
                    .collect();
                (
                    refine(&fit.template, &values, self.data, None, self.stop)?,
                    model,
                )
            }
            (None, None) => return Err(FitError::Stopped),
        };

        let mut fits = sketch(self.archive, self.sample);
        // Past an exact formula there are only longer ways to write it.
        fits.retain(|fit| !chosen.is_exact || fit.formula.complexity() < best.formula.complexity());
        fits.push(best.clone());
        Ok(Search {
            front: crate::polynomial::front(fits, &best),
            rivals: self.rivals(rows, &leaders, &chosen),
            best,
        })
    }

    /// Whether a formula takes the place of the best polynomial.
    fn beats(&self, (fit, model): (&Fit, &Model), polynomial: (&Fit, &Model)) -> bool {
        let judged = &self.space.judged;
        // R² sees only the largest values, so relative errors may cost some. Nothing else may cost
        // more than the polynomial's own terms gain by chance.
        let allowance = match model.scale {
            Scale::Plain => 1e-9,
            Scale::Relative if largest(&judged.target) > 200.0 * judged.knee => 0.1,
            Scale::Relative => 0.01,
        };
        let luck = (4 * polynomial.0.parameters.len() + 8) as f64 / self.sample.rows() as f64;
        let margin = if model.is_exact { -1.0 } else { MARGIN };
        model.score() + margin < polynomial.1.score()
            && !model.sum.columns().is_empty()
            && 1.0 - fit.r2 <= (1.0 - polynomial.0.r2) * (1.0 + luck) + allowance
    }

    /// Other curves that describe the data about as briefly. An exact formula and the mean have none.
    fn rivals(&self, rows: &Rows, leaders: &[Model], chosen: &Model) -> Vec<Fit> {
        let is_law = |model: &Model| !model.is_exact && !model.sum.columns().is_empty();
        let is_close = |model: &&Model| is_law(model) && model.score() < chosen.score() + MARGIN;
        let close = leaders.iter().filter(|_| is_law(chosen)).filter(is_close);
        let fit = |model| self.fitted(&self.presented(rows, model), self.sample).ok();
        let mut fits: Vec<Fit> = Vec::new();
        for fit in std::iter::once(chosen).chain(close).take(5).filter_map(fit) {
            // Two that the search wrote differently may be one curve.
            if fits
                .iter()
                .all(|it| (it.rmse - fit.rmse).abs() > 1e-6 * it.rmse)
            {
                fits.push(fit);
            }
        }
        fits.into_iter().skip(1).take(3).collect()
    }

    /// Fitted to `rows`, and as short as they allow.
    fn polished(&self, rows: &Rows, model: &Model) -> Option<Model> {
        let bench = Bench {
            rows,
            scale: model.scale,
        };
        let snapper = Snapper {
            bench,
            prices: self.space.prices,
            evidence: rows.len() as f64 * trust(rows.len()),
        };
        let has_time = !(self.stop)();
        let mut fitted = bench.descend(model.sum.clone(), if has_time { 10 } else { 0 })?;
        if has_time && rows.len() == self.space.judged.len() {
            fitted = snapper.simplify(fitted);
        }
        let shorter = self
            .space
            .measure(rows, fitted.sum)
            .filter(|it| self.space.admits(it));
        let as_found = self.space.measure(rows, model.sum.clone());
        shorter
            .into_iter()
            .chain(as_found)
            .min_by(|a, b| a.score().total_cmp(&b.score()))
    }

    /// Multiplied out, unless brackets make it shorter to read.
    fn presented(&self, rows: &Rows, model: &Model) -> Model {
        let size = |it: &Model| write(&it.sum, &names(self.data)).0.complexity();
        let [flat, nested] = [model.sum.clone().expanded(), model.sum.clone()]
            .map(|sum| self.settled(rows, model, sum));
        let is_plainer = size(&flat) <= size(&nested) + 2
            && (model.is_exact || flat.sum.parameters().len() <= nested.sum.parameters().len());
        if is_plainer { flat } else { nested }
    }

    /// The search rounds constants for shortness. The answer rounds them only on evidence.
    fn settled(&self, rows: &Rows, model: &Model, mut sum: Sum) -> Model {
        let bench = Bench {
            rows,
            scale: model.scale,
        };
        sum.follow_custom();
        if !model.is_exact {
            sum.free_coefficients();
            sum.free_odd_powers();
        }
        if 2 * sum.parameters().len() > rows.len().max(4) || (self.stop)() {
            return model.clone();
        }
        let settle = || {
            let mut fitted = bench.descend(sum, 20)?;
            let mut index = 0;
            while index < fitted.sum.parameters().len() && !(self.stop)() {
                let rounded = round(bench, &fitted.sum, index, model.is_exact)
                    .and_then(|it| bench.descend(it, 10));
                let allowed = fitted.cost * (1.0 + AGREES * AGREES / rows.len() as f64);
                match rounded.filter(|it| it.cost <= allowed) {
                    Some(rounded) => fitted = rounded,
                    None => index += 1,
                }
            }
            Some(Model {
                sum: fitted.sum,
                ..model.clone()
            })
        };
        settle()
            .filter(|it| model.is_exact || self.space.is_regular(&it.sum))
            .unwrap_or(model.clone())
    }

    fn fitted(&self, model: &Model, data: Data) -> Result<Fit, FitError> {
        let (template, values) = write(&model.sum, &names(data));
        let knee = (model.scale == Scale::Relative).then_some(self.space.judged.knee);
        let fit = refine(&template, &values, data, knee, self.stop)?;
        if !model.is_exact {
            return Ok(fit);
        }
        // 0.37 rather than 0.36999999999999994.
        let round = |it: &crate::Parameter| {
            let slack = (4.0 * it.error.unwrap_or(0.0)).max(1e-12 * it.value.abs());
            (it.name.clone(), roundest(it.value, slack), None)
        };
        let (mut rounded, _) =
            Fit::new(&template, fit.parameters.iter().map(round).collect(), data)?;
        (rounded.parameters.iter_mut().zip(&fit.parameters))
            .for_each(|(it, was)| it.error = was.error);
        let is_as_good = rounded.rmse <= 1.5 * fit.rmse + 1e-13 * largest(data.target);
        Ok(if is_as_good { rounded } else { fit })
    }
}

/// The archive's front as it stands, thinned to a dozen.
pub(super) fn sketch(archive: &Archive, data: Data) -> Vec<Fit> {
    let front = archive.front();
    let fit = |place: usize| {
        let (template, values) = write(&front[place].sum, &names(data));
        let estimates = values.into_iter().map(|(name, value)| (name, value, None));
        Some(Fit::new(&template, estimates.collect(), data).ok()?.0)
    };
    let count = front.len().min(FRONT);
    let places = (0..count).map(|i| i * (front.len() - 1) / (count - 1).max(1));
    places.filter_map(fit).collect()
}

pub(super) fn as_model(space: &Space, rows: &Rows, polynomial: &Fit) -> Option<Model> {
    let sum = read(
        &polynomial.formula.0,
        &space.names.iter().map(String::as_str).collect::<Vec<_>>(),
    )?;
    space.measure(rows, sum.tidied(space.prices))
}

fn names<'a>(data: Data<'a>) -> Vec<&'a str> {
    data.features.iter().map(|it| it.0).collect()
}

/// With the parameter at `index` fixed at a plain value, if it is known well enough to have one.
fn round(bench: Bench, sum: &Sum, index: usize, is_exact: bool) -> Option<Sum> {
    let parameters = sum.parameters();
    let (value, role) = (parameters[index].value, &parameters[index].role);
    let tangent = bench.tangent(sum)?;
    let variance =
        tangent.cost.max(bench.floor()) / (bench.rows.len() - parameters.len()).max(1) as f64;
    let bowl = Bowl::new(sum, tangent, false);
    let spread = bowl.damped(1e-13)?.inverse()[(index, index)];
    let error = (variance * spread).sqrt() * bowl.units[index];
    let size = value.abs();
    let plain = match role {
        Role::Power(_) => {
            let fractions = [3.0, 4.0].map(|parts| (size * parts).round() / parts);
            let is_allowed =
                |it: &f64| *it > 0.0 && error < 0.1 * TIGHT && (it - size).abs() < AGREES * error;
            fractions.into_iter().find(is_allowed)?
        }
        // The data cannot tell it from another parameter, as with `a` in `log(a*x) + b`.
        _ if spread > 1e11 && !is_exact => 1.0,
        _ if is_exact && error < 1e-5 * size => {
            Plain::near(size, AGREES * error + 1e-11 * size)?.value()
        }
        Role::Coefficient {
            within: Some(_), ..
        } if error < TIGHT * size => [1.0, 2.0, 0.5]
            .into_iter()
            .find(|it| (it - size).abs() < AGREES * error)?,
        _ => return None,
    };
    let (mut sum, mut place) = (sum.clone(), 0);
    sum.each_parameter(&mut |number| {
        if place == index {
            *number = fixed(plain.copysign(value));
        }
        place += 1;
    });
    Some(sum)
}
