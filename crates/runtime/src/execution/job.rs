//! One job: what it can reach, and what may come out of it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use sa_record::{
    Activity, Alternative, Artifact, ArtifactId, Capability, Clearance, Code, Contract, Document,
    Fields, JobContext, JobId, JobOutput, Problem, RunState, Stop, Workspace, kinds, names,
};
use sa_store::{Blob, JobFiles, OrProblem, RunFolder};

use super::Signals;
use super::admission::{Admitted, out_of_time};
use super::sealed::Trial;
use crate::Runtime;
use crate::runtime::lock;

/// Outputs up to this size live in the job's event; larger ones become an artifact.
const MAX_INLINE_BYTES: usize = 16 << 10;
const OUTPUTS_FILE: &str = "outputs.json";

pub(super) struct Job {
    pub id: JobId,
    pub runtime: Runtime,
    pub folder: RunFolder,
    pub contract: Arc<Contract>,
    pub inputs: Fields,
    pub admitted: Admitted,
    /// The first stage of a sealed evaluation.
    pub trial: Option<Result<Trial, Problem>>,
    pub signals: Arc<Signals>,
    /// Seconds that the job may take beyond the end of research.
    pub grace: f64,
    pub seconds_limit: f64,
}

pub(super) enum Outcome {
    Succeeded(JobOutput, Vec<Made>),
    Failed(Problem),
    /// No result, through no fault of the job's; with the cause, if the run must pause for it.
    Interrupted(Option<Problem>),
    /// No longer watched, for the same reasons, but left to go on on the cluster.
    Detached(Option<Problem>),
}

/// An artifact that is stored but has no id yet.
pub(super) struct Made {
    pub name: String,
    pub kind: String,
    pub blob: Blob,
}

struct Context<'a> {
    job: &'a Job,
    /// Inputs that the Runtime made for this job.
    supplied: BTreeMap<&'static str, Vec<u8>>,
    made: Mutex<Vec<Made>>,
    files: Mutex<JobFiles>,
    started: Instant,
    /// What the job has been told, if it has been told to stop.
    told: OnceLock<Stop>,
}

impl Job {
    /// The artifacts that it is to read, by input name.
    pub fn given(&self) -> BTreeMap<String, ArtifactId> {
        let granted = self.admitted.granted.iter();
        let granted = granted.map(|(input, it)| (input.clone(), it.id));
        let of_trial = self.trial.iter().flatten().flat_map(Trial::given);
        granted.chain(of_trial).collect()
    }

    /// `capability` is the leased one, or what stands in for it when it has run elsewhere.
    pub fn run(&self, capability: &dyn Capability) -> Outcome {
        let mut context = Context {
            job: self,
            supplied: BTreeMap::new(),
            made: Mutex::default(),
            files: Mutex::new(
                self.folder
                    .job_files(self.id, self.admitted.clearance.taint()),
            ),
            started: Instant::now(),
            told: OnceLock::new(),
        };
        let result = catch_unwind(AssertUnwindSafe(|| context.execute(capability)));
        let result = result.unwrap_or_else(|_| Err(Problem::internal("a capability panicked")));
        match (context.told.get(), result) {
            (Some(Stop::Interrupted), _) => Outcome::Interrupted(None),
            (_, Ok(output)) => Outcome::Succeeded(output, std::mem::take(&mut lock(&context.made))),
            (_, Err(problem)) if problem.code == Code::Storage => {
                Outcome::Interrupted(Some(problem))
            }
            (Some(Stop::OutOfTime), Err(_)) => Outcome::Failed(out_of_time(self.seconds_limit)),
            (None, Err(problem)) => Outcome::Failed(problem),
        }
    }
}

impl Made {
    pub fn into_artifact(
        self,
        id: ArtifactId,
        clearance: Clearance,
        job: Option<JobId>,
        inputs: Vec<ArtifactId>,
    ) -> Artifact {
        Artifact {
            id,
            name: self.name,
            kind: self.kind,
            sha256: self.blob.sha256,
            size: self.blob.size,
            visibility: clearance.taint(),
            job,
            inputs,
        }
    }
}

impl Context<'_> {
    fn execute(&mut self, capability: &dyn Capability) -> Result<JobOutput, Problem> {
        let job = self.job;
        if let Some(trial) = &job.trial {
            let (answers, predictions) = trial.as_ref().map_err(Clone::clone)?.run(self, job)?;
            self.store("predictions.csv", kinds::TABLE, &mut &predictions[..])?;
            self.supplied.insert(names::ANSWERS, answers);
            self.supplied.insert(names::PREDICTIONS, predictions);
        }
        let result = capability.execute(self);
        let mut output = result.map_err(|problem| self.discreet(problem))?;
        self.check_metrics(&output)
            .map_err(|problem| self.discreet(problem))?;
        if self.is_sealed() {
            output.outputs.clear();
        }
        let outputs = serde_json::to_vec(&output.outputs).map_err(Problem::internal)?;
        if outputs.len() > MAX_INLINE_BYTES {
            self.create(OUTPUTS_FILE, kinds::JSON, &mut &outputs[..])?;
            output.outputs = Fields::from_iter([("stored_in".to_owned(), OUTPUTS_FILE.into())]);
        }
        Ok(output)
    }

    fn store(&self, name: &str, kind: &str, content: &mut dyn Read) -> Result<(), Problem> {
        let blob = self
            .job
            .folder
            .put(self.job.admitted.clearance.taint(), content)?;
        let (name, kind) = (name.to_owned(), kind.to_owned());
        lock(&self.made).push(Made { name, kind, blob });
        Ok(())
    }

    fn report(&self, change: impl FnOnce(&mut Activity)) {
        if !self.is_sealed() {
            self.job.signals.report(Some(self.job.id), change);
        }
    }

    fn is_sealed(&self) -> bool {
        self.job.admitted.clearance != Clearance::PUBLIC
    }

    /// A plugin that has seen private content could quote it in an error, so its words are kept
    /// privately. Built-in evaluators quote no values.
    fn discreet(&self, problem: Problem) -> Problem {
        let info = self.job.admitted.offer.info();
        if !self.is_sealed() || info.package_sha256.is_none() {
            return problem;
        }
        let mut files = lock(&self.files);
        files.log(&format!("{}\n{}\n", problem.message, problem.hint));
        let log = files.log_path().display();
        Problem::job_failed(
            format!("The evaluator `{}` failed.", info.spec.name),
            format!("Its message may hold private data, so it is only in {log}."),
        )
    }

    fn check_metrics(&self, output: &JobOutput) -> Result<(), Problem> {
        let spec = &self.job.admitted.offer.info().spec;
        for (metric, value) in &output.metrics {
            let (flaw, hint) = if !spec.metric_outputs.contains(metric) {
                (
                    "that it does not declare".to_owned(),
                    "Add it to `metric_outputs`.",
                )
            } else if !value.is_finite() {
                (format!("of {value}"), "A metric must be a finite number.")
            } else {
                continue;
            };
            let message = format!("`{}` gave a metric `{metric}` {flaw}.", spec.name);
            return Err(Problem::job_failed(message, hint));
        }
        Ok(())
    }
}

