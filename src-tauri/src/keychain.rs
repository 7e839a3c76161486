//! Model keys, in the operating system's credential store.

use std::path::PathBuf;

use keyring::{Entry, Error};
use sa_record::{Code, Problem, Secret};
use sa_runtime::Keychain;

const SERVICE: &str = "Scientific Agent";

pub struct SystemKeychain {
    /// Two configurations may each have a profile of one name, and must not get each other's keys.
    pub config: PathBuf,
}

impl Keychain for SystemKeychain {
    fn get(&self, profile: &str) -> Result<Option<Secret>, Problem> {
        match self.entry(profile)?.get_password() {
            Err(Error::NoEntry) => Ok(None),
            found => found.map(|key| Some(Secret::new(&key))).map_err(explain),
        }
    }

    fn set(&self, profile: &str, key: &Secret) -> Result<(), Problem> {
        let entry = self.entry(profile)?;
        entry.set_password(key.reveal()).map_err(explain)
    }

    fn delete(&self, profile: &str) -> Result<(), Problem> {
        match self.entry(profile)?.delete_credential() {
            Err(Error::NoEntry) => Ok(()),
            done => done.map_err(explain),
        }
    }
}

impl SystemKeychain {
    fn entry(&self, profile: &str) -> Result<Entry, Problem> {
        let account = format!("{profile} in {}", self.config.display());
        Entry::new(SERVICE, &account).map_err(explain)
    }
}

fn explain(error: Error) -> Problem {
    let (message, hint) = match error {
        Error::NoDefaultStore => (
            "This computer has no keychain running.".to_owned(),
            "Start one, such as GNOME Keyring or KWallet, and open the app again.",
        ),
        Error::NoStorageAccess(_) => (
            "The keychain is locked, or did not let the app in.".to_owned(),
            "Unlock it, and try again.",
        ),
        // Only `Debug` would show the bytes of a secret that cannot be read.
        other => (
            format!("The keychain failed: {other}."),
            "Check that it is running, and try again.",
        ),
    };
    Problem::new(Code::ModelUnavailable, message, hint)
}
