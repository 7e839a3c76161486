//! The providers that are available, and the check of a call's inputs against one.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use jsonschema::Validator;
use sa_plugins::{PluginReasoner, Plugins, Standing};
use sa_record::{Capability, Code, Lease, Problem, Provider, ProviderInfo, SharedMap, suggest};
use serde_json::Value;

/// Built-ins come first, and the first of them to offer a capability is its default provider.
#[derive(Clone, Default)]
pub(crate) struct Registry {
    offers: Vec<Arc<Offer>>,
    /// The plugins that were loaded from folders.
    pub directories: Vec<Directory>,
}

#[derive(Clone)]
pub(crate) struct Directory {
    pub path: String,
    pub id: String,
    pub reasoner: Option<PluginReasoner>,
}

pub(crate) struct Offer {
    provider: Provider,
    pub standing: Standing,
    directory: Option<String>,
    validator: OnceLock<Result<Validator, Problem>>,
}

impl Registry {
    pub fn add(&mut self, provider: Provider, standing: Standing, directory: Option<String>) {
        let validator = OnceLock::new();
        self.offers.push(Arc::new(Offer {
            provider,
            standing,
            directory,
            validator,
        }));
    }

    /// Adds the plugins in `folders`, and then the packaged ones whose ids those have not taken.
    pub fn with_plugins<'a>(
        mut self,
        plugins: &Plugins,
        folders: impl Iterator<Item = &'a Path>,
    ) -> Result<Self, Problem> {
        for folder in folders {
            let path = folder.display().to_string();
            if self.directories.iter().all(|it| it.path != path) {
                let plugin = plugins.load_directory(folder)?;
                if self.directories.iter().any(|it| it.id == plugin.id) {
                    let message = format!("Two folders hold the plugin `{}`.", plugin.id);
                    return Err(Problem::new(
                        Code::InvalidStudy,
                        message,
                        "Name one of them.",
                    ));
                }
                for provider in plugin.providers {
                    self.add(provider, Standing::Enabled, Some(path.clone()));
                }
                let (id, reasoner) = (plugin.id, plugin.reasoner);
                self.directories.push(Directory { path, id, reasoner });
            }
        }
        for offered in plugins.offers()? {
            if self
                .directories
                .iter()
                .all(|it| it.id != offered.provider.info.provider)
            {
                self.add(offered.provider, offered.standing, None);
            }
        }
        Ok(self)
    }

    /// All that a new run may lease.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Offer>> + Clone {
        self.offers
            .iter()
            .filter(|it| !matches!(it.standing, Standing::Disabled))
    }

    /// The offer of `capability` by `plugin`, or by its default provider.
    pub fn find(&self, capability: &str, plugin: Option<&str>) -> Result<&Arc<Offer>, Problem> {
        let invalid = |message, hint| Err(Problem::new(Code::InvalidStudy, message, hint));
        let of_it = |it: &&Arc<Offer>| it.info().spec.name == capability;
        let wanted =
            |it: &&Arc<Offer>| of_it(it) && plugin.is_none_or(|id| it.info().provider == id);
        let ids = |offers: &[&Arc<Offer>]| -> Vec<String> {
            offers.iter().map(|it| it.info().provider.clone()).collect()
        };
        let found: Vec<_> = self.all().filter(wanted).collect();
        let others = ids(&self.all().filter(of_it).collect::<Vec<_>>());
        match (&found[..], self.offers.iter().find(wanted), plugin) {
            ([only], _, _) => Ok(only),
            ([first, ..], _, _) if first.is_built_in() => Ok(first),
            ([_, ..], _, _) => invalid(
                format!(
                    "`{capability}` is provided by {}.",
                    ids(&found).join(" and by ")
                ),
                format!(
                    "Choose one: --provider {capability}=PLUGIN (in a study file, `providers`)."
                ),
            ),
            ([], Some(disabled), _) => {
                let id = &disabled.info().provider;
                let message = format!("`{capability}` comes from {id}, which is disabled.");
                invalid(
                    message,
                    format!("Enable it: scientific-agent plugin enable {id}"),
                )
            }
            ([], None, Some(plugin)) if !others.is_empty() => invalid(
                format!("`{plugin}` is not an available provider of `{capability}`."),
                suggest(plugin, others.iter().map(String::as_str)),
            ),
            ([], None, _) => invalid(
                format!("No enabled plugin provides `{capability}`."),
                suggest(capability, self.all().map(|it| &*it.info().spec.name)),
            ),
        }
    }

    /// The very provider that a contract names, even if since disabled. None is ever substituted.
    pub fn leased(&self, lease: &Lease) -> Result<&Arc<Offer>, Problem> {
        let is_it = |offer: &&Arc<Offer>| {
            let info = offer.info();
            (&info.spec.name, &info.provider, info.package_sha256)
                == (&lease.name, &lease.provider, lease.package_sha256)
        };
        self.offers.iter().find(is_it).ok_or_else(|| {
            let Lease { name, provider, version, .. } = lease;
            let message = format!("The contract takes `{name}` from {provider} {version}, which is not available as it was.");
            let hint = match &lease.directory {
                Some(folder) => format!("Undo the changes in {folder}, or start a new study."),
                None => "Install and enable that version again, or start a new study.".to_owned(),
            };
            Problem::new(Code::Refused, message, hint)
        })
    }

    /// The reasoner of the one leased folder that has one.
    pub fn reasoner(&self, leases: &[Lease]) -> Result<&PluginReasoner, Problem> {
        let leased = |it: &&Directory| {
            leases
                .iter()
                .any(|lease| lease.directory.as_ref() == Some(&it.path))
        };
        let mut reasoners = self
            .directories
            .iter()
            .filter(leased)
            .filter_map(|it| it.reasoner.as_ref());
        reasoners.next().filter(|_| reasoners.next().is_none()).ok_or_else(|| {
            Problem::new(
                Code::InvalidStudy,
                "The reasoner `plugin` needs exactly one leased plugin with a reasoner of its own.",
                "List the plugin's folder under `plugins`; an installed package's reasoner is never used.",
            )
        })
    }
}

