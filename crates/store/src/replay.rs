//! Reading a log: every line is checked against the chain and folded into the state.
//! A reader repairs nothing.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::time::SystemTime;

use rayon::prelude::*;
use sa_record::{Digest, Entry, Event, EventView, FORMAT, Job, Phase, Problem, RunState};
use serde::{Deserialize, Serialize};

use crate::RunFolder;
use crate::chain::{self, Head, MAX_LINE_BYTES};
use crate::disk::{OrProblem, if_present};
use crate::place::newer_format;

/// How much of a log is parsed at a time.
const CHUNK_BYTES: u64 = 1 << 20;

/// A log as far as it has been read.
pub struct Replay {
    pub state: RunState,
    /// Bytes after the last whole entry: a write under way, or one that a crash tore.
    pub torn_bytes: u64,
    /// Where each entry's line ends, and the chain's digest there.
    links: Vec<(u64, Digest)>,
    stamp: Stamp,
}

/// Tells whether a log has been touched.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    size: u64,
    pub modified: SystemTime,
}

/// The lines of a log from some entry on.
struct Lines<'a> {
    folder: &'a RunFolder,
    reader: BufReader<File>,
    line: Vec<u8>,
    /// Of the last whole entry read.
    seq: u64,
    end: u64,
    digest: Digest,
}

impl Replay {
    /// The sequence number of the entry at which the chain had this digest.
    pub fn seq_of(&self, digest: Digest) -> Option<u64> {
        let place = self.links.iter().position(|link| link.1 == digest);
        place.map(|place| place as u64 + 1)
    }

    /// The length of the log's whole entries.
    pub(crate) fn end(&self) -> u64 {
        self.links.last().map_or(0, |link| link.0)
    }
}

impl RunFolder {
    /// Reads and checks the whole log.
    pub fn replay(&self) -> Result<Replay, Problem> {
        let head = self.head()?;
        let stamp = self.stamp()?;
        let mut lines = Lines::after(self, &[])?;
        let first = lines.next()?.ok_or_else(|| lines.flawed())?;
        let state = RunState::begin(first, lines.digest).map_err(|why| self.illegal(1, why))?;
        if state.id != self.id {
            return Err(self.damaged(format!("its folder holds the log of run {}", state.id)));
        }
        let mut replay = Replay {
            state,
            torn_bytes: 0,
            links: vec![(lines.end, lines.digest)],
            stamp,
        };
        self.read_on(&mut replay, lines, head)?;
        Ok(replay)
    }

    /// Brings a replay up to date, reading only what was added if that is all that happened.
    pub fn refresh(&self, mut replay: Replay) -> Result<Replay, Problem> {
        let head = self.head()?;
        let stamp = self.stamp()?;
        if stamp == replay.stamp {
            return Ok(replay);
        }
        if stamp.size <= replay.stamp.size {
            return self.replay();
        }
        replay.stamp = stamp;
        let lines = Lines::after(self, &replay.links)?;
        self.read_on(&mut replay, lines, head)?;
        Ok(replay)
    }

    /// Up to `limit` of a replay's events, from the one after `seq`.
    pub fn events(&self, replay: &Replay, seq: u64, limit: u64) -> Result<Vec<EventView>, Problem> {
        let seq = seq.min(replay.state.seq);
        let mut lines = Lines::after(self, &replay.links[..seq as usize])?;
        let next = |_| {
            let entry = lines.next()?.ok_or_else(|| lines.flawed())?;
            Ok(replay.state.view(entry, lines.digest))
        };
        (0..limit.min(replay.state.seq - seq)).map(next).collect()
    }

    /// One of a replay's jobs as people see it, with any outputs that only the log has.
    pub fn whole_job(&self, replay: &Replay, job: &Job) -> Result<Job, Problem> {
        let mut job = replay.state.listed_job(job);
        if let Some(seq) = job.outputs_in_log() {
            for view in self.events(replay, seq - 1, 1)? {
                if let Event::JobSucceeded { outputs, .. } = view.entry.event {
                    job.outputs = outputs.into();
                }
            }
        }
        Ok(job)
    }

    /// The log's whole entries as of `replay`, byte for byte, and their size.
    pub fn log_bytes(&self, replay: &Replay) -> Result<(impl Read + use<>, u64), Problem> {
        let log = File::open(self.log_path()).or_cannot("read", &self.log_path())?;
        Ok((log.take(replay.end()), replay.end()))
    }

    pub(crate) fn stamp(&self) -> Result<Stamp, Problem> {
        let path = self.log_path();
        let found = if_present(fs::metadata(&path)).or_cannot("read", &path)?;
        let metadata = found.ok_or_else(|| self.damaged("its log is missing"))?;
        Ok(Stamp {
            size: metadata.len(),
            modified: metadata.modified().or_cannot("read", &path)?,
        })
    }

    fn head(&self) -> Result<Option<Head>, Problem> {
        let path = self.head_path();
        let bytes = if_present(fs::read(&path)).or_cannot("read", &path)?;
        let head = bytes.map(|bytes| serde_json::from_slice(&bytes));
        head.transpose()
            .map_err(|_| self.damaged("state/head.json has been changed"))
    }

