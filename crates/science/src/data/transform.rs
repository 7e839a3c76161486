//! `data.transform`: a new table from an old one.

use std::cmp::Ordering;
use std::collections::HashMap;

use sa_laws::Formula;
use sa_record::{JobContext, JobOutput, Problem, kinds};
use sa_tables::{Column, Table, Values};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::built_in::{BuiltIn, invalid_input, output};
use crate::columns::{ONE_TABLE, cell_text, numeric, read_table};
use crate::law::{invalid_formula, parse};
use crate::sample::{extent, mean, present, quantile, variance};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Transform {
    /// First: new columns, in order. A row where the formula has no finite value gets none.
    #[serde(default)]
    derive: Vec<Derived>,
    /// Second: keeps the rows that meet every condition. A missing value meets none.
    #[serde(default)]
    filter: Vec<Condition>,
    /// Third: one row for each combination of these columns' values, in order of first appearance.
    #[serde(default)]
    group_by: Vec<String>,
    /// What to compute for each group, or for all rows if there is no `group_by`.
    #[serde(default)]
    aggregate: Vec<Aggregate>,
    /// Last: the columns to keep, in this order. Default: all.
    #[serde(default)]
    select: Vec<String>,
    /// The new artifact's name. Default: `transformed.csv`.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Derived {
    name: String,
    formula: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Condition {
    column: String,
    is: Comparison,
    value: Cell,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
enum Comparison {
    #[serde(rename = "==")]
    Equal,
    #[serde(rename = "!=")]
    Unequal,
    #[serde(rename = "<")]
    Below,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Above,
    #[serde(rename = ">=")]
    AtLeast,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Cell {
    Number(f64),
    Text(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Aggregate {
    column: String,
    function: Function,
    /// Default: the column's name and the function's, as in `mass_mean`.
    name: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Function {
    Count,
    Sum,
    Mean,
    Median,
    Sd,
    Sem,
    Min,
    Max,
}

impl BuiltIn for Transform {
    const NAME: &str = "data.transform";
    const DESCRIPTION: &str = "Makes a new table: derives columns with formulas, filters rows, \
        aggregates by group and selects columns, in that order.";
    const ARTIFACTS: &[(&str, &str)] = ONE_TABLE;
    const TAGS: &[&str] = &["table"];

    fn example() -> Value {
        json!({
            "derive": [{"name": "ratio", "formula": "y / x"}],
            "filter": [{"column": "x", "is": ">", "value": 0}],
        })
    }

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let mut table = read_table(job)?;
        for derived in &self.derive {
            let values = parse(&derived.formula)?.evaluate(&numeric(&table), table.rows());
            add(
                &mut table,
                computed(&derived.name, values.map_err(invalid_formula)?)?,
            )?;
        }
        for condition in &self.filter {
            table = table.take(&condition.rows(&table)?);
        }
        if !(self.group_by.is_empty() && self.aggregate.is_empty()) {
            table = self.aggregated(&table)?;
        }
        if !self.select.is_empty() {
            table = selected(&table, &self.select)?;
        }
        let name = self.name.as_deref().unwrap_or("transformed.csv");
        job.create(name, kinds::TABLE, &mut &table.to_csv()[..])?;
        let columns: Vec<&str> = table.columns.iter().map(|it| &*it.name).collect();
        output(json!({"rows": table.rows(), "columns": columns}), &[])
    }
}

impl Transform {
    fn aggregated(&self, table: &Table) -> Result<Table, Problem> {
        let keys = selected(table, &self.group_by)?;
        let mut places: HashMap<Vec<String>, usize> = HashMap::new();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for row in 0..table.rows() {
            let key = keys.columns.iter().map(|it| cell_text(&it.values, row));
            let place = *places.entry(key.collect()).or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[place].push(row);
        }
        let mut result = keys.take(&groups.iter().map(|rows| rows[0]).collect::<Vec<_>>());
        for aggregate in &self.aggregate {
            add(&mut result, aggregate.column(table, &groups)?)?;
        }
        Ok(result)
    }
}

impl Aggregate {
    fn column(&self, table: &Table, groups: &[Vec<usize>]) -> Result<Column, Problem> {
        let cells = &table.column(&self.column)?.values;
        let of_group = |rows: &Vec<usize>| {
            let count = rows.iter().filter(|&&row| !cells.is_missing(row)).count() as f64;
            let numbers = || {
                let all = table.numbers(&self.column)?;
                Ok::<_, Problem>(present(
                    &rows.iter().map(|&row| all[row]).collect::<Vec<_>>(),
                ))
            };
            Ok(match self.function {
                Function::Count => count,
                Function::Sum => numbers()?.iter().sum(),
                Function::Mean => mean(&numbers()?),
                Function::Median => quantile(&mut numbers()?, 0.5),
                Function::Sd => variance(&numbers()?).sqrt(),
                Function::Sem => (variance(&numbers()?) / count).sqrt(),
                Function::Min => extent(&numbers()?).0,
                Function::Max => extent(&numbers()?).1,
            })
        };
        let values: Result<Vec<f64>, Problem> = groups.iter().map(of_group).collect();
        let function = format!("{:?}", self.function).to_lowercase();
        let usual = format!("{}_{function}", self.column);
        computed(self.name.as_ref().unwrap_or(&usual), values?)
    }
}

impl Condition {
    fn rows(&self, table: &Table) -> Result<Vec<usize>, Problem> {
        let values = &table.column(&self.column)?.values;
        let mismatch = |holds: &str, hint| {
            let message = format!("Column `{}` holds {holds}.", self.column);
            Err(invalid_input(message, hint))
        };
        let orders: Vec<Option<Ordering>> = match (values, &self.value) {
            (Values::Numbers(cells), Cell::Number(value)) => {
                cells.iter().map(|it| it.partial_cmp(value)).collect()
            }
            (Values::Text(cells), Cell::Text(value)) => {
                cells.iter().map(|it| it.partial_cmp(value)).collect()
            }
            (Values::Numbers(_), _) => return mismatch("numbers", "Compare it with a number."),
            (Values::Text(_), _) => return mismatch("text", "Put the filter's value in quotes."),
        };
        let holds = match self.is {
            Comparison::Equal => Ordering::is_eq,
            Comparison::Unequal => Ordering::is_ne,
            Comparison::Below => Ordering::is_lt,
            Comparison::AtMost => Ordering::is_le,
            Comparison::Above => Ordering::is_gt,
            Comparison::AtLeast => Ordering::is_ge,
        };
        let meets = |&row: &usize| !values.is_missing(row) && orders[row].is_some_and(holds);
        Ok((0..values.len()).filter(meets).collect())
    }
}

fn selected(table: &Table, names: &[String]) -> Result<Table, Problem> {
    let mut result = Table {
        columns: Vec::new(),
    };
    for name in names {
        add(&mut result, table.column(name)?.clone())?;
    }
    Ok(result)
}

/// A new column, under a name that formulas can use.
fn computed(name: &str, values: Vec<f64>) -> Result<Column, Problem> {
    if !Formula::parse(name).is_ok_and(|formula| formula.names() == [name]) {
        return Err(invalid_input(
            format!("`{name}` cannot name a column."),
            "Use letters, digits and underscores, beginning with a letter, and no function's name.",
        ));
    }
    let or_missing = |value: f64| if value.is_finite() { value } else { f64::NAN };
    Ok(Column {
        name: name.to_owned(),
        values: Values::Numbers(values.into_iter().map(or_missing).collect()),
    })
}

fn add(table: &mut Table, column: Column) -> Result<(), Problem> {
    if table.columns.iter().any(|it| it.name == column.name) {
        let message = format!("The table would have two columns named `{}`.", column.name);
        return Err(invalid_input(
            message,
            "Give each column a name of its own.",
        ));
    }
    table.columns.push(column);
    Ok(())
}
