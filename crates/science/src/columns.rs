//! Which columns of its table a job works on: those that the call names, or else the contract's.

use std::collections::BTreeMap;

use sa_laws::Data;
use sa_record::{JobContext, Problem, TableStudy, kinds, names};
use sa_tables::{Table, Values};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::built_in::invalid_input;

/// The artifact inputs of a capability that works on one table.
pub const ONE_TABLE: &[(&str, &str)] = &[(names::TABLE, kinds::TABLE)];

pub fn read_table(job: &dyn JobContext) -> Result<Table, Problem> {
    Table::from_csv(&job.read(names::TABLE)?)
}

/// Every column of numbers, as formulas take them.
pub fn numeric(table: &Table) -> Vec<(&str, &[f64])> {
    let columns = table.columns.iter();
    let numeric = columns.filter_map(|column| match &column.values {
        Values::Numbers(numbers) => Some((&*column.name, &numbers[..])),
        Values::Text(_) => None,
    });
    numeric.collect()
}

/// A column as the person wrote it, with its unit.
pub fn label<'a>(study: Option<&'a TableStudy>, name: &'a str) -> &'a str {
    let mut known = study.into_iter().flat_map(|study| {
        let others = study.features.iter().chain(&study.uncertainty);
        others.chain([&study.target])
    });
    known
        .find(|it| it.name == name)
        .map_or(name, |it| &it.label)
}

/// The rows of each value of a column, by its text. Rows without a value are in none.
pub fn rows_by_value(values: &Values) -> BTreeMap<String, Vec<usize>> {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for row in (0..values.len()).filter(|&row| !values.is_missing(row)) {
        groups.entry(cell_text(values, row)).or_default().push(row);
    }
    groups
}

pub fn cell_text(values: &Values, row: usize) -> String {
    match values {
        // Adding zero turns −0 into 0.
        Values::Numbers(numbers) => (numbers[row] + 0.0).to_string(),
        Values::Text(texts) => texts[row].clone(),
    }
}

/// The parts that columns play, by name.
#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Roles {
    /// Default: the contract's target.
    pub target: Option<String>,
    /// Default: the contract's features, or else every other column of numbers.
    #[serde(default)]
    pub features: Vec<String>,
    /// The column of the target's error bars, or `none`. Default: the contract's.
    pub uncertainty: Option<String>,
}

/// The rows that have a usable value in every column with a role.
pub struct Observations {
    features: Vec<(String, Vec<f64>)>,
    pub target: Vec<f64>,
    pub sigma: Option<Vec<f64>>,
}

impl Roles {
    pub fn of(study: &TableStudy) -> Self {
        Self {
            target: Some(study.target.name.clone()),
            features: study.features.iter().map(|it| it.name.clone()).collect(),
            uncertainty: study.uncertainty.as_ref().map(|it| it.name.clone()),
        }
    }

    /// Fills in what a call left out: from the contract, as far as the table still has those
    /// columns, and otherwise with every other column of numbers as a feature.
    pub fn settled(self, job: &dyn JobContext, table: &Table) -> Self {
        let study = job.contract().table.as_ref();
        let given = study.map(Self::of).unwrap_or_default();
        let present = |name: &String| table.column(name).is_ok();
        let target = self.target.or(given.target.clone().filter(present));
        let uncertainty = match self.uncertainty {
            Some(name) => Some(name).filter(|name| name != "none"),
            // Error bars belong to the contract's target alone.
            None => given
                .uncertainty
                .filter(|it| present(it) && target == given.target),
        };
        let is_free = |name: &String| ![&target, &uncertainty].contains(&&Some(name.clone()));
        let mut features = self.features;
        if features.is_empty() {
            features.extend(given.features.into_iter().filter(present).filter(is_free));
        }
        if features.is_empty() {
            let names = numeric(table).into_iter().map(|(name, _)| name.to_owned());
            features.extend(names.filter(is_free));
        }
        Self {
            target,
            features,
            uncertainty,
        }
    }

    pub fn target(&self) -> Result<&str, Problem> {
        self.target.as_deref().ok_or_else(|| {
            let hint = "Name a column in the input `target`.";
            invalid_input("It is not clear which column is the target.", hint)
        })
    }

    pub fn observations(&self, table: &Table) -> Result<Observations, Problem> {
        let name = self.target()?;
        if self.features.iter().any(|it| it == name) {
            let message = format!("`{name}` is both the target and a feature.");
            return Err(invalid_input(message, "Take it out of `features`."));
        }
        let target = table.numbers(name)?;
        let sigma = self.uncertainty.as_ref().map(|it| table.numbers(it));
        let sigma = sigma.transpose()?;
        let features = self.features.iter().map(|name| table.numbers(name));
        let features = features.collect::<Result<Vec<_>, _>>()?;

        let mut usable = vec![true; table.rows()];
        for column in features.iter().chain([&target]).chain(&sigma) {
            let cells = usable.iter_mut().zip(*column);
            cells.for_each(|(usable, value)| *usable &= value.is_finite());
        }
        let kept = |column: &[f64]| -> Vec<f64> {
            let cells = column.iter().zip(&usable);
            cells.filter(|it| *it.1).map(|it| *it.0).collect()
        };
        let sigma = sigma.map(kept);
        if sigma.iter().flatten().any(|&sigma| sigma <= 0.0) {
            return Err(invalid_input(
                "Some error bars are zero or negative.",
                "Filter those rows out, or set `uncertainty` to `none`.",
            ));
        }
        let names = self.features.iter().cloned();
        Ok(Observations {
            features: names.zip(features.into_iter().map(kept)).collect(),
            target: kept(target),
            sigma,
        })
    }
}

impl Observations {
    pub fn of_target(target: &[f64]) -> Self {
        Self {
            features: Vec::new(),
            target: target.to_vec(),
            sigma: None,
        }
    }

    pub fn rows(&self) -> usize {
        self.target.len()
    }

    pub fn features(&self) -> Vec<(&str, &[f64])> {
        let features = self.features.iter();
        features.map(|(name, it)| (&**name, &it[..])).collect()
    }

    pub fn feature(&self, name: &str) -> Option<&[f64]> {
        let found = self.features.iter().find(|(known, _)| known == name);
        found.map(|(_, values)| &values[..])
    }

    pub fn with_data<T>(&self, work: impl FnOnce(Data) -> T) -> T {
        work(Data {
            features: &self.features(),
            target: &self.target,
            sigma: self.sigma.as_deref(),
        })
    }
}
