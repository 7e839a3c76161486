//! The check of each call against the contract and the budget, before it runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use sa_record::{
    Artifact, Call, CapabilitySpec, Clearance, Code, Problem, RunState, count, kinds, names,
    suggest,
};

use crate::reasoner::evaluation_calls;
use crate::registry::{Offer, Registry};

/// Leave to make one call.
pub(super) struct Admitted {
    pub offer: Arc<Offer>,
    pub clearance: Clearance,
    /// The artifacts that the job may read, by input name.
    pub granted: BTreeMap<String, Artifact>,
}

pub(super) fn admit(
    run: &RunState,
    call: &Call,
    elapsed: f64,
    registry: &Registry,
) -> Result<Admitted, Problem> {
    let lease = run.contract.lease(&call.capability).ok_or_else(|| {
        let message = format!("The contract does not authorise `{}`.", call.capability);
        let leased: Vec<&str> = run
            .contract
            .capabilities
            .iter()
            .map(|it| &*it.name)
            .collect();
        let hint = format!("It authorises {}.", leased.join(", "));
        Problem::new(Code::Unauthorised, message, hint)
    })?;
    if !call.sweep.is_empty() {
        let message = format!(
            "The sweep of {} cannot be run.",
            count(call.points(), "point")
        );
        let hint = "Each list needs a value, each name must lead to an input, and each point takes a step.";
        return Err(Problem::new(Code::InvalidInput, message, hint));
    }
    let offer = registry.leased(lease)?.clone();
    offer.check_inputs(&call.inputs)?;
    let clearance = Clearance::of(lease);
    let granted = grant(run, call, &offer.info().spec, clearance)?;
    check_budget(run, call, elapsed)?;
    Ok(Admitted {
        offer,
        clearance,
        granted,
    })
}

/// The seconds kept back so that a result can still be scored.
pub(super) fn reserved_seconds(run: &RunState) -> f64 {
    if evaluation_calls(&run.contract).is_empty() {
        return 0.0;
    }
    let table = run.contract.table.as_ref();
    // Cross-validation repeats the whole search for each fold.
    let repeats = table.is_some_and(|table| table.is_cross_validated());
    let limit = run.spending.seconds.limit;
    if repeats {
        limit * 0.8
    } else {
        (limit * 0.1).min(60.0)
    }
}

/// The seconds that research may take in all.
pub(super) fn research_seconds(run: &RunState) -> f64 {
    run.spending.seconds.limit - reserved_seconds(run)
}

pub(super) fn exhausted(what: String, key: &str) -> Problem {
    let hint = format!("Start the study again with a larger `budget.{key}`.");
    Problem::new(
        Code::BudgetExhausted,
        format!("The budget of {what} is spent."),
        hint,
    )
}

pub(super) fn out_of_time(limit: f64) -> Problem {
    let mut problem = exhausted(count(limit, "second"), "seconds");
    problem.hint = problem.hint.replace("`.", "` (--max-seconds).");
    problem
}

fn check_budget(run: &RunState, call: &Call, elapsed: f64) -> Result<(), Problem> {
    let (contract, spent) = (&run.contract, &run.spending);
    let evaluates = contract.is_evaluator(&call.capability);
    let kept_back = if evaluates {
        0
    } else {
        evaluation_calls(contract).len()
    };
    if spent.steps.used as usize + kept_back >= spent.steps.limit as usize {
        return Err(exhausted(count(spent.steps.limit, "step"), "steps"));
    }
    if evaluates {
        let under_way = run
            .running_jobs()
            .filter(|job| contract.is_evaluator(&job.capability));
        let limit = spent.evaluations.limit;
        if spent.evaluations.used as usize + under_way.count() >= limit as usize {
            return Err(exhausted(count(limit, "sealed evaluation"), "evaluations"));
        }
    } else if !contract.is_scoring(&call.capability) && elapsed >= research_seconds(run) {
        return Err(out_of_time(spent.seconds.limit));
    }
    Ok(())
}

