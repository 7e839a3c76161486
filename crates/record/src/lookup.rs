//! Finding things in a run's state.

use crate::{
    Answer, Artifact, ArtifactId, Call, Job, JobId, JobState, Move, Outcome, Phase, RunState, Step,
    ToolTask, kinds,
};

impl RunState {
    pub fn job(&self, id: JobId) -> Option<&Job> {
        self.jobs.get(id.0.checked_sub(1)?)
    }

    pub fn artifact(&self, id: ArtifactId) -> Option<&Artifact> {
        self.artifacts.get(id.0.checked_sub(1)?)
    }

    pub fn running_jobs(&self) -> impl Iterator<Item = &Job> {
        self.running.iter().filter_map(|&id| self.job(id))
    }

    /// The jobs that gave a decision's calls their results, in the order of the calls.
    pub fn jobs_of(&self, decision: usize) -> Vec<&Job> {
        let first = self.jobs.partition_point(|it| it.decision < decision);
        let jobs = self.jobs[first..]
            .iter()
            .take_while(|it| it.decision == decision);
        let mut jobs: Vec<&Job> = jobs
            .filter(|it| it.state != JobState::Interrupted)
            .collect();
        jobs.sort_by_key(|it| it.call);
        jobs
    }

    /// The job that made an artifact, if that was a call of `capability`.
    pub fn made_by(&self, artifact: &Artifact, capability: &str) -> Option<&Job> {
        self.job(artifact.job?)
            .filter(|job| job.capability == capability)
    }

    pub fn public_artifacts(&self) -> impl DoubleEndedIterator<Item = &Artifact> {
        self.artifacts.iter().filter(|it| it.is_public())
    }

    /// The public artifact with this id, or else the newest with this name.
    pub fn find_public(&self, id_or_name: &str) -> Option<&Artifact> {
        let by_id = id_or_name.parse().ok().and_then(|id| self.artifact(id));
        by_id
            .filter(|it| it.is_public())
            .or_else(|| self.public_artifacts().rfind(|it| it.name == id_or_name))
    }

    /// The newest public artifact of one of these types.
    pub fn newest(&self, kinds: &[&str]) -> Option<&Artifact> {
        self.public_artifacts()
            .rfind(|it| kinds.contains(&&*it.kind))
    }

    /// The working rows of a table study: the first public table, which the Runtime made itself.
    pub fn working_table(&self) -> Option<&Artifact> {
        self.contract.table.as_ref()?;
        self.public_artifacts().find(|it| it.kind == kinds::TABLE)
    }

    /// What the model said of its work when it finished.
    pub fn closing_words(&self) -> Option<&str> {
        match self.exchanges.last()?.answer.as_ref()? {
            Answer::Valid {
                decision: Move::Finish { reason },
            } => Some(reason),
            _ => None,
        }
    }

    pub fn awaits_a_decision(&self) -> bool {
        matches!(&self.phase, Phase::Waiting { question } if question == Move::AWAITED)
    }

    /// Whether the run has earned the tool that it was to leave, and not yet said what became of it.
    pub fn awaits_publication(&self) -> bool {
        let leaves_a_tool = matches!(
            self.contract.tool,
            Some(ToolTask::Predictor | ToolTask::SolverAdapter { .. })
        );
        let outcome = self.verdict.as_ref().map(|it| it.outcome);
        let leaves_a_tool = leaves_a_tool && self.contract.reproduces.is_none();
        leaves_a_tool && outcome == Some(Outcome::Succeeded) && self.publication.is_none()
    }

    /// One of the calls in [`Self::due`].
    pub fn due_call(&self, call: usize) -> &Call {
        &self.decisions[self.decisions.len() - 1].calls[call]
    }

    /// The plan's step that comes after every decision and question so far.
    pub fn next_step(&self) -> Option<&Step> {
        self.contract
            .reasoner
            .steps
            .get(self.decisions.len() + self.questions)
    }

    pub fn next_artifact(&self) -> ArtifactId {
        ArtifactId(self.artifacts.len() + 1)
    }

    pub fn next_job(&self) -> JobId {
        JobId(self.jobs.len() + 1)
    }
}
