//! Checking a whole run offline: the chain, every artifact, and that the verdict follows.

use sa_record::{Code, Digest, Outcome, Problem, RunId, RunState, Score, State};
use sa_store::{Replay, RunFolder};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Runtime;

/// What was checked and found whole. Damage is an error that names the place.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Verification {
    pub run_id: RunId,
    pub state: State,
    pub events: u64,
    /// Private ones included.
    pub artifacts: usize,
    pub log_digest: Digest,
    /// Bytes of an unfinished write after the last event. Resuming sets them aside.
    pub torn_bytes: u64,
    /// The event at which the chain had the digest that was asked about.
    pub digest_at: Option<u64>,
}

impl Runtime {
    /// `kept` is a digest of the log that the person noted earlier, or read in a report.
    pub fn verify(&self, run: &str, kept: Option<Digest>) -> Result<Verification, Problem> {
        let folder = self.store.find_run(run)?;
        let verification = verify(&folder, kept);
        verification.inspect_err(|_| self.store.forget_summary(&folder))
    }
}

fn verify(folder: &RunFolder, kept: Option<Digest>) -> Result<Verification, Problem> {
    let held = folder.is_held()?;
    let replay = folder.replay()?;
    let state = &replay.state;
    folder.check_all(&state.artifacts)?;
    check_verdict(folder, state)?;
    Ok(Verification {
        run_id: state.id,
        state: state.state(held),
        events: state.seq,
        artifacts: state.artifacts.len(),
        log_digest: state.log_digest,
        torn_bytes: replay.torn_bytes,
        digest_at: kept
            .map(|digest| find_digest(&replay, digest))
            .transpose()?,
    })
}

/// Recomputes the score from the jobs, and compares it with the recorded verdict.
pub(crate) fn check_verdict(folder: &RunFolder, state: &RunState) -> Result<(), Problem> {
    let Some(verdict) = &state.verdict else {
        return Ok(());
    };
    let score = Score::of(state);
    let earned = score.checks.is_empty() || score.is_accepted();
    if verdict.score != score || (verdict.outcome == Outcome::Succeeded && !earned) {
        return Err(folder.damaged("its verdict does not follow from its jobs"));
    }
    Ok(())
}

/// The event at which the chain had a digest that someone kept.
pub(crate) fn find_digest(replay: &Replay, digest: Digest) -> Result<u64, Problem> {
    replay.seq_of(digest).ok_or_else(|| {
        let message = format!(
            "The log of run {} never had the digest {digest}.",
            replay.state.id
        );
        let hint = "Either the digest is another run's, or this record was rewritten.";
        Problem::new(Code::Damaged, message, hint)
    })
}
