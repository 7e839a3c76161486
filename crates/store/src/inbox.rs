//! `interactions/`: how any process asks a run's writer to record an intervention.

use std::fs;
use std::path::PathBuf;

use jiff::Timestamp;
use sa_record::{Event, Intervention, Problem};

use crate::disk::{OrProblem, if_present, names_in};
use crate::{RunFolder, RunWriter};

impl RunFolder {
    /// Leaves a request for the writer, and gives the id under which it will be recorded.
    pub fn post(&self, intervention: &Intervention) -> Result<String, Problem> {
        let now = Timestamp::now().as_microsecond();
        let id = format!("{now}-{:08x}", rand::random::<u32>());
        let bytes = serde_json::to_vec(intervention).map_err(Problem::internal)?;
        self.disk.replace(&self.request_path(&id), &bytes)?;
        Ok(id)
    }

    /// Takes back a request, or clears one that is recorded.
    pub fn withdraw(&self, id: &str) -> Result<(), Problem> {
        let path = self.request_path(id);
        if_present(self.disk.remove(&path)).or_cannot("remove", &path)?;
        Ok(())
    }

    fn inbox(&self) -> PathBuf {
        self.root.join("interactions")
    }

    fn request_path(&self, id: &str) -> PathBuf {
        self.inbox().join(format!("{id}.json"))
    }
}

impl RunWriter {
    /// Records each waiting request, oldest first, and once even if a crash left its file behind.
    pub fn take_requests(&mut self) -> Result<(), Problem> {
        let folder = self.folder().clone();
        for name in names_in(&folder.inbox())? {
            let Some(id) = name.strip_suffix(".json") else {
                continue;
            };
            let path = folder.request_path(id);
            let bytes = if_present(fs::read(&path)).or_cannot("read", &path)?;
            let request = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok());
            let is_new = !self.state().interventions.contains(id);
            if let Some(intervention) = request.filter(|_| is_new) {
                let id = id.to_owned();
                self.append(Event::Intervened { id, intervention })?;
                self.sync()?;
            }
            folder.withdraw(id)?;
        }
        Ok(())
    }
}
