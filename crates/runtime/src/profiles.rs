//! Model profiles: a reasoner's settings under a name, in `<config>/models.json`.

use std::collections::BTreeMap;

use sa_models::Outcome;
use sa_record::{Code, ModelUsage, Problem, ReasonerKind, ReasonerSpec, Secret, suggest};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::runtime::lock;
use crate::{Keeping, Runtime};

const FILE: &str = "models.json";
/// Windows keeps no longer secret.
const MAX_KEY_BYTES: usize = 1280;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ModelProfile {
    pub name: String,
    pub reasoner: ReasonerSpec,
    /// Whether the app's Create page starts with it.
    pub is_default: bool,
    /// Where its key is saved, if it is. The key itself is never given back.
    pub credential: Option<Keeping>,
}

#[derive(Default, Serialize, Deserialize)]
struct Settings {
    default: Option<String>,
    profiles: BTreeMap<String, Saved>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    reasoner: ReasonerSpec,
    /// Spares a listing the keychain, which may ask to be unlocked.
    key_in_keychain: bool,
}

impl Runtime {
    pub fn model_profiles(&self) -> Result<Vec<ModelProfile>, Problem> {
        let Settings { default, profiles } = self.store.settings(FILE)?;
        let describe = |(name, saved): (String, Saved)| {
            let held = saved
                .completed(&name)
                .is_ok_and(|it| self.credentials.held_for(&it).is_some());
            ModelProfile {
                is_default: default.as_ref() == Some(&name),
                credential: held
                    .then_some(Keeping::Memory)
                    .or(saved.key_in_keychain.then_some(Keeping::Keychain)),
                reasoner: saved.reasoner,
                name,
            }
        };
        Ok(profiles.into_iter().map(describe).collect())
    }

    /// A key that was saved for another address is dropped.
    pub fn save_model_profile(&self, name: &str, reasoner: ReasonerSpec) -> Result<(), Problem> {
        let plain = |c: char| c.is_alphanumeric() || " ._-".contains(c);
        if name.trim().is_empty() || name.chars().count() > 40 || !name.chars().all(plain) {
            return Err(invalid(
                "That cannot be a profile's name.",
                "Use up to 40 letters, digits, spaces, dots or dashes.",
            ));
        }
        if !reasoner.provider.is_model() || reasoner.profile.is_some() {
            return Err(invalid(
                "A profile needs a model's provider.",
                "Choose openai, anthropic, ollama, openai-compatible or codex-cli.",
            ));
        }
        let address = sa_models::complete(&reasoner)?.base_url;
        self.change_settings(|settings| {
            let old = settings.profiles.get(name);
            let same =
                old.is_some_and(|it| it.completed(name).is_ok_and(|it| it.base_url == address));
            let key_in_keychain = same && old.is_some_and(|it| it.key_in_keychain);
            if !same {
                self.drop_key(name, old)?;
            }
            settings.profiles.insert(
                name.to_owned(),
                Saved {
                    reasoner,
                    key_in_keychain,
                },
            );
            Ok(())
        })
    }

    pub fn delete_model_profile(&self, name: &str) -> Result<(), Problem> {
        self.change_settings(|settings| {
            self.drop_key(name, Some(settings.find(name)?))?;
            settings.profiles.remove(name);
            settings.default.take_if(|it| it == name);
            Ok(())
        })
    }

    /// `None` makes the built-in rules the default.
    pub fn set_default_profile(&self, name: Option<String>) -> Result<(), Problem> {
        self.change_settings(|settings| {
            name.as_deref()
                .map(|name| settings.find(name))
                .transpose()?;
            settings.default = name;
            Ok(())
        })
    }

    pub fn save_key(&self, name: &str, key: Secret, keeping: Keeping) -> Result<(), Problem> {
        let text = key.reveal();
        if text.is_empty()
            || text.len() > MAX_KEY_BYTES
            || !text.bytes().all(|it| it.is_ascii_graphic())
        {
            return Err(invalid(
                "That is not a key: it is empty, too long, or holds spaces.",
                "Paste the key alone.",
            ));
        }
        self.change_settings(|settings| {
            let saved = settings.find(name)?;
            let address = saved.completed(name)?.base_url;
            match keeping {
                Keeping::Memory => {
                    drop(lock(&self.credentials.held).insert(name.to_owned(), (address, key)))
                }
                Keeping::Keychain => {
                    self.credentials.keychain()?.set(name, &key)?;
                    lock(&self.credentials.held).remove(name);
                    saved.key_in_keychain = true;
                }
            }
            Ok(())
        })
    }