    fn read_on(
        &self,
        replay: &mut Replay,
        mut lines: Lines,
        head: Option<Head>,
    ) -> Result<(), Problem> {
        let mut goes_on = true;
        while goes_on {
            let (mut chunk, start) = (Vec::new(), lines.end);
            while goes_on && lines.end - start < CHUNK_BYTES {
                let bytes = lines.next_bytes()?.map(<[u8]>::to_vec);
                goes_on = bytes.is_some();
                chunk.extend(bytes.map(|bytes| (bytes, lines.end, lines.digest)));
            }
            // Parsing is most of the cost. A live run's few new lines stay on this thread.
            let parsing = chunk.par_iter().with_min_len(256);
            let entries: Vec<_> = parsing.map(|it| serde_json::from_slice(&it.0)).collect();
            for (entry, (_, end, digest)) in entries.into_iter().zip(chunk) {
                let line = replay.links.len() as u64 + 1;
                let entry = entry.map_err(|why| self.illegal(line, why))?;
                let applied = replay.state.apply(entry, digest);
                applied.map_err(|why| self.illegal(line, why))?;
                replay.links.push((end, digest));
            }
        }
        let ended = replay.state.phase == Phase::Ended;
        replay.torn_bytes = 0;
        if !lines.line.is_empty() {
            let kept = head.is_some_and(|head| head.seq > lines.seq);
            if ended || kept {
                return Err(lines.flawed());
            }
            replay.torn_bytes = lines.torn_tail()?;
        }
        if let Some(head) = head {
            self.check_head(replay, head)?;
        }
        if !ended {
            // Another process may have written these lines and not yet synced them.
            let _ = lines.reader.get_ref().sync_data();
        }
        Ok(())
    }

    fn illegal(&self, line: u64, why: impl std::fmt::Display) -> Problem {
        self.damaged(format!(
            "line {line} of events/events.jsonl is no valid event: {why}"
        ))
    }

    fn check_head(&self, replay: &Replay, head: Head) -> Result<(), Problem> {
        let (kept, found) = (head.seq, replay.state.seq);
        match replay.links.get(kept.wrapping_sub(1) as usize) {
            Some(link) if link.1 == head.digest => Ok(()),
            Some(_) => Err(self.damaged(format!("event {kept} differs from the kept head"))),
            None => Err(self.damaged(format!("its log ends at event {found} of {kept}"))),
        }
    }
}

impl<'a> Lines<'a> {
    fn after(folder: &'a RunFolder, links: &[(u64, Digest)]) -> Result<Self, Problem> {
        let (end, digest) = links.last().copied().unwrap_or_default();
        let path = folder.log_path();
        let mut file = File::open(&path).or_cannot("read", &path)?;
        file.seek(SeekFrom::Start(end)).or_cannot("read", &path)?;
        Ok(Self {
            folder,
            reader: BufReader::with_capacity(1 << 15, file),
            line: Vec::new(),
            seq: links.len() as u64,
            end,
            digest,
        })
    }

    fn next(&mut self) -> Result<Option<Entry>, Problem> {
        let is_first = self.seq == 0;
        let entry = self.next_bytes()?.map(|bytes| match is_first {
            true => Entry::first(bytes),
            false => serde_json::from_slice(bytes),
        });
        let entry = entry.transpose();
        entry.map_err(|why| self.folder.illegal(self.seq, why))
    }

    /// `None` at the end, or at a line that is not whole, which is then left in `self.line`.
    fn next_bytes(&mut self) -> Result<Option<&[u8]>, Problem> {
        self.fill_line()?;
        let Some((bytes, digest)) = chain::read_line(&self.line, self.digest) else {
            return Ok(None);
        };
        self.seq += 1;
        if self.seq == 1 {
            check_format(bytes, self.folder)?;
        }
        self.end += self.line.len() as u64;
        self.digest = digest;
        Ok(Some(bytes))
    }

    fn fill_line(&mut self) -> Result<(), Problem> {
        self.line.clear();
        let mut bounded = (&mut self.reader).take(MAX_LINE_BYTES);
        match bounded.read_until(b'\n', &mut self.line) {
            Ok(_) => Ok(()),
            failed => failed.map(drop).or_cannot("read", &self.folder.log_path()),
        }
    }

    /// The size of what follows the last whole entry, if one unfinished sync can explain it.
    fn torn_tail(&mut self) -> Result<u64, Problem> {
        let mut size = 0;
        loop {
            if chain::has_batch_after(&self.line, self.seq + 1) {
                return Err(self.flawed());
            }
            size += self.line.len() as u64;
            // Reading on past an unfinished line would meet what a live writer has added since.
            if !self.line.ends_with(b"\n") {
                return Ok(size);
            }
            self.fill_line()?;
        }
    }

    fn flawed(&self) -> Problem {
        let line = self.seq + 1;
        let place = format!("line {line} of events/events.jsonl does not match its digest");
        self.folder.damaged(place)
    }
}

fn check_format(first_entry: &[u8], folder: &RunFolder) -> Result<(), Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    match serde_json::from_slice(first_entry) {
        Ok(Versioned { format }) if format > FORMAT => {
            Err(newer_format(format_args!("Run {}", folder.id), format))
        }
        _ => Ok(()),
    }
}
