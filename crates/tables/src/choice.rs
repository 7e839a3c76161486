//! Chooses a study's target, features and error bars, and says why the rest are left out.

use std::collections::BTreeMap;

use sa_record::{Code, ColumnKind, Problem, Study};

use crate::error_bars::{self, ErrorBar};
use crate::field::Field;
use crate::formula::{self, Equation};
use crate::request::Request;
use crate::target::not_numbers;
use crate::{Sheet, categories, target, units};

/// Columns, by their place among the sheet's fields.
pub struct Choice {
    pub target: usize,
    pub features: Vec<usize>,
    pub uncertainty: Option<usize>,
    pub formula: Option<String>,
    /// Text columns that go along with the working rows.
    pub labels: Vec<usize>,
    pub left_out: BTreeMap<usize, String>,
    pub notes: Vec<String>,
    /// For a predictor, a feature may hold text and gaps, and the target text.
    pub predictor: bool,
}

pub const CONSTANT: &str = "it is constant";

impl Choice {
    pub fn make(sheet: &Sheet, study: &Study) -> Result<Self, Problem> {
        let mut ignored = sheet.find_all(&study.ignore)?;
        let mut listed = sheet.find_all(&study.features)?;
        listed.retain(|it| !ignored.contains(it));
        let equation = study.formula.as_deref().map(|it| Equation::read(it, sheet));
        let equation = equation.transpose()?;
        if equation.is_none() {
            formula::check_no_start(study)?;
        }
        let allowed = |it| !ignored.contains(&it) && (listed.is_empty() || listed.contains(&it));
        let bind = |target| {
            equation
                .as_ref()
                .map(|it| it.bind(sheet, study, target, &allowed))
        };
        let request = Request::read(&study.goal, sheet);
        let left_side = equation.as_ref().and_then(|it| it.target);
        let target = match target::named(sheet, study, left_side)?.or(request.target) {
            Some(target) => target,
            None => target::remaining(sheet, study, bind(None).transpose()?, &ignored)?,
        };
        let predictor = study.wants_a_predictor();
        target::check(sheet, target, predictor, &ignored, &listed)?;
        let bound = bind(Some(target)).transpose()?;
        let (mut asked, mut unasked) = (listed.clone(), "it is not among the features");
        if let Some(bound) = bound.as_ref().filter(|_| asked.is_empty()) {
            (asked, unasked) = (bound.columns.clone(), "the formula does not use it");
        } else if asked.is_empty() && request.target == Some(target) {
            ignored.extend(request.excepted.iter().filter(|&&it| it != target));
            (asked, unasked) = (request.features, "the request does not name it");
            asked.retain(|it| !ignored.contains(it));
        }
        let mut bars = error_bars::find(sheet, Some(target));
        bars.retain(|it| !asked.contains(&it.column) && !ignored.contains(&it.column));
        let uncertainty = error_bars::choose(sheet, study, target, &bars)?;
        let mut choice = Self {
            target,
            features: Vec::new(),
            uncertainty,
            formula: bound.as_ref().map(|it| it.text.clone()),
            labels: Vec::new(),
            left_out: BTreeMap::new(),
            notes: bound.map(|it| it.notes).unwrap_or_default(),
            predictor,
        };
        choice.check_uncertainty(sheet, study, &asked)?;
        for (column, field) in sheet.fields.iter().enumerate() {
            let reason = if column == target || Some(column) == uncertainty {
                continue;
            } else if ignored.contains(&column) {
                Some("it is ignored".to_owned())
            } else if field.kind == ColumnKind::Text && predictor {
                let is_unasked = !asked.is_empty() && !asked.contains(&column);
                let reason = categories::unfit(field, &sheet.fields[target]);
                reason.or(is_unasked.then_some(unasked)).map(str::to_owned)
            } else if field.kind == ColumnKind::Text {
                if listed.contains(&column) {
                    return Err(not_numbers(sheet, field, "a feature", "--features"));
                }
                choice
                    .labels
                    .extend(study.features.is_empty().then_some(column));
                Some("it holds text".to_owned())
            } else if asked.contains(&column) {
                let is_idle = choice.formula.is_none() && field.is_constant();
                is_idle.then(|| CONSTANT.to_owned())
            } else {
                let reason = unfit(sheet, column, target, &bars);
                reason.or((!asked.is_empty()).then(|| unasked.to_owned()))
            };
            match reason {
                Some(reason) => drop(choice.left_out.insert(column, reason)),
                None => choice.features.push(column),
            }
        }
        if asked.is_empty() {
            let fields = &sheet.fields;
            choice.prefer("it holds dates", |it| fields[it].kind != ColumnKind::Date);
            choice.prefer("it is an identifier", |it| !fields[it].is_identifier());
            let is_full = |it: usize| !error_bars::is_sparse(&fields[it], &fields[target]);
            if predictor {
                let is_half_full = |it: usize| fields[it].missing * 2 <= sheet.lines.len();
                choice.prefer("over half of its values are missing", is_half_full);
            } else {
                choice.prefer("over a fifth of its values are missing", is_full);
            }
            // By name, so that the order of the file's columns cannot change a result.
            choice
                .features
                .sort_by_cached_key(|&it| natural(fields[it].name()));
        } else {
            choice
                .features
                .sort_by_key(|it| asked.iter().position(|other| other == it));
        }
        choice.check_features(sheet, study)?;
        Ok(choice)
    }

