//! The part of the run loop that sends jobs to the cluster, and finds them there again.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use sa_record::{Clearance, Event, JobHandle, JobId, Problem, RunState};

use super::Driver;
use super::admission::Admitted;
use super::array::Array;
use super::driver::next_call;
use super::job::Job;
use crate::cluster::{Exchange, slurm};

/// Slurm's default limit on an array.
const MOST_TASKS: usize = 1000;

pub(super) fn is_for_cluster(run: &RunState, call: usize) -> bool {
    run.contract
        .cluster_for(&run.due_call(call).capability)
        .is_some()
}

impl Driver {
    /// Starts the next due calls as one job array, whose name is on the disk before Slurm hears it.
    pub(super) fn send_to_cluster(&mut self) -> Result<(), Problem> {
        let run = self.writer.state();
        let (name, mut jobs) = (format!("sa-{}-{}", run.id, run.next_job()), BTreeMap::new());
        let next = |run: &RunState| next_call(run).filter(|&call| is_for_cluster(run, call));
        while let Some(call) = next(self.writer.state()).filter(|_| jobs.len() < MOST_TASKS) {
            let (name, task) = (name.clone(), jobs.len());
            jobs.extend(
                self.begin(call, JobHandle::Slurm { name, task })?
                    .map(|job| (task, job)),
            );
        }
        self.writer.sync()?;
        self.watch(name, jobs, true)
    }

    /// Watches the jobs that an earlier process left on the cluster.
    pub(super) fn reattach(&mut self) -> Result<(), Problem> {
        let (run, mut arrays) = (
            self.writer.state(),
            BTreeMap::<String, BTreeMap<usize, Job>>::new(),
        );
        for job in run.running_jobs() {
            let (JobHandle::Slurm { name, task }, Some(lease)) =
                (&job.handle, run.contract.lease(&job.capability))
            else {
                continue;
            };
            let given = job.artifact_inputs.iter();
            let granted =
                given.filter_map(|(input, &id)| Some((input.clone(), run.artifact(id)?.clone())));
            let admitted = Admitted {
                offer: self.registry.leased(lease)?.clone(),
                clearance: Clearance::PUBLIC,
                granted: granted.collect(),
            };
            let job = self.job(job.id, job.inputs.to_fields(), admitted);
            arrays.entry(name.clone()).or_default().insert(*task, job);
        }
        arrays
            .into_iter()
            .try_for_each(|(name, jobs)| self.watch(name, jobs, false))
    }

    /// Ends whatever a run that is about to end still has on the cluster.
    pub(super) fn cancel_on_cluster(&mut self) -> Result<(), Problem> {
        let run = self.writer.state();
        let names = run.running_jobs().filter_map(|job| match &job.handle {
            JobHandle::Slurm { name, .. } => Some(name),
            JobHandle::Local { .. } => None,
        });
        BTreeSet::from_iter(names)
            .into_iter()
            .for_each(|name| slurm::cancel(name));
        let jobs: Vec<JobId> = run.running.iter().copied().collect();
        jobs.into_iter()
            .try_for_each(|job| self.writer.append(Event::JobInterrupted { job }))
    }

    fn watch(
        &mut self,
        name: String,
        jobs: BTreeMap<usize, Job>,
        is_new: bool,
    ) -> Result<(), Problem> {
        let Some(exchange) = Exchange::of(self.writer.state()).filter(|_| !jobs.is_empty()) else {
            return Ok(());
        };
        self.watched += jobs.len();
        let (signals, finished) = (self.signals.clone(), self.finished.0.clone());
        let array = Array {
            name,
            jobs,
            exchange,
            signals,
            finished,
        };
        let watching = thread::Builder::new().spawn(move || array.follow(is_new));
        watching.map(drop).map_err(Problem::internal)
    }
}
