//! What another agent may do, which is less than a person may.
//!
//! Its studies have no key for a plugin, a permission, the seed or the holdout. It sees only the
//! runs that agents started, since a person's may have other rows of the same table in the open.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use sa_record::{
    AccessRole, Artifact, Briefing, CellText, Code, Contract, Goal, Intervention, Limits, Move,
    Problem, ProviderInfo, ReasonerKind, RunSummary, State, Study, Visibility, kinds,
};
use sa_store::OrProblem;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Runtime;
use crate::leasing::Draft;

const EXCERPT_BYTES: u64 = 64 << 10;
const LATEST_JOBS: usize = 20;

#[derive(Clone)]
pub struct Agent {
    runtime: Runtime,
    /// Where it may attach files from. Real paths.
    folders: Vec<PathBuf>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AgentStudy {
    /// The question, such as "How does the period depend on the distance?"
    pub goal: String,
    /// Files in the allowed folders: at most one table, part of which is sealed.
    pub attach: Vec<PathBuf>,
    /// `auto` studies a table by fixed rules. With `external`, you make each decision.
    pub reasoner: Decider,
    /// The column to explain, if the goal does not say.
    pub target: Option<String>,
    pub features: Vec<String>,
    /// The column with the target's error bars, or `none`.
    pub uncertainty: Option<String>,
    /// Cells that mean "no value", and cells that only look so.
    pub missing: Vec<String>,
    pub not_missing: Vec<String>,
    pub sheet: Option<String>,
    /// Fit this, such as `A*exp(-t/tau)`, instead of searching.
    pub formula: Option<String>,
    /// What the run may call. Left out: the built-in capabilities.
    pub capabilities: Vec<String>,
    /// Thresholds on metrics, which are added to the default one.
    pub at_least: BTreeMap<String, f64>,
    pub at_most: BTreeMap<String, f64>,
    pub max_steps: Option<u32>,
    pub max_seconds: Option<f64>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decider {
    #[default]
    Auto,
    External,
}

#[derive(Serialize)]
pub struct AgentRun {
    #[serde(flatten)]
    pub summary: RunSummary,
    pub briefing: Briefing,
}

#[derive(Serialize)]
pub struct Excerpt {
    #[serde(flatten)]
    pub artifact: Artifact,
    pub text: String,
    /// Where the rest begins, if there is more.
    pub next_offset: Option<u64>,
}

impl Agent {
    pub fn new(runtime: Runtime, folders: &[PathBuf]) -> Result<Self, Problem> {
        let real = folders
            .iter()
            .map(|it| it.canonicalize().or_cannot("read", it));
        Ok(Self {
            runtime,
            folders: real.collect::<Result<_, _>>()?,
        })
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn capabilities(&self) -> Result<Vec<ProviderInfo>, Problem> {
        let registry = self.runtime.registry([])?;
        let usable = registry
            .all()
            .filter(|it| it.is_enabled() && is_for_agents(it.info()));
        Ok(usable.map(|it| it.info().clone()).collect())
    }

    pub fn runs(&self) -> Result<Vec<RunSummary>, Problem> {
        Ok(self
            .runtime
            .list()?
            .into_iter()
            .filter(|it| it.by_agent)
            .collect())
    }

    /// Gives the new run's id.
    pub fn start(&self, asked: AgentStudy) -> Result<String, Problem> {
        let _in_place = self.runtime.stay_in_place()?;
        let draft = self.runtime.draft(&self.study(asked)?)?;
        self.check(&draft)?;
        let (writer, registry) = self.runtime.freeze(draft)?;
        Ok(self.runtime.drive(writer, registry)?.id().to_string())
    }

    /// Where a run stands once it has come to rest, or `patience` has passed.
    pub fn run(&self, run: &str, patience: Duration) -> Result<AgentRun, Problem> {
        let (began, id) = (Instant::now(), self.own(run)?.run_id);
        let is_busy = || -> Result<bool, Problem> {
            Ok(self.runtime.active_runs().contains(&id) || self.own(run)?.state == State::Running)
        };
        while began.elapsed() < patience && is_busy()? {
            thread::sleep(
                (began.elapsed() / 10).clamp(Duration::from_millis(2), Duration::from_millis(200)),
            );
        }
        let mut briefing = self.runtime.with_state(run, |it| it.briefing())?;
        briefing
            .jobs
            .drain(..briefing.jobs.len().saturating_sub(LATEST_JOBS));
        Ok(AgentRun {
            summary: self.own(run)?,
            briefing,
        })
    }

    pub fn decide(&self, run: &str, decision: Move) -> Result<(), Problem> {
        self.own(run)?;
        self.runtime
            .intervene(run, &Intervention::Decide { decision })?;
        self.runtime.resume(run).map(drop)
    }

    pub fn resume(&self, run: &str) -> Result<(), Problem> {
        self.own(run)
            .and_then(|_| self.runtime.resume(run))
            .map(drop)
    }

    pub fn cancel(&self, run: &str) -> Result<(), Problem> {
        self.own(run)
            .and_then(|_| self.runtime.intervene(run, &Intervention::Cancel))
            .map(drop)
    }

    pub fn read(&self, run: &str, artifact: &str, offset: u64) -> Result<Excerpt, Problem> {
        self.own(run)?;
        let (artifact, mut file) = self.runtime.open_artifact(run, artifact)?;
        let contract = self.runtime.contract(run)?;
        let shows_rows = [kinds::TABLE, kinds::PLOT].contains(&&*artifact.kind)
            || artifact.name.ends_with(".html");
        if shows_rows
            && contract
                .table
                .as_ref()
                .is_some_and(|it| it.is_cross_validated())
        {
            let message = "Each row of this small table is sealed in turn, so none can be shown.";
            return Err(refused(message, "Read report.md or formula.json."));
        }
        let mut bytes = Vec::new();
        let read = std::io::Seek::seek(&mut file, std::io::SeekFrom::Start(offset))
            .and_then(|_| file.take(EXCERPT_BYTES).read_to_end(&mut bytes));
        read.or_cannot("read", Path::new(&artifact.name))?;
        // A character that is cut in two opens the next excerpt.
        let text = bytes
            .utf8_chunks()
            .next()
            .map_or("", |it| it.valid())
            .to_owned();
        if bytes.len() - text.len() > 3 || text.is_empty() && !bytes.is_empty() {
            let message = format!("`{}` is not text.", artifact.name);
            return Err(Problem::new(
                Code::InvalidInput,
                message,
                "Pass it to a capability instead.",
            ));
        }
        let next_offset =
            Some(offset.saturating_add(text.len() as u64)).filter(|it| *it < artifact.size);
        Ok(Excerpt {
            artifact,
            text,
            next_offset,
        })
    }

    fn own(&self, run: &str) -> Result<RunSummary, Problem> {
        let summary = self.runtime.summary(run)?;
        let refusal = || {
            refused(
                "That run is a person's.",
                "An agent sees only the runs that agents started.",
            )
        };
        summary.by_agent.then_some(summary).ok_or_else(refusal)
    }

    fn study(&self, asked: AgentStudy) -> Result<Study, Problem> {
        let cells = |values: Vec<String>| values.into_iter().map(CellText).collect();
        let mut study = Study {
            goal: asked.goal,
            capabilities: asked.capabilities,
            target: asked.target,
            features: asked.features,
            uncertainty: asked.uncertainty,
            missing: cells(asked.missing),
            not_missing: cells(asked.not_missing),
            sheet: asked.sheet,
            formula: asked.formula,
            acceptance: Goal::bounds(asked.at_least, asked.at_most),
            budget: Limits {
                steps: asked.max_steps,
                seconds: asked.max_seconds,
                ..Limits::default()
            },
            by_agent: true,
            ..Study::default()
        };
        if let Decider::External = asked.reasoner {
            study.reasoner.provider = ReasonerKind::External;
        }
        for path in &asked.attach {
            study.attach(self.allowed(path)?);
        }
        Ok(study)
    }

    /// The same answer whether a file is elsewhere or nowhere.
    fn allowed(&self, path: &Path) -> Result<PathBuf, Problem> {
        let own = self.runtime.directories();
        let own = [own.data, own.cache, own.config].map(|it| sa_process::resolved(&it));
        let is_within =
            |real: &Path, folders: &[PathBuf]| folders.iter().any(|it| real.starts_with(it));
        let mut real = self
            .folders
            .iter()
            .filter_map(|it| it.join(path).canonicalize().ok());
        real.find(|it| it.is_file() && is_within(it, &self.folders) && !is_within(it, &own))
            .ok_or_else(|| {
                let message = format!(
                    "{} is not a file in the folders that may be attached from.",
                    path.display()
                );
                refused(
                    &message,
                    &format!("They are {:?}. `mcp --allow-dir` names them.", self.folders),
                )
            })
    }

    fn check(&self, draft: &Draft) -> Result<(), Problem> {
        let (contract, usable) = (&draft.contract, self.capabilities()?);
        let is_usable = |lease: &&sa_record::Lease| {
            usable
                .iter()
                .any(|it| (&it.spec.name, &it.provider) == (&lease.name, &lease.provider))
        };
        if let Some(lease) = contract.capabilities.iter().find(|it| !is_usable(it)) {
            let message = format!(
                "`{}` comes from {}, which only a person can enable or lease.",
                lease.name, lease.provider
            );
            return Err(refused(
                &message,
                "`list_capabilities` shows what you may use.",
            ));
        }
        if draft.open_tables() > usize::from(contract.table.is_some()) {
            let message = "An agent may attach one table, and only to have part of it sealed.";
            return Err(refused(message, "Attach one, and name its `target`."));
        }
        for earlier in self.runs()? {
            if reseals(
                contract,
                &*self.runtime.contract(&earlier.run_id.to_string())?,
            ) {
                let message = format!(
                    "Run {} has used this data in another way. Together they would show sealed rows.",
                    earlier.run_id
                );
                return Err(refused(
                    &message,
                    "Keep that run's target and features, or have a person start this study.",
                ));
            }
        }
        Ok(())
    }
}

/// A third party's evaluator is a person's to lease.
fn is_for_agents(info: &ProviderInfo) -> bool {
    info.package_sha256.is_none() || info.spec.access_role == AccessRole::Research
}

/// Whether two contracts share data, but not the choice of what is sealed in it.
fn reseals(a: &Contract, b: &Contract) -> bool {
    let split = |it: &Contract| {
        let table = it.table.clone()?;
        Some((
            table.sha256,
            table.target,
            table.features,
            table.uncertainty,
            table.predictor,
        ))
    };
    let pairs = a
        .inputs
        .iter()
        .flat_map(|a| b.inputs.iter().map(move |b| (a, b)));
    let mut shared = pairs
        .filter(|(a, b)| a.sha256 == b.sha256)
        .map(|(a, b)| [a.visibility, b.visibility]);
    let same_table = a
        .table
        .as_ref()
        .zip(b.table.as_ref())
        .is_some_and(|(a, b)| a.sha256 == b.sha256);
    let differs = split(a) != split(b);
    same_table && differs
        || shared.any(|[a, b]| a != b || a == Visibility::EvaluatorPrivate && differs)
}

fn refused(message: &str, hint: &str) -> Problem {
    Problem::new(Code::Unauthorised, message, hint)
}
