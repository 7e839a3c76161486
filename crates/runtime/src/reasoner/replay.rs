//! The recorded actions of another run, decision for decision. Calls that it had refused are left out.

use sa_record::{
    Artifact, Call, Code, Ending, Job, JobState, Problem, Reason, RunState, SharedMap, kinds, names,
};

use super::{Choice, Reasoner};
use crate::Runtime;

pub(super) struct Replay(pub Runtime);

impl Reasoner for Replay {
    fn decide(&self, run: &RunState) -> Result<Choice, Problem> {
        let folder = self.0.original_of(run)?;
        self.0.read(&folder, |original, _| {
            let outputs = |job: &Job| Ok(folder.whole_job(original, job)?.outputs);
            next(&original.state, run, &outputs)
        })
    }
}

/// Each job of one of the original's decisions, and the job that repeated it, if any has.
pub(crate) fn counterparts<'a>(
    original: &'a RunState,
    run: &'a RunState,
    decision: usize,
) -> Vec<(&'a Job, Option<&'a Job>)> {
    let again = run.jobs_of(decision);
    let repeat = |call| {
        again
            .binary_search_by_key(&call, |it| it.call)
            .ok()
            .map(|it| again[it])
    };
    let jobs = original.jobs_of(decision).into_iter().enumerate();
    jobs.map(|(call, job)| (job, repeat(call))).collect()
}

fn next(
    original: &RunState,
    run: &RunState,
    outputs: &dyn Fn(&Job) -> Result<SharedMap, Problem>,
) -> Result<Choice, Problem> {
    let mut environments = original.environments.iter();
    if let Some((plugin, id)) = environments.find(|it| run.environments.get(it.0) != Some(it.1)) {
        let message = format!("`{plugin}` no longer has the environment {id}, which the run used.");
        return Err(Problem::new(
            Code::Refused,
            message,
            "It was installed again since. Start a new study instead.",
        ));
    }
    let place = run.decisions.len();
    let Some(decision) = original.decisions.get(place) else {
        return Ok(Choice::Finish(ending(original, run)));
    };
    let jobs = original.jobs_of(place).into_iter();
    Ok(Choice::Repeat {
        reason: format!("Repeat decision {} of run {}.", place + 1, original.id),
        calls: jobs
            .map(|job| Ok(repeat(original, run, job, &outputs(job)?)))
            .collect::<Result<_, Problem>>()?,
        swept: decision.swept.clone(),
    })
}

/// The call, held to the artifacts, the packages and the amount of search that it had.
fn repeat(original: &RunState, run: &RunState, job: &Job, outputs: &SharedMap) -> Call {
    let mut call = original.decisions[job.decision].calls[job.call].clone();
    // The Runtime gives an evaluator of sealed rows the rest.
    let is_trial = job.artifact_inputs.contains_key(names::ANSWERS)
        && !call.artifacts.contains_key(names::ANSWERS);
    let given = job
        .artifact_inputs
        .iter()
        .filter(|it| !is_trial || it.0 == names::CANDIDATE);
    for (input, artifact) in given.filter_map(|(input, &id)| Some((input, original.artifact(id)?)))
    {
        let again = counterpart(original, run, artifact).map(|it| it.id.to_string());
        call.artifacts.insert(
            input.clone(),
            again.unwrap_or_else(|| artifact.name.clone()),
        );
    }
    let provider = original
        .contract
        .lease(&job.capability)
        .map(|it| &*it.provider);
    let pinned = match provider {
        Some(sa_executor::PROVIDER | sa_tools::PROVIDER) => Some(("requirements", "packages")),
        Some("ml.law_search") if outputs.get("cut_short") == Some(&true.into()) => {
            Some(("work", "work"))
        }
        _ => None,
    };
    let recorded =
        pinned.and_then(|(input, output)| Some((input.to_owned(), outputs.get(output)?.clone())));
    call.inputs = call.inputs.with(recorded);
    call
}

fn counterpart<'a>(
    original: &'a RunState,
    run: &'a RunState,
    artifact: &Artifact,
) -> Option<&'a Artifact> {
    let Some(maker) = artifact.job.and_then(|id| original.job(id)) else {
        let sweep = original
            .decisions
            .iter()
            .position(|it| it.gathered == Some(artifact.id));
        let id = sweep.map_or(Some(artifact.id), |it| run.decisions.get(it)?.gathered)?;
        return run
            .artifact(id)
            .filter(|_| sweep.is_some() || id.0 <= run.attached);
    };
    let pairs = counterparts(original, run, maker.decision);
    let again = pairs.into_iter().find(|it| it.0.id == maker.id)?.1?;
    let mut made = again.artifacts.iter().filter_map(|&id| run.artifact(id));
    // A package is named after its run.
    made.find(|it| it.name == artifact.name || [&it.kind, &artifact.kind] == [kinds::PACKAGE; 2])
}

/// An error if the original's was one, or if a job has failed that did not then.
fn ending(original: &RunState, run: &RunState) -> Ending {
    let erred = original
        .verdict
        .as_ref()
        .is_some_and(|it| it.reason == Some(Reason::Error));
    let mut pairs = (0..original.decisions.len()).flat_map(|it| counterparts(original, run, it));
    let failure = pairs.find_map(|(then, now)| {
        now?.problem
            .clone()
            .filter(|_| erred || then.state == JobState::Succeeded)
    });
    failure.map_or(Ending::Finished, Ending::Error)
}
