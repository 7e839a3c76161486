//! The scientific export of a successful run: an RO-Crate for reviewers, with nothing private.

mod metadata;

use std::collections::BTreeMap;
use std::path::PathBuf;

use sa_record::{
    Action, Artifact, Clearance, Code, Contract, Digest, Problem, RunState, State, json_excess,
    kinds, study_json_excess,
};
use sa_store::{Bundle, BundleWriter, FileDigest, Replay, RunFolder};
use sa_tools::Frozen;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::verification::{check_verdict, find_digest};
use crate::{Runtime, ZipKind, ZipVerification};

pub(crate) const MANIFEST: &str = "ro-crate-metadata.json";
const CONTRACT: &str = "record/contract.json";
const LOG: &str = "record/events.jsonl";

impl Runtime {
    pub fn export(&self, run: &str) -> Result<PathBuf, Problem> {
        self.task("storage", |_| {
            let folder = self.store.find_run(run)?;
            self.require(&folder, &[Action::Export], "exported")?;
            let replay = folder.replay()?;
            let name = PathBuf::from(format!("{}.crate.zip", folder.id()));
            let written = self
                .store
                .write_bundle(&name, |zip| write(zip, &folder, &replay))?;
            Ok(written.0)
        })
    }
}

/// Checks every file against the crate's metadata, the log against its chain, and every file
/// that the log speaks of against the log.
pub(crate) fn verify(
    bundle: &mut Bundle,
    kept: Option<Digest>,
) -> Result<ZipVerification, Problem> {
    let listing = metadata::read(&read_json(bundle, MANIFEST, json_excess)?);
    let (id, files, metrics) = listing.ok_or_else(|| bundle.damaged("its metadata name no run"))?;
    bundle.check_names(MANIFEST, &files)?;
    files.iter().try_for_each(|file| bundle.check(file, None))?;
    let log = files.iter().find(|file| file.path == LOG);
    let log = log.ok_or_else(|| bundle.damaged("it has no log"))?;
    let contract: Contract = read_json(bundle, CONTRACT, study_json_excess)?;
    let log_digest = bundle.with_log(id, log, |folder, replay| {
        check_against_log(folder, &replay, &files)?;
        if contract != *replay.state.contract || metrics != replay.state.score().metrics {
            let what = format!("{CONTRACT} or a metric in {MANIFEST}");
            return Err(folder.damaged(format_args!("{what} is not what the log recorded")));
        }
        kept.map(|digest| find_digest(&replay, digest))
            .transpose()?;
        Ok(replay.state.log_digest)
    })?;
    Ok(ZipVerification {
        kind: ZipKind::Export,
        files: files.len(),
        runs: vec![id],
        damaged_runs: Vec::new(),
        log_digest: Some(log_digest),
    })
}

/// Anyone may have made the ZIP, so its JSON is measured before it is parsed.
fn read_json<T: DeserializeOwned>(
    bundle: &mut Bundle,
    name: &str,
    excess: fn(&[u8]) -> Option<&'static str>,
) -> Result<T, Problem> {
    let json: Box<RawValue> = bundle.manifest(name)?;
    if let Some(limit) = excess(json.get().as_bytes()) {
        let message = format!("The export's {name} is over the limit of {limit}.");
        return Err(Problem::new(
            Code::TooLarge,
            message,
            "Use another copy of it.",
        ));
    }
    serde_json::from_str(json.get())
        .map_err(|why| bundle.damaged(format_args!("{name} cannot be read ({why})")))
}

fn check_against_log(
    folder: &RunFolder,
    replay: &Replay,
    files: &[FileDigest],
) -> Result<(), Problem> {
    let run = &replay.state;
    if run.state(false) != State::Succeeded {
        return Err(folder.damaged("its log does not end in success"));
    }
    check_verdict(folder, run)?;
    for (path, artifact) in selection(run) {
        if !files
            .iter()
            .any(|it| it.path == path && it.blob.sha256 == artifact.sha256)
        {
            return Err(folder.damaged(format_args!("{path} is not what the log recorded")));
        }
    }
    Ok(())
}

fn write(zip: &mut BundleWriter, folder: &RunFolder, replay: &Replay) -> Result<(), Problem> {
    let run = &replay.state;
    for (path, artifact) in selection(run) {
        let mut content = folder.open(artifact, Clearance::PUBLIC)?;
        zip.add(&path, &mut content, artifact.size, false)?;
    }
    zip.add_json(CONTRACT, &run.contract)?;
    let (mut log, size) = folder.log_bytes(replay)?;
    zip.add(LOG, &mut log, size, false)?;
    let metadata = metadata::describe(run, &zip.files);
    zip.add_json(MANIFEST, &metadata).map(drop)
}

/// The report, the result, and what the jobs that earned the verdict made, by path in the crate.
fn selection(run: &RunState) -> BTreeMap<String, &Artifact> {
    let score = run.score();
    let mut deciding: Vec<_> = score.checks.iter().filter_map(|check| check.job).collect();
    if deciding.is_empty() {
        deciding.extend(
            run.jobs
                .iter()
                .rfind(|job| !job.artifacts.is_empty())
                .map(|job| job.id),
        );
    }
    let is_report =
        |it: &Artifact| it.job.is_none() && [kinds::REPORT, kinds::PLOT].contains(&&*it.kind);
    let tool = sa_tools::exported(run);
    let accepted = score
        .candidate
        .and_then(|id| run.artifact(id))
        .filter(|_| tool.is_empty());
    let frozen = accepted.and_then(|it| Frozen::of(run, it).ok());
    let is_frozen = |id| {
        frozen
            .iter()
            .any(|it| it.files.values().any(|file| file.id == id))
    };
    let place = |it: &Artifact| match it.job {
        _ if is_report(it) => Some(it.name.clone()),
        None if it.name == "predict.py" && it.kind == kinds::SOURCE => {
            Some("model/predict.py".to_owned())
        }
        _ if accepted == Some(it) && it.kind == kinds::FORMULA => {
            Some("model/formula.json".to_owned())
        }
        _ if accepted == Some(it) || is_frozen(it.id) => {
            Some(format!("model/{}", file_name(&it.name)))
        }
        Some(job) if deciding.contains(&job) => {
            Some(format!("results/{}-{}", it.id, file_name(&it.name)))
        }
        _ => None,
    };
    let placed = run
        .public_artifacts()
        .filter_map(|it| Some((place(it)?, it)));
    let path = |path: &str| {
        path.split('/')
            .map(file_name)
            .fold("tool".to_owned(), |all, it| all + "/" + &it)
    };
    placed
        .chain(tool.iter().map(|(at, it)| (path(at), *it)))
        .collect()
}

/// A plugin chose this name, and it must unpack on any system and stand in a URL.
fn file_name(name: &str) -> String {
    name.replace(
        |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c),
        "_",
    )
}
