//! A run's study again, to be changed and started anew.

use sa_record::{Code, InputSource, Problem, ReasonerKind, Study};

use crate::Runtime;

/// What a contract keeps of the study that it was leased from. It has the plan already.
pub(crate) fn as_kept(study: &Study) -> Box<Study> {
    let mut kept = study.clone();
    kept.reasoner.steps = Default::default();
    kept.inputs
        .values_mut()
        .for_each(|it| (it.path, it.attachment) = (None, None));
    kept.into()
}

impl Runtime {
    /// Its inputs come as attachments, from the run's own copies.
    pub fn copy_study(&self, run: &str) -> Result<Study, Problem> {
        let _in_place = self.stay_in_place()?;
        let folder = self.store.find_run(run)?;
        let run = folder.replay()?.state;
        let lacking = || {
            Problem::new(
                Code::NotFound,
                format!("Run {} does not hold its study.", run.id),
                "Write it anew.",
            )
        };
        let mut study = *run.contract.asked.clone().ok_or_else(lacking)?;
        if let Some(original) = run
            .contract
            .reproduces
            .filter(|_| study.reasoner.provider == ReasonerKind::Plan)
        {
            return self.copy_study(&original.to_string());
        }
        if study.reasoner.provider == ReasonerKind::Plan {
            study
                .reasoner
                .steps
                .clone_from(&run.contract.reasoner.steps);
        }
        // What a model proposed is now the person's own choice, and has been paid for.
        study.proposal = None;
        for input in &run.contract.inputs {
            let artifact = run
                .artifacts
                .iter()
                .find(|it| it.sha256 == input.sha256)
                .ok_or_else(lacking)?;
            let is_packed = artifact.kind == sa_record::kinds::SOLVER_BUNDLE
                && !input.file_name.ends_with(".zip");
            let name = input.file_name.clone() + if is_packed { ".zip" } else { "" };
            let source: &mut InputSource = study.inputs.entry(input.name.clone()).or_default();
            source.attachment = Some(folder.reattach(artifact, &name, &self.store)?.id);
        }
        Ok(study)
    }
}
