//! What Control requires of a predictor's package: that it is what was scored.

use sa_record::{Artifact, Job, ModelCard, Permissions, Problem, Score, kinds, names};

use super::{Audit, has, rejected, require};
use crate::predictor::{EXAMPLE, Predictor};
use crate::publisher::{CARD, EVALUATION};

impl Audit<'_> {
    pub(super) fn predictor(&mut self) -> Result<(), Problem> {
        let (run, score) = (self.run, Score::of(self.run));
        let candidate = score.candidate.and_then(|id| run.artifact(id));
        let candidate = candidate.filter(|_| score.is_accepted());
        let candidate = candidate.ok_or_else(|| rejected("the run has no accepted predictor"))?;
        let freezing = run.made_by(candidate, names::FREEZE);
        let freezing = freezing.ok_or_else(|| rejected("the accepted result was never frozen"))?;
        self.source(kinds::PREDICTOR, None, |it| it.id == candidate.id)?;
        self.source("working_rows", None, |it| Some(it) == run.working_table())?;
        let predictor: Predictor = self.read(candidate)?;
        let mut code = Vec::new();
        for (role, file) in &predictor.files {
            let is_it = |it: &Artifact| it.sha256 == file.sha256 && has(freezing, it);
            code.push(self.source(role, Some(&file.path), is_it)?);
        }
        for (role, name) in EXAMPLE {
            self.source(role, Some(name), |it| {
                it.job == candidate.job && it.name == name
            })?;
        }
        let mut evaluators: Vec<&Job> = score
            .checks
            .iter()
            .filter_map(|it| run.job(it.job?))
            .collect();
        evaluators.sort_by_key(|it| it.id);
        evaluators.dedup_by_key(|it| it.id);
        let was_scored = |it: &Artifact| evaluators.iter().all(|job| has(job, it));
        require(
            code.into_iter().chain([candidate]).all(was_scored),
            "other files were scored",
        )?;
        self.source("sealed_rows", None, |it| {
            !it.is_public() && it.job.is_none() && was_scored(it)
        })?;
        for job in &evaluators {
            let first = run.artifacts.iter().find(|it| it.job == Some(job.id));
            self.source(&format!("accepted_output_{}", job.id), None, |it| {
                Some(it) == first
            })?;
        }
        let [evaluation, card] = [EVALUATION, CARD].map(|(role, name)| {
            self.source(role, Some(name), |it| it.job.is_none() && it.name == name)
        });
        require(
            self.read::<Score>(evaluation?)? == score,
            "its evaluation is not the recorded one",
        )?;
        let card: ModelCard = self.read(card?)?;
        for (metrics, whose) in [
            (&self.attested.metrics, "attested"),
            (&card.metrics, "card's"),
        ] {
            let mut names = score.metrics.keys().chain(metrics.keys());
            let changed = names.find(|it| metrics.get(*it) != score.metrics.get(*it));
            changed.map_or(Ok(()), |it| {
                Err(rejected(&format!(
                    "the {whose} metric `{it}` is not the recorded one"
                )))
            })?;
        }
        let (tool, declared) = (self.tool, self.declared);
        require(
            tool.card.as_ref() == Some(&card),
            "its manifest has another model card",
        )?;
        let is_frozen = |(role, path): (&String, &String)| {
            predictor.files.get(role).is_some_and(|it| it.path == *path)
        };
        let same_code =
            tool.files.iter().all(is_frozen) && tool.has_study_code == predictor.has_study_code;
        require(
            same_code && declared.dependencies == predictor.requirements,
            "its manifest runs other code than was scored",
        )?;
        require(
            tool.permissions == Permissions::default(),
            "it asks for permissions",
        )
    }
}
