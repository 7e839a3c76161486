//! The runs read most lately, kept so that watching one reads only what is new.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use sa_record::{Phase, RunId};
use sa_store::Replay;

use crate::runtime::lock;

const MOST_RUNS: usize = 32;
/// An ended run is let go once the ended ones read since have this many events.
const MOST_EVENTS: u64 = 50_000;

/// The latest first.
#[derive(Default)]
pub(crate) struct Replays(Mutex<VecDeque<(RunId, Slot)>>);

type Slot = Arc<Mutex<Option<Replay>>>;

impl Replays {
    pub fn slot(&self, id: RunId) -> Slot {
        let mut slots = lock(&self.0);
        let place = slots.iter().position(|(kept, _)| *kept == id);
        let entry = place.and_then(|place| slots.remove(place));
        slots.truncate(MOST_RUNS - 1);
        let slot = entry.map(|(_, slot)| slot).unwrap_or_default();
        slots.push_front((id, slot.clone()));
        let mut newer = 0;
        slots.retain(|(_, slot)| {
            let events = events_if_ended(slot);
            let is_kept = newer < MOST_EVENTS || events.is_none();
            newer += events.unwrap_or(0);
            is_kept
        });
        slot
    }
}

/// None also while the run is being read.
fn events_if_ended(slot: &Slot) -> Option<u64> {
    let slot = slot.try_lock().ok()?;
    let run = &slot.as_ref()?.state;
    (run.phase == Phase::Ended).then_some(run.seq)
}
