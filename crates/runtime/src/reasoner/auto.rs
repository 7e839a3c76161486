//! Fixed rules for a table study: profile, search or fit, evaluate once.

use sa_record::{Call, Ending, Problem, RunState, names};

use super::{Choice, Reasoner, evaluation_calls, stop_on_problem};

pub(super) struct Auto;

impl Reasoner for Auto {
    fn decide(&self, run: &RunState) -> Result<Choice, Problem> {
        Ok(Self::next(run))
    }
}

impl Auto {
    fn next(run: &RunState) -> Choice {
        if let Some(stop) = stop_on_problem(run) {
            return stop;
        }
        let contract = &run.contract;
        let Some(table) = &contract.table else {
            return Choice::Finish(Ending::Finished);
        };
        let target = &table.target.label;
        let profile = (
            "Profile the working rows.".to_owned(),
            vec![Call::to(names::PROFILE)],
        );
        let fit = match &table.formula {
            Some(formula) => (
                format!("Fit {formula} to {target}."),
                vec![Call::to(names::FIT)],
            ),
            None => (
                format!("Search for a formula for {target}."),
                vec![Call::to(names::SEARCH)],
            ),
        };
        let how = if table.is_cross_validated() {
            "There are few rows, so score by repeating the whole fit with each fold sealed in turn."
        } else {
            "Score the formula on the sealed rows, once."
        };
        let score = (how.to_owned(), evaluation_calls(contract));
        let leased = |call: &Call| contract.lease(&call.capability).is_some();
        let steps = [profile, fit, score].into_iter();
        let mut steps = steps.filter(|(_, calls)| calls.iter().any(leased));
        match steps.nth(run.decisions.len()) {
            Some((reason, calls)) => Choice::Call { reason, calls },
            None => Choice::Finish(Ending::Finished),
        }
    }
}
