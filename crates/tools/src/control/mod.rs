//! Control: checks a package against the record before it is installed.
//!
//! It takes nothing from the publisher but the package and its attestation. It reads the log and
//! every artifact from the disk again, and works out for itself what the package should hold.

mod adapter;
mod predictor;

use std::collections::BTreeMap;

use sa_plugins::{Declaration, Files, declaration};
use sa_record::{
    AccessRole, Artifact, CapabilitySpec, Clearance, Code, Digest, Interface, Job, Problem,
    Publication, RunState, Tool, ToolTask,
};
use sa_store::RunFolder;
use serde::de::DeserializeOwned;

pub(crate) use self::adapter::{CheckAdapter, spec};
use crate::package::{ENTRYPOINT, MANIFEST, README, templates};
use crate::{Attestation, Attested, External, attestation};

/// A run as the disk has it, and what it says that the package should be.
struct Audit<'a> {
    folder: &'a RunFolder,
    run: &'a RunState,
    attested: &'a Attestation,
    declared: &'a Declaration,
    tool: &'a Tool,
    /// The files that are copies of a source, by path, and the sources that have been accounted for.
    copies: BTreeMap<String, Digest>,
    roles: usize,
}

/// Checks a package that the run has recorded. Gives its bytes, and what publishing them would be.
pub fn check_recorded(
    folder: &RunFolder,
    package: &Artifact,
) -> Result<(Vec<u8>, Publication), Problem> {
    let run = folder.replay()?.state;
    let mut later = run.artifacts.iter().skip(package.id.0);
    let external = later.find(|it| it.job == package.job && it.name == attestation::FILE);
    let external = external.ok_or_else(|| rejected("it has no external attestation"))?;
    let [zip, external] = [package, external].map(|it| folder.read(it, Clearance::PUBLIC));
    let zip = zip?;
    check(folder, &zip, &external?).map(|publication| (zip, publication))
}

pub fn check(folder: &RunFolder, zip: &[u8], external: &[u8]) -> Result<Publication, Problem> {
    let run = &folder.replay()?.state;
    require(
        run.contract.permissions.publish_plugins,
        "the contract does not permit `publish_plugins`",
    )?;
    let External {
        package_sha256,
        embedded: attested,
    } = &parse("external attestation", external)?;
    require(
        *package_sha256 == Digest::of(zip),
        "it is not the ZIP that was attested",
    )?;
    require(attested.run_id == run.id, "it is attested for another run")?;
    let mut files = Files::unzip(zip)?;
    let embedded = files.by_path.remove(attestation::FILE).map(|it| it.bytes);
    let embedded: Attestation = parse("embedded attestation", &embedded.unwrap_or_default())?;
    require(embedded == *attested, "its two attestations differ")?;
    let found = files
        .by_path
        .iter()
        .map(|(path, it)| (path.clone(), Digest::of(&it.bytes)));
    same_files(&found.collect(), &attested.files, "is not as attested")?;

    let declared = &declaration(files)?;
    let tool = declared
        .tool
        .as_ref()
        .ok_or_else(|| rejected("its manifest declares no tool"))?;
    let is_plain = |it: &CapabilitySpec| {
        it.access_role == AccessRole::Research && it.metric_outputs.is_empty()
    };
    let capability = match &declared.capabilities[..] {
        [only] if is_plain(only) && only.name.starts_with(&declared.id) => only.name.clone(),
        _ => {
            return Err(rejected(
                "it must offer one capability of its own, with no say in a verdict",
            ));
        }
    };
    require(
        declared.entrypoint == ENTRYPOINT,
        "its entrypoint is not the template",
    )?;
    require(
        (tool.run_id, tool.interface) == (run.id, attested.interface),
        "its manifest is of another tool",
    )?;
    let mut audit = Audit {
        folder,
        run,
        attested,
        declared,
        tool,
        copies: BTreeMap::new(),
        roles: 0,
    };
    match (&run.contract.tool, tool.interface) {
        (Some(ToolTask::Predictor), Interface::Predictor) => audit.predictor()?,
        (Some(ToolTask::SolverAdapter { .. }), Interface::SolverAdapter) => audit.adapter()?,
        _ => return Err(rejected("the contract asks for no such tool")),
    }
    audit.nothing_else()?;
    Ok(Publication::Published {
        plugin: declared.id.clone(),
        capability,
        interface: tool.interface,
        sha256: *package_sha256,
    })
}

impl<'a> Audit<'a> {
    /// The artifact attested for `role`, once it is seen to be whole and to `fit`.
    fn source(
        &mut self,
        role: &str,
        copy: Option<&str>,
        fits: impl Fn(&Artifact) -> bool,
    ) -> Result<&'a Artifact, Problem> {
        let attested = self.attested.sources.get(role);
        let recorded = attested.and_then(|it| self.run.artifact(it.id));
        let artifact = recorded.filter(|it| attested == Some(&Attested::from(*it)) && fits(it));
        let artifact = artifact
            .ok_or_else(|| rejected(&format!("the attested `{role}` is not the recorded one")))?;
        self.folder.check_all(std::slice::from_ref(artifact))?;
        require(
            copy.is_none() || artifact.is_public(),
            "it would hold something private",
        )?;
        self.copies
            .extend(copy.map(|path| (path.to_owned(), artifact.sha256)));
        self.roles += 1;
        Ok(artifact)
    }

    fn nothing_else(mut self) -> Result<(), Problem> {
        require(
            self.roles == self.attested.sources.len(),
            "it attests a source that it cannot have",
        )?;
        let fixed = templates(self.tool.interface);
        self.copies
            .extend(fixed.map(|(path, code)| (path.to_owned(), Digest::of(code))));
        let mut files = self.attested.files.clone();
        files.retain(|path, _| path != MANIFEST && path != README);
        same_files(
            &files,
            &self.copies,
            "is not a recorded artifact or the fixed template",
        )
    }

    fn read<T: DeserializeOwned>(&self, artifact: &Artifact) -> Result<T, Problem> {
        parse(
            &artifact.name,
            &self.folder.read(artifact, Clearance::PUBLIC)?,
        )
    }
}

/// Whether a job was given an artifact, or made it.
fn has(job: &Job, artifact: &Artifact) -> bool {
    artifact.job == Some(job.id) || job.artifact_inputs.values().any(|it| *it == artifact.id)
}

fn same_files(
    found: &BTreeMap<String, Digest>,
    expected: &BTreeMap<String, Digest>,
    flaw: &str,
) -> Result<(), Problem> {
    let mut paths = found.keys().chain(expected.keys());
    let differing = paths.find(|it| found.get(*it) != expected.get(*it));
    differing.map_or(Ok(()), |path| Err(rejected(&format!("`{path}` {flaw}"))))
}

fn parse<T: DeserializeOwned>(what: &str, json: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(json)
        .map_err(|cause| rejected(&format!("its {what} cannot be read ({cause})")))
}

fn require(holds: bool, otherwise: &str) -> Result<(), Problem> {
    holds.then_some(()).ok_or_else(|| rejected(otherwise))
}

fn rejected(why: &str) -> Problem {
    let hint = "Nothing was installed. `scientific-agent verify` checks the run's record.";
    Problem::new(
        Code::Refused,
        format!("Control rejects the package: {why}."),
        hint,
    )
}
