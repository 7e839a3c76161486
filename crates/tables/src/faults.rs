//! Stops a study before it fits a cell that is not what it seems.

use rayon::prelude::*;
use sa_record::{Code, Problem, Study, count};

use crate::cell::Missing;
use crate::field::{Fault, FaultKind, Field};
use crate::{Sheet, listed};

/// Whether an error may show what a cell holds. For a sealed file it may not.
#[derive(Clone, Copy, PartialEq)]
pub enum Quote {
    Cells,
    Nothing,
}

/// Refuses a stray or ambiguous cell, then every suspected code for "no value" at once.
pub fn check(sheet: &Sheet, used: &[&Field], study: &Study, quote: Quote) -> Result<(), Problem> {
    if let Some((field, fault)) = used.iter().find_map(|it| Some((it, it.fault.as_ref()?))) {
        return Err(explain(sheet, field, fault, quote));
    }
    let missing = Missing::of(study);
    let numeric = used.par_iter().filter(|it| it.is_number());
    let suspects = numeric.flat_map_iter(|&field| {
        let codes = suspected_codes(&field.numbers).into_iter();
        codes
            .filter(|&it| !missing.is_real(it))
            .map(move |it| (field, it))
    });
    let (mut places, mut codes) = (Vec::new(), Vec::new());
    for (field, code) in suspects.collect::<Vec<_>>() {
        let rows = (0..sheet.lines.len()).filter(|&it| field.numbers[it] == code);
        let lines: Vec<usize> = rows.map(|it| sheet.lines[it]).collect();
        let (label, cells) = (field.label(), count(lines.len(), "cell"));
        let code = if code.abs() < 1e15 {
            code.to_string()
        } else {
            format!("{code:e}")
        };
        let value = if quote == Quote::Cells { &code } else { "one" };
        places.push(format!(
            "{value} in `{label}` ({cells}, from line {})",
            lines[0]
        ));
        if !codes.contains(&code) {
            codes.push(code);
        }
    }
    if places.is_empty() {
        return Ok(());
    }
    let (file, places) = (&sheet.file, places.join("; "));
    let message = format!("{file} has values that look like a code for \"no value\": {places}.");
    let flags = |flag: &str| match quote {
        Quote::Cells => codes
            .iter()
            .map(|it| format!("--{flag}={it}"))
            .collect::<Vec<_>>()
            .join(" "),
        Quote::Nothing => format!("--{flag}=VALUE"),
    };
    let hint = format!(
        "If they are codes, add `{}` (in a study file, `missing`). If they are real, add `{}` \
         (`not_missing`).",
        flags("missing"),
        flags("not-missing")
    );
    let problem = Problem::new(Code::AmbiguousTable, message, hint);
    if quote == Quote::Nothing {
        return Err(problem);
    }
    let all = codes.join(", ");
    Err(problem
        .with_fix(format!("Treat {all} as missing"), "missing", codes.clone())
        .with_fix(format!("Keep {all} as measured"), "not_missing", codes))
}

fn explain(sheet: &Sheet, field: &Field, fault: &Fault, quote: Quote) -> Problem {
    let (label, name) = (field.label(), field.name());
    let shown: String = fault.cells[0].chars().take(60).collect();
    let (cell, value) = match quote {
        Quote::Cells => (
            format!("`{}`", shown.replace(char::is_control, " ")),
            &*shown,
        ),
        Quote::Nothing => ("the cell".to_owned(), "VALUE"),
    };
    let place = format!(
        "Line {} of {}, column `{label}`: {cell}",
        fault.line, sheet.file
    );
    let ignore = format!("leave the column out with `--ignore {name}` (`ignore`)");
    let correct = format!(
        "Correct the cell, treat it as missing with `--missing='{}'` (in a study file, \
         `missing`), or {ignore}.",
        value.replace(char::is_control, " ")
    );
    let (code, what, hint) = match fault.kind {
        FaultKind::NotNumber => (
            Code::InvalidTable,
            "is not a number like the others",
            correct,
        ),
        FaultKind::NotDate => (Code::InvalidTable, "is not a date like the others", correct),
        FaultKind::OtherUnit => (
            Code::InvalidTable,
            "is not in the unit of the others",
            format!("Write the column in one unit, named in its header, or {ignore}."),
        ),
        FaultKind::DayOrMonth => (
            Code::AmbiguousTable,
            "may have the day or the month first",
            format!("Write the dates as 2024-01-31, or {ignore}."),
        ),
        FaultKind::DecimalMark => {
            let message = format!("{place} may have a decimal mark or a thousands separator.");
            let hint = "Say which mark is decimal with `--decimal point` or `--decimal comma` \
                        (in a study file, `decimal`).";
            return Problem::new(Code::AmbiguousTable, message, hint)
                .with_fix(
                    "Decimal point, as in 1,234.5",
                    "decimal",
                    vec!["point".into()],
                )
                .with_fix(
                    "Decimal comma, as in 1.234,5",
                    "decimal",
                    vec!["comma".into()],
                );
        }
    };
    let mut problem = Problem::new(code, format!("{place} {what}."), hint);
    if quote == Quote::Cells && matches!(fault.kind, FaultKind::NotNumber | FaultKind::NotDate) {
        let cells: Vec<&str> = fault.cells.iter().map(|it| &**it).collect();
        let label = format!("Treat {} as missing", listed(&cells).replace('`', ""));
        problem = problem.with_fix(label, "missing", fault.cells.clone());
    }
    problem.with_fix(
        format!("Leave out {label}"),
        "ignore",
        vec![name.to_owned()],
    )
}

