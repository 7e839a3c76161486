//! A contract's budget: what the study asks for, and a default for the rest.

use std::sync::Arc;

use sa_record::{Budget, ComputeKind, Problem, ReasonerKind, ReasonerSpec, Study, TableStudy};

use super::invalid;
use super::sizes::planned_jobs;
use crate::registry::Offer;

const DEFAULT_TOKENS: u64 = 200_000;

pub(super) fn budget(
    study: &Study,
    reasoner: &ReasonerSpec,
    table: Option<&TableStudy>,
    offers: &[Arc<Offer>],
) -> Result<Budget, Problem> {
    let asked = &study.budget;
    if let Some(limit) = asked.first_unusable() {
        let message = format!("The budget's `{limit}` is not a number above zero.");
        return Err(invalid(
            message,
            "Raise it, or leave it out for the default.",
        ));
    }
    let is_model = reasoner.provider.is_model();
    if is_model && asked.cost_usd.is_some() && reasoner.prices.is_none() {
        let message = "The budget has a cost limit, but the model's prices are not known.";
        return Err(invalid(
            message,
            "Give the reasoner or its profile `prices`, or limit `tokens` instead.",
        ));
    }
    let plugins = offers.iter().filter(|offer| !offer.is_built_in());
    let hinted: f64 = plugins
        .filter_map(|it| it.info().spec.cost_hints.get("seconds"))
        .sum();
    let repeats = if table.is_some_and(TableStudy::is_cross_validated) {
        15.0
    } else {
        3.0
    };
    let seconds = match reasoner.provider {
        // Waiting in the queue counts.
        _ if study.compute.kind == ComputeKind::Slurm => 7.0 * 24.0 * 3600.0,
        ReasonerKind::Auto => (hinted * repeats).clamp(30.0, 3600.0),
        // A local model may take minutes over each answer.
        _ if is_model => 4.0 * 3600.0,
        _ => 3600.0,
    };
    Ok(Budget {
        steps: asked.steps.unwrap_or(50 + planned_jobs(reasoner) as u32),
        seconds: asked.seconds.unwrap_or(seconds),
        evaluations: asked.evaluations.unwrap_or(3),
        tokens: asked.tokens.or(is_model.then_some(DEFAULT_TOKENS)),
        cost_usd: asked.cost_usd,
    })
}
