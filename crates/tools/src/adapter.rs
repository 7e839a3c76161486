//! `runtime.solver_adapter.publish`: packs a solver with its `file-solver-adapter-v1` adapter.

use std::collections::BTreeMap;
use std::sync::Arc;

use sa_plugins::Files;
use sa_record::{
    Artifact, Capability, CapabilitySpec, Digest, Fields, Interface, Job, JobContext, JobOutput,
    Metrics, Permissions, Problem, RunState, Solver, Tool, ToolTask, fields, kinds, names, suggest,
};
use serde::Deserialize;
use serde_json::json;

use crate::package::{Blueprint, fill, inert, plugin_id, zip_name};
use crate::{Attestation, ExternalBinarySecurityReviewer};

/// Each artifact input, its type, and its file in the package.
pub(crate) const INPUTS: [[&str; 3]; 3] = [
    ["solver_bundle", kinds::SOLVER_BUNDLE, "solver.zip"],
    ["adapter_source", kinds::SOURCE, "adapter/adapter.py"],
    ["validation", kinds::JSON, "validation.json"],
];
const DESCRIPTION: &str = "Packs the solver and your adapter as a plugin. `adapter_source` is a \
    Python script that is run as `python ADAPTER --solver-root FOLDER --solver-executable PATH \
    --input in.json --output out.json`; both files hold a JSON object. `validation` is the JSON \
    that your smoke test wrote in execution.local.run, given the bundle and that adapter: \
    {\"interface\": \"file-solver-adapter-v1\", \"passed\": true, \"solver_bundle_sha256\", \
    \"adapter_source_sha256\", \"solver_executable\": its path in the bundle, \"description\", \
    \"example\": an input, \"input_schema\": a JSON Schema}.";

pub(crate) struct Publish(pub Arc<dyn ExternalBinarySecurityReviewer>);

/// What a smoke test says of itself. It is no proof that the solver ran.
#[derive(Deserialize)]
pub(crate) struct Validation {
    pub interface: Interface,
    pub passed: bool,
    pub solver_bundle_sha256: Digest,
    pub adapter_source_sha256: Digest,
    pub solver_executable: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    example: Fields,
    #[serde(default)]
    input_schema: Fields,
}

pub(crate) fn spec() -> CapabilitySpec {
    CapabilitySpec {
        name: names::PUBLISH_ADAPTER.to_owned(),
        description: DESCRIPTION.to_owned(),
        input_schema: fields(json!({"type": "object", "additionalProperties": false})),
        artifact_inputs: INPUTS
            .map(|[input, kind, _]| (input.to_owned(), kind.to_owned()))
            .into(),
        tags: vec!["solver".to_owned()],
        ..CapabilitySpec::default()
    }
}

impl Capability for Publish {
    fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let run = job.record()?;
        let contract = &run.contract;
        let (Some(ToolTask::SolverAdapter { input, solver }), true) =
            (&contract.tool, contract.permissions.publish_plugins)
        else {
            let hint = "Attach a solver's folder, and allow publishing (`publish_plugins`).";
            return Err(Problem::job_failed(
                "The contract does not permit publishing an adapter.",
                hint,
            ));
        };
        let given = INPUTS.map(|[input, ..]| job.artifact(input));
        let [Some(bundle), Some(source), Some(record)] = given else {
            return Err(Problem::internal("the publisher lacks an input"));
        };
        let validation: Validation = serde_json::from_slice(&job.read(INPUTS[2][0])?)
            .map_err(|it| refusal(format!("it is not a validation record: {it}")))?;
        validation.check(bundle, source, solver)?;
        let smoke_test = smoke_test(&run, bundle, source, record)?;
        let review = self.0.review(&job.read(INPUTS[0][0])?, solver)?;

        let (mut files, mut sources) = (Files::default(), BTreeMap::new());
        for ([input, _, path], artifact) in INPUTS.into_iter().zip([bundle, source, record]) {
            files.add(path, &job.read(input)?[..], false)?;
            sources.insert(input.to_owned(), artifact.into());
        }
        let outputs = fields(json!({"binary_review": review}));
        let blueprint = Blueprint {
            files,
            ..blueprint(&run, input, validation, smoke_test, &review.status)
        };
        let attestation = Attestation {
            interface: Interface::SolverAdapter,
            run_id: run.id,
            sources,
            metrics: Metrics::new(),
            binary_review: Some(review),
            files: BTreeMap::new(),
        };
        for made in blueprint.build(attestation)? {
            job.create(&made.name, made.kind, &mut &made.content[..])?;
        }
        Ok(JobOutput {
            outputs,
            ..JobOutput::default()
        })
    }
}

