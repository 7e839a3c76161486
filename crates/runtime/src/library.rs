//! The text that `knowledge.search` may see. Nothing in it can tell of this run's sealed rows.

use sa_record::{Artifact, Clearance, Contract, Document, Problem, RunState, kinds};
use sa_store::RunFolder;

use crate::Runtime;

const EARLIER_RUNS: usize = 200;
const MAX_DOCUMENT_BYTES: u64 = 4 << 20;

impl Runtime {
    pub(crate) fn library(&self, folder: &RunFolder) -> Result<Vec<Document>, Problem> {
        let own = folder.replay()?.state;
        let mut library = documents(folder, &own, "this run")?;
        let ended = self.list()?.into_iter().filter(|run| run.state.is_final());
        for run in ended.take(EARLIER_RUNS) {
            let read = self
                .store
                .find_run(&run.run_id.to_string())
                .and_then(|folder| {
                    let other = folder.replay()?.state;
                    match shares_an_input(&own.contract, &other.contract) {
                        true => Ok(Vec::new()),
                        false => documents(&folder, &other, &format!("run {}", other.id)),
                    }
                });
            // Another run's damage is no concern of this one.
            library.extend(read.unwrap_or_default());
        }
        Ok(library)
    }
}

fn shares_an_input(a: &Contract, b: &Contract) -> bool {
    let same_table = a
        .table
        .as_ref()
        .zip(b.table.as_ref())
        .is_some_and(|(a, b)| a.sha256 == b.sha256);
    same_table
        || a.inputs
            .iter()
            .any(|one| b.inputs.iter().any(|other| one.sha256 == other.sha256))
}

fn documents(folder: &RunFolder, run: &RunState, whose: &str) -> Result<Vec<Document>, Problem> {
    let is_text = |it: &&Artifact| {
        let is_report = it.kind == kinds::REPORT && it.name == "report.md";
        (is_report || it.kind == kinds::TEXT) && it.size <= MAX_DOCUMENT_BYTES
    };
    let read = |artifact: &Artifact| {
        Ok(Document {
            source: format!("{} of {whose}", artifact.name),
            text: String::from_utf8_lossy(&folder.read(artifact, Clearance::PUBLIC)?).into_owned(),
        })
    };
    run.public_artifacts().filter(is_text).map(read).collect()
}
