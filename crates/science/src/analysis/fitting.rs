//! `analysis.fit`, the polynomial search, and how either proposes its formula.

use std::collections::BTreeMap;

use sa_laws::{DEFAULT_MAX_DEGREE, DEFAULT_MAX_TERMS, Fit, FitError, fit, search_polynomial};
use sa_record::{Candidate, JobContext, JobOutput, Problem, kinds, names};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::built_in::{BuiltIn, invalid_input, output};
use crate::columns::{ONE_TABLE, Observations, Roles, read_table};
use crate::law::{invalid_formula, parameter, parse};
use crate::sample::without_rounding_error;
use crate::text::sentence;

/// None is called `r2`: that name is for sealed rows.
pub const METRICS: [&str; 4] = ["working_r2", "working_rmse", "complexity", "chi2_per_dof"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FitFormula {
    /// Every name in it that is not a feature is a parameter. Default: the contract's formula.
    formula: Option<String>,
    /// Starting values for parameters. Those left out are found.
    start: Option<BTreeMap<String, f64>>,
    #[serde(flatten)]
    roles: Roles,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchPolynomials {
    /// The highest degree of a term. Default: 4.
    #[schemars(range(min = 1, max = 10))]
    max_degree: Option<usize>,
    /// The most terms besides the constant. Default: 12.
    #[schemars(range(min = 1, max = 40))]
    max_terms: Option<usize>,
    #[serde(flatten)]
    roles: Roles,
}

impl BuiltIn for FitFormula {
    const NAME: &str = names::FIT;
    const DESCRIPTION: &str = "Fits the parameters of a given formula by least squares, weighted \
        by the error bars, and gives each its standard error.";
    const ARTIFACTS: &[(&str, &str)] = ONE_TABLE;
    const METRICS: &[&str] = &METRICS;
    const SECONDS: f64 = 0.1;
    const TAGS: &[&str] = &["table", "formula", "fit"];

    fn example() -> Value {
        json!({"formula": "a*x + b", "target": "y"})
    }

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let study = job.contract().table.as_ref();
        let contracted = study.and_then(|it| Some((it.formula.as_ref()?, it.start.clone())));
        let own = self.formula.as_ref().map(|it| (it, BTreeMap::new()));
        let (formula, start) = own.or(contracted).ok_or_else(|| {
            let hint = "Give one in the input `formula`, such as `A*exp(-t/tau) + B`.";
            invalid_input("There is no formula to fit.", hint)
        })?;
        let template = parse(formula)?;
        let start = self.start.unwrap_or(start);
        let start: Vec<(&str, f64)> = start.iter().map(|(name, it)| (&**name, *it)).collect();

        let table = read_table(job)?;
        let mut roles = self.roles.settled(job, &table);
        let names = template.names();
        roles.features.retain(|it| names.contains(it));
        let is_stray =
            |name: &&String| !roles.features.contains(name) && table.column(name).is_ok();
        if let (Some(name), Some(_)) = (names.iter().find(is_stray), &self.formula) {
            return Err(invalid_input(
                format!("The formula uses `{name}`, a column that is not among the features."),
                "List it in `features`, or give the parameter another name.",
            ));
        }
        let rows = roles.observations(&table)?;
        job.progress(0.0, "Fitting the formula");
        let fitted = rows.with_data(|data| fit(&template, data, &start, &|| job.stop().is_some()));
        propose(job, &rows, &fitted.map_err(unfitted)?, &[], &[])
    }
}

impl BuiltIn for SearchPolynomials {
    const NAME: &str = names::SEARCH;
    const DESCRIPTION: &str = "Searches sparse polynomials in the features for the simplest that \
        explains the target, and lists its rivals.";
    const ARTIFACTS: &[(&str, &str)] = ONE_TABLE;
    const METRICS: &[&str] = &METRICS;
    const SECONDS: f64 = 0.5;
    const TAGS: &[&str] = &["table", "formula", "symbolic regression"];

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let table = read_table(job)?;
        let rows = self.roles.settled(job, &table).observations(&table)?;
        drop(table);
        let degree = self.max_degree.unwrap_or(DEFAULT_MAX_DEGREE);
        let terms = self.max_terms.unwrap_or(DEFAULT_MAX_TERMS);
        job.progress(0.0, "Searching polynomials");
        let stop = || job.stop().is_some();
        let found = rows.with_data(|data| search_polynomial(data, degree, terms, &stop));
        let found = found.map_err(unfitted)?;
        propose(job, &rows, &found.best, &found.front, &found.rivals)
    }
}

pub fn propose(
    job: &dyn JobContext,
    rows: &Observations,
    best: &Fit,
    front: &[Fit],
    rivals: &[Fit],
) -> Result<JobOutput, Problem> {
    let formulas = |fits: &[Fit]| fits.iter().map(|it| it.formula.to_string()).collect();
    let fitted = best.parameters.iter();
    let candidate = Candidate {
        formula: best.formula.to_string(),
        template: Some(best.template.to_string()),
        parameters: fitted
            .map(|it| parameter(&it.name, it.value, it.error))
            .collect(),
        front: formulas(front),
        rivals: formulas(rivals),
    };
    let content = serde_json::to_vec_pretty(&candidate).map_err(Problem::internal)?;
    job.create("formula.json", kinds::FORMULA, &mut &content[..])?;

    let parameters = candidate.parameters.iter().map(|it| (&it.name, &it.text));
    let outputs = json!({
        "formula": candidate.formula,
        "parameters": parameters.collect::<BTreeMap<_, _>>(),
        "rows": rows.rows(),
        "cut_short": job.stop().is_some(),
    });
    let complexity = best.formula.complexity() as f64;
    let values = [
        without_rounding_error(best.r2),
        best.rmse,
        complexity,
        best.chi2_per_dof.unwrap_or(f64::NAN),
    ];
    output(
        outputs,
        &METRICS.into_iter().zip(values).collect::<Vec<_>>(),
    )
}

pub fn unfitted(error: FitError) -> Problem {
    match error {
        FitError::Formula(error) => invalid_formula(error),
        _ => Problem::job_failed(sentence(&error), error.hint()),
    }
}
