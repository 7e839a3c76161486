//! The one writer of a run. It keeps the live state with the same reducer that replays it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::time::Instant;

use jiff::Timestamp;
use sa_record::{
    APP_VERSION, Artifact, Code, Contract, Digest, Entry, Event, FORMAT, News, Phase, Problem,
    RunState,
};

use crate::chain::{self, Head, MAX_LINE_BYTES};
use crate::disk::OrProblem;
use crate::lock::Lock;
use crate::{Bulletin, DiskFile, RunFolder};

/// A folder that is locked and takes artifacts, but is no run until it has a contract.
pub struct NewRun {
    folder: RunFolder,
    lock: Lock,
}

pub struct RunWriter {
    folder: RunFolder,
    state: RunState,
    /// Gone after a failed write: what reached the disk is then unknown.
    file: Option<Box<dyn DiskFile>>,
    unsynced: Vec<u8>,
    batch: u64,
    unsynced_news: Vec<News>,
    bulletin: Bulletin,
    /// Since when time has been charged, and what was charged before, since the latest entry.
    clock: Option<Instant>,
    banked: f64,
    _lock: Lock,
}

impl NewRun {
    pub(crate) fn create(folder: RunFolder) -> Result<Self, Problem> {
        let lock = folder.lock()?;
        let lock = lock.ok_or_else(|| Problem::internal("a new run's lock was taken"))?;
        Ok(Self { folder, lock })
    }

    pub fn folder(&self) -> &RunFolder {
        &self.folder
    }

    /// Records the contract. The log appears with its first entry whole, or not at all.
    pub fn start(self, contract: Contract, artifacts: Vec<Artifact>) -> Result<RunWriter, Problem> {
        let Self { folder, lock } = self;
        let entry = Entry {
            seq: 1,
            batch: 1,
            at: Timestamp::now(),
            elapsed: 0.0,
            event: Event::Started {
                format: FORMAT,
                run_id: folder.id,
                app_version: APP_VERSION.to_owned(),
                contract: Box::new(contract),
                artifacts,
            },
        };
        let mut line = Vec::new();
        let digest = chain::write_line(&mut line, Digest::default(), &encode(&entry)?);
        let state = RunState::begin(entry.clone(), digest).map_err(Problem::internal)?;
        folder.disk.replace(&folder.log_path(), &line)?;
        let writer = RunWriter::at(folder, lock, state, line.len() as u64)?;
        let news = writer.state.news(&entry);
        writer.bulletin.post(&writer.state, news.into_iter());
        Ok(writer)
    }

    /// Removes the folder of a run that could not be started.
    pub fn abandon(self) {
        drop(self.lock);
        let _ = self.folder.disk.remove(&self.folder.root);
    }
}

impl RunFolder {
    /// Becomes the run's writer, setting aside any torn tail. `None` if it has one already.
    pub fn writer(&self) -> Result<Option<RunWriter>, Problem> {
        let Some(lock) = self.lock()? else {
            return Ok(None);
        };
        let replay = self.replay()?;
        self.clear_workspaces();
        let end = replay.end();
        let repair = (replay.torn_bytes > 0).then(|| self.set_aside(end));
        let repair = repair.transpose()?;
        let mut writer = RunWriter::at(self.clone(), lock, replay.state, end)?;
        if let Some(repair) = repair {
            writer.append(repair)?;
            writer.sync()?;
        }
        Ok(Some(writer))
    }

    fn lock(&self) -> Result<Option<Lock>, Problem> {
        self.disk.ensure_dir(&self.state_dir())?;
        Lock::writer(&self.lock_path())
    }

    /// Copies the log from `end` on to a file of its own, and gives the event that says so.
    fn set_aside(&self, end: u64) -> Result<Event, Problem> {
        let path = self.log_path();
        let mut tail = Vec::new();
        let mut log = File::open(&path).or_cannot("read", &path)?;
        log.seek(SeekFrom::Start(end))
            .and_then(|_| log.read_to_end(&mut tail))
            .or_cannot("read", &path)?;
        let sha256 = Digest::of(&tail);
        let aside = path.with_file_name(format!("torn-{sha256}"));
        self.disk.replace(&aside, &tail)?;
        tracing::warn!(run = %self.id, bytes = tail.len(), "set aside a torn tail");
        let size = tail.len() as u64;
        Ok(Event::Repaired { size, sha256 })
    }
}

