//! From a sheet and a study to the contract's table terms, the working rows and the sealed ones.

use std::collections::HashSet;

use rayon::prelude::*;
use sa_record::{
    Code, ColumnKind, Holdout, LeftOutColumn, Problem, ReasonerKind, RowCounts, Study, TableStudy,
    Variable, count,
};

use crate::choice::Choice;
use crate::field::{Field, varies};
use crate::fingerprint::Fingerprint;
use crate::selection::Selection;
use crate::split::{self, Bundles, LEAST_SEALED, LEAST_WORKING};
use crate::{Sheet, Table, Values, categories};

#[derive(Clone, Debug, PartialEq)]
pub struct Prepared {
    pub study: TableStudy,
    pub working: Table,
    pub sealed: Sealed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sealed {
    /// With the same columns as the working rows.
    Rows(Table),
    /// Each working row's fold, from 0.
    Folds(Vec<usize>),
}

const LEAST_DISTINCT: usize = 4;

pub fn prepare(
    study: &Study,
    input: &str,
    sheet: &Sheet,
    holdout_file: Option<(&str, &Sheet)>,
) -> Result<Prepared, Problem> {
    split::check(&study.holdout, holdout_file.is_some())?;
    let choice = Choice::make(sheet, study)?;
    let fingerprint = Fingerprint::of(sheet);
    let mut selection = Selection::of(study, sheet, choice, &fingerprint.rows)?;
    let (holdout, working, sealed) = match holdout_file {
        Some((input, file)) => selection.against_file(input, file)?,
        None => selection.split(&fingerprint)?,
    };
    let target = sheet.fields[selection.choice.target].name();
    let sealed_rows = match &sealed {
        Sealed::Rows(table) => table,
        Sealed::Folds(_) => &working,
    };
    for (table, side) in [(sealed_rows, "sealed"), (&working, "working")] {
        let differs = match &table.column(target)?.values {
            Values::Numbers(numbers) => varies(numbers.iter()),
            Values::Text(texts) => varies(texts.iter()),
        };
        if !differs {
            return Err(Problem::new(
                Code::InvalidTable,
                format!("`{target}` is the same in all {side} rows, so no fit can be scored."),
                "Add rows in which it differs, or seal other rows with `--holdout-share` (in a \
                 study file, `share` under `holdout`).",
            ));
        }
    }
    let Selection {
        choice, left_out, ..
    } = selection;
    let variable = |column: usize| variable(&sheet.fields[column]);
    let left_out_columns = choice
        .left_out
        .into_iter()
        .map(|(column, reason)| LeftOutColumn {
            column: sheet.fields[column].label().to_owned(),
            reason,
        });
    let targets = &working.column(target)?.values;
    let (classes, is_text) = (classes(targets), matches!(targets, Values::Text(_)));
    let classify = is_text || choice.predictor && study.wants_classes();
    if classify && classes.is_none() {
        return Err(Problem::new(
            Code::InvalidStudy,
            format!("The request asks for a classifier, but `{target}` holds measurements."),
            "Ask for a predictor of it, or name a column of classes with `--target`.",
        ));
    }
    let study = TableStudy {
        input: input.to_owned(),
        sha256: fingerprint.digest,
        target: variable(choice.target),
        classes,
        predictor: choice.predictor,
        classify,
        features: choice.features.iter().copied().map(variable).collect(),
        uncertainty: choice.uncertainty.map(variable),
        formula: choice.formula,
        start: study.start.clone(),
        holdout,
        rows: RowCounts {
            working: working.rows(),
            sealed: sealed_rows.rows(),
        },
        left_out_columns: left_out_columns.collect(),
        left_out_rows: left_out,
        notes: [sheet.notes.clone(), choice.notes].concat(),
    };
    Ok(Prepared {
        study,
        working,
        sealed,
    })
}

impl Selection<'_> {
    fn split(&mut self, fingerprint: &Fingerprint) -> Result<(Holdout, Table, Sealed), Problem> {
        self.check_rows(LEAST_SEALED + LEAST_WORKING)?;
        let request = &self.study.holdout;
        let key = self.key.map(|it| &self.sheet.fields[it]);
        let ordered = key.filter(|_| request.order_by.is_some());
        if let Some(field) = ordered {
            if field.kind == ColumnKind::Text {
                return Err(Problem::new(
                    Code::InvalidStudy,
                    format!("`{}` holds text, which has no order.", field.label()),
                    "Give `--order-by` (in a study file, `order_by` under `holdout`) a column of \
                     numbers or dates.",
                ));
            }
            self.rows
                .par_sort_by(|&a, &b| field.numbers[a].total_cmp(&field.numbers[b]));
        }
        let (table, rows) = (self.table(), self.rows.len());
        let features = table.columns[..self.choice.features.len()].iter();
        let features: Vec<_> = features.map(|it| &it.values).collect();
        let distinct = Bundles::of(&features, rows);
        if distinct.count() < LEAST_DISTINCT {
            let (file, found) = (
                &self.sheet.file,
                count(distinct.count(), "distinct setting"),
            );
            return Err(Problem::new(
                Code::InvalidTable,
                format!("{file} has {found} of the features, and a study needs {LEAST_DISTINCT}."),
                "Rows with identical features are sealed together. Measure at more settings, or \
                 add a feature with `--features` (in a study file, `features`).",
            ));
        }
        let mut lot_of = vec![0; self.sheet.lines.len()];
        for (&row, lot) in fingerprint
            .rows
            .iter()
            .zip(split::lots(fingerprint.digest, self.study.seed))
        {
            lot_of[row] = lot;
        }
        let lots: Vec<u64> = self.rows.iter().map(|&row| lot_of[row]).collect();
        let Some(key) = key else {
            return self.part(&table, &distinct, &distinct, &lots);
        };
        let values = &table.column(key.name())?.values;
        let bundles = distinct.clone().joined(&[values]);
        // Where every subject is measured at the same times, the repeats are the design.
        self.part(&table, &distinct, &bundles, &lots).or_else(|_| {
            let note = "The same features recur throughout, so rows are parted by";
            self.choice
                .notes
                .push(format!("{note} {} alone.", key.label()));
            let distinct = Bundles::of(&[&features[..], &[values]].concat(), rows);
            self.part(&table, &distinct, &Bundles::of(&[values], rows), &lots)
        })
    }

