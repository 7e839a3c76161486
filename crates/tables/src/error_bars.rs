//! Finds the columns that hold error bars, and whose they are.

use sa_record::{Code, Problem, Study};

use crate::Sheet;
use crate::faults::is_usual_code;
use crate::field::Field;

/// Words that mean an error bar and nothing else.
const CLEAR: [&str; 23] = [
    "err",
    "error",
    "errors",
    "errorbar",
    "errorbars",
    "abserror",
    "absoluteerror",
    "unc",
    "uncert",
    "uncertainty",
    "uncertainties",
    "sd",
    "std",
    "stdev",
    "stddev",
    "stddeviation",
    "sdev",
    "stderr",
    "stderror",
    "standarderror",
    "standarddeviation",
    "sem",
    "±",
];
/// Words that also name quantities, so they count only where no value is negative.
const DOUBTFUL: [&str; 11] = [
    "sigma", "σ", "sig", "se", "delta", "Δ", "δ", "d", "u", "e", "s",
];
/// Those that are also written with no gap, as in `yerr` and `dy`.
const JOINED: [&str; 11] = [
    "err", "error", "unc", "sd", "std", "sigma", "σ", "delta", "Δ", "δ", "d",
];
const SIDES: [&str; 8] = ["lo", "hi", "low", "high", "lower", "upper", "plus", "minus"];

/// A column of error bars.
#[derive(Clone, Copy)]
pub struct ErrorBar {
    pub column: usize,
    /// The column that they belong to, unless they are only one side of its error.
    pub of: Option<usize>,
}

pub fn is_error_word(word: &str) -> bool {
    CLEAR
        .iter()
        .chain(&DOUBTFUL)
        .any(|it| it.eq_ignore_ascii_case(word))
}

/// `target` matters only to a bare `sigma`, which anywhere else is a quantity.
pub fn find(sheet: &Sheet, target: Option<usize>) -> Vec<ErrorBar> {
    let fields = &sheet.fields;
    let keys: Vec<String> = fields
        .iter()
        .map(|it| words(&it.header.stem).concat())
        .collect();
    let bar = |column: usize| {
        let field = &fields[column];
        let before = column.checked_sub(1).filter(|&it| fields[it].is_number());
        let is_unsigned = || {
            !field
                .numbers
                .iter()
                .any(|&it| it < 0.0 && !is_usual_code(it))
        };
        let key = keys[column].to_lowercase();
        let is_sigma =
            ["sigma", "σ", "se"].contains(&&*key) && before.is_some() && before == target;
        // `± SD`, `±1σ`
        let is_signed = key
            .strip_prefix('±')
            .is_some_and(|it| is_error_word(it.trim_start_matches('1')));
        let is_bare = CLEAR.contains(&&*key) || is_sigma || is_signed;
        if field.is_plus_minus || (is_bare && is_unsigned()) {
            return Some(ErrorBar { column, of: before });
        }
        let mut words = words(&field.header.stem);
        let is_side = words
            .pop_if(|it| SIDES.contains(&&*it.to_lowercase()))
            .is_some();
        affixes(&words).into_iter().find_map(|(affix, base)| {
            let is_clear = CLEAR.contains(&&*affix.to_lowercase());
            let others = || (0..fields.len()).filter(|&it| it != column && fields[it].is_number());
            // `Y_err` belongs to `y`, but `dT` does not belong to `t`.
            let alike = || others().find(|&it| keys[it].eq_ignore_ascii_case(&base));
            let of = others().find(|&it| keys[it] == base);
            let of = of.or_else(|| alike().filter(|_| is_clear))?;
            let of = (!is_side).then_some(of);
            (is_clear || is_unsigned()).then_some(ErrorBar { column, of })
        })
    };
    let candidates = (0..fields.len()).filter(|&it| Some(it) != target);
    let candidates = candidates.filter(|&it| fields[it].is_number() && !fields[it].is_empty());
    candidates.filter_map(bar).collect()
}