fn grant(
    run: &RunState,
    call: &Call,
    spec: &CapabilitySpec,
    clearance: Clearance,
) -> Result<BTreeMap<String, Artifact>, Problem> {
    let invalid = |message, hint| Problem::new(Code::InvalidInput, message, hint);
    let (capability, declared) = (&spec.name, &spec.artifact_inputs);
    if declared.contains_key("*") {
        return call
            .artifacts
            .iter()
            .map(|(name, wanted)| {
                let plain = name
                    .chars()
                    .all(|c| c.is_alphanumeric() || " ._-".contains(c));
                if !plain || name.is_empty() || name.starts_with('.') {
                    let hint = "Use letters, digits, dots, dashes and underscores.".to_owned();
                    return Err(invalid(format!("`{name}` is not a plain file name."), hint));
                }
                let artifact = find(run, wanted, clearance)?;
                let wants_csv =
                    capability == names::EXECUTE && name.to_lowercase().ends_with(".csv");
                let original = as_attached(run, artifact).filter(|_| !wants_csv);
                Ok((name.clone(), original.unwrap_or(artifact).clone()))
            })
            .collect();
    }
    if let Some(input) = call.artifacts.keys().find(|it| !declared.contains_key(*it)) {
        let message = format!("`{capability}` has no artifact input `{input}`.");
        return Err(invalid(
            message,
            suggest(input, declared.keys().map(String::as_str)),
        ));
    }
    let mut granted = BTreeMap::new();
    for (input, kind) in declared {
        let (kind, optional) = kind
            .strip_suffix('?')
            .map_or((&**kind, false), |it| (it, true));
        let mut kinds: Vec<&str> = kind.split('|').collect();
        // A tool is scored as it will be published.
        if input == names::CANDIDATE
            && run.contract.is_evaluator(capability)
            && run.contract.tool.is_some()
        {
            kinds = run.contract.candidate_kinds().to_vec();
        }
        let needs = match kind {
            "*" => format!("`{capability}` needs an artifact as `{input}`"),
            _ => format!(
                "`{capability}` needs a {} as `{input}`",
                kinds.join(" or a ")
            ),
        };
        let hint = match kinds[..] {
            [kinds::PREDICTOR] => format!("`{}` makes one.", names::FREEZE),
            _ => "Attach or make one, and name it under `artifacts`.".to_owned(),
        };
        let artifact = match (call.artifacts.get(input), by_default(run, &kinds)) {
            (Some(wanted), _) => find(run, wanted, clearance)?,
            (None, Some(newest)) => newest,
            (None, None) if optional => continue,
            (None, None) => return Err(invalid(format!("{needs}, and has none."), hint)),
        };
        if kind != "*" && !kinds.contains(&&*artifact.kind) {
            let Artifact {
                name, kind: found, ..
            } = artifact;
            return Err(invalid(format!("{needs}; `{name}` is a {found}."), hint));
        }
        granted.insert(input.clone(), artifact.clone());
    }
    Ok(granted)
}

/// The public file that a clean table was read from. Cleaning would spoil a solver's input deck.
fn as_attached<'a>(run: &'a RunState, table: &Artifact) -> Option<&'a Artifact> {
    let original = run.artifact(*table.inputs.first()?)?;
    (table.id.0 <= run.attached && table.kind == kinds::TABLE && original.is_public())
        .then_some(original)
}

/// The newest of these types. In a table study, a sweep's results never stand in for the rows.
fn by_default<'a>(run: &'a RunState, kinds: &[&str]) -> Option<&'a Artifact> {
    let is_gathered = |it: &Artifact| it.job.is_none() && it.id.0 > run.attached;
    let is_passed_over = |it: &Artifact| run.contract.table.is_some() && is_gathered(it);
    run.public_artifacts()
        .rfind(|it| kinds.contains(&&*it.kind) && !is_passed_over(it))
}

/// The artifact of this id or name, if the job may read it.
fn find<'a>(
    run: &'a RunState,
    wanted: &str,
    clearance: Clearance,
) -> Result<&'a Artifact, Problem> {
    let is_wanted = |it: &&Artifact| it.name == wanted || it.id.to_string() == wanted;
    let found = run
        .find_public(wanted)
        .or_else(|| run.artifacts.iter().rfind(is_wanted));
    match found {
        Some(artifact) if clearance.covers(artifact) => Ok(artifact),
        Some(_) => {
            let message = format!("`{wanted}` is private.");
            let hint = "Only a trusted evaluator may read it.";
            Err(Problem::new(Code::Unauthorised, message, hint))
        }
        None => {
            let hint = suggest(wanted, run.public_artifacts().map(|it| &*it.name));
            let message = format!("The run has no artifact `{wanted}`.");
            Err(Problem::new(Code::NotFound, message, hint))
        }
    }
}
