//! Fixed rules for a table study: profile; search, fit or train; freeze a tool; evaluate once.

use sa_record::{Call, Ending, Problem, RunState, SharedMap, TableStudy, kinds, names};

use super::{Choice, Reasoner, evaluation_calls, stop_on_problem};

pub(super) struct Auto;

impl Reasoner for Auto {
    fn decide(&self, run: &RunState) -> Result<Choice, Problem> {
        let next = || step(run, run.contract.table.as_ref()?);
        Ok(stop_on_problem(run)
            .or_else(next)
            .unwrap_or(Choice::Finish(Ending::Finished)))
    }
}

/// The capability that makes a table study's result.
pub(crate) fn fitter(table: &TableStudy) -> &'static str {
    match table.formula {
        Some(_) => names::FIT,
        None if table.predictor => names::TRAIN,
        None => names::SEARCH,
    }
}

fn step(run: &RunState, table: &TableStudy) -> Option<Choice> {
    let (contract, target) = (&run.contract, &table.target.label);
    let mut fit = Call::to(fitter(table));
    let why = match &table.formula {
        Some(formula) => format!("Fit {formula} to {target}."),
        None if table.predictor => {
            fit.inputs = SharedMap::from_iter([("classify".to_owned(), table.classify.into())]);
            format!("Train models of {target}, and choose one by cross-validation.")
        }
        None => format!("Search for a formula for {target}."),
    };
    let how = if table.is_cross_validated() {
        "There are few rows, so score by repeating the whole fit with each fold sealed in turn."
    } else {
        "Score the result on the sealed rows, once."
    };
    let steps = [
        ("Profile the working rows.", vec![Call::to(names::PROFILE)]),
        (&why, vec![fit]),
        (
            "Freeze it with the code that applies it.",
            vec![freeze(run)],
        ),
        (how, evaluation_calls(contract)),
    ];
    let leased = |call: &Call| contract.lease(&call.capability).is_some();
    let mut steps = steps
        .into_iter()
        .filter(|(_, calls)| calls.iter().any(leased));
    let (reason, calls) = steps.nth(run.decisions.len())?;
    Some(Choice::Call {
        reason: reason.to_owned(),
        calls,
    })
}

/// Of what the latest job made.
fn freeze(run: &RunState) -> Call {
    let made = [
        ("model", run.newest(&[kinds::FORMULA, kinds::MODEL])),
        ("source", run.newest(&[kinds::SOURCE])),
    ];
    let outputs = run
        .jobs
        .last()
        .into_iter()
        .flat_map(|job| job.outputs.entries());
    Call {
        inputs: SharedMap::from_iter(
            outputs.filter(|it| ["requirements", "description"].contains(&&*it.0)),
        ),
        artifacts: made
            .iter()
            .filter_map(|(role, it)| Some((role.to_string(), it.as_ref()?.id.to_string())))
            .collect(),
        ..Call::to(names::FREEZE)
    }
}
