//! A job as the Runtime would give it, which keeps what it is told.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sa_record::{Contract, Fields, JobContext, Problem, RunState, Stop, Workspace};
use serde_json::json;
use tempfile::TempDir;

pub struct Job {
    pub contract: Contract,
    pub inputs: Fields,
    pub given: BTreeMap<String, String>,
    /// Asked once the job has reported progress.
    pub stop: Option<Stop>,
    pub log: Mutex<String>,
    pub progress: Mutex<Vec<(f64, String)>>,
    pub made: Mutex<Vec<(String, String, Vec<u8>)>>,
    pub folder: TempDir,
}

impl Job {
    pub fn new(code: &str) -> Self {
        let contract = json!({
            "goal": "", "inputs": [], "capabilities": [], "acceptance": [], "permissions": {},
            "budget": {"steps": 1, "seconds": 1, "evaluations": 1},
            "reasoner": {"provider": "plan"}, "seed": 7,
        });
        Self {
            contract: serde_json::from_value(contract).unwrap(),
            inputs: Fields::from_iter([("code".to_owned(), code.into())]),
            given: BTreeMap::new(),
            stop: None,
            log: Mutex::default(),
            progress: Mutex::default(),
            made: Mutex::default(),
            folder: TempDir::new().unwrap(),
        }
    }

    pub fn logged(&self) -> String {
        self.log.lock().unwrap().clone()
    }
}

impl JobContext for Job {
    fn contract(&self) -> &Contract {
        &self.contract
    }

    fn inputs(&self) -> &Fields {
        &self.inputs
    }

    fn has(&self, input: &str) -> bool {
        self.given.contains_key(input)
    }

    fn read(&self, input: &str) -> Result<Vec<u8>, Problem> {
        Ok(self.given[input].clone().into())
    }

    fn create(&self, name: &str, kind: &str, content: &mut dyn Read) -> Result<(), Problem> {
        let mut bytes = Vec::new();
        content.read_to_end(&mut bytes).unwrap();
        let made = (name.to_owned(), kind.to_owned(), bytes);
        self.made.lock().unwrap().push(made);
        Ok(())
    }

    fn progress(&self, fraction: f64, message: &str) {
        if fraction > 0.0 {
            self.progress
                .lock()
                .unwrap()
                .push((fraction, message.into()));
        }
    }

    fn stop(&self) -> Option<Stop> {
        self.stop
            .filter(|_| !self.progress.lock().unwrap().is_empty())
    }

    fn record(&self) -> Result<RunState, Problem> {
        Err(Problem::internal("there is no run"))
    }

    fn workspace(&self) -> Option<&dyn Workspace> {
        Some(self)
    }
}

impl Workspace for Job {
    fn path(&self) -> Result<PathBuf, Problem> {
        Ok(self.folder.path().to_owned())
    }

    fn copy_inputs(&self, folder: &Path) -> Result<BTreeMap<String, PathBuf>, Problem> {
        let copy = |(name, text): (&String, &String)| {
            fs::write(folder.join(name), text).unwrap();
            (name.clone(), folder.join(name))
        };
        Ok(self.given.iter().map(copy).collect())
    }

    fn log(&self, text: &str) {
        self.log.lock().unwrap().push_str(text);
    }
}