/// Whether instruments and archives write `value` where they have none.
pub fn is_usual_code(value: f64) -> bool {
    const NINES: [f64; 12] = [
        9.99, 9.999, 99.0, 99.9, 99.99, 999.0, 999.9, 999.99, 9999.0, 9999.9, 99999.0, 999999.0,
    ];
    const NEGATIVE: [f64; 9] = [1.0, 0.99, 9.0, 9.9, 888.0, 8888.0, 999.25, 32767.0, 32768.0];
    const FILLS: [f64; 5] = [1e20, 1e30, 1e36, 9.9e37, 9.96921e36];
    let size = value.abs();
    NINES.contains(&size) || FILLS.contains(&size) || (value < 0.0 && NEGATIVE.contains(&size))
}

/// The usual codes in `values` that stand apart from the rest.
fn suspected_codes(values: &[f64]) -> Vec<f64> {
    let (least, most) = extremes(values);
    if !is_usual_code(least) && !is_usual_code(most) && least > -888.0 {
        return Vec::new();
    }
    let mut found: Vec<f64> = values
        .iter()
        .copied()
        .filter(|&it| is_usual_code(it))
        .collect();
    let is_ordinary = |it: &f64| !it.is_nan() && !is_usual_code(*it);
    let mut rest: Vec<f64> = values.iter().copied().filter(is_ordinary).collect();
    let ordinary = rest.len();
    let (low, high) = extremes(&rest);
    found.retain(|it| !(low..=high).contains(it) || *it <= -888.0);
    if found.is_empty() || rest.is_empty() {
        return Vec::new();
    }
    rest.sort_unstable_by(f64::total_cmp);
    rest.dedup();
    found.sort_unstable_by(f64::total_cmp);
    let suspects = found.chunk_by(|a, b| a == b).filter(|run| {
        let (code, range) = (run[0], high - low);
        let gap = (low - code).max(code - high);
        let is_frequent = run.len() > 1 && run.len() * rest.len() > 2 * ordinary;
        let breaks_sign = code < 0.0 && low >= 0.0;
        match code {
            // Too rare by chance to need more than not being a step in a sweep.
            ..=-888.0 => gap > 1.0 || (is_frequent && run.len() * 20 > ordinary),
            ..=-9.99 => breaks_sign || gap > range / 2.0 || (gap > 0.0 && is_frequent),
            // Coded levels such as -1, 0, 1 are real.
            ..0.0 => rest.len() > 2 && (gap > range || (breaks_sign && is_frequent)),
            _ if code >= 1e20 => gap > 1e3 * range,
            _ => rest.len() > 2 && (gap > 2.0 * range || (gap > range / 4.0 && is_frequent)),
        }
    });
    suspects.map(|run| run[0]).collect()
}

fn extremes(values: &[f64]) -> (f64, f64) {
    let widest = (f64::INFINITY, f64::NEG_INFINITY);
    values
        .iter()
        .fold(widest, |(low, high), &it| (low.min(it), high.max(it)))
}
