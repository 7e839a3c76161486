//! `file-predictor-v1`: a frozen model, and the source that turns a file of features into a file of
//! predictions.

use std::collections::BTreeMap;

use sa_executor::{Executor, Finished, Request, workspace};
use sa_plugins::{Access, Enclosure, Files};
use sa_record::{
    Artifact, Clearance, Digest, Interface, JobContext, Permissions, Problem, RunState, count,
    names,
};
use sa_store::{OrProblem, RunFolder};
use sa_tables::{Table, Values};
use serde::{Deserialize, Serialize};

pub(crate) const MODEL: &str = "model";
pub(crate) const SOURCE: &str = "source";
pub(crate) const ROLES: [&str; 4] = [MODEL, SOURCE, "solver_helper", "report"];
/// What freezing makes of a formula, by role.
pub(crate) const WRAPPED: [(&str, &str); 2] = [(MODEL, "model.json"), (SOURCE, "inference.py")];
/// What freezing makes of a few working rows, by role.
pub(crate) const EXAMPLE: [(&str, &str); 2] = [
    ("example_input", "example-input.csv"),
    ("example_output", "example-output.csv"),
];
/// The measured and the predicted target, in a sample of the working rows.
pub(crate) const FITTED: &str = "working-predictions.csv";
pub(crate) const PREDICTION: &str = "prediction";
const INPUT: &str = "input.csv";
const OUTPUT: &str = "output.csv";
const SECONDS: f64 = 3600.0;

/// The content of a `predictor` artifact.
#[derive(Serialize, Deserialize)]
pub(crate) struct Predictor {
    pub interface: Interface,
    /// By role.
    pub files: BTreeMap<String, Named>,
    /// Every package, at the version that it was frozen with.
    pub requirements: Vec<String>,
    pub description: String,
    pub tags: Vec<String>,
    pub has_study_code: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Named {
    /// In the package, and wherever it is run.
    pub path: String,
    pub sha256: Digest,
}

/// A predictor's artifacts, as the job that froze it was given them or made them.
pub struct Frozen {
    predictor: Artifact,
    /// By role.
    pub files: BTreeMap<&'static str, Artifact>,
    /// What it wraps, if it is a formula.
    pub formula: Option<Artifact>,
    /// Otherwise its predictions of working rows, for the report.
    pub fitted: Option<Artifact>,
}

impl Frozen {
    pub fn of(run: &RunState, predictor: &Artifact) -> Result<Self, Problem> {
        let job = run.made_by(predictor, names::FREEZE).ok_or_else(|| {
            let message = format!("`{}` was not frozen by the Runtime.", predictor.name);
            let hint = format!("Give its model and source to `{}`.", names::FREEZE);
            Problem::job_failed(message, hint)
        })?;
        let given = |role| run.artifact(*job.artifact_inputs.get(role)?).cloned();
        let made = |name| {
            let mut made = job.artifacts.iter().filter_map(|&id| run.artifact(id));
            made.find(|it| it.name == name).cloned()
        };
        let of_call = ROLES.into_iter().map(|role| (role, given(role)));
        let own = WRAPPED.into_iter().map(|(role, name)| (role, made(name)));
        Ok(Self {
            predictor: predictor.clone(),
            files: of_call
                .chain(own)
                .filter_map(|it| Some((it.0, it.1?)))
                .collect(),
            formula: given(MODEL).filter(|_| given(SOURCE).is_none()),
            fitted: made(FITTED),
        })
    }

    /// The formula or trained model that it was frozen from.
    pub fn model(&self) -> Option<&Artifact> {
        self.formula.as_ref().or(self.files.get(MODEL))
    }

    /// Runs it on `features`, which must hold nothing else. A failure may quote them.
    /// Cross-validation gives a fold's `model` in place of its own.
    pub fn predict(
        &self,
        model: Option<&[u8]>,
        executor: &Executor,
        folder: &RunFolder,
        features: &Table,
        like: &Values,
        job: &dyn JobContext,
    ) -> Result<Values, Problem> {
        let (predictor, files) = self.read(folder, model)?;
        Ok(predictor.run(executor, &files, features, like, job)?.0)
    }