    pub fn delete_key(&self, name: &str) -> Result<(), Problem> {
        self.change_settings(|settings| {
            let saved = settings.find(name)?;
            self.drop_key(name, Some(saved))?;
            saved.key_in_keychain = false;
            Ok(())
        })
    }

    /// Why keys cannot be saved in a keychain here, if they cannot.
    pub fn keychain_problem(&self) -> Option<Problem> {
        // No profile has this name, so the look finds nothing unless it fails.
        self.credentials
            .keychain()
            .and_then(|keychain| keychain.get("?"))
            .err()
    }

    /// Sends the model a few tokens.
    pub fn test_model_profile(&self, name: &str) -> Result<ModelUsage, Problem> {
        let spec = self
            .store
            .settings::<Settings>(FILE)?
            .find(name)?
            .completed(name)?;
        let (key, request) = (self.key_for(&spec)?, sa_models::test_request(&spec));
        let reply = sa_models::send(&spec, key.as_ref(), &request, &self.tasks.begin("model"));
        match reply.outcome {
            Outcome::Failed(problem) => Err(problem),
            _ => Ok(reply.usage),
        }
    }

    /// A study's reasoner with its profile and its defaults filled in.
    pub(crate) fn complete_reasoner(&self, asked: &ReasonerSpec) -> Result<ReasonerSpec, Problem> {
        let bare = |provider| ReasonerSpec {
            provider,
            steps: asked.steps.clone(),
            profile: asked.profile.clone(),
            ..ReasonerSpec::default()
        };
        match &asked.profile {
            Some(name) if *asked == bare(ReasonerKind::Auto) && asked.steps.is_empty() => self
                .store
                .settings::<Settings>(FILE)?
                .find(name)?
                .completed(name),
            Some(_) => Err(invalid(
                "A reasoner with a `profile` takes no other key.",
                "Change the profile, or give every key here.",
            )),
            None if asked.provider.is_model() => sa_models::complete(asked),
            None if *asked == bare(asked.provider) => Ok(asked.clone()),
            None => Err(invalid(
                format!(
                    "The reasoner `{}` is no model, and takes no model's settings.",
                    asked.provider
                ),
                "Set `provider` to openai, anthropic, ollama, openai-compatible or codex-cli.",
            )),
        }
    }

    /// The spec's profile, if the keychain holds a key for it at the spec's address.
    pub(crate) fn profile_with_saved_key<'a>(
        &self,
        spec: &'a ReasonerSpec,
    ) -> Result<Option<&'a str>, Problem> {
        let Some(name) = spec.profile.as_deref() else {
            return Ok(None);
        };
        let settings: Settings = self.store.settings(FILE)?;
        let saved = settings.profiles.get(name).filter(|it| it.key_in_keychain);
        let address = saved
            .map(|it| it.completed(name))
            .transpose()?
            .map(|it| it.base_url);
        Ok((address.as_ref() == Some(&spec.base_url)).then_some(name))
    }

    fn drop_key(&self, name: &str, saved: Option<&Saved>) -> Result<(), Problem> {
        lock(&self.credentials.held).remove(name);
        match &self.credentials.keychain {
            Some(keychain) if saved.is_some_and(|it| it.key_in_keychain) => keychain.delete(name),
            _ => Ok(()),
        }
    }

    fn change_settings(
        &self,
        change: impl FnOnce(&mut Settings) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.store.change_settings(FILE, change)
    }
}

impl Settings {
    fn find(&mut self, name: &str) -> Result<&mut Saved, Problem> {
        let hint = match self.profiles.is_empty() {
            true => {
                "Add one with `scientific-agent model add`, or under Settings → Models.".to_owned()
            }
            false => suggest(name, self.profiles.keys().map(String::as_str)),
        };
        let missing = || {
            Problem::new(
                Code::NotFound,
                format!("There is no model profile `{name}`."),
                hint,
            )
        };
        self.profiles.get_mut(name).ok_or_else(missing)
    }
}

impl Saved {
    fn completed(&self, name: &str) -> Result<ReasonerSpec, Problem> {
        let profile = Some(name.to_owned());
        Ok(ReasonerSpec {
            profile,
            ..sa_models::complete(&self.reasoner)?
        })
    }
}

fn invalid(message: impl Into<String>, hint: &str) -> Problem {
    Problem::new(Code::InvalidInput, message, hint)
}
