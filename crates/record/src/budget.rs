//! What a run may spend, and what it has spent.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Contract, ModelUsage};

/// The limits that a contract freezes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Budget {
    /// Jobs started.
    pub steps: u32,
    /// Time spent running. Pauses, downtime and sleep are free.
    pub seconds: f64,
    /// Recorded results of trusted evaluators, failures included.
    pub evaluations: u32,
    pub tokens: Option<u64>,
    pub cost_usd: Option<f64>,
}

/// Limits as a person gives them: in a study, or as an extension.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub steps: Option<u32>,
    pub seconds: Option<f64>,
    pub evaluations: Option<u32>,
    pub tokens: Option<u64>,
    pub cost_usd: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Spending {
    pub steps: Meter<u32>,
    pub seconds: Meter<f64>,
    pub evaluations: Meter<u32>,
    /// Only for a run that a model drives.
    pub tokens: Option<Meter<u64>>,
    /// Only where the model's prices are known.
    pub cost_usd: Option<CostMeter>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Meter<T> {
    pub used: T,
    pub limit: T,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CostMeter {
    pub used: f64,
    pub limit: Option<f64>,
}

impl Limits {
    /// The first limit that is given but is not a finite number above zero.
    pub fn first_unusable(&self) -> Option<&'static str> {
        let given = [
            ("steps", self.steps.map(f64::from)),
            ("seconds", self.seconds),
            ("evaluations", self.evaluations.map(f64::from)),
            ("tokens", self.tokens.map(|tokens| tokens as f64)),
            ("cost_usd", self.cost_usd),
        ];
        let unusable = |limit: f64| !(limit.is_finite() && limit > 0.0);
        let found = given.iter().find(|(_, limit)| limit.is_some_and(unusable));
        found.map(|(name, _)| *name)
    }
}

impl Spending {
    pub(crate) fn new(contract: &Contract) -> Self {
        let Contract {
            budget,
            reasoner,
            proposal,
            ..
        } = contract;
        let mut spending = Self::default();
        spending.steps.limit = budget.steps;
        spending.seconds.limit = budget.seconds;
        spending.evaluations.limit = budget.evaluations;
        if reasoner.provider.is_model() {
            spending.tokens = budget.tokens.map(|limit| Meter { used: 0, limit });
            spending.cost_usd = reasoner.prices.map(|_| CostMeter {
                used: 0.0,
                limit: budget.cost_usd,
            });
            spending.set_model_usage(proposal.as_ref().map(|it| it.usage).unwrap_or_default());
        }
        spending
    }

    pub fn model_usage(&self) -> ModelUsage {
        ModelUsage {
            tokens: self.tokens.map_or(0, |it| it.used),
            cost_usd: self.cost_usd.map_or(0.0, |it| it.used),
        }
    }

    pub(crate) fn set_model_usage(&mut self, usage: ModelUsage) {
        self.tokens.iter_mut().for_each(|it| it.used = usage.tokens);
        self.cost_usd
            .iter_mut()
            .for_each(|it| it.used = usage.cost_usd);
    }

    pub(crate) fn extend(&mut self, by: &Limits) {
        if let Some(tokens) = &mut self.tokens {
            tokens.limit = tokens.limit.saturating_add(by.tokens.unwrap_or(0));
        }
        if let Some(limit) = self.cost_usd.as_mut().and_then(|it| it.limit.as_mut()) {
            *limit = (*limit + by.cost_usd.unwrap_or(0.0)).min(f64::MAX);
        }
        let (steps, evaluations) = (&mut self.steps.limit, &mut self.evaluations.limit);
        *steps = steps.saturating_add(by.steps.unwrap_or(0));
        *evaluations = evaluations.saturating_add(by.evaluations.unwrap_or(0));
        self.seconds.limit = (self.seconds.limit + by.seconds.unwrap_or(0.0)).min(f64::MAX);
    }
}
