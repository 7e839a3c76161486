//! `analysis.plot`: a scatter plot, a line or a histogram of a table's columns.

use sa_record::{JobContext, JobOutput, Problem, kinds};
use sa_tables::Table;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::built_in::{BuiltIn, invalid_input, output};
use crate::columns::{ONE_TABLE, Roles, label, read_table};
use crate::plot::{Plot, Scale, Series};
use crate::sample::present;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawPlot {
    /// Default: `scatter`.
    #[serde(default)]
    kind: Kind,
    /// Default: the first feature; for a histogram, the target.
    x: Option<String>,
    /// Default: the contract's target. A histogram has none.
    y: Option<String>,
    /// A scatter plot's column of error bars, or `none`. Default: the contract's.
    uncertainty: Option<String>,
    /// Default: `auto`, which is logarithmic where the values call for it.
    #[serde(default)]
    x_scale: Scale,
    #[serde(default)]
    y_scale: Scale,
    /// A histogram's number of bars. Default: from the number of rows.
    #[schemars(range(min = 1, max = 200))]
    bins: Option<usize>,
    /// The new artifact's name. Default: `plot.svg`.
    name: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Scatter,
    Line,
    Histogram,
}

impl BuiltIn for DrawPlot {
    const NAME: &str = "analysis.plot";
    const DESCRIPTION: &str = "Draws a scatter plot, a line or a histogram as SVG.";
    const ARTIFACTS: &[(&str, &str)] = ONE_TABLE;
    const TAGS: &[&str] = &["table", "plot"];

    fn example() -> Value {
        json!({"kind": "scatter", "x": "x", "y": "y"})
    }

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let table = read_table(job)?;
        let (plot, rows) = match self.kind {
            Kind::Histogram => self.histogram(job, &table)?,
            Kind::Scatter | Kind::Line => self.relation(job, &table)?,
        };
        let name = self.name.as_deref().unwrap_or("plot.svg");
        job.create(name, kinds::PLOT, &mut plot.svg().as_bytes())?;
        output(json!({"shows": plot.description, "rows": rows}), &[])
    }
}

impl DrawPlot {
    fn histogram(&self, job: &dyn JobContext, table: &Table) -> Result<(Plot, usize), Problem> {
        if self.y.is_some() || self.y_scale == Scale::Log {
            let hint = "Name its column in `x`, and leave out `y` and `y_scale`.";
            return Err(invalid_input(
                "A histogram's height is a plain count.",
                hint,
            ));
        }
        let target = Roles::default().settled(job, table).target;
        let name = self.x.as_ref().or(target.as_ref()).ok_or(unnamed("x"))?;
        let values = present(table.numbers(name)?);
        let plot = Plot::histogram(series(job, name, self.x_scale, &values)?, self.bins);
        Ok((plot, values.len()))
    }

    fn relation(&self, job: &dyn JobContext, table: &Table) -> Result<(Plot, usize), Problem> {
        let asked = Roles {
            target: self.y.clone(),
            features: self.x.iter().cloned().collect(),
            uncertainty: self.uncertainty.clone(),
        };
        let mut roles = asked.settled(job, table);
        roles.features.truncate(1);
        let y = roles.target.as_ref().ok_or(unnamed("y"))?;
        let rows = roles.observations(table)?;
        let (x, xs) = rows.features().pop().ok_or(unnamed("x"))?;
        let x = series(job, x, self.x_scale, xs)?;
        let y = series(job, y, self.y_scale, &rows.target)?;
        let plot = match self.kind {
            Kind::Line => Plot::line(x, y),
            _ => Plot::scatter(x, y, rows.sigma.as_deref()),
        };
        Ok((plot, rows.rows()))
    }
}

fn series<'a>(
    job: &'a dyn JobContext,
    name: &'a str,
    scale: Scale,
    values: &'a [f64],
) -> Result<Series<'a>, Problem> {
    if values.is_empty() {
        let message = format!("No row has the values needed to plot `{name}`.");
        return Err(invalid_input(message, "Choose other columns."));
    }
    if scale == Scale::Log && values.iter().any(|&value| value <= 0.0) {
        let message = format!("`{name}` has values that a log scale cannot show.");
        let hint = "Filter out zero and negative values, or use a linear scale.";
        return Err(invalid_input(message, hint));
    }
    Ok(Series {
        title: label(job.contract().table.as_ref(), name),
        scale,
        values,
    })
}

fn unnamed(input: &str) -> Problem {
    let hint = format!("Name a column in the input `{input}`.");
    invalid_input("It is not clear what to plot.", hint)
}
