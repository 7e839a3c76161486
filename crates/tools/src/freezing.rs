//! `runtime.predictor.freeze`: binds a model to its source, and tries them on working rows,
//! where a mistake costs no look at the sealed ones and can be shown.

use std::collections::BTreeMap;
use std::sync::Arc;

use sa_executor::Executor;
use sa_laws::Formula;
use sa_plugins::Files;
use sa_record::{
    Artifact, Candidate, Capability, CapabilitySpec, Clearance, Digest, Interface, JobContext,
    JobOutput, Problem, RunState, TableStudy, Watcher, fields, kinds, names,
};
use sa_store::Store;
use sa_tables::{Column, Table, Values};
use serde::Deserialize;
use serde_json::json;

use crate::predictor::{
    EXAMPLE, FITTED, MODEL, Named, PREDICTION, Predictor, ROLES, SOURCE, WRAPPED, path_of,
};
use crate::to_json;

const EXAMPLE_ROWS: usize = 10;
const FITTED_ROWS: usize = 2000;
const DESCRIPTION: &str = "Freezes a trained model as a predictor, which an evaluator can then \
    score. Name the artifacts `model` (any file) and `source`, a Python script that is run as \
    `python SOURCE --model FILE --input features.csv --output out.csv`. Its input has the feature \
    columns only; it writes a column `prediction`, a row for each input row. It has no network. \
    `solver_helper` (a module that it imports) and `report` are optional. To freeze a formula, \
    give it as `model`, and no source.";

pub(crate) struct Freeze {
    pub store: Arc<Store>,
    pub executor: Executor,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Inputs {
    requirements: Vec<String>,
    description: String,
    tags: Vec<String>,
}

pub(crate) fn spec() -> CapabilitySpec {
    let texts = |description: &str, most: usize| {
        let items = json!({"type": "string", "maxLength": 200});
        json!({"description": description, "type": "array", "items": items, "maxItems": most})
    };
    let properties = json!({
        "requirements": texts("The PyPI packages that the source imports.", 256),
        "description": {"description": "What kind of model it is.", "type": "string", "maxLength": 2000},
        "tags": texts("Phrases by which a later request would ask for this very tool.", 16),
    });
    let kind = |role: &str| {
        (
            role.to_owned(),
            if role == MODEL { "*" } else { "*?" }.to_owned(),
        )
    };
    CapabilitySpec {
        name: names::FREEZE.to_owned(),
        description: DESCRIPTION.to_owned(),
        input_schema: fields(
            json!({"type": "object", "additionalProperties": false, "properties": properties}),
        ),
        artifact_inputs: ROLES.map(kind).into(),
        example: fields(json!({"requirements": ["numpy"]})),
        cost_hints: [("seconds".to_owned(), 1.0)].into(),
        tags: vec!["predictor".to_owned()],
        ..CapabilitySpec::default()
    }
}

impl Capability for Freeze {
    fn prepare(&self, watcher: &dyn Watcher) -> Result<(), Problem> {
        self.executor.prepare(watcher)
    }

    fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let (run, inputs) = (job.record()?, Inputs::deserialize(job.inputs()));
        let inputs = inputs.map_err(Problem::internal)?;
        let (study, working) = run
            .contract
            .table
            .as_ref()
            .zip(run.working_table())
            .ok_or_else(|| {
                Problem::job_failed(
                    "This study has no target to predict.",
                    "Attach a table, and name its `target`.",
                )
            })?;
        let folder = self.store.find_run(&run.id.to_string())?;
        let working = Table::from_csv(&folder.read(working, Clearance::PUBLIC)?)?;
        let rows = working.take(&Vec::from_iter(0..working.rows().min(EXAMPLE_ROWS)));
        let features = rows.select(&study.features)?;