impl JobContext for Context<'_> {
    fn contract(&self) -> &Contract {
        &self.job.contract
    }

    fn inputs(&self) -> &Fields {
        &self.job.inputs
    }

    fn has(&self, input: &str) -> bool {
        self.supplied.contains_key(input) || self.job.admitted.granted.contains_key(input)
    }

    fn artifact(&self, input: &str) -> Option<&Artifact> {
        self.job.admitted.granted.get(input)
    }

    fn read(&self, input: &str) -> Result<Vec<u8>, Problem> {
        let Admitted {
            granted, clearance, ..
        } = &self.job.admitted;
        match (self.supplied.get(input), granted.get(input)) {
            (Some(bytes), _) => Ok(bytes.clone()),
            (None, Some(artifact)) => self.job.folder.read(artifact, *clearance),
            (None, None) => Err(Problem::job_failed(
                format!("The job was given no artifact as `{input}`."),
                "Name one under the call's `artifacts`.",
            )),
        }
    }

    fn create(&self, name: &str, kind: &str, content: &mut dyn Read) -> Result<(), Problem> {
        // Names enter the public record, so an evaluator does not get to choose them.
        if self.is_sealed() {
            return self.store("evaluator-output", kinds::FILE, content);
        }
        self.store(name, kind, content)
    }

    fn progress(&self, fraction: f64, message: &str) {
        self.report(|activity| {
            activity.fraction = fraction.is_finite().then(|| fraction.clamp(0.0, 1.0));
            activity.message = message.chars().take(200).collect();
        });
    }

    fn show_front(&self, front: Vec<Alternative>) {
        self.report(|activity| activity.front = front);
    }

    fn seconds_left(&self) -> f64 {
        let Job { signals, grace, .. } = self.job;
        let own = grace - self.started.elapsed().as_secs_f64();
        (signals.seconds_left() + grace).max(own)
    }

    fn stop(&self) -> Option<Stop> {
        if self.job.signals.is_interrupted() {
            Some(*self.told.get_or_init(|| Stop::Interrupted))
        } else if self.seconds_left() <= 0.0 {
            Some(*self.told.get_or_init(|| Stop::OutOfTime))
        } else {
            self.told.get().copied()
        }
    }

    fn record(&self) -> Result<RunState, Problem> {
        Ok(self.job.folder.replay()?.state)
    }

    fn library(&self) -> Result<Vec<Document>, Problem> {
        self.job.runtime.library(&self.job.folder)
    }

    fn workspace(&self) -> Option<&dyn Workspace> {
        Some(self)
    }
}

impl Workspace for Context<'_> {
    fn path(&self) -> Result<PathBuf, Problem> {
        lock(&self.files).workspace()
    }

    fn copy_inputs(&self, folder: &Path) -> Result<BTreeMap<String, PathBuf>, Problem> {
        let Admitted {
            granted, clearance, ..
        } = &self.job.admitted;
        let mut files = BTreeMap::new();
        for (input, artifact) in granted {
            let mut content = self.job.folder.open(artifact, *clearance)?;
            files.insert(
                input.clone(),
                hand_over(folder, input, &artifact.kind, &mut content)?,
            );
        }
        for (&input, bytes) in &self.supplied {
            files.insert(input.to_owned(), copy_to(folder, input, &mut &bytes[..])?);
        }
        Ok(files)
    }

    fn log(&self, text: &str) {
        lock(&self.files).log(text);
    }
}

/// Gives a program an artifact, as [`Workspace::copy_inputs`] says.
pub(crate) fn hand_over(
    folder: &Path,
    name: &str,
    kind: &str,
    content: &mut dyn Read,
) -> Result<PathBuf, Problem> {
    if kind != kinds::SOLVER_BUNDLE || name.ends_with(".zip") {
        return copy_to(folder, name, content);
    }
    let path = folder.join(name);
    sa_tools::solver::unpack(content, &path).map(|()| path)
}

/// `name` is one that admission has checked.
pub(super) fn copy_to(
    folder: &Path,
    name: &str,
    content: &mut dyn Read,
) -> Result<PathBuf, Problem> {
    let path = folder.join(name);
    fs::create_dir_all(folder)
        .and_then(|()| io::copy(content, &mut File::create(&path)?))
        .or_cannot("write", &path)?;
    Ok(path)
}
