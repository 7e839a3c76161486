//! A job and a run, in memory.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Mutex;

use sa_record::*;
use sa_tables::{Column, Table, Values};
use serde_json::Value;

/// The first of Anscombe's four data sets (The American Statistician 27, 1973).
pub const X: [f64; 11] = [10., 8., 13., 9., 11., 14., 6., 4., 12., 7., 5.];
pub const Y: [f64; 11] = [
    8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68,
];

pub struct Bench {
    pub contract: Contract,
    pub given: BTreeMap<&'static str, Vec<u8>>,
    pub stop: Option<Stop>,
    pub record: Option<RunState>,
    pub library: Vec<Document>,
    inputs: Fields,
    made: Mutex<BTreeMap<String, Vec<u8>>>,
}

impl Bench {
    /// With no table study in the contract.
    pub fn on(table: &Table) -> Self {
        Self {
            contract: contract(None),
            given: [(names::TABLE, table.to_csv())].into(),
            stop: None,
            record: None,
            library: Vec::new(),
            inputs: Fields::new(),
            made: Mutex::default(),
        }
    }

    pub fn studying(study: TableStudy, table: &Table) -> Self {
        Self {
            contract: contract(Some(study)),
            ..Self::on(table)
        }
    }

    /// Runs a capability, and holds its metrics to its declaration as the Runtime does.
    pub fn call(&mut self, name: &str, inputs: Value) -> Result<JobOutput, Problem> {
        let providers = sa_science::built_ins();
        let provider = providers
            .iter()
            .find(|it| it.info.spec.name == name)
            .unwrap();
        self.inputs = inputs.as_object().unwrap().clone();
        let output = provider.capability.execute(self)?;
        for (metric, value) in &output.metrics {
            assert!(
                provider.info.spec.metric_outputs.contains(metric),
                "{metric}"
            );
            assert!(value.is_finite(), "{metric}");
        }
        Ok(output)
    }

    pub fn made(&self, name: &str) -> String {
        String::from_utf8(self.made.lock().unwrap()[name].clone()).unwrap()
    }

    pub fn candidate(&self) -> Candidate {
        serde_json::from_str(&self.made("formula.json")).unwrap()
    }
}

impl JobContext for Bench {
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
        Ok(self.given[input].clone())
    }

    fn create(&self, name: &str, _: &str, content: &mut dyn Read) -> Result<(), Problem> {
        let mut bytes = Vec::new();
        content.read_to_end(&mut bytes).unwrap();
        self.made.lock().unwrap().insert(name.to_owned(), bytes);
        Ok(())
    }

    fn progress(&self, fraction: f64, _: &str) {
        assert!((0.0..=1.0).contains(&fraction));
    }

    fn stop(&self) -> Option<Stop> {
        self.stop
    }

    fn library(&self) -> Result<Vec<Document>, Problem> {
        Ok(self.library.clone())
    }

    fn record(&self) -> Result<RunState, Problem> {
        Ok(self.record.clone().unwrap_or_else(|| begin(&self.contract)))
    }
}

pub fn table(columns: &[(&str, &[f64])]) -> Table {
    let columns = columns.iter().map(|(name, values)| Column {
        name: name.to_string(),
        values: Values::Numbers(values.to_vec()),
    });
    Table {
        columns: columns.collect(),
    }
}

pub fn with_text(mut table: Table, name: &str, texts: &[&str]) -> Table {
    table.columns.push(Column {
        name: name.to_owned(),
        values: Values::Text(texts.iter().map(|it| it.to_string()).collect()),
    });
    table
}

pub fn anscombe() -> Table {
    table(&[("x", &X), ("y", &Y)])
}

