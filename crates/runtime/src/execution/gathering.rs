//! Sweeps: fanning a call out into one for each point, and gathering their results as one table.

use std::collections::{BTreeMap, BTreeSet};

use sa_record::{
    ArtifactId, Call, Clearance, Event, Fields, Job, Problem, ReasonerKind, RunState, kinds, names,
};
use sa_tables::{Column, Table, Values};
use serde_json::Value;

use super::Driver;

const TABLE: &str = "sweep.csv";
const MOST_POINTS: usize = 1_000_000;
const MOST_COLUMNS: usize = 200;
const MOST_JSON_BYTES: u64 = 16 << 10;

/// Gives the calls, and the inputs that were swept. A sweep that cannot be run is left as it is, to
/// be refused. A plan's runs for as long as its budget lasts; any other must fit.
pub(super) fn fan_out(run: &RunState, calls: Vec<Call>) -> (Vec<Call>, Vec<String>) {
    let steps = run.spending.steps;
    let room = match run.contract.reasoner.provider {
        ReasonerKind::Plan => MOST_POINTS,
        _ => MOST_POINTS.min(steps.limit.saturating_sub(steps.used) as usize),
    };
    let (mut all, mut swept) = (Vec::with_capacity(calls.len()), BTreeSet::new());
    for call in calls {
        let fits =
            !call.sweep.is_empty() && (1..=room.saturating_sub(all.len())).contains(&call.points());
        match fits.then(|| call.expanded()).flatten() {
            Some(points) => {
                all.extend(points);
                swept.extend(call.sweep.into_keys());
            }
            None => all.push(call),
        }
    }
    (all, swept.into_iter().collect())
}

pub(super) fn awaits_gathering(run: &RunState) -> bool {
    let last = run.decisions.last();
    last.is_some_and(|it| !it.swept.is_empty() && it.gathered.is_none())
}

/// A failure's first line, and its last, which is where a program says what went wrong.
fn gist(problem: &Problem) -> String {
    let mut lines = problem.message.lines();
    Vec::from_iter(lines.next().into_iter().chain(lines.next_back())).join(" ")
}

/// Columns in the order in which they first appear.
struct Columns {
    rows: usize,
    places: BTreeMap<String, usize>,
    cells: Vec<(String, Vec<Value>)>,
}

impl Driver {
    /// A row for each point: its inputs, then its metrics and the numbers among its outputs. Nothing
    /// in it depends on where or when a point ran.
    pub(super) fn gather(&mut self) -> Result<(), Problem> {
        let run = self.writer.state();
        let (place, jobs) = (
            run.decisions.len() - 1,
            run.jobs_of(run.decisions.len() - 1),
        );
        let decision = &run.decisions[place];
        let rows = decision.calls.len();
        let mut columns = Columns {
            rows,
            places: BTreeMap::new(),
            cells: Vec::new(),
        };
        let mut failures = vec![Some("It was not run.".to_owned()); rows];
        for (row, call) in decision.calls.iter().enumerate() {
            for path in &decision.swept {
                columns.set(path, row, call.input(path).cloned().unwrap_or_default());
            }
        }
        let mut read = Vec::new();
        for job in jobs {
            failures[job.call] = job.problem.as_ref().map(gist);
            let metrics = job
                .metrics
                .iter()
                .map(|(name, &it)| (name.clone(), it.into()));
            for (name, value) in metrics.chain(self.outputs(job, &mut read)?) {
                columns.set(
                    &name,
                    job.call,
                    value.as_bool().map_or(value, |it| u8::from(it).into()),
                );
            }
        }
        for (row, failure) in failures.into_iter().enumerate() {
            failure
                .into_iter()
                .for_each(|it| columns.set("failure", row, it.into()));
        }
        let file = (
            TABLE.to_owned(),
            kinds::TABLE,
            columns.into_table().to_csv(),
        );
        let table = self.store_own([file], &read)?.remove(0);
        self.writer.append(Event::Gathered { table })
    }

    /// A program's are those of the small JSON files that it wrote, which are added to `read`.
    fn outputs(&self, job: &Job, read: &mut Vec<ArtifactId>) -> Result<Fields, Problem> {
        let mut outputs = job.outputs.to_fields();
        if job.capability == names::EXECUTE {
            outputs.clear();
            let made = job
                .artifacts
                .iter()
                .filter_map(|&id| self.writer.state().artifact(id));
            for file in made.filter(|it| it.kind == kinds::JSON && it.size <= MOST_JSON_BYTES) {
                let json = self.writer.folder().read(file, Clearance::PUBLIC)?;
                outputs.extend(serde_json::from_slice::<Fields>(&json).unwrap_or_default());
                read.push(file.id);
            }
        }
        outputs.retain(|_, it| it.is_number() || it.is_boolean());
        Ok(outputs)
    }
}

impl Columns {
    /// The first value given for a cell stands.
    fn set(&mut self, name: &str, row: usize, value: Value) {
        let name = sa_tables::identifier(name).unwrap_or_else(|| "value".to_owned());
        if !self.places.contains_key(&name) && self.cells.len() < MOST_COLUMNS {
            self.places.insert(name.clone(), self.cells.len());
            self.cells
                .push((name.clone(), vec![Value::Null; self.rows]));
        }
        let cell = self.places.get(&name).map(|&it| &mut self.cells[it].1[row]);
        cell.filter(|it| it.is_null())
            .into_iter()
            .for_each(|it| it.clone_from(&value));
    }

    fn into_table(self) -> Table {
        let text = |cell: &Value| match cell {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let column = |(name, cells): (String, Vec<Value>)| Column {
            name,
            values: match cells.iter().all(|it| it.is_number() || it.is_null()) {
                true => Values::Numbers(
                    cells
                        .iter()
                        .map(|it| it.as_f64().unwrap_or(f64::NAN))
                        .collect(),
                ),
                false => Values::Text(cells.iter().map(text).collect()),
            },
        };
        Table {
            columns: self.cells.into_iter().map(column).collect(),
        }
    }
}