    /// Seals whole `bundles`, each of which is made of whole sets of `distinct` rows.
    fn part(
        &mut self,
        table: &Table,
        distinct: &Bundles,
        bundles: &Bundles,
        lots: &[u64],
    ) -> Result<(Holdout, Table, Sealed), Problem> {
        let (request, rows) = (&self.study.holdout, table.rows());
        let key = self.key.map(|it| &self.sheet.fields[it]);
        let ordered = key.filter(|_| request.order_by.is_some());
        let name = key.map(|it| it.name().to_owned());
        let independent = if key.is_some() {
            rows
        } else {
            distinct.count()
        };
        let is_auto = self.study.reasoner.provider == ReasonerKind::Auto;
        let is_open = is_auto && request.share.is_none();
        if is_open && ordered.is_none() && independent < TableStudy::FEW_ROWS {
            let folds = bundles.folds(lots).ok_or_else(|| self.inseparable())?;
            let holdout = Holdout::CrossValidation {
                folds: folds.iter().max().map_or(0, |last| last + 1),
                group_by: name,
            };
            return Ok((holdout, table.clone(), Sealed::Folds(folds)));
        }
        let sealed = bundles.seal(distinct, ordered.is_none().then_some(lots), request.share);
        let sealed = sealed.ok_or_else(|| self.inseparable())?;
        let (sealed, working): (Vec<usize>, Vec<usize>) = (0..rows).partition(|&row| sealed[row]);
        let holdout = match (name, ordered) {
            (None, _) => Holdout::Random,
            (Some(column), None) => Holdout::Group { column },
            (Some(column), Some(_)) => {
                let late = working.iter().filter(|&&row| row > sealed[0]).count();
                if late > sealed.len() {
                    return Err(self.inseparable());
                }
                self.choice.notes.extend((late > 0).then(|| {
                    format!(
                        "Not sealed, for repeating earlier features: {}.",
                        count(late, "late row")
                    )
                }));
                Holdout::Order { column }
            }
        };
        let (working, sealed) = rayon::join(|| table.take(&working), || table.take(&sealed));
        Ok((holdout, working, Sealed::Rows(sealed)))
    }

    fn inseparable(&self) -> Problem {
        let by = self
            .key
            .map(|it| format!(" by `{}`", self.sheet.fields[it].label()));
        Problem::new(
            Code::InvalidTable,
            format!(
                "The rows of {} cannot be parted{} into enough to fit and enough to seal.",
                self.sheet.file,
                by.unwrap_or_default()
            ),
            "Rows that share their features, their group or their place in the order stay on one \
             side. Add rows, groups or a feature that tells rows apart (`--features`), or leave \
             out `--group-by` and `--order-by` (in a study file, under `holdout`).",
        )
    }
}

fn variable(field: &Field) -> Variable {
    let mut variable = field.variable.clone();
    if field.kind == ColumnKind::Date {
        variable.label += " (days since the first date's midnight)";
        variable.unit = Some("days".to_owned());
    }
    variable
}

/// Texts, or else whole numbers of which each comes twice on average.
fn classes(targets: &Values) -> Option<usize> {
    let targets = match targets {
        Values::Text(texts) => return Some(HashSet::<&String>::from_iter(texts).len()),
        Values::Numbers(numbers) => numbers,
    };
    let mut seen = HashSet::new();
    let fits = |it: &f64| {
        it.fract() == 0.0 && (!seen.insert(*it as i64) || seen.len() <= categories::MOST)
    };
    (targets.iter().all(fits) && 2 * seen.len() <= targets.len()).then_some(seen.len())
}
