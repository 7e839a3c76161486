//! Every ending: the verdict, and then the report.

use sa_record::{
    ArtifactId, Clearance, Code, Ending, Event, Law, Problem, RunState, Score, Verdict, kinds,
};
use sa_science::ReportFile;
use sa_store::{RunFolder, RunWriter};
use sa_tables::Table;

use super::job::Made;
use super::sealed::{parse_candidate, working_table};
use crate::Runtime;

/// Records the verdict on `ending`, unless one was recorded before a crash, and ends the run.
pub(super) fn close(
    runtime: &Runtime,
    writer: &mut RunWriter,
    ending: Ending,
) -> Result<(), Problem> {
    let folder = writer.folder().clone();
    let source = working_table(writer.state()).cloned();
    let read = |it| Table::from_csv(&folder.read(it, Clearance::PUBLIC)?);
    let working = source.as_ref().map(read).transpose()?;
    if writer.state().verdict.is_none() {
        let verdict = judge(runtime, &folder, writer.state(), working.as_ref(), ending)?;
        writer.append(Event::Judged {
            verdict: Box::new(verdict),
        })?;
    }
    // The report quotes the log's digest, so the log must be durable first.
    writer.sync()?;
    let run = writer.state();
    let inputs: Vec<ArtifactId> = source
        .iter()
        .map(|it| it.id)
        .chain(run.score().candidate)
        .collect();
    let mut artifacts = Vec::new();
    for (file, n) in closing_files(run, working.as_ref())?
        .into_iter()
        .zip(run.artifacts.len() + 1..)
    {
        runtime
            .store
            .copy_report(run.id, &file.name, &file.content)?;
        let made = Made {
            blob: folder.put(Clearance::PUBLIC.taint(), &mut &file.content[..])?,
            name: file.name,
            kind: file.kind.to_owned(),
        };
        artifacts.push(made.into_artifact(ArtifactId(n), Clearance::PUBLIC, None, inputs.clone()));
    }
    writer.append(Event::Ended { artifacts })
}

/// The report, and beside it any formula as a script.
fn closing_files(run: &RunState, working: Option<&Table>) -> Result<Vec<ReportFile>, Problem> {
    let mut files = sa_science::report(run, working)?;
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
    let (Some(study), Some(working), Some(candidate)) = (&run.contract.table, working, candidate)
    else {
        return Ok(None);
    };
    let candidate = parse_candidate(&folder.read(candidate, Clearance::PUBLIC)?)?;
    sa_science::describe(&candidate, study, working).map(Some)
}
