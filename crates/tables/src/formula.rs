//! Ties the names in a person's formula to columns; the rest are its parameters.

use sa_laws::{Formula, split_equation};
use sa_record::{Code, ColumnKind, Problem, Study, suggest};

use crate::{Sheet, listed};

pub struct Equation {
    /// The column on the left side.
    pub target: Option<usize>,
    right: Formula,
}

pub struct Bound {
    /// The right side, over the columns' names.
    pub text: String,
    pub columns: Vec<usize>,
    pub notes: Vec<String>,
}

impl Equation {
    pub fn read(text: &str, sheet: &Sheet) -> Result<Self, Problem> {
        let parts = text
            .split('`')
            .enumerate()
            .map(|(index, part)| match index % 2 {
                0 => Ok(part),
                _ => sheet.find(part).map(|it| sheet.fields[it].name()),
            });
        let text: String = parts.collect::<Result<_, _>>()?;
        let (left, right) = split_equation(&text);
        let right = Formula::parse(right).map_err(|it| invalid(it.to_string(), it.hint()))?;
        let names: Vec<&str> = sheet.fields.iter().map(|it| it.name()).collect();
        let right = right.resolve_e(&names);
        // A left side such as `y` or `f(x)` may be only a manner of writing.
        let is_symbol = |it: &str| it.chars().count() == 1;
        let target = match left.map(|left| (left, sheet.find(left))) {
            None => None,
            Some((_, Ok(column))) => Some(column),
            Some((left, Err(_))) if is_symbol(left) => None,
            Some((left, Err(problem))) => {
                let message = format!("The formula's left side, `{left}`, is not a column.");
                let hint = format!("Write the target alone on the left. {}", problem.hint);
                return Err(invalid(message, hint));
            }
        };
        Ok(Self { target, right })
    }

    /// Only the columns that are `allowed` are looked for, so `--features` and `--ignore` can
    /// free a name for a parameter.
    pub fn bind(
        &self,
        sheet: &Sheet,
        study: &Study,
        target: Option<usize>,
        allowed: &dyn Fn(usize) -> bool,
    ) -> Result<Bound, Problem> {
        let names = self.right.names();
        let lookup = |name: &str, any_case| {
            let mut found = sheet.matches(name, any_case);
            found.retain(|&it| sheet.fields[it].kind != ColumnKind::Text);
            found.retain(|&it| allowed(it) || Some(it) == target);
            match found[..] {
                _ if study.start.contains_key(name) => Ok(None),
                [_, _, ..] if !any_case => sheet.find(name).map(Some),
                [only] => Ok(Some(only)),
                _ => Ok(None),
            }
        };
        let (mut ties, mut alike) = (Vec::new(), Vec::new());
        for name in &names {
            match lookup(name, false)? {
                Some(column) if Some(column) == target => {
                    return Err(invalid(
                        format!("The formula uses `{name}`, which is the target."),
                        "Give the target in terms of other columns, or rename the parameter.",
                    ));
                }
                Some(column) => ties.push((&**name, column)),
                None => alike.extend(lookup(name, true)?.map(|column| (&**name, column))),
            }
        }
        alike.retain(|it| Some(it.1) != target && ties.iter().all(|tie| tie.1 != it.1));
        // One letter in another case is a parameter, as `A` is beside a column `a`, unless the
        // formula would be left without a column or the study lists the column as a feature.
        let is_meant = |it: &(&str, usize)| it.0.chars().count() > 1 || !study.features.is_empty();
        ties.extend(alike.extract_if(.., |it| is_meant(it)));
        if ties.is_empty() && alike.len() == 1 {
            ties.append(&mut alike);
        }
        if ties.is_empty() {
            let usable = (0..sheet.fields.len()).filter(|&it| allowed(it) && Some(it) != target);
            let usable: Vec<usize> = usable.filter(|&it| sheet.fields[it].is_number()).collect();
            return Err(invalid(
                format!("The formula names no column of {}.", sheet.file),
                format!(
                    "Write it over these, in the same letter case: {}.",
                    sheet.names(&usable)
                ),
            ));
        }
        let is_parameter = |name: &&str| ties.iter().all(|it| it.0 != *name);
        let parameters: Vec<&str> = names.iter().map(|it| &**it).filter(is_parameter).collect();
        if let Some(name) = study
            .start
            .keys()
            .find(|it| !parameters.contains(&it.as_str()))
        {
            let message = format!("`{name}` has a starting value, but is not in the formula.");
            return Err(invalid(message, suggest(name, parameters)));
        }
        let name = |column: usize| sheet.fields[column].name();
        let renames: Vec<_> = ties.iter().map(|it| (it.0, name(it.1))).collect();
        let mut columns: Vec<usize> = ties.iter().map(|it| it.1).collect();
        columns.sort_by_key(|&it| name(it));
        columns.dedup();
        let note = |it: &(&str, usize)| {
            format!(
                "In the formula, {} is a parameter, not the column {}.",
                it.0,
                name(it.1)
            )
        };
        Ok(Bound {
            text: self.right.rename(&renames).to_string(),
            columns,
            notes: alike.iter().map(note).collect(),
        })
    }
}

/// Starting values belong to a formula.
pub fn check_no_start(study: &Study) -> Result<(), Problem> {
    let names: Vec<&str> = study.start.keys().map(|it| &**it).collect();
    if names.is_empty() {
        return Ok(());
    }
    Err(invalid(
        format!(
            "There are starting values for {}, but no formula.",
            listed(&names)
        ),
        "Add `--formula` (in a study file, `formula`), or leave out `--start`.",
    ))
}

fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Problem {
    Problem::new(Code::InvalidFormula, message, hint)
}
