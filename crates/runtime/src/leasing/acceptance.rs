//! Binding each criterion to the one capability whose word counts for it.

use sa_record::{
    AccessRole, Criterion, Goal, Problem, ReasonerKind, Study, TableStudy, ToolTask, names, suggest,
};

use super::capabilities::{self, Offers, name};
use super::{invalid, tools};
use crate::registry::{Offer, Registry};

/// What a table study must reach when the person says nothing.
pub(super) fn default_goal() -> Goal {
    Goal {
        metric: names::R2.to_owned(),
        at_least: Some(0.5),
        at_most: None,
        capability: None,
    }
}

/// Leases a built-in evaluator where a criterion needs one.
pub(super) fn bind(
    study: &Study,
    table: Option<&TableStudy>,
    task: Option<&ToolTask>,
    offers: &mut Offers,
    registry: &Registry,
) -> Result<Vec<Criterion>, Problem> {
    let sealed = table.is_some();
    let judged_by_default =
        table.filter(|_| study.reasoner.provider != ReasonerKind::Plan || study.leaves_a_tool());
    let leases_classes = offers.iter().any(|it| name(it) == names::CLASSIFICATION);
    let default = judged_by_default.map(|table| match table.classes {
        Some(classes) if table.classify || leases_classes && !study.by_agent => Goal {
            metric: names::BALANCED_ACCURACY.to_owned(),
            // Halfway from chance to 1, to three decimals.
            at_least: Some(((1.0 + 1.0 / classes as f64) * 500.0).round() / 1000.0),
            ..default_goal()
        },
        _ => default_goal(),
    });
    let default = default.filter(|_| study.acceptance.is_empty() || study.by_agent);
    let mut criteria = Vec::new();
    for goal in default
        .iter()
        .chain(&study.acceptance)
        .chain(&tools::goal(task))
    {
        check_bounds(goal)?;
        let capability = measurer(goal, sealed, offers, registry)?;
        capabilities::add(offers, &capability, study, registry)?;
        criteria.push(Criterion {
            metric: goal.metric.clone(),
            at_least: goal.at_least,
            at_most: goal.at_most,
            capability,
        });
    }
    Ok(criteria)
}

/// With sealed rows, only a trusted evaluator counts, and only a built-in one is leased unasked.
fn measurer(
    goal: &Goal,
    sealed: bool,
    offers: &Offers,
    registry: &Registry,
) -> Result<String, Problem> {
    let is_evaluator =
        |offer: &Offer| offer.info().spec.access_role == AccessRole::TrustedEvaluator;
    let named = |offer: &Offer| goal.capability.as_ref().is_none_or(|it| it == name(offer));
    let leased = offers.iter().filter(|it| !sealed || is_evaluator(it));
    let built_in = registry.all().filter(|it| it.is_built_in());
    let at_hand = built_in.filter(|it| sealed && is_evaluator(it));
    let reports = |offer: &&std::sync::Arc<Offer>| {
        named(offer) && offer.info().spec.metric_outputs.contains(&goal.metric)
    };
    let metric = &goal.metric;
    let mut found: Vec<&str> = leased.clone().filter(reports).map(|it| name(it)).collect();
    if found.is_empty() {
        found.extend(at_hand.clone().find(reports).map(|it| name(it)));
    }
    match found[..] {
        [one] => Ok(one.to_owned()),
        [] => {
            let who = if sealed {
                "trusted evaluator"
            } else {
                "leased capability"
            };
            let offers = leased.chain(at_hand).filter(|offer| named(offer));
            let known = offers.flat_map(|offer| &offer.info().spec.metric_outputs);
            let hint = suggest(metric, known.map(String::as_str));
            Err(invalid(
                format!("No {who} reports the metric `{metric}`."),
                hint,
            ))
        }
        _ => Err(invalid(
            format!("`{metric}` is reported by {}.", found.join(" and by ")),
            "Add `capability` to the criterion, to say whose word counts.",
        )),
    }
}

fn check_bounds(goal: &Goal) -> Result<(), Problem> {
    let bounds = [goal.at_least, goal.at_most];
    let usable = match bounds {
        [None, None] => false,
        [Some(least), Some(most)] if least > most => false,
        _ => bounds.into_iter().flatten().all(f64::is_finite),
    };
    usable.then_some(()).ok_or_else(|| {
        let message = format!(
            "The criterion on `{}` has no bound that can be met.",
            goal.metric
        );
        invalid(
            message,
            "Give `at_least`, `at_most` or both, as finite numbers.",
        )
    })
}
