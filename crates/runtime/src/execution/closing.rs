//! Every ending: the verdict, any tool that it earns, and then the report.

use sa_record::{
    Artifact, ArtifactId, Clearance, Code, Ending, Event, Law, Problem, Publication, RunState,
    Score, ToolTask, Verdict, kinds, names,
};
use sa_science::ReportFile;
use sa_store::RunFolder;
use sa_tables::Table;
use sa_tools::Frozen;

use super::Driver;
use super::sealed::parse_candidate;
use crate::Runtime;
use crate::cluster::Exchange;

impl Driver {
    /// Records the verdict on `ending`, unless one was recorded before a crash, and ends the run.
    pub(super) fn close(&mut self, ending: Ending) -> Result<(), Problem> {
        self.cancel_on_cluster()?;
        let (folder, run) = (self.writer.folder().clone(), self.writer.state());
        let read = |it: &Artifact| folder.read(it, Clearance::PUBLIC);
        let working = run
            .working_table()
            .map(|it| Table::from_csv(&read(it)?))
            .transpose()?;
        if run.verdict.is_none() {
            let verdict = judge(&self.runtime, &folder, run, working.as_ref(), ending)?.into();
            self.writer.append(Event::Judged { verdict })?;
        }
        if self.writer.state().awaits_publication() && !self.publish()? {
            let cause = self.obstacle.take();
            return self.writer.append(Event::Paused { cause });
        }
        // The report quotes the log's digest, so the log must be durable first.
        self.writer.sync()?;
        let (run, store) = (self.writer.state(), &self.runtime.store);
        let candidate = run.score().candidate.and_then(|id| run.artifact(id));
        let fitted = candidate.and_then(|it| Frozen::of(run, it).ok()?.fitted);
        let fitted = fitted.map(|it| Table::from_csv(&read(&it)?)).transpose()?;
        let files = closing_files(run, working.as_ref(), fitted.as_ref())?;
        for file in &files {
            store.copy_report(run.id, &file.name, &file.content)?;
        }
        let applies = matches!(run.contract.tool, Some(ToolTask::Apply { .. }));
        if let Some(table) = run.find_public(names::PREDICTIONS_CSV).filter(|_| applies) {
            store.copy_report(run.id, &table.name, &read(table)?)?;
        }
        if let Some(Publication::Published { plugin, .. }) = &run.publication {
            for (path, model) in sa_tools::exported(run) {
                if let Some(name) = path.strip_prefix("model/") {
                    store.copy_model(plugin, name, &read(model)?)?;
                }
            }
        }
        let source = run.working_table().map(|it| it.id);
        let inputs: Vec<ArtifactId> = source.into_iter().chain(run.score().candidate).collect();
        let files = files.into_iter().map(|it| (it.name, it.kind, it.content));
        let artifacts = self.store_own(files, &inputs)?;
        self.writer.append(Event::Ended { artifacts })?;
        Exchange::of(self.writer.state()).inspect(Exchange::remove);
        Ok(())
    }
}

/// The report, and beside it any formula as a script.
fn closing_files(
    run: &RunState,
    working: Option<&Table>,
    fitted: Option<&Table>,
) -> Result<Vec<ReportFile>, Problem> {
    let mut files = sa_science::report(run, working, fitted)?;
    let law = run
        .verdict
        .as_ref()
        .and_then(|verdict| verdict.law.as_ref());
    files.extend(
        law.zip(run.contract.table.as_ref())
            .map(|(law, table)| ReportFile {
                name: "predict.py".to_owned(),
                kind: kinds::SOURCE,
                content: sa_science::inference_source(law, table).into_bytes(),
            }),
    );
    Ok(files)
}

fn judge(
    runtime: &Runtime,
    folder: &RunFolder,
    run: &RunState,
    working: Option<&Table>,
    ending: Ending,
) -> Result<Verdict, Problem> {
    let score = Score::of(run);
    let mut looks = run.spending.evaluations.used;
    if let Some(table) = &run.contract.table {
        looks += runtime.looks(table.sha256, Some(run.id))?;
    }
    let law = match describe(folder, run, &score, working) {
        Err(problem) if matches!(problem.code, Code::Storage | Code::Damaged) => {
            return Err(problem);
        }
        // A formula that cannot be applied to the working rows is no law; its job says why.
        described => described.unwrap_or(None),
    };
    Ok(Verdict::new(run, ending, score, law, looks))
}

fn describe(
    folder: &RunFolder,
    run: &RunState,
    score: &Score,
    working: Option<&Table>,
) -> Result<Option<Law>, Problem> {
    let candidate = score.candidate.and_then(|id| run.artifact(id));
    let candidate = candidate.and_then(|it| match &*it.kind {
        kinds::FORMULA => Some(it.clone()),
        _ => Frozen::of(run, it).ok()?.formula,
    });
    let (Some(study), Some(working), Some(candidate)) = (&run.contract.table, working, candidate)
    else {
        return Ok(None);
    };
    let candidate = parse_candidate(&folder.read(&candidate, Clearance::PUBLIC)?)?;
    sa_science::describe(&candidate, study, working).map(Some)
}
