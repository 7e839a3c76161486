//! Refusing a study that is too large, before any of it is expanded or read.

use sa_record::{Call, Code, Problem, ReasonerSpec, Study};

const MAX_GOAL_BYTES: usize = 64 << 10;
const MAX_PLAN_JOBS: usize = 1_000_000;

pub(super) fn check(study: &Study) -> Result<(), Problem> {
    let too_large = |message: &str, hint| Err(Problem::new(Code::TooLarge, message, hint));
    if study.goal.len() > MAX_GOAL_BYTES {
        return too_large("The request is over 64 KiB.", "Attach long text as a file.");
    }
    if planned_jobs(&study.reasoner) > MAX_PLAN_JOBS {
        return too_large("The plan has over a million jobs.", "Use a coarser grid.");
    }
    let steps = study.reasoner.steps.iter().zip(1..);
    let mut sweeps = steps.filter(|(step, _)| !step.sweep.is_empty());
    match sweeps.find(|(step, _)| step.call().expanded_bytes() > Call::MAX_SWEEP_BYTES) {
        Some((_, number)) => too_large(
            &format!(
                "The points of step {number} have over {} MiB of inputs in all.",
                Call::MAX_SWEEP_BYTES >> 20
            ),
            "Attach what they share as a file, or part the sweep over several steps.",
        ),
        None => Ok(()),
    }
}

pub(super) fn planned_jobs(reasoner: &ReasonerSpec) -> usize {
    let jobs = reasoner.steps.iter().map(|it| it.call().points());
    jobs.fold(0, usize::saturating_add)
}
