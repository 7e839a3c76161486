//! Leasing with a model: it proposes capabilities and criteria, which the person then sees.

use sa_models::{Brief, Outcome, Proposed, Repair};
use sa_record::{
    AccessRole, Code, Contract, ModelUsage, Problem, Proposal, ReasonerSpec, Study, Visibility,
};

use super::NO_TARGET;
use super::acceptance::default_goal;
use super::budget::budget;
use crate::Runtime;
use crate::reasoner::MAX_INVALID_ANSWERS;

impl Runtime {
    /// The study with a model's proposal filled in; or unchanged, if it leaves nothing to propose.
    /// Starts no run.
    pub fn propose(&self, study: &Study) -> Result<Study, Problem> {
        let preview = self.preview(study)?;
        if !preview.can_propose {
            return Ok(study.clone());
        }
        let spec = self.complete_reasoner(&study.reasoner)?;
        let (key, limits) = (self.key_for(&spec)?, budget(study, &spec, None, &[])?);
        let registry = self.registry_for(study)?;
        // A third party's evaluator is never leased unless a person names it.
        let offered = registry
            .all()
            .filter(|it| it.is_built_in() || it.info().spec.access_role == AccessRole::Research);
        let offered = offered.filter(|it| it.info().provider != sa_tools::PROVIDER);
        let mut capabilities: Vec<_> = offered.map(|it| it.info().spec.clone()).collect();
        capabilities.sort_by(|a, b| a.name.cmp(&b.name));
        capabilities.dedup_by(|later, first| later.name == first.name);
        let inputs = study.inputs.iter();
        let public = inputs.filter(|(_, it)| it.visibility == Visibility::Public);
        let files: Vec<String> = public.map(|(name, _)| name.clone()).collect();
        let brief = Brief {
            goal: &study.goal,
            files: &files,
            table: preview.table.as_ref(),
            capabilities: &capabilities,
        };
        let (mut usage, mut repair) = (ModelUsage::default(), None);
        for _ in 0..MAX_INVALID_ANSWERS {
            let request = sa_models::proposal_request(&spec, &brief, repair.as_ref())?;
            let most = usage + request.reserve(&spec);
            if limits.tokens.is_some_and(|it| most.tokens > it)
                || limits.cost_usd.is_some_and(|it| most.cost_usd > it)
            {
                let message = "The budget is too small for the model to propose a contract.";
                return Err(Problem::new(
                    Code::BudgetExhausted,
                    message,
                    "Raise `budget.tokens` or `budget.cost_usd`.",
                ));
            }
            let reply = sa_models::send(&spec, key.as_ref(), &request, &self.tasks.begin("model"));
            usage = usage + reply.usage;
            if let Outcome::Failed(problem) = reply.outcome {
                return Err(problem);
            }
            let adopted = sa_models::read_proposal(&reply).and_then(|proposed| {
                let unoffered = proposed
                    .capabilities
                    .iter()
                    .find(|name| capabilities.iter().all(|it| it.name != **name));
                if let Some(name) = unoffered {
                    return Err(format!("`{name}` is not one of the capabilities on offer."));
                }
                let study = adopt(study, proposed, preview.table.is_some(), usage);
                match self.draft(&study) {
                    // A permission is for the person to give, when the contract is shown.
                    Err(it) if it.code != Code::Unauthorised => {
                        Err(format!("{} {}", it.message, it.hint))
                    }
                    _ => Ok(study),
                }
            });
            match adopted {
                Ok(study) => return Ok(study),
                Err(flaw) => {
                    repair = Some(Repair {
                        reply: reply.text.unwrap_or_default(),
                        flaw,
                    })
                }
            }
        }
        let flaw = repair.map(|it| it.flaw).unwrap_or_default();
        let hint = "Choose the capabilities yourself, or use a more capable model.";
        Err(Problem::new(
            Code::ModelFailed,
            format!("The model proposed no usable contract. {flaw}"),
            hint,
        ))
    }
}

/// Whether a model has anything to propose. A table study whose target is clear needs nothing.
pub(super) fn is_open(
    study: &Study,
    spec: &ReasonerSpec,
    drafted: Result<&Contract, &Problem>,
) -> bool {
    let lacks_a_target = |problem: &Problem| {
        study.target.is_none() && problem.fixes.iter().any(|it| it.key == "target")
    };
    let is_free = drafted.map_or_else(lacks_a_target, |it| it.table.is_none() && it.tool.is_none());
    spec.provider.is_model() && study.capabilities.is_empty() && study.proposal.is_none() && is_free
}

/// The model's criteria are added to the person's own, or to the default, and so can only tighten.
fn adopt(study: &Study, proposed: Proposed, has_table: bool, usage: ModelUsage) -> Study {
    let mut study = study.clone();
    study.capabilities = proposed.capabilities;
    if has_table {
        if proposed.target.is_some() && study.acceptance.is_empty() {
            study.acceptance.push(default_goal());
        }
        study.target = Some(proposed.target.unwrap_or_else(|| NO_TARGET.to_owned()));
    }
    study.acceptance.extend(proposed.criteria);
    study.proposal = Some(Proposal {
        reason: proposed.reason,
        usage,
    });
    study
}
