//! Running a study's recorded actions again, and saying how alike the results are.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;
use sa_record::{
    Action, Artifact, ArtifactId, Budget, Clearance, Code, Contract, Job, JobId, Problem,
    ReasonerKind, ReasonerSpec, RunId, RunState, kinds, names,
};
use sa_store::RunFolder;
use serde::Serialize;
use utoipa::ToSchema;

use crate::reasoner::counterparts;
use crate::{ActiveRun, Runtime};

/// Two numbers are close if they differ by no more than this share of the larger.
const TOLERANCE: f64 = 1e-6;
const MOST_COMPARED_BYTES: u64 = 256 << 20;
/// Outputs that say where a program ran, not what it found.
const CIRCUMSTANCES: [&str; 3] = ["confinement", "left_open", "python"];

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Reproduction {
    pub original: RunId,
    /// That of the least alike item.
    pub likeness: Likeness,
    pub items: Vec<Compared>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    Identical,
    /// The same but for numbers that agree to a millionth.
    Close,
    Different,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Compared {
    pub kind: ComparedKind,
    pub name: String,
    /// In the original; none for a sweep's table.
    pub job: Option<JobId>,
    pub likeness: Likeness,
    /// A metric's value, an artifact's id or a job's state, in each run. None where it is absent.
    pub original: Option<String>,
    pub reproduced: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ComparedKind {
    Artifact,
    Metric,
    /// How a job ended, and all of its outputs.
    Outputs,
}

/// A run and its folder.
type Side<'a> = (&'a RunState, &'a RunFolder);

impl Runtime {
    /// Starts a run with the same contract and inputs, in which the record stands in for the Reasoner.
    pub fn reproduce(&self, run: &str) -> Result<ActiveRun, Problem> {
        let _in_place = self.stay_in_place()?;
        let folder = self.store.find_run(run)?;
        self.require(&folder, &[Action::Reproduce], "reproduced")?;
        let original = folder.replay()?.state;
        let (attached, spent) = (&original.artifacts[..original.attached], original.spending);
        let contract = Contract {
            reproduces: Some(original.id),
            reasoner: ReasonerSpec {
                provider: ReasonerKind::Replay,
                ..ReasonerSpec::default()
            },
            budget: Budget {
                steps: spent.steps.limit.saturating_add(50),
                // The same work may take longer this time.
                seconds: (spent.seconds.limit * 4.0).min(f64::MAX),
                evaluations: spent.evaluations.limit,
                tokens: None,
                cost_usd: None,
            },
            proposal: None,
            by_agent: false,
            ..Contract::clone(&original.contract)
        };
        let (writer, registry) = self.begin_run(contract, |new| {
            attached.iter().try_for_each(|it| folder.copy_to(it, new))?;
            Ok(attached.to_vec())
        })?;
        self.drive(writer, registry)
    }

    /// Compares a reproduction with its original. Reports, packages and private artifacts are left out.
    pub fn reproduction(&self, run: &str) -> Result<Reproduction, Problem> {
        let folder = self.store.find_run(run)?;
        let replay = folder.replay()?;
        let first_folder = self.original_of(&replay.state)?;
        let first_replay = first_folder.replay()?;
        let (original, run) = (&first_replay.state, &replay.state);
        let (then, now) = ((original, &first_folder), (run, &folder));
        let mut items = Vec::new();
        for (place, decision) in original.decisions.iter().enumerate() {
            for (before, after) in counterparts(original, run, place) {
                let before = &first_folder.whole_job(&first_replay, before)?;
                let after = after.map(|it| folder.whole_job(&replay, it)).transpose()?;
                let after = after.as_ref();
                items.push(outputs(before, after));
                items.extend(metrics(before, after));
                // A package names its run. It holds only copies of what is compared here.
                if before.capability != names::PUBLISH_ADAPTER {
                    let made = after.map_or(&[][..], |it| &it.artifacts);
                    items.extend(artifacts(then, &before.artifacts, now, made)?);
                }
            }
            let gathered = run.decisions.get(place).and_then(|it| it.gathered);
            items.extend(artifacts(
                then,
                decision.gathered.as_slice(),
                now,
                gathered.as_slice(),
            )?);
        }
        Ok(Reproduction {
            original: original.id,
            likeness: items
                .iter()
                .map(|it| it.likeness)
                .max()
                .unwrap_or(Likeness::Identical),
            items,
        })
    }

    pub(crate) fn original_of(&self, run: &RunState) -> Result<RunFolder, Problem> {
        let original = run.contract.reproduces.ok_or_else(|| {
            let message = format!("Run {} reproduces no other.", run.id);
            Problem::new(
                Code::NotFound,
                message,
                "`scientific-agent reproduce RUN` starts one that does.",
            )
        })?;
        self.store.find_run(&original.to_string())
    }
}

fn outputs(before: &Job, after: Option<&Job>) -> Compared {
    let text = |job: &Job| {
        let found = job
            .outputs
            .iter()
            .filter(|it| !CIRCUMSTANCES.contains(&it.0.as_str()));
        // Each file is compared in its own right, and its digest would never be close.
        let found = found.filter(|it| it.0 != "files" || job.artifacts.is_empty());
        serde_json::to_vec(&(job.state, Vec::from_iter(found))).unwrap_or_default()
    };
    let state = |job: &Job| format!("{:?}", job.state).to_lowercase();
    Compared {
        kind: ComparedKind::Outputs,
        name: before.capability.clone(),
        job: Some(before.id),
        likeness: after.map_or(Likeness::Different, |after| {
            Likeness::of_texts(&text(before), &text(after))
        }),
        original: Some(state(before)),
        reproduced: after.map(state),
    }
}

fn metrics(before: &Job, after: Option<&Job>) -> Vec<Compared> {
    let names = before
        .metrics
        .keys()
        .chain(after.into_iter().flat_map(|it| it.metrics.keys()));
    let compare = |name: &String| {
        let values = [Some(before), after].map(|job| job?.metrics.get(name).copied());
        let [original, reproduced] = values.map(|it| it.map(|it| format!("{it:?}")));
        Compared {
            kind: ComparedKind::Metric,
            name: name.clone(),
            job: Some(before.id),
            likeness: values[0]
                .zip(values[1])
                .map_or(Likeness::Different, |(a, b)| Likeness::of(a, b)),
            original,
            reproduced,
        }
    };
    BTreeSet::from_iter(names)
        .into_iter()
        .map(compare)
        .collect()
}

/// Pairs them off by name.
fn artifacts(
    then: Side,
    before: &[ArtifactId],
    now: Side,
    after: &[ArtifactId],
) -> Result<Vec<Compared>, Problem> {
    let mut pairs = BTreeMap::<&str, [Option<&Artifact>; 2]>::new();
    for (side, (run, ids)) in [(then.0, before), (now.0, after)].into_iter().enumerate() {
        for it in ids
            .iter()
            .filter_map(|&id| run.artifact(id))
            .filter(|it| it.kind != kinds::REPORT)
        {
            pairs.entry(&it.name).or_default()[side] = Some(it);
        }
    }
    let compare = |(name, pair): (&str, [Option<&Artifact>; 2])| {
        let likeness = match pair {
            [Some(a), Some(b)] if a.sha256 == b.sha256 => Likeness::Identical,
            [Some(a), Some(b)] if a.size.max(b.size) <= MOST_COMPARED_BYTES => {
                let texts = (
                    then.1.read(a, Clearance::PUBLIC)?,
                    now.1.read(b, Clearance::PUBLIC)?,
                );
                Likeness::of_texts(&texts.0, &texts.1)
            }
            _ => Likeness::Different,
        };
        let [original, reproduced] = pair.map(|it| it.map(|it| it.id.to_string()));
        let (kind, job) = (ComparedKind::Artifact, pair[0].and_then(|it| it.job));
        Ok(Compared {
            kind,
            name: name.to_owned(),
            job,
            likeness,
            original,
            reproduced,
        })
    };
    pairs.into_iter().map(compare).collect()
}

impl Likeness {
    fn of(a: f64, b: f64) -> Self {
        if a == b {
            Self::Identical
        } else if (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()) {
            Self::Close
        } else {
            Self::Different
        }
    }

    /// Whole numbers count things, and so must be equal.
    fn of_texts(a: &[u8], b: &[u8]) -> Self {
        static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
                .expect("the pattern is written here")
        });
        if a == b {
            return Self::Identical;
        }
        let is_whole = |it: &[u8]| it.iter().all(|it| it.is_ascii_digit() || *it == b'-');
        let value = |it: &[u8]| {
            str::from_utf8(it)
                .ok()
                .and_then(|it| it.parse().ok())
                .unwrap_or(f64::NAN)
        };
        let mut pairs = NUMBER
            .find_iter(a)
            .zip(NUMBER.find_iter(b))
            .map(|(a, b)| (a.as_bytes(), b.as_bytes()));
        let is_close = |(a, b): (&[u8], &[u8])| {
            a == b || !(is_whole(a) && is_whole(b)) && Self::of(value(a), value(b)) <= Self::Close
        };
        if NUMBER.split(a).eq(NUMBER.split(b)) && pairs.all(is_close) {
            Self::Close
        } else {
            Self::Different
        }
    }
}
