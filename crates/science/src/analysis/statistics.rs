//! `analysis.statistics`: correlations between columns, and comparisons between groups.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sa_record::{JobContext, JobOutput, Problem};
use sa_tables::Table;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::inference::{
    Anova, Estimate, Group, anova, difference, linear_correlation, rank_correlation,
};
use crate::built_in::{BuiltIn, invalid_input, output};
use crate::columns::{ONE_TABLE, Roles, read_table, rows_by_value};
use crate::sample::{paired, present};
use crate::text::shortened;

const MOST_PAIRS: usize = 500;
const MOST_GROUPS: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Statistics {
    /// Default: the contract's target. With none, every pair of features is correlated.
    target: Option<String>,
    /// Default: the contract's features, or else every other column of numbers.
    #[serde(default)]
    features: Vec<String>,
    /// Compares the target's mean, or else each feature's, between this column's values.
    group_by: Option<String>,
}

#[derive(Serialize)]
struct Correlation<'a> {
    x: &'a str,
    y: &'a str,
    rows: usize,
    pearson: Estimate,
    spearman: Estimate,
}

#[derive(Serialize)]
struct Comparison<'a> {
    column: &'a str,
    groups: Vec<Group>,
    anova: Anova,
    /// Between two groups: the second's mean less the first's.
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<Estimate>,
}

impl BuiltIn for Statistics {
    const NAME: &str = "analysis.statistics";
    const DESCRIPTION: &str = "Gives Pearson and Spearman correlations with p-values and 95% \
        intervals, and compares the means of groups by Welch's test.";
    const ARTIFACTS: &[(&str, &str)] = ONE_TABLE;
    const TAGS: &[&str] = &["table", "statistics"];

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let table = read_table(job)?;
        let asked = Roles {
            target: self.target,
            features: self.features,
            uncertainty: None,
        };
        let mut roles = asked.settled(job, &table);
        roles
            .features
            .retain(|it| Some(it) != self.group_by.as_ref());
        let correlations = pairs(&roles)?.into_par_iter().map(|(x, y)| {
            if job.stop().is_some() {
                let hint = "List fewer `features`, or raise the budget's `seconds`.";
                return Err(Problem::job_failed("Time ran out.", hint));
            }
            correlate(&table, x, y)
        });
        let correlations: Vec<_> = correlations.collect::<Result<_, _>>()?;
        let mut comparisons = Vec::new();
        if let Some(by) = &self.group_by {
            let groups = groups(&table, by)?;
            let compared = roles.target.as_ref().map(std::slice::from_ref);
            for column in compared.unwrap_or(&roles.features) {
                comparisons.push(compare(column, table.numbers(column)?, &groups));
            }
        }
        let outputs = json!({"correlations": correlations, "comparisons": comparisons});
        output(outputs, &[])
    }
}

fn pairs(roles: &Roles) -> Result<Vec<(&String, &String)>, Problem> {
    let features = &roles.features;
    let pairs = features.iter().enumerate().flat_map(|(index, x)| {
        let target = roles.target.as_ref().map(std::slice::from_ref);
        let partners = target.unwrap_or(&features[index + 1..]);
        partners.iter().map(move |y| (x, y))
    });
    let pairs: Vec<_> = pairs.take(MOST_PAIRS + 1).collect();
    if pairs.len() > MOST_PAIRS {
        let message = format!("There are more than {MOST_PAIRS} pairs of columns to correlate.");
        return Err(invalid_input(message, "List fewer `features`."));
    }
    Ok(pairs)
}

fn correlate<'a>(table: &Table, x: &'a str, y: &'a str) -> Result<Correlation<'a>, Problem> {
    let (xs, ys) = paired(table.numbers(x)?, table.numbers(y)?);
    Ok(Correlation {
        x,
        y,
        rows: xs.len(),
        pearson: linear_correlation(&xs, &ys),
        spearman: rank_correlation(&xs, &ys),
    })
}

fn groups(table: &Table, by: &str) -> Result<BTreeMap<String, Vec<usize>>, Problem> {
    let groups = rows_by_value(&table.column(by)?.values);
    if !(2..=MOST_GROUPS).contains(&groups.len()) {
        return Err(invalid_input(
            format!("`{by}` makes {}.", sa_record::count(groups.len(), "group")),
            format!("Group by a column with 2 to {MOST_GROUPS} different values."),
        ));
    }
    Ok(groups)
}

fn compare<'a>(
    column: &'a str,
    numbers: &[f64],
    groups: &BTreeMap<String, Vec<usize>>,
) -> Comparison<'a> {
    let groups = groups.iter().map(|(value, rows)| {
        let numbers: Vec<f64> = rows.iter().map(|&row| numbers[row]).collect();
        Group::new(shortened(value, 60), &present(&numbers))
    });
    let groups: Vec<Group> = groups.filter(|it| it.count > 0).collect();
    Comparison {
        column,
        anova: anova(&groups),
        difference: match &groups[..] {
            [first, second] => Some(difference(first, second)),
            _ => None,
        },
        groups,
    }
}
