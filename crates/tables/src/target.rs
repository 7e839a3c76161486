//! Finds a study's target, and checks that it can be one.

use sa_record::{Code, ColumnKind, Problem, Study};

use crate::field::Field;
use crate::formula::Bound;
use crate::{Sheet, categories, error_bars};

pub fn named(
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
pub fn remaining(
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

pub fn check(
    sheet: &Sheet,
    target: usize,
    predictor: bool,
    ignored: &[usize],
    listed: &[usize],
) -> Result<(), Problem> {
    let field = &sheet.fields[target];
    let is_text = field.kind == ColumnKind::Text;
    let (code, fault) = if !(field.is_number() || is_text && predictor) {
        let mut problem = not_numbers(sheet, field, "the target", "--target");
        if is_text {
            problem.hint += " To tell its values apart, ask for a classifier of it.";
        }
        return Err(offer_targets(sheet, problem));
    } else if is_text && categories::is_free_text(field) {
        (
            Code::InvalidTable,
            "has too many different values to be classes",
        )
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

pub fn not_numbers(sheet: &Sheet, field: &Field, role: &str, flag: &str) -> Problem {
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
