//! Which capabilities a study leases, from which providers, and who chooses among them.

use std::sync::Arc;

use sa_record::{
    AccessRole, Code, Problem, ReasonerKind, ReasonerSpec, Step, Study, TableStudy, ToolTask,
    names, suggest,
};

use super::{invalid, tools};
use crate::reasoner::fitter;
use crate::registry::{Offer, Registry};

pub(super) type Offers = Vec<Arc<Offer>>;

/// The capabilities that the study lists, or else those that its plan or its table needs.
pub(super) fn choose(
    study: &Study,
    table: Option<&TableStudy>,
    task: Option<&ToolTask>,
    registry: &Registry,
) -> Result<Offers, Problem> {
    check_names(study, registry)?;
    let fitter = table.map(fitter);
    let kind = study.reasoner.provider;
    let of_plugins = registry
        .all()
        .filter(|it| plugin_ids(study, registry).any(|id| id == it.info().provider));
    let wanted: Vec<&str> = match (&study.capabilities[..], kind, fitter) {
        (listed @ [_, ..], _, _) => listed.iter().map(String::as_str).collect(),
        (_, ReasonerKind::Plan, _) => {
            let steps = study.reasoner.steps.iter();
            steps
                .filter_map(|step| step.capability.as_deref())
                .collect()
        }
        (_, ReasonerKind::Auto, Some(fitter)) => vec![names::PROFILE, fitter],
        _ if kind.is_open_ended() => {
            let toolkit = registry
                .all()
                .filter(|it| is_everyday_tool(it, table.is_some()));
            toolkit.chain(of_plugins).map(|it| name(it)).collect()
        }
        _ => of_plugins.map(|it| name(it)).collect(),
    };
    if let Some(fitter) = fitter.filter(|_| study.reasoner.provider == ReasonerKind::Auto)
        && !wanted.contains(&fitter)
    {
        let message = format!("This study needs `{fitter}`, which is not among its capabilities.");
        return Err(invalid(message, "Add it, or leave `capabilities` out."));
    }
    let mut offers = Offers::new();
    for capability in wanted.iter().chain(tools::capabilities(study, table, task)) {
        add(&mut offers, capability, study, registry)?;
    }
    if table.is_none()
        && let Some(offer) = offers.iter().find(|offer| scores_sealed_rows(offer))
    {
        let message = format!(
            "`{}` scores sealed rows, and nothing is sealed.",
            name(offer)
        );
        return Err(invalid(message, "Attach a table, and name its `target`."));
    }
    Ok(offers)
}

/// Leases `capability` from the provider that the study names, from one of the study's own
/// plugins, from the one that its goal names, or from the default, in that order.
pub(super) fn add(
    offers: &mut Offers,
    capability: &str,
    study: &Study,
    registry: &Registry,
) -> Result<(), Problem> {
    if !offers.iter().any(|offer| name(offer) == capability) {
        let provides = |id: &&str| registry.find(capability, Some(id)).is_ok();
        let plugin = study.providers.get(capability).map(String::as_str);
        let plugin = plugin.or_else(|| plugin_ids(study, registry).find(provides));
        let plugin = plugin.or_else(|| named_in_goal(capability, study));
        offers.push(registry.find(capability, plugin)?.clone());
    }
    Ok(())
}

/// The study's reasoner. With no table and no plan, each capability's example is the plan.
pub(super) fn reasoner(
    study: &Study,
    has_table: bool,
    offers: &Offers,
) -> Result<ReasonerSpec, Problem> {
    let asked = &study.reasoner;
    match (asked.provider, asked.steps.is_empty()) {
        (ReasonerKind::Replay, _) => Err(invalid(
            "A study cannot ask for `replay`.",
            "Use `scientific-agent reproduce RUN`.",
        )),
        (ReasonerKind::Plan, true) => Err(invalid("The plan has no steps.", "Add `steps`.")),
        (kind, false) if kind != ReasonerKind::Plan => Err(invalid(
            "`steps` are given, but the reasoner is not a plan.",
            "Add `provider: plan` beside them.",
        )),
        (ReasonerKind::Plan, false) => {
            for (step, number) in asked.steps.iter().zip(1..) {
                check_step(step, number)?;
                check_inputs(step, number, offers)?;
            }
            Ok(asked.clone())
        }
        (kind, _) if has_table || kind != ReasonerKind::Auto => Ok(asked.clone()),
        (ReasonerKind::Auto, true) if offers.is_empty() => Err(Problem::new(
            Code::ModelNeeded,
            "No table is attached, and any other request needs a language model.",
            "Attach a table (--attach FILE), choose a model (--model PROFILE), or write a study file with a plan.",
        )),
        _ => Ok(ReasonerSpec {
            provider: ReasonerKind::Plan,
            steps: offers.iter().map(|offer| example(offer)).collect(),
            ..ReasonerSpec::default()
        }),
    }
}

