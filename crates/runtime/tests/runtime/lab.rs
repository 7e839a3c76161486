//! One scratch set of directories, and short ways to run studies in it.

use std::fs;
use std::io::{Read, read_to_string};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use sa_record::*;
use sa_runtime::{Directories, Runtime, Setup, read_study};
use tempfile::TempDir;

pub struct Lab {
    pub scratch: TempDir,
    pub runtime: Runtime,
}

impl Lab {
    pub fn new() -> Self {
        Self::with(Vec::new())
    }

    pub fn with(providers: Vec<Provider>) -> Self {
        let scratch = TempDir::new().unwrap();
        let setup = Setup {
            providers,
            ..Setup::default()
        };
        let runtime = Runtime::open_with(Directories::under(scratch.path()), setup).unwrap();
        Self { scratch, runtime }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.scratch.path().join(name);
        fs::write(&path, content).unwrap();
        path
    }

    pub fn study(&self, yaml: &str) -> Study {
        read_study(&self.write("study.yaml", yaml)).unwrap()
    }

    pub fn run(&self, yaml: &str) -> RunSummary {
        self.runtime
            .start(&self.study(yaml))
            .unwrap()
            .wait()
            .unwrap()
            .summary
    }

    /// Why the study is refused, having checked that no run was left behind.
    pub fn refusal(&self, yaml: &str) -> Problem {
        let study = read_study(&self.write("study.yaml", yaml));
        let problem = study
            .and_then(|study| self.runtime.start(&study))
            .err()
            .unwrap();
        assert!(self.runtime.list().unwrap().is_empty());
        problem
    }

    /// Why a study is refused, whatever has run before.
    pub fn problem(&self, yaml: &str) -> Problem {
        self.runtime
            .preview(&self.study(yaml))
            .unwrap()
            .problem
            .unwrap()
    }

    pub fn generated(&self) -> Vec<sa_runtime::PluginSummary> {
        let plugins = self.runtime.plugins().unwrap().into_iter();
        plugins
            .filter(|it| it.id.starts_with("generated."))
            .collect()
    }

    pub fn folder(&self, run: &RunSummary) -> PathBuf {
        self.runtime.directories().data.join("runs").join(id(run))
    }

    pub fn text(&self, run: &RunSummary, artifact: &str) -> String {
        read_to_string(self.runtime.open_artifact(&id(run), artifact).unwrap().1).unwrap()
    }

    /// The one private table that a run began with.
    pub fn sealed_rows(&self, run: &RunSummary) -> String {
        let log = fs::read_to_string(self.folder(run).join("events/events.jsonl")).unwrap();
        let first: serde_json::Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
        let mut artifacts = first["entry"]["artifacts"].as_array().unwrap().iter();
        let digest = artifacts.find(|it| it["name"] == "sealed.csv").unwrap()["sha256"].as_str();
        fs::read_to_string(
            self.folder(run)
                .join("artifacts/private")
                .join(digest.unwrap()),
        )
        .unwrap()
    }
}

pub fn id(run: &RunSummary) -> String {
    run.run_id.to_string()
}

/// A plan of toy steps, each given as its inputs.
pub fn toy_plan(steps: &[&str]) -> String {
    let steps = steps
        .iter()
        .map(|it| format!("{{capability: toy.evaluate, inputs: {{{it}}}}}"));
    format!(
        "reasoner: {{provider: plan, steps: [{}]}}\n",
        steps.collect::<Vec<_>>().join(", ")
    )
}

/// `x,y` with `x` uniform in 0..10, and Gaussian noise of deviation `noise` on `law(x)`.
pub fn table(rows: usize, seed: u64, noise: f64, law: impl Fn(f64) -> f64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let row = |_| {
        let x = random.random_range(0.0..10.0);
        let normal: f64 = (0..12).map(|_| random.random_range(-0.5..0.5)).sum();
        format!("{x},{}\n", law(x) + noise * normal)
    };
    "x,y\n".to_owned() + &(0..rows).map(row).collect::<String>()
}

pub fn line(rows: usize) -> String {
    table(rows, 1, 0.1, |x| 2.0 * x + 1.0)
}

pub fn until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_mins(1);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        sleep(Duration::from_millis(5));
    }
}

pub fn flip_a_byte(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(path, bytes).unwrap();
}

/// A ZIP's files by name.
pub fn unzip(path: &Path) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap();
    let names: Vec<String> = zip
        .file_names()
        .map(|name| name.unwrap().into_owned())
        .collect();
    let read = |name: String| {
        let mut bytes = Vec::new();
        zip.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
        (name, bytes)
    };
    names.into_iter().map(read).collect()
}

/// A provider of a package of its own, that does what `work` does.
pub fn provider(
    spec: CapabilitySpec,
    work: impl Fn(&dyn JobContext) -> Result<JobOutput, Problem> + Send + Sync + 'static,
) -> Provider {
    struct Work<F>(F);
    impl<F: Fn(&dyn JobContext) -> Result<JobOutput, Problem> + Send + Sync> Capability for Work<F> {
        fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
            self.0(job)
        }
    }
    let info = ProviderInfo {
        provider: format!("{}.plugin", spec.name),
        version: "1.0.0".into(),
        category: Category::Domain,
        package_sha256: Some(Digest::of(&spec.name)),
        tool: None,
        spec,
    };
    Provider {
        info,
        capability: Arc::new(Work(work)),
    }
}

#[track_caller]
pub fn published(run: &RunSummary) -> String {
    match &run.result.publication {
        Some(Publication::Published { plugin, .. }) => plugin.clone(),
        _ => panic!("{run:#?}"),
    }
}

#[track_caller]
pub fn says(problem: &Problem, words: &str) {
    assert!(
        format!("{} {}", problem.message, problem.hint).contains(words),
        "{problem:?}"
    );
}