impl Offer {
    pub fn info(&self) -> &ProviderInfo {
        &self.provider.info
    }

    pub fn capability(&self) -> &dyn Capability {
        &*self.provider.capability
    }

    /// False for one that leasing it would install.
    pub fn is_enabled(&self) -> bool {
        self.standing == Standing::Enabled
    }

    pub fn is_built_in(&self) -> bool {
        self.info().package_sha256.is_none()
    }

    pub fn lease(&self) -> Lease {
        let info = self.info();
        Lease {
            name: info.spec.name.clone(),
            provider: info.provider.clone(),
            version: info.version.clone(),
            package_sha256: info.package_sha256,
            directory: self.directory.clone(),
            access_role: info.spec.access_role,
        }
    }

    pub fn check_inputs(&self, inputs: &SharedMap) -> Result<(), Problem> {
        let spec = &self.info().spec;
        let invalid = |why: String| {
            let message = format!("The inputs of `{}` are not valid: {why}.", spec.name);
            let example = Value::Object(spec.example.clone());
            let hint = format!("Valid inputs look like {example}.");
            Problem::new(Code::InvalidInput, message, hint)
        };
        let mut required = spec.required_inputs.iter();
        if let Some(name) = required.find(|name| inputs.get(name).is_none()) {
            return Err(invalid(format!("`{name}` is required")));
        }
        let validator = self.validator.get_or_init(|| {
            let schema = Value::Object(spec.input_schema.clone());
            jsonschema::validator_for(&schema).map_err(Problem::internal)
        });
        let inputs = Value::Object(inputs.to_fields());
        let checked = validator.as_ref().map_err(Clone::clone)?.validate(&inputs);
        checked.map_err(|error| match error.instance_path().as_str() {
            "" => invalid(error.to_string()),
            path => invalid(format!("at `{}`, {error}", &path[1..])),
        })
    }
}
