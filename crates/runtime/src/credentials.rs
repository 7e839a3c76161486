//! Where a model's key comes from. It is never put in a file.

use std::collections::HashMap;
use std::env;
use std::sync::{Arc, Mutex};

use sa_record::{Code, Problem, ReasonerSpec, Secret};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Runtime;
use crate::runtime::lock;

/// The operating system's credential store, by profile name. Only the desktop shell has one.
pub trait Keychain: Send + Sync {
    fn get(&self, profile: &str) -> Result<Option<Secret>, Problem>;
    fn set(&self, profile: &str, key: &Secret) -> Result<(), Problem>;
    fn delete(&self, profile: &str) -> Result<(), Problem>;
}

/// Where a saved key is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Keeping {
    #[default]
    Keychain,
    /// Until this process exits.
    Memory,
}

pub(crate) struct Credentials {
    pub keychain: Option<Arc<dyn Keychain>>,
    /// By profile name, each with the address that it was given for.
    pub held: Mutex<HashMap<String, (Option<String>, Secret)>>,
}

impl Credentials {
    pub fn keychain(&self) -> Result<&dyn Keychain, Problem> {
        self.keychain.as_deref().ok_or_else(|| {
            Problem::new(
                Code::ModelUnavailable,
                "Only the desktop app uses the keychain.",
                "Name a variable that holds the key (`auth_env`), or hold the key in memory until exit.",
            )
        })
    }

    pub fn held_for(&self, spec: &ReasonerSpec) -> Option<Secret> {
        let held = lock(&self.held);
        let (address, key) = held.get(spec.profile.as_ref()?)?;
        (*address == spec.base_url).then(|| key.clone())
    }
}

impl Runtime {
    /// The key for a completed spec: from the variable that it names, as saved for its profile,
    /// or from the provider's usual variable. A saved key goes only to the address it was saved for.
    pub(crate) fn key_for(&self, spec: &ReasonerSpec) -> Result<Option<Secret>, Problem> {
        let variable = |name: &str| {
            env::var(name)
                .ok()
                .filter(|it| !it.trim().is_empty())
                .map(|it| Secret::new(&it))
        };
        let missing = |message, hint| Problem::new(Code::ModelUnavailable, message, hint);
        if let Some(name) = &spec.auth_env {
            // The name is left out, in case a key that looks like one was given in its place.
            let message = "The variable that `auth_env` names is not set, or is empty.".to_owned();
            let hint =
                "`auth_env` takes a variable's name; set that variable to the key.".to_owned();
            return variable(name)
                .map(Some)
                .ok_or_else(|| missing(message, hint));
        }
        if let Some(key) = self.credentials.held_for(spec) {
            return Ok(Some(key));
        }
        let usual = sa_models::usual_variable(spec.provider, spec.base_url.as_deref());
        let saved = match self.profile_with_saved_key(spec)? {
            Some(_) if self.credentials.keychain.is_none() && usual.is_some() => None,
            Some(profile) => self.credentials.keychain()?.get(profile)?,
            None => None,
        };
        match (saved.or_else(|| usual.and_then(variable)), usual) {
            (None, Some(usual)) => Err(missing(
                format!("There is no key for {}.", spec.provider),
                format!("Set {usual}, or in the app save a key under Settings → Models."),
            )),
            (key, _) => Ok(key),
        }
    }
}