    pub(crate) fn read(
        &self,
        folder: &RunFolder,
        model: Option<&[u8]>,
    ) -> Result<(Predictor, Files), Problem> {
        let read = |artifact| folder.read(artifact, Clearance::PUBLIC);
        let predictor = serde_json::from_slice(&read(&self.predictor)?);
        let mut files = Files::default();
        for (&role, artifact) in &self.files {
            let own = read(artifact)?;
            let content = model.filter(|_| role == MODEL).unwrap_or(&own);
            files.add(&path_of(&artifact.name), content, false)?;
        }
        Ok((predictor.map_err(Problem::internal)?, files))
    }
}

impl Predictor {
    /// Gives values of the same type as `like`. It reaches no network and no other file, whatever
    /// the contract permits: it is about to be shown sealed features.
    pub fn run(
        &self,
        executor: &Executor,
        files: &Files,
        features: &Table,
        like: &Values,
        job: &dyn JobContext,
    ) -> Result<(Values, Finished), Problem> {
        // A job may run it on two sets of rows, and neither run may see what the other left.
        let folder = format!("predictor-{}-rows", features.rows());
        let enclosure = Enclosure::create(workspace(job)?.path()?.join(folder))?;
        files.write_to(&enclosure.work)?;
        let input = enclosure.work.join(INPUT);
        std::fs::write(&input, features.to_csv()).or_cannot("write", &input)?;
        let path = |role| self.files.get(role).map_or("", |it| &it.path);
        let command = [
            "python",
            path(SOURCE),
            "--model",
            path(MODEL),
            "--input",
            INPUT,
            "--output",
            OUTPUT,
        ];
        let request = Request {
            command: command.map(String::from).into(),
            requirements: self.requirements.clone(),
            timeout_seconds: Some(SECONDS),
            ..Request::default()
        };
        let access =
            Access::of(job.contract()).narrowed(&Permissions::default(), self.has_study_code);
        let finished = executor.run(&request, enclosure, &access, job)?;
        let predicted = parse(&finished.read(OUTPUT)?, features.rows(), like)?;
        Ok((predicted, finished))
    }
}

pub(crate) fn path_of(name: &str) -> String {
    format!("predictor/{name}")
}

fn parse(output: &[u8], rows: usize, like: &Values) -> Result<Values, Problem> {
    let flawed = |flaw: String| {
        let hint =
            format!("Write a CSV file with a column `{PREDICTION}`, and a row for each input row.");
        Problem::job_failed(format!("The predictor's output {flaw}."), hint)
    };
    let not_csv = |cause| flawed(format!("is not CSV: {cause}"));
    let mut reader = csv::Reader::from_reader(output);
    let column = reader
        .headers()
        .map_err(not_csv)?
        .iter()
        .position(|it| it == PREDICTION);
    let column = column.ok_or_else(|| flawed(format!("has no column `{PREDICTION}`")))?;
    let cells = reader.records().map(|row| Ok(row?[column].to_owned()));
    let cells: Vec<String> = cells.collect::<Result<_, _>>().map_err(not_csv)?;
    if cells.len() != rows {
        return Err(flawed(format!(
            "has {} for {rows}",
            count(cells.len(), "row")
        )));
    }
    let number = |cell: &String| cell.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let values = match like {
        Values::Text(_) => Values::Text(
            cells
                .iter()
                .map(|it| Table::text_of(it).to_owned())
                .collect(),
        ),
        Values::Numbers(_) => Values::Numbers(
            cells
                .iter()
                .map(|it| number(it).unwrap_or(f64::NAN))
                .collect(),
        ),
    };
    match (0..rows).find(|&row| values.is_missing(row)) {
        Some(row) => Err(flawed(format!(
            "has no usable prediction in row {}",
            row + 1
        ))),
        None => Ok(values),
    }
}
