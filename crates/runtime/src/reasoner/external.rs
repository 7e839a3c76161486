//! Another agent. The run waits for each of its moves, which arrive as interventions.

use sa_record::{Move, Problem, RunState};

use super::{Choice, Reasoner};

pub(super) struct External;

impl Reasoner for External {
    fn decide(&self, run: &RunState) -> Result<Choice, Problem> {
        let wait = || Choice::Ask(Move::AWAITED.to_owned());
        Ok(run.offered.clone().map_or_else(wait, Choice::from))
    }
}
