//! What Control requires of a solver's package: that it is what was tried.

use std::sync::Arc;

use sa_record::{
    AccessRole, Artifact, Capability, CapabilitySpec, Interface, JobContext, JobOutput, JobState,
    Problem, fields, kinds, names,
};
use sa_store::Store;

use super::{Audit, check_recorded, has, rejected, require};
use crate::adapter::{INPUTS, Validation};

/// `runtime.solver_adapter.check`, on which a solver's study is accepted.
pub(crate) struct CheckAdapter(pub Arc<Store>);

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

impl Audit<'_> {
    pub(super) fn adapter(&mut self) -> Result<(), Problem> {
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
}