/// A study of `y`, with error bars if the table has a column `sigma`.
pub fn study(table: &Table) -> TableStudy {
    let variable = |name: &str| Variable {
        name: name.to_owned(),
        label: name.to_owned(),
        unit: None,
    };
    let names = table.columns.iter().map(|it| &*it.name);
    let features = names.filter(|name| !["y", "sigma"].contains(name));
    TableStudy {
        classes: None,
        predictor: false,
        classify: false,
        input: "data".to_owned(),
        sha256: Digest::of(table.to_csv()),
        target: variable("y"),
        features: features.map(variable).collect(),
        uncertainty: table.column("sigma").ok().map(|_| variable("sigma")),
        formula: None,
        start: BTreeMap::new(),
        holdout: Holdout::Random,
        rows: RowCounts {
            working: table.rows(),
            sealed: 50,
        },
        left_out_columns: Vec::new(),
        left_out_rows: Vec::new(),
        notes: Vec::new(),
    }
}

pub fn contract(table: Option<TableStudy>) -> Contract {
    let lease = |it: Provider| Lease {
        name: it.info.spec.name,
        provider: it.info.provider,
        version: it.info.version,
        package_sha256: None,
        directory: None,
        access_role: it.info.spec.access_role,
    };
    let acceptance = table.iter().map(|_| Criterion {
        metric: names::R2.to_owned(),
        at_least: Some(0.5),
        at_most: None,
        capability: names::REGRESSION.to_owned(),
    });
    Contract {
        tool: None,
        compute: None,
        reproduces: None,
        by_agent: false,
        asked: None,
        goal: "How does y depend on x?".to_owned(),
        inputs: Vec::new(),
        acceptance: acceptance.collect(),
        table,
        capabilities: sa_science::built_ins().into_iter().map(lease).collect(),
        budget: Budget {
            steps: 50,
            seconds: 60.0,
            evaluations: 3,
            tokens: None,
            cost_usd: None,
        },
        permissions: Permissions::default(),
        reasoner: ReasonerSpec::default(),
        proposal: None,
        seed: 0,
    }
}

pub fn begin(contract: &Contract) -> RunState {
    let started = Event::Started {
        format: FORMAT,
        run_id: RunId([0xab; 6]),
        app_version: APP_VERSION.to_owned(),
        contract: Box::new(contract.clone()),
        artifacts: Vec::new(),
    };
    RunState::begin(entry(1, started), Digest::default()).unwrap()
}

pub fn record(run: &mut RunState, event: Event) {
    let seq = run.seq + 1;
    let digest = Digest::of(seq.to_le_bytes());
    run.apply(entry(seq, event), digest).unwrap();
}

/// Records one decision, with a job for each result.
pub fn record_jobs(run: &mut RunState, capability: &str, results: Vec<Result<Metrics, Problem>>) {
    let calls = vec![Call::to(capability); results.len()];
    let reason = format!("Try {capability}.");
    record(
        run,
        Event::Decided {
            swept: Vec::new(),
            reason,
            calls,
        },
    );
    for (call, result) in results.into_iter().enumerate() {
        let job = run.next_job();
        let started = Event::JobStarted {
            job,
            call,
            artifacts: BTreeMap::new(),
            handle: JobHandle::Local { pid: 1 },
        };
        record(run, started);
        let ended = match result {
            Ok(metrics) => Event::JobSucceeded {
                job,
                outputs: Fields::new(),
                metrics,
                artifacts: Vec::new(),
            },
            Err(problem) => Event::JobFailed { job, problem },
        };
        record(run, ended);
    }
}

fn entry(seq: u64, event: Event) -> Entry {
    Entry {
        seq,
        batch: seq,
        at: "2026-03-04T05:06:07Z".parse().unwrap(),
        elapsed: seq as f64 / 100.0,
        event,
    }
}

#[track_caller]
pub fn near(actual: impl Into<Value>, expected: f64) {
    let actual = actual.into().as_f64().unwrap();
    let close = (actual - expected).abs() <= 1e-6 * expected.abs();
    assert!(close, "{actual} is not {expected}");
}