    /// Leaves out the features that are not `good`, unless that is all of them.
    pub fn prefer(&mut self, reason: &str, good: impl Fn(usize) -> bool) {
        if self.features.iter().any(|&it| good(it)) {
            let others = self.features.extract_if(.., |it| !good(*it));
            self.left_out
                .extend(others.map(|it| (it, reason.to_owned())));
        }
    }

    fn check_features(&self, sheet: &Sheet, study: &Study) -> Result<(), Problem> {
        let mut features = self.features.iter().map(|&it| &sheet.fields[it]);
        if let Some(dates) =
            features.find(|it| it.kind == ColumnKind::Date && study.leaves_a_tool())
        {
            return Err(Problem::new(
                Code::InvalidStudy,
                format!(
                    "`{}` holds dates, which a reusable tool cannot take.",
                    dates.label()
                ),
                "Dates are counted from each table's first. Give them as numbers, such as years.",
            ));
        }
        if !self.features.is_empty() {
            return Ok(());
        }
        let reasons = self.left_out.iter().take(12);
        let reasons = reasons.map(|(&it, why)| format!(" `{}`: {why}.", sheet.fields[it].label()));
        let (file, target) = (&sheet.file, sheet.fields[self.target].label());
        Err(Problem::new(
            Code::InvalidTable,
            format!(
                "{file} has no column to explain `{target}` by.{}",
                reasons.collect::<String>()
            ),
            "A study needs a second column of numbers that vary. To use one that was left out, \
             name it with `--features` (in a study file, `features`).",
        ))
    }

    fn check_uncertainty(
        &mut self,
        sheet: &Sheet,
        study: &Study,
        asked: &[usize],
    ) -> Result<(), Problem> {
        let Some(column) = self.uncertainty else {
            return Ok(());
        };
        let (field, target) = (&sheet.fields[column], &sheet.fields[self.target]);
        let label = field.label();
        if !field.is_number() {
            return Err(not_numbers(sheet, field, "error bars", "--uncertainty"));
        }
        if column == self.target || asked.contains(&column) {
            return Err(Problem::new(
                Code::InvalidStudy,
                format!("`{label}` cannot be both the error bars and the target or a feature."),
                "Name another column with `--uncertainty` (in a study file, `uncertainty`).",
            ));
        }
        let is_known = |it: &&str| units::is_unit(it);
        let unit = field.variable.unit.as_deref().filter(is_known);
        let target_unit = target.variable.unit.as_deref();
        if unit.is_some() && unit != target_unit && (target_unit.is_some() || unit == Some("%")) {
            let problem = Problem::new(
                Code::InvalidTable,
                format!(
                    "The error bars `{label}` are not in the unit of `{}`.",
                    target.label()
                ),
                "Give them in the target's unit, or fit without them: `--uncertainty none` (in a \
                 study file, `uncertainty`).",
            );
            return Err(error_bars::offer_none(problem));
        }
        if study.uncertainty.is_none() {
            let source = if field.is_plus_minus {
                "its ± cells"
            } else {
                label
            };
            let note = format!(
                "The error bars of {} are taken from {source}.",
                target.label()
            );
            self.notes.push(note);
        }
        Ok(())
    }
}

/// Why a column that nobody asked for is no feature.
fn unfit(sheet: &Sheet, column: usize, target: usize, bars: &[ErrorBar]) -> Option<String> {
    let (field, target) = (&sheet.fields[column], &sheet.fields[target]);
    let repeats = || {
        let pairs = field.numbers.iter().zip(&target.numbers);
        let mut pairs = pairs.filter(|(a, b)| !a.is_nan() && !b.is_nan()).peekable();
        pairs.peek().is_some() && pairs.all(|(a, b)| (a - b).abs() <= 1e-12 * b.abs())
    };
    let unit = |it: &Field| it.header.unit.clone().filter(|it| units::is_unit(it));
    let is_converted = field.header.stem == target.header.stem
        && unit(field).zip(unit(target)).is_some_and(|(a, b)| a != b);
    let reason = if field.is_empty() {
        "it is empty"
    } else if bars.iter().any(|it| it.column == column) {
        "it holds error bars"
    } else if field.is_index() {
        "it only numbers the rows"
    } else if field.is_constant() {
        CONSTANT
    } else if repeats() {
        "it repeats the target's values"
    } else if is_converted {
        "it is the target in another unit"
    } else {
        return None;
    };
    Some(reason.to_owned())
}

/// Sorts `x2` before `x10`.
fn natural(name: &str) -> (String, usize, String) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.to_lowercase(), name.len(), name.to_owned())
}