pub(super) fn listed(offers: &Offers) -> String {
    let names: Vec<&str> = offers.iter().map(|offer| name(offer)).collect();
    names.join(", ")
}

pub(super) fn name(offer: &Offer) -> &str {
    &offer.info().spec.name
}

fn check_step(step: &Step, number: usize) -> Result<(), Problem> {
    if step.capability.is_some() == step.ask.is_some() {
        let message = format!("Step {number} of the plan needs either `capability` or `ask`.");
        return Err(invalid(message, "Give it exactly one of them."));
    }
    // One point shows whether the names lead anywhere.
    let mut first = step.call();
    first.sweep.values_mut().for_each(|it| it.truncate(1));
    let (flaw, hint) = match first.points() {
        0 => ("an empty list", "Give each swept input at least one value."),
        _ if first.expanded().is_none() => (
            "a name that leads to no input",
            "A path such as `bodies.0.mass` must lead into `inputs`, in at most 32 parts.",
        ),
        _ => return Ok(()),
    };
    Err(invalid(
        format!("The sweep of step {number} has {flaw}."),
        hint,
    ))
}

/// So that a slip in the last step does not wait for all the others. A sweep's points are checked
/// as they run, since some of a grid may be out of bounds.
fn check_inputs(step: &Step, number: usize, offers: &Offers) -> Result<(), Problem> {
    let offer = offers
        .iter()
        .find(|it| step.capability.as_deref() == Some(name(it)));
    let offer = offer.filter(|_| step.sweep.is_empty());
    let checked = offer.map_or(Ok(()), |it| it.check_inputs(&step.inputs));
    checked.map_err(|it| invalid(format!("Step {number}: {}", it.message), it.hint))
}

/// The ids of the study's own plugins, whether it names them by id or by folder.
fn plugin_ids<'a>(study: &'a Study, registry: &'a Registry) -> impl Iterator<Item = &'a str> {
    study.plugins.iter().map(|entry| {
        let loaded = registry.directories.iter().find(|it| it.path == *entry);
        loaded.map_or(entry.as_str(), |it| &it.id)
    })
}

/// A request that names PySR, or a polynomial, gets that search and no other.
fn named_in_goal(capability: &str, study: &Study) -> Option<&'static str> {
    let is_named = |id: &&str| study.says(id.trim_start_matches("ml."));
    ["ml.pysr", "ml.polynomial"]
        .into_iter()
        .find(is_named)
        .filter(|_| capability == names::SEARCH)
}

/// What a model gets when nobody says otherwise. The evaluator comes with the criteria.
fn is_everyday_tool(offer: &Offer, has_table: bool) -> bool {
    let info = offer.info();
    let is_research = offer.is_built_in() && info.spec.access_role == AccessRole::Research;
    is_research
        && !["toy", sa_tools::PROVIDER].contains(&&*info.provider)
        && name(offer) != names::REPORT
        && (has_table || name(offer) != names::SEARCH)
}

fn scores_sealed_rows(offer: &Offer) -> bool {
    let spec = &offer.info().spec;
    spec.access_role == AccessRole::TrustedEvaluator
        && spec.artifact_inputs.contains_key(names::CANDIDATE)
        && spec.name != names::CHECK_ADAPTER
}

fn example(offer: &Offer) -> Step {
    Step {
        capability: Some(name(offer).to_owned()),
        inputs: offer.info().spec.example.clone().into(),
        ..Step::default()
    }
}

fn check_names(study: &Study, registry: &Registry) -> Result<(), Problem> {
    let known = registry.all().map(|offer| &*offer.info().provider);
    if let Some(plugin) =
        plugin_ids(study, registry).find(|plugin| !known.clone().any(|id| id == *plugin))
    {
        let message = format!("There is no enabled plugin `{plugin}`, and no such folder.");
        return Err(invalid(message, suggest(plugin, known)));
    }
    for (capability, plugin) in &study.providers {
        registry.find(capability, Some(plugin))?;
    }
    Ok(())
}
