//! A clean table: what jobs get.

use sa_record::{Code, Problem, Variable, suggest};

/// Every column has the same length.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// A safe identifier.
    pub name: String,
    pub values: Values,
}

/// Two missing values are equal.
#[derive(Clone, Debug)]
pub enum Values {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    /// The empty text is a missing value.
    Text(Vec<String>),
}

impl Table {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |it| it.values.len())
    }

    pub fn column(&self, name: &str) -> Result<&Column, Problem> {
        let found = self.columns.iter().find(|it| it.name == name);
        found.ok_or_else(|| {
            let hint = suggest(name, self.columns.iter().map(|it| &*it.name));
            let message = format!("The table has no column `{name}`.");
            Problem::new(Code::InvalidInput, message, hint)
        })
    }

    pub fn numbers(&self, name: &str) -> Result<&[f64], Problem> {
        match &self.column(name)?.values {
            Values::Numbers(numbers) => Ok(numbers),
            Values::Text(_) => Err(Problem::new(
                Code::InvalidInput,
                format!("Column `{name}` holds text."),
                "Choose a column of numbers.",
            )),
        }
    }

    /// These columns, and nothing else.
    pub fn select(&self, variables: &[Variable]) -> Result<Table, Problem> {
        let columns = variables.iter().map(|it| self.column(&it.name).cloned());
        Ok(Table {
            columns: columns.collect::<Result<_, _>>()?,
        })
    }

    /// These rows, in this order.
    pub fn take(&self, rows: &[usize]) -> Table {
        let columns = self.columns.iter().map(|it| Column {
            name: it.name.clone(),
            values: it.values.take(rows),
        });
        Table {
            columns: columns.collect(),
        }
    }
}

impl Values {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(texts) => texts.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers[row].is_nan(),
            Self::Text(texts) => texts[row].is_empty(),
        }
    }

    /// Takes values of the same type.
    pub fn append(&mut self, more: Self) {
        match (self, more) {
            (Self::Numbers(all), Self::Numbers(more)) => all.extend(more),
            (Self::Text(all), Self::Text(more)) => all.extend(more),
            _ => unreachable!("a column has one type"),
        }
    }

    pub fn take(&self, rows: &[usize]) -> Values {
        match self {
            Self::Numbers(numbers) => Self::Numbers(rows.iter().map(|&i| numbers[i]).collect()),
            Self::Text(texts) => Self::Text(rows.iter().map(|&i| texts[i].clone()).collect()),
        }
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        match (self, other) {
            (Self::Numbers(a), Self::Numbers(b)) => a.len() == b.len() && a.iter().zip(b).all(same),
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => false,
        }
    }
}