/// The target's error bars: those that the study names, else the only ones in `found`.
pub fn choose(
    sheet: &Sheet,
    study: &Study,
    target: usize,
    found: &[ErrorBar],
) -> Result<Option<usize>, Problem> {
    match study.uncertainty.as_deref() {
        Some(name) if name.eq_ignore_ascii_case("none") => return Ok(None),
        Some(name) => return sheet.find(name).map(Some),
        None => {}
    }
    let own = found.iter().filter(|it| it.of == Some(target));
    let mut own: Vec<usize> = own.map(|it| it.column).collect();
    if own
        .first()
        .is_some_and(|&it| sheet.fields[it].is_plus_minus)
    {
        own.truncate(1);
    }
    let target = &sheet.fields[target];
    let message = match own[..] {
        [] => return Ok(None),
        [only] if !is_sparse(&sheet.fields[only], target) => return Ok(Some(only)),
        [_] => "Over a fifth of the rows have no error bar for",
        _ => "Several columns could hold the error bars of",
    };
    let problem = Problem::new(
        Code::AmbiguousTable,
        format!("{message} `{}`: see {}.", target.label(), sheet.names(&own)),
        "Fit the rows that have error bars with `--uncertainty COLUMN`, or fit all rows \
         unweighted with `--uncertainty none` (in a study file, `uncertainty`).",
    );
    let problem = own
        .iter()
        .map(|&it| &sheet.fields[it])
        .fold(problem, |problem, it| {
            let label = format!("Weight by {}", it.label());
            problem.with_fix(label, "uncertainty", vec![it.name().to_owned()])
        });
    Err(offer_none(problem))
}

/// Whether `field` is missing in over a fifth of the rows that have a target.
pub fn is_sparse(field: &Field, target: &Field) -> bool {
    let rows = || (0..target.numbers.len()).filter(|&row| !target.is_missing(row));
    field.missing > 0 && {
        // A stray cell is no gap: it is raised, not left out.
        let gaps = rows().filter(|&row| field.is_missing(row)).count();
        gaps.min(field.missing) * 5 > rows().count()
    }
}

pub fn check_positive(sheet: &Sheet, field: &Field, rows: &[usize]) -> Result<(), Problem> {
    let Some(&row) = rows.iter().filter(|&&row| field.numbers[row] <= 0.0).min() else {
        return Ok(());
    };
    let (line, file, label) = (sheet.lines[row], &sheet.file, field.label());
    Err(offer_none(Problem::new(
        Code::InvalidTable,
        format!("Line {line} of {file}, column `{label}`: an error bar must be above zero."),
        "Correct it, or fit without weights: `--uncertainty none` (in a study file, \
         `uncertainty`).",
    )))
}

pub fn offer_none(problem: Problem) -> Problem {
    problem.with_fix(
        "Fit without error bars",
        "uncertainty",
        vec!["none".to_owned()],
    )
}

fn words(stem: &str) -> Vec<String> {
    let stem = stem
        .replace("+/-", "±")
        .replace('±', " ± ")
        .replace('∆', "Δ");
    let words = stem.split(|c: char| !c.is_alphanumeric() && c != '±');
    words
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The ways to read `words` as an error word and the name of a column.
fn affixes(words: &[String]) -> Vec<(String, String)> {
    let mut ways = Vec::new();
    for cut in 1..words.len() {
        let (front, back) = (words[..cut].concat(), words[cut..].concat());
        let linked = ["in", "of", "on"].contains(&&*words[cut]) && cut + 1 < words.len();
        let base = words[cut + usize::from(linked)..].concat();
        ways.extend(is_error_word(&front).then(|| (front.clone(), base)));
        // `t_s` and `T_e` are a unit and a subscript.
        ways.extend((is_error_word(&back) && back.len() > 1).then_some((back, front)));
    }
    let joined = words.concat();
    for affix in JOINED {
        let front = joined.split_at_checked(affix.len());
        let front = front.filter(|it| it.0.eq_ignore_ascii_case(affix));
        let back = joined.split_at_checked(joined.len().saturating_sub(affix.len()));
        let back = back.filter(|it| affix.len() > 1 && it.1.eq_ignore_ascii_case(affix));
        let bases = front.map(|it| it.1).into_iter().chain(back.map(|it| it.0));
        ways.extend(bases.map(|base| (affix.to_owned(), base.to_owned())));
    }
    ways.retain(|it| !it.1.is_empty());
    ways
}
