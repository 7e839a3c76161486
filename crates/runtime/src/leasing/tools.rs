//! Whether a study is to leave a tool behind, and what that, or using one, needs.

use sa_record::{
    Code, Goal, Permissions, Problem, ReasonerKind, Solver, Study, TableStudy, ToolTask, names,
};

use super::capabilities::Offers;
use super::invalid;

pub(super) fn task(
    study: &Study,
    table: Option<&TableStudy>,
    mut solvers: Vec<(String, Solver)>,
) -> Result<Option<ToolTask>, Problem> {
    if let Some(plugin) = study.applied_tool().map(String::from) {
        return Ok(Some(ToolTask::Apply { plugin }));
    }
    if table.is_some() {
        return Ok(study.wants_a_tool().then_some(ToolTask::Predictor));
    }
    let allowed = study.permissions.publish_plugins;
    let asked = || allowed || study.wants_a_tool() || study.says("wrap|adapter");
    match (solvers.pop(), solvers.is_empty()) {
        (None, _) if study.reusable == Some(true) => Err(invalid(
            "A reusable tool is made from a table or from a solver's folder, and there is neither.",
            "Attach one, or leave `reusable` out.",
        )),
        (Some((input, solver)), true) if study.reusable.unwrap_or_else(asked) => {
            check_solver(study, &input, &solver)?;
            Ok(Some(ToolTask::SolverAdapter { input, solver }))
        }
        (Some(_), false) if study.reusable.unwrap_or_else(asked) => Err(invalid(
            "Several solvers are attached.",
            "A study wraps one at a time.",
        )),
        _ => Ok(None),
    }
}

/// What the study leases whatever else it lists.
pub(super) fn capabilities(
    study: &Study,
    table: Option<&TableStudy>,
    task: Option<&ToolTask>,
) -> &'static [&'static str] {
    match task {
        Some(ToolTask::SolverAdapter { .. }) => {
            &[names::EXECUTE, names::PUBLISH_ADAPTER, names::CHECK_ADAPTER]
        }
        Some(ToolTask::Predictor) if study.leaves_a_tool() => &[names::FREEZE],
        _ if table.is_some_and(|it| it.predictor) => &[names::FREEZE],
        _ => &[],
    }
}

pub(super) fn goal(task: Option<&ToolTask>) -> Option<Goal> {
    matches!(task, Some(ToolTask::SolverAdapter { .. })).then(|| Goal {
        metric: names::ADAPTER_CHECKED.to_owned(),
        at_least: Some(1.0),
        at_most: None,
        capability: Some(names::CHECK_ADAPTER.to_owned()),
    })
}

/// Asks for what a leased tool has recorded that it needs.
pub(super) fn check_permissions(offers: &Offers, allowed: &Permissions) -> Result<(), Problem> {
    for (id, tool) in offers
        .iter()
        .filter_map(|it| Some((&it.info().provider, it.info().tool.as_ref()?)))
    {
        let needed = &tool.permissions;
        if needed.network && !allowed.network {
            return Err(ask_for(
                id,
                "use the network",
                "network",
                "--allow-network",
                "true",
            ));
        }
        if let Some(path) = needed
            .read_paths
            .iter()
            .find(|it| !allowed.read_paths.contains(it))
        {
            return Err(ask_for(
                id,
                &format!("read {path}"),
                "read_paths",
                "--allow-read",
                path,
            ));
        }
    }
    Ok(())
}

fn check_solver(study: &Study, input: &str, solver: &Solver) -> Result<(), Problem> {
    if !solver.executables.iter().any(|it| it.runs_here) {
        let found = solver.executables.iter().take(5);
        let found: Vec<String> = found
            .map(|it| format!("`{}` is for {}", it.path, it.platform))
            .collect();
        let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
        let message = format!("No program of {input} runs here: {}.", found.join("; "));
        return Err(invalid(
            message,
            format!("Attach a build for {system} on {processor}."),
        ));
    }
    if !study.permissions.publish_plugins {
        return Err(ask_for(
            "Wrapping a solver",
            "publish a plugin",
            "publish_plugins",
            "--allow-publishing",
            "true",
        ));
    }
    if study.reasoner.provider == ReasonerKind::Auto {
        let message = "Writing an adapter for a solver needs a language model.";
        return Err(Problem::new(
            Code::ModelNeeded,
            message,
            "Choose one (--model PROFILE).",
        ));
    }
    Ok(())
}

fn ask_for(who: &str, what: &str, key: &str, flag: &str, value: &str) -> Problem {
    let message = format!("{who} needs to {what}, which the study does not permit.");
    let hint = format!("If you agree, add {flag} (in a study file, `{key}` under `permissions`).");
    let fix = format!("permissions.{key}");
    Problem::new(Code::Unauthorised, message, hint).with_fix(
        format!("Allow it to {what}"),
        &fix,
        vec![value.to_owned()],
    )
}
