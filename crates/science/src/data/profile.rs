//! `data.profile`: a summary of each column.

use std::collections::HashMap;

use rayon::prelude::*;
use sa_record::{JobContext, JobOutput, Problem, names};
use sa_tables::{Column, Values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::built_in::{BuiltIn, output};
use crate::columns::{ONE_TABLE, Roles, read_table};
use crate::sample::{extent, mean, paired, pearson, present, quantile, variance};
use crate::text::shortened;

const TOP_VALUES: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The column to correlate the others with. Default: the contract's target.
    target: Option<String>,
}

#[derive(Serialize)]
struct ColumnProfile<'a> {
    name: &'a str,
    count: usize,
    missing: usize,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Summary {
    Number {
        mean: f64,
        sd: f64,
        min: f64,
        q1: f64,
        median: f64,
        q3: f64,
        max: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        correlation: Option<f64>,
    },
    Text {
        distinct: usize,
        top: Vec<Frequency>,
    },
}

#[derive(Serialize)]
struct Frequency {
    value: String,
    count: usize,
}

impl BuiltIn for Profile {
    const NAME: &str = names::PROFILE;
    const DESCRIPTION: &str = "Summarises each column of a table: missing values, mean, spread, \
        quartiles, common values and correlation with the target.";
    const ARTIFACTS: &[(&str, &str)] = ONE_TABLE;
    const TAGS: &[&str] = &["table", "summary"];

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let table = read_table(job)?;
        let roles = Roles {
            target: self.target,
            ..Roles::default()
        };
        let target = roles.settled(job, &table).target;
        let column = target.as_ref().map(|name| table.column(name)).transpose()?;
        let columns = table.columns.par_iter().map(|it| profile(it, column));
        let columns: Vec<ColumnProfile> = columns.collect();
        let outputs = json!({"rows": table.rows(), "target": target, "columns": columns});
        output(outputs, &[])
    }
}

fn profile<'a>(column: &'a Column, target: Option<&Column>) -> ColumnProfile<'a> {
    let values = &column.values;
    let missing = (0..values.len()).filter(|&row| values.is_missing(row));
    let missing = missing.count();
    let target = target.filter(|it| it.name != column.name);
    let summary = match (values, target.map(|it| &it.values)) {
        (Values::Numbers(numbers), Some(Values::Numbers(target))) => {
            let (x, y) = paired(numbers, target);
            of_numbers(numbers, Some(pearson(&x, &y)))
        }
        (Values::Numbers(numbers), _) => of_numbers(numbers, None),
        (Values::Text(texts), _) => of_texts(texts),
    };
    ColumnProfile {
        name: &column.name,
        count: values.len() - missing,
        missing,
        summary,
    }
}

fn of_numbers(numbers: &[f64], correlation: Option<f64>) -> Summary {
    let mut numbers = present(numbers);
    let (min, max) = extent(&numbers);
    Summary::Number {
        mean: mean(&numbers),
        sd: variance(&numbers).sqrt(),
        min,
        q1: quantile(&mut numbers, 0.25),
        median: quantile(&mut numbers, 0.5),
        q3: quantile(&mut numbers, 0.75),
        max,
        correlation,
    }
}

fn of_texts(texts: &[String]) -> Summary {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for text in texts.iter().filter(|text| !text.is_empty()) {
        *counts.entry(text).or_default() += 1;
    }
    let mut counts: Vec<(&str, usize)> = counts.into_iter().collect();
    let distinct = counts.len();
    let commonest_first = |a: &(&str, usize), b: &(&str, usize)| (b.1, a.0).cmp(&(a.1, b.0));
    if distinct > TOP_VALUES {
        counts.select_nth_unstable_by(TOP_VALUES, commonest_first);
        counts.truncate(TOP_VALUES);
    }
    counts.sort_by(commonest_first);
    let top = counts.into_iter().map(|(value, count)| Frequency {
        value: shortened(value, 60),
        count,
    });
    Summary::Text {
        distinct,
        top: top.collect(),
    }
}