impl RunWriter {
    /// Includes events that are not yet synced, so it is for deciding, not for showing.
    pub fn state(&self) -> &RunState {
        &self.state
    }

    pub fn folder(&self) -> &RunFolder {
        &self.folder
    }

    pub fn bulletin(&self) -> Bulletin {
        self.bulletin.clone()
    }

    /// Seconds that the run has spent running, up to now.
    pub fn elapsed(&self) -> f64 {
        let running = self.clock.filter(|_| self.state.phase == Phase::Active);
        let since = running.map_or(0.0, |clock| clock.elapsed().as_secs_f64());
        self.state.spending.seconds.used + self.banked + since
    }

    /// Stops or starts the clock, so that waiting for an installation is free.
    pub fn set_charging(&mut self, charging: bool) {
        self.banked = self.elapsed() - self.state.spending.seconds.used;
        self.clock = charging.then(Instant::now);
    }

    /// Adds an event to the batch that the next [`Self::sync`] makes durable.
    pub fn append(&mut self, event: Event) -> Result<(), Problem> {
        let seq = self.state.seq + 1;
        if self.unsynced.is_empty() {
            self.batch = seq;
        }
        let entry = Entry {
            seq,
            batch: self.batch,
            at: Timestamp::now(),
            elapsed: (self.elapsed() * 1e6).round() / 1e6,
            event,
        };
        (self.clock, self.banked) = (self.clock.map(|_| Instant::now()), 0.0);
        let before = self.unsynced.len();
        let digest = chain::write_line(&mut self.unsynced, self.state.log_digest, &encode(&entry)?);
        let news = self.state.news(&entry);
        self.state.apply(entry, digest).map_err(|illegal| {
            self.unsynced.truncate(before);
            Problem::internal(format_args!("event {seq} is illegal: {illegal}"))
        })?;
        self.unsynced_news.extend(news);
        Ok(())
    }

    pub fn sync(&mut self) -> Result<(), Problem> {
        if self.unsynced.is_empty() {
            return Ok(());
        }
        let file = self.file.take();
        let mut file = file.ok_or_else(|| Problem::internal("a write followed a failed one"))?;
        if let Err(error) = file.write_all(&self.unsynced).and_then(|()| file.sync()) {
            return Err(error).or_cannot("write", &self.folder.log_path());
        }
        self.file = Some(file);
        self.unsynced.clear();
        self.bulletin
            .post(&self.state, self.unsynced_news.drain(..));
        Ok(())
    }

    /// Syncs, keeps the head, and lets go of the run.
    pub fn close(mut self) -> Result<RunState, Problem> {
        self.sync()?;
        let head = Head {
            seq: self.state.seq,
            digest: self.state.log_digest,
        };
        let head = serde_json::to_vec(&head).map_err(Problem::internal)?;
        self.folder.disk.replace(&self.folder.head_path(), &head)?;
        Ok(self.state)
    }

    fn at(folder: RunFolder, lock: Lock, state: RunState, end: u64) -> Result<Self, Problem> {
        let path = folder.log_path();
        let mut file = folder.disk.reopen(&path, end).or_cannot("write", &path)?;
        // A killed writer's last lines may be only in memory; a new batch must not begin on them.
        file.sync().or_cannot("write", &path)?;
        Ok(Self {
            file: Some(file),
            unsynced: Vec::new(),
            batch: 0,
            unsynced_news: Vec::new(),
            bulletin: Bulletin::default(),
            clock: Some(Instant::now()),
            banked: 0.0,
            folder,
            state,
            _lock: lock,
        })
    }
}

fn encode(entry: &Entry) -> Result<Vec<u8>, Problem> {
    const FRAME_BYTES: u64 = 100;
    let bytes = serde_json::to_vec(entry).map_err(Problem::internal)?;
    if bytes.len() as u64 + FRAME_BYTES > MAX_LINE_BYTES {
        let message = format!("An event is over {} MiB.", MAX_LINE_BYTES >> 20);
        let hint = "Pass large inputs as attached files.";
        return Err(Problem::new(Code::TooLarge, message, hint));
    }
    Ok(bytes)
}