        let (mut files, mut named) = (Files::default(), BTreeMap::new());
        for (role, (name, content)) in contents(job, study)? {
            let (path, sha256) = (path_of(&name), Digest::of(&content));
            files.add(&path, &content[..], false)?;
            named.insert(role.to_owned(), Named { path, sha256 });
        }
        // What could not be packed is refused now, rather than after it has been accepted.
        files.zip()?;
        let mut code = ROLES[..3].iter().filter_map(|role| job.artifact(role));
        let mut predictor = Predictor {
            interface: Interface::Predictor,
            files: named,
            requirements: inputs.requirements,
            description: inputs.description,
            tags: inputs.tags,
            has_study_code: job.has(SOURCE) && !code.all(|it| is_reviewed(&run, it)),
        };
        let like = &rows.column(&study.target.name)?.values;
        let (values, finished) = predictor.run(&self.executor, &files, &features, like, job)?;
        // A formula's fit is drawn from the formula itself.
        if job.has(SOURCE) {
            let (all, sampled) = (working.rows(), working.rows().min(FITTED_ROWS));
            let rows = working.take(&Vec::from_iter((0..sampled).map(|it| it * all / sampled)));
            let measured = &rows.column(&study.target.name)?.values;
            let predicted = match all {
                ..=EXAMPLE_ROWS => values.clone(),
                _ => {
                    let features = rows.select(&study.features)?;
                    predictor
                        .run(&self.executor, &files, &features, like, job)?
                        .0
                }
            };
            let fitted = table([
                ("measured", measured.clone()),
                (names::PREDICTED, predicted),
            ]);
            job.create(FITTED, kinds::FILE, &mut &fitted.to_csv()[..])?;
        }
        predictor.requirements = finished.python.map(|it| it.packages).unwrap_or_default();

        job.create(
            "predictor.json",
            kinds::PREDICTOR,
            &mut &to_json(&predictor)?[..],
        )?;
        let examples = [features, table([(PREDICTION, values)])];
        for ((_, name), table) in EXAMPLE.into_iter().zip(examples) {
            // As files, so that neither is taken for the newest table.
            job.create(name, kinds::FILE, &mut &table.to_csv()[..])?;
        }
        let outputs =
            json!({"packages": predictor.requirements, "confinement": finished.confinement.method});
        Ok(JobOutput {
            outputs: fields(outputs),
            ..JobOutput::default()
        })
    }
}

fn table<const N: usize>(columns: [(&str, Values); N]) -> Table {
    let column = |(name, values): (&str, Values)| Column {
        name: name.to_owned(),
        values,
    };
    Table {
        columns: columns.map(column).into(),
    }
}

/// Each file's name and content, by role.
fn contents(
    job: &dyn JobContext,
    study: &TableStudy,
) -> Result<BTreeMap<&'static str, (String, Vec<u8>)>, Problem> {
    let mut contents = BTreeMap::new();
    for (role, artifact) in ROLES
        .into_iter()
        .filter_map(|it| Some((it, job.artifact(it)?)))
    {
        contents.insert(role, (artifact.name.clone(), job.read(role)?));
    }
    if !job.has(SOURCE) {
        let source = include_str!("../templates/formula_source.py");
        let wrapped = [
            (kinds::JSON, wrapped_formula(job, study)?),
            (kinds::SOURCE, source.into()),
        ];
        for ((role, name), (kind, content)) in WRAPPED.into_iter().zip(wrapped) {
            job.create(name, kind, &mut &content[..])?;
            contents.insert(role, (name.to_owned(), content));
        }
    }
    Ok(contents)
}

/// Printed anew by our own parser, so that Python is given nothing but arithmetic.
fn wrapped_formula(job: &dyn JobContext, study: &TableStudy) -> Result<Vec<u8>, Problem> {
    let candidate: Candidate = serde_json::from_slice(&job.read(MODEL)?).map_err(|_| {
        let hint = "Name the script that applies it as the artifact `source`.";
        Problem::job_failed("The model is no formula, and has no source.", hint)
    })?;
    let formula = Formula::parse(&candidate.formula).map_err(|it| {
        Problem::job_failed(format!("The formula is not usable: {it}."), it.hint())
    })?;
    let features: Vec<&str> = study.features.iter().map(|it| &*it.name).collect();
    let formula = formula.resolve_e(&features);
    to_json(&json!({"formula": formula.to_string(), "features": formula.names()}))
}

fn is_reviewed(run: &RunState, artifact: &Artifact) -> bool {
    let trainer = run.contract.lease(names::TRAIN);
    run.made_by(artifact, names::TRAIN).is_some()
        && trainer.is_some_and(|it| it.provider == "ml.tabular")
}
