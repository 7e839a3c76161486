//! Files of settings, in the configuration directory.

use std::{fs, io};

use sa_record::Problem;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::disk::{OrProblem, if_present};
use crate::{Directories, Lock, Store};

impl Directories {
    /// The default if there is no such file yet.
    pub(crate) fn settings<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, Problem> {
        let path = self.config.join(name);
        let bytes = if_present(fs::read(&path)).or_cannot("read", &path)?;
        let parsed = bytes.map_or_else(|| Ok(T::default()), |bytes| serde_json::from_slice(&bytes));
        parsed.map_err(io::Error::from).or_cannot("read", &path)
    }
}

impl Store {
    pub fn settings<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, Problem> {
        self.directories().settings(name)
    }

    /// Saves what `change` makes of the settings, unless it fails. Changes take turns.
    pub fn change_settings<T: Serialize + DeserializeOwned + Default>(
        &self,
        name: &str,
        change: impl FnOnce(&mut T) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let config = self.directories().config;
        self.disk.ensure_dir(&config)?;
        let _alone = Lock::exclusive(&config.join(".settings.lock"))?;
        let mut settings = self.settings(name)?;
        change(&mut settings)?;
        let bytes = serde_json::to_vec_pretty(&settings).map_err(Problem::internal)?;
        self.disk.replace(&config.join(name), &bytes)
    }
}
