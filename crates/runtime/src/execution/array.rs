//! One job array, from its submission to each task's result.
//!
//! A task's own result file says how it went, since Slurm soon forgets. Slurm is asked only for why
//! there is none.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use sa_record::{Clearance, Code, Problem, Watcher};

use super::Signals;
use super::admission::out_of_time;
use super::driver::Finished;
use super::job::{Job, Outcome};
use crate::cluster::slurm::{self, Queue};
use crate::cluster::{Exchange, Ticket};

const NAP: Duration = Duration::from_millis(50);
/// Looks grow rarer, to spare the controller and the file system.
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_secs(30);
/// How long a shared file system may take to show a file that a node has written.
const LAG: Duration = Duration::from_mins(1);

pub(super) struct Array {
    pub name: String,
    /// Those without a result, by task.
    pub jobs: BTreeMap<usize, Job>,
    pub exchange: Exchange,
    pub signals: Arc<Signals>,
    pub finished: Sender<Finished>,
}

impl Array {
    /// Sends the outcome of every job. A pause leaves the unfinished ones where they are.
    pub fn follow(mut self, is_new: bool) {
        let ended = self.watch(is_new);
        let outcome = |problem: Option<Problem>| match problem {
            Some(problem) if problem.code == Code::Storage => Outcome::Detached(Some(problem)),
            Some(problem) if !self.signals.is_interrupted() => Outcome::Failed(problem),
            _ => Outcome::Detached(None),
        };
        if matches!(outcome(ended.clone().err()), Outcome::Failed(_)) {
            slurm::cancel(&self.name);
        }
        self.signals.forget(None);
        for job in self.jobs.values() {
            let _ = self
                .finished
                .send((job.id, Clearance::PUBLIC, outcome(ended.clone().err())));
        }
    }

    fn watch(&mut self, is_new: bool) -> Result<(), Problem> {
        if is_new {
            self.submit()?;
        }
        let (began, mut missed) = (Instant::now(), BTreeMap::new());
        loop {
            // In this order, a task that has left the queue has written its result, if it ever will.
            let queue = slurm::queue(&self.name);
            self.collect();
            match queue {
                _ if self.jobs.is_empty() => return Ok(()),
                Ok(queue) if queue.is_empty() && !self.exchange.was_submitted(&self.name) => {
                    self.submit()?
                }
                Ok(queue) => self.account_for(&queue, &mut missed),
                Err(problem) => self.signals.say(&problem.message),
            }
            let next =
                Instant::now() + (began.elapsed() / 10).clamp(10 * NAP, LONGEST_BETWEEN_LOOKS);
            while Instant::now() < next {
                let limit = self.jobs.values().next().map(|job| job.seconds_limit);
                match limit.filter(|_| !self.signals.is_interrupted()) {
                    None => return Ok(()),
                    Some(limit) if self.signals.seconds_left() <= 0.0 => {
                        return Err(out_of_time(limit));
                    }
                    Some(_) => thread::sleep(NAP),
                }
            }
        }
    }

    fn submit(&self) -> Result<(), Problem> {
        self.signals.say("Sending jobs to Slurm");
        let mut tickets = Vec::new();
        for (&task, job) in &self.jobs {
            let (name, granted) = (&job.admitted.offer.info().spec.name, &job.admitted.granted);
            let ticket = Ticket::new(&job.contract, name, job.inputs.clone(), granted.clone());
            self.exchange.post(&self.name, task, &ticket, &job.folder)?;
            tickets.push(ticket);
        }
        let Some(job) = self.jobs.values().next() else {
            return Ok(());
        };
        self.exchange
            .equip(&job.runtime, &tickets, &*self.signals)?;
        let tasks = Vec::from_iter(self.jobs.keys().copied());
        slurm::submit(&self.name, &tasks, &self.exchange)?;
        self.exchange.note_submitted(&self.name)
    }

    fn collect(&mut self) {
        let done = self.exchange.finished_tasks(&self.name);
        for (task, job) in self.jobs.extract_if(.., |task, _| done.contains(task)) {
            let outcome = job.run(&self.exchange.task(&self.name, task));
            let _ = self.finished.send((job.id, Clearance::PUBLIC, outcome));
        }
    }

    /// Fails the tasks that have ended with no result, and says where the others stand.
    fn account_for(&mut self, queue: &Queue, missed: &mut BTreeMap<usize, Instant>) {
        let mut standings = BTreeMap::<&str, usize>::new();
        let mut lost = BTreeSet::new();
        for &task in self.jobs.keys() {
            match queue.get(&task) {
                Some(it) if !it.has_ended() => *standings.entry(&it.words).or_default() += 1,
                Some(it) if !it.is_completed() => _ = lost.insert(task),
                _ if missed.entry(task).or_insert_with(Instant::now).elapsed() > LAG => {
                    _ = lost.insert(task)
                }
                _ => {}
            }
        }
        for (task, job) in self.jobs.extract_if(.., |task, _| lost.contains(task)) {
            let standing = queue.get(&task).map(|it| it.words.as_str());
            let problem = self.exchange.task(&self.name, task).loss(standing);
            let _ = self
                .finished
                .send((job.id, Clearance::PUBLIC, Outcome::Failed(problem)));
        }
        let standings: Vec<String> = standings
            .iter()
            .map(|(words, n)| format!("{n} {words}"))
            .collect();
        self.signals.say(&format!(
            "On Slurm as {}: {}",
            self.name,
            standings.join(", ")
        ));
    }
}
