//! Control: checks a package against the record before it is installed.
//!
//! It takes nothing from the publisher but the package and its attestation. It reads the log and
//! every artifact from the disk again, and works out for itself what the package should hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use sa_plugins::{Declaration, Files, declaration};
use sa_record::{
    AccessRole, Artifact, Capability, CapabilitySpec, Clearance, Code, Digest, Interface, Job,
    JobContext, JobOutput, JobState, ModelCard, Permissions, Problem, Publication, RunState, Score,
    Tool, ToolTask, kinds, names,
};
use sa_store::{RunFolder, Store};
use serde::de::DeserializeOwned;

use crate::adapter::{INPUTS, Validation};
use crate::package::{ENTRYPOINT, MANIFEST, README, TEMPLATE, template};
use crate::predictor::{EXAMPLE, Predictor};
use crate::publisher::{CARD, EVALUATION};
use crate::{Attestation, Attested, External, attestation, fields};

/// `runtime.solver_adapter.check`, on which a solver's study is accepted.
pub(crate) struct CheckAdapter(pub Arc<Store>);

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
    fn predictor(&mut self) -> Result<(), Problem> {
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

    fn adapter(&mut self) -> Result<(), Problem> {
        let run = self.run;
        let was_given = |input, it: &Artifact| {
            let mut jobs = run
                .jobs
                .iter()
                .filter(|it| it.capability == names::PUBLISH_ADAPTER);
            jobs.any(|job| {
                job.state == JobState::Succeeded && job.artifact_inputs.get(input) == Some(&it.id)
            })
        };
        let [bundle, source, record] = INPUTS.map(|[input, kind, path]| {
            self.source(input, Some(path), |it| {
                it.kind == kind && was_given(input, it)
            })
        });
        let (bundle, source, record) = (bundle?, source?, record?);
        let attached = run
            .contract
            .inputs
            .iter()
            .any(|it| it.sha256 == bundle.sha256);
        require(attached, "its solver is not the attached one")?;
        let smoke_test = run
            .made_by(record, names::EXECUTE)
            .filter(|it| has(it, bundle) && has(it, source));
        let smoke_test = smoke_test
            .ok_or_else(|| rejected("its validation comes from no smoke test of these files"))?;
        let validation: Validation = self.read(record)?;
        let validated = (
            validation.solver_bundle_sha256,
            validation.adapter_source_sha256,
        );
        let passed = validation.passed && validation.interface == Interface::SolverAdapter;
        require(
            passed && validated == (bundle.sha256, source.sha256),
            "these files did not pass validation",
        )?;
        let (tool, allowed) = (self.tool, &run.contract.permissions);
        let runs = tool.files.values().map(String::as_str);
        let same_code = runs.eq([INPUTS[0][2], &validation.solver_executable, INPUTS[1][2]]);
        let packages = smoke_test
            .outputs
            .get("packages")
            .cloned()
            .unwrap_or_else(|| Vec::<String>::new().into());
        let same_packages = packages == serde_json::Value::from(self.declared.dependencies.clone());
        require(
            same_code && same_packages && tool.has_study_code,
            "its manifest runs other code than was tried",
        )?;
        let needs = (tool.permissions.network, &tool.permissions.read_paths);
        require(
            needs == (allowed.network, &allowed.read_paths),
            "it asks for other permissions than it was tried with",
        )?;
        require(self.attested.metrics.is_empty(), "it claims a metric")?;
        require(
            self.attested.binary_review.is_some(),
            "it does not say whether its solver was looked at",
        )
    }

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
        self.copies.insert(
            TEMPLATE.to_owned(),
            Digest::of(template(self.tool.interface)),
        );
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

pub(crate) fn spec() -> CapabilitySpec {
    CapabilitySpec {
        name: names::CHECK_ADAPTER.to_owned(),
        description: "Control: checks a solver's package against the record. It shows where each \
            file came from, not that the solver is right or safe."
            .to_owned(),
        access_role: AccessRole::TrustedEvaluator,
        input_schema: fields(serde_json::json!({"type": "object", "additionalProperties": false})),
        artifact_inputs: [(names::CANDIDATE.to_owned(), kinds::PACKAGE.to_owned())].into(),
        metric_outputs: vec![names::ADAPTER_CHECKED.to_owned()],
        tags: vec!["solver".to_owned()],
        ..CapabilitySpec::default()
    }
}

impl Capability for CheckAdapter {
    fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let run = job.record()?;
        let package = job.artifact(names::CANDIDATE);
        let package = package.filter(|it| run.made_by(it, names::PUBLISH_ADAPTER).is_some());
        let package = package.ok_or_else(|| rejected("the publisher did not make it"))?;
        check_recorded(&self.0.find_run(&run.id.to_string())?, package)?;
        Ok(JobOutput {
            metrics: [(names::ADAPTER_CHECKED.to_owned(), 1.0)].into(),
            ..JobOutput::default()
        })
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
