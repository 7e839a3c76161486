//! Chooses a study's target, features and error bars, and says why the rest are left out.

use std::collections::BTreeMap;

use sa_record::{Code, ColumnKind, Problem, Study};

use crate::error_bars::{self, ErrorBar};
use crate::field::Field;
use crate::formula::{self, Bound, Equation};
use crate::request::Request;
use crate::{Sheet, units};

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
        let target = match named_target(sheet, study, left_side)?.or(request.target) {
            Some(target) => target,
            None => remaining_target(sheet, study, bind(None).transpose()?, &ignored)?,
        };
        check_target(sheet, target, &ignored, &listed)?;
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
        };
        choice.check_uncertainty(sheet, study, &asked)?;
        for (column, field) in sheet.fields.iter().enumerate() {
            let reason = if column == target || Some(column) == uncertainty {
                continue;
            } else if ignored.contains(&column) {
                Some("it is ignored".to_owned())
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
            choice.prefer("it holds dates", |it| fields[it].is_number());
            choice.prefer("it is an identifier", |it| !fields[it].is_identifier());
            let is_full = |it: usize| !error_bars::is_sparse(&fields[it], &fields[target]);
            choice.prefer("over a fifth of its values are missing", is_full);
            // By name, so that the order of the file's columns cannot change a result.
            choice
                .features
                .sort_by_cached_key(|&it| natural(fields[it].name()));
        } else {
            choice
                .features
                .sort_by_key(|it| asked.iter().position(|other| other == it));
        }
        choice.check_features(sheet)?;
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

    fn check_features(&self, sheet: &Sheet) -> Result<(), Problem> {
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

fn named_target(
    sheet: &Sheet,
    study: &Study,
    left_side: Option<usize>,
) -> Result<Option<usize>, Problem> {
    let named = study.target.as_deref().map(|it| sheet.find(it));
    let named = named.transpose().map_err(|it| offer_targets(sheet, it))?;
    match (named, left_side) {
        (Some(named), Some(left)) if named != left => Err(Problem::new(
            Code::InvalidStudy,
            format!(
                "The target is `{}`, but the formula gives `{}`.",
                sheet.fields[named].label(),
                sheet.fields[left].label()
            ),
            "Leave out `--target` (in a study file, `target`), or the formula's left side.",
        )),
        _ => Ok(named.or(left_side)),
    }
}

/// The only column of measurements that a formula does not use.
fn remaining_target(
    sheet: &Sheet,
    study: &Study,
    bound: Option<Bound>,
    ignored: &[usize],
) -> Result<usize, Problem> {
    if let Some(bound) = bound {
        let mut rest = measurements(sheet);
        let bars = study
            .uncertainty
            .iter()
            .flat_map(|it| sheet.matches(it, true));
        let taken = [&bound.columns, ignored, &bars.collect::<Vec<_>>()].concat();
        rest.retain(|it| !taken.contains(it));
        let bars = error_bars::find(sheet, rest.first().copied());
        rest.retain(|&it| bars.iter().all(|bar| bar.column != it));
        if let [only] = rest[..] {
            return Ok(only);
        }
    }
    let all: Vec<usize> = (0..sheet.fields.len()).collect();
    let problem = Problem::new(
        Code::InvalidStudy,
        format!(
            "The request does not say which column of {} to explain.",
            sheet.file
        ),
        format!(
            "Ask \"How does Y depend on X?\", or name it with `--target` (in a study file, \
             `target`). The columns are {}.",
            sheet.names(&all)
        ),
    );
    Err(offer_targets(sheet, problem))
}

fn measurements(sheet: &Sheet) -> Vec<usize> {
    let bars = error_bars::find(sheet, None);
    let is_measured = |it: &Field| it.is_number() && !it.is_constant() && !it.is_index();
    let columns = (0..sheet.fields.len()).filter(|&it| is_measured(&sheet.fields[it]));
    columns
        .filter(|&it| bars.iter().all(|bar| bar.column != it))
        .collect()
}

fn offer_targets(sheet: &Sheet, problem: Problem) -> Problem {
    let fields = measurements(sheet)
        .into_iter()
        .take(12)
        .map(|it| &sheet.fields[it]);
    fields.fold(problem, |problem, it| {
        let label = format!("Explain {}", it.label());
        problem.with_fix(label, "target", vec![it.name().to_owned()])
    })
}

fn check_target(
    sheet: &Sheet,
    target: usize,
    ignored: &[usize],
    listed: &[usize],
) -> Result<(), Problem> {
    let field = &sheet.fields[target];
    let (code, fault) = if !field.is_number() {
        return Err(offer_targets(
            sheet,
            not_numbers(sheet, field, "the target", "--target"),
        ));
    } else if field.is_empty() {
        (Code::InvalidTable, "has no values")
    } else if field.is_constant() {
        (
            Code::InvalidTable,
            "is constant, so there is nothing to explain",
        )
    } else if ignored.contains(&target) {
        (Code::InvalidStudy, "is also in `--ignore` (`ignore`)")
    } else if listed.contains(&target) {
        (Code::InvalidStudy, "is also in `--features` (`features`)")
    } else {
        return Ok(());
    };
    let message = format!("The target `{}` {fault}.", field.label());
    let hint = "Change that, or name another column with `--target` (in a study file, `target`).";
    Err(Problem::new(code, message, hint))
}

fn not_numbers(sheet: &Sheet, field: &Field, role: &str, flag: &str) -> Problem {
    let what = if field.kind == ColumnKind::Date {
        "dates"
    } else {
        "text"
    };
    let example = field.texts.iter().zip(&sheet.lines);
    let mut example = example.filter(|it| !it.0.is_empty() && !crate::cell::is_number(it.0));
    let example = example.next().map(|(cell, line)| {
        let cell: String = cell
            .chars()
            .filter(|it| !it.is_control())
            .take(40)
            .collect();
        format!(" (`{cell}` on line {line})")
    });
    Problem::new(
        Code::InvalidTable,
        format!(
            "`{}` holds {what}{}, so it cannot be {role}.",
            field.label(),
            example.unwrap_or_default()
        ),
        format!(
            "Give `{flag}` (in a study file, `{}`) a column of numbers.",
            &flag[2..]
        ),
    )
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
