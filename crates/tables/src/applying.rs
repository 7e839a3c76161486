//! A new table, as a published predictor is to be given it.

use sa_record::{CardColumn, ColumnKind, Domain, ModelCard, Problem, Study};

use crate::faults::{self, Quote};
use crate::field::Field;
use crate::request::Request;
use crate::stored::unguarded;
use crate::{Column, Sheet, Table, Values};

impl Sheet {
    /// Whether the study names a column of this table, with measurements in it, as its target.
    pub fn has_target_of(&self, study: &Study) -> bool {
        let named = study.target.as_deref().and_then(|it| self.find(it).ok());
        let target = named.or_else(|| Request::read(&study.goal, self).target);
        let target = target.map(|it| &self.fields[it]);
        target.is_some_and(|it| !it.is_empty() && !it.name().contains("_predicted"))
    }

    /// What keeps the predictor from being applied, as a phrase about the file.
    pub fn misfit(&self, card: &ModelCard) -> Option<String> {
        self.inputs(card).err()
    }

    /// The card's inputs, under its names and of its types: `01` stays a category's name.
    pub fn features(&self, card: &ModelCard, study: &Study) -> Result<Table, Problem> {
        let inputs = card
            .inputs
            .iter()
            .zip(self.inputs(card).map_err(Problem::internal)?);
        let numeric = inputs.clone().filter(|it| !is_text(it.0));
        faults::check(
            self,
            &Vec::from_iter(numeric.map(|it| it.1)),
            study,
            Quote::Cells,
        )?;
        let column = |(input, field): (&CardColumn, &Field)| {
            let text = |row| match field.is_missing(row) && field.fault.is_none() {
                true => String::new(),
                false => unguarded(&field.written[row]).to_owned(),
            };
            Column {
                name: input.variable.name.clone(),
                values: match is_text(input) {
                    true => Values::Text((0..self.lines.len()).map(text).collect()),
                    false => Values::Numbers(field.numbers.clone()),
                },
            }
        };
        Ok(Table {
            columns: inputs.map(column).collect(),
        })
    }

    /// The headers and cells as the person has them, as CSV.
    pub fn as_written(&self) -> Result<Vec<u8>, Problem> {
        let fields = || self.fields.iter().filter(|it| !it.written.is_empty());
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(fields().map(Field::label))
            .map_err(Problem::internal)?;
        for row in 0..self.lines.len() {
            csv.write_record(fields().map(|it| &it.written[row]))
                .map_err(Problem::internal)?;
        }
        csv.into_inner().map_err(Problem::internal)
    }

    /// The column for each of the card's inputs, by its header or its name.
    fn inputs(&self, card: &ModelCard) -> Result<Vec<&Field>, String> {
        let mut taken: Vec<(usize, &str)> = Vec::new();
        for input in &card.inputs {
            let (wanted, label) = (&input.variable, &input.variable.label);
            let found = [label, &wanted.name]
                .into_iter()
                .find_map(|it| self.find(it).ok());
            let column = found.ok_or_else(|| format!("has no column `{label}`"))?;
            let (field, own) = (&self.fields[column], self.fields[column].label());
            if let Some((_, other)) = taken.iter().find(|it| it.0 == column) {
                return Err(format!("has only `{own}` for both `{other}` and `{label}`"));
            }
            if !is_text(input) && field.kind != ColumnKind::Number {
                return Err(format!("has no numbers in `{own}`"));
            }
            if let (Some(its), Some(ours)) = (&field.variable.unit, &wanted.unit)
                && its != ours
            {
                return Err(format!("gives `{}` in {its}, not in {ours}", wanted.name));
            }
            taken.push((column, label));
        }
        Ok(taken.iter().map(|it| &self.fields[it.0]).collect())
    }
}

fn is_text(column: &CardColumn) -> bool {
    matches!(column.domain, Domain::Text { .. })
}