impl Validation {
    fn check(&self, bundle: &Artifact, source: &Artifact, solver: &Solver) -> Result<(), Problem> {
        let programs = solver
            .executables
            .iter()
            .filter(|it| it.runs_here)
            .map(|it| &*it.path);
        let executable = &self.solver_executable;
        let flaw = if self.interface != Interface::SolverAdapter {
            "its interface is not file-solver-adapter-v1".to_owned()
        } else if !self.passed {
            "it says that the smoke test did not pass".to_owned()
        } else if self.solver_bundle_sha256 != bundle.sha256 {
            format!("it is of another bundle than {}", bundle.sha256)
        } else if self.adapter_source_sha256 != source.sha256 {
            format!("it is of another adapter than `{}`", source.name)
        } else if !programs.clone().any(|it| it == executable) {
            let mut problem = refusal(format!(
                "`{executable:.200}` is not a program of the bundle that runs here"
            ));
            problem.hint = suggest(executable, programs);
            return Err(problem);
        } else {
            return Ok(());
        };
        Err(refusal(flaw))
    }
}

/// The job of the Local Executor that had the attached bundle and the adapter, and wrote the record.
fn smoke_test<'a>(
    run: &'a RunState,
    bundle: &Artifact,
    source: &Artifact,
    record: &Artifact,
) -> Result<&'a Job, Problem> {
    let job = run.made_by(record, names::EXECUTE);
    let job = job.ok_or_else(|| refusal(format!("`{}` did not write it", names::EXECUTE)))?;
    if bundle.job.is_some() || !record.inputs.contains(&bundle.id) {
        return Err(refusal(
            "the job that wrote it was not given the attached bundle".into(),
        ));
    }
    if source.job != record.job && !record.inputs.contains(&source.id) {
        return Err(refusal(
            "the job that wrote it neither made nor was given this adapter".into(),
        ));
    }
    Ok(job)
}

fn blueprint(
    run: &RunState,
    input: &str,
    validation: Validation,
    smoke_test: &Job,
    review: &str,
) -> Blueprint {
    let id = plugin_id(input, run.id);
    let description = format!("Runs the solver {input}. {:.2000}", validation.description);
    let allowed = &run.contract.permissions;
    let permissions = Permissions {
        network: allowed.network,
        read_paths: allowed.read_paths.clone(),
        ..Permissions::default()
    };
    let example = json!(validation.example).to_string();
    let values = [
        ("NAME", &*inert(input)),
        ("DESCRIPTION", &inert(&validation.description)),
        ("RUN", &run.id.to_string()),
        ("ID", &id),
        ("ZIP", &zip_name(&id)),
        ("EXAMPLE", &example),
        ("PERMISSIONS", &json!(permissions).to_string()),
        ("REVIEW", &inert(review)),
    ];
    let files = [
        ("solver", INPUTS[0][2]),
        ("source", INPUTS[1][2]),
        ("solver_executable", &validation.solver_executable),
    ];
    let packages = smoke_test.outputs.get("packages").map(Vec::deserialize);
    Blueprint {
        name: format!("Solver {input}"),
        readme: fill(include_str!("../templates/adapter.md.in"), &values),
        dependencies: packages.and_then(Result::ok).unwrap_or_default(),
        capability: json!({
            "name": format!("{id}.solve"), "description": description,
            "input_schema": validation.input_schema, "example": validation.example,
            "artifact_inputs": {"*": "*"}, "tags": ["solver", input],
        }),
        tool: Tool {
            interface: Interface::SolverAdapter,
            run_id: run.id,
            has_study_code: true,
            permissions,
            files: files
                .map(|(flag, path)| (flag.to_owned(), path.to_owned()))
                .into(),
            card: None,
        },
        id,
        description,
        files: Files::default(),
    }
}

fn refusal(flaw: String) -> Problem {
    let hint = format!(
        "Run the smoke test again in `{}`, with the bundle and the adapter.",
        names::EXECUTE
    );
    Problem::job_failed(format!("The validation cannot be used: {flaw}."), hint)
}
