//! The providers that are available, and the check of a call's inputs against one.

use std::sync::{Arc, OnceLock};

use jsonschema::Validator;
use sa_record::{Capability, Code, Fields, Lease, Problem, Provider, ProviderInfo, suggest};
use serde_json::Value;

/// Among several providers of one capability, the first is the default.
pub(crate) struct Registry(Vec<Arc<Offer>>);

pub(crate) struct Offer {
    provider: Provider,
    validator: OnceLock<Result<Validator, Problem>>,
}

impl Registry {
    pub fn new(providers: impl Iterator<Item = Provider>) -> Self {
        let offer = |provider| {
            let validator = OnceLock::new();
            Arc::new(Offer {
                provider,
                validator,
            })
        };
        Self(providers.map(offer).collect())
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Offer>> + Clone {
        self.0.iter()
    }

    /// The offer of `capability` by `plugin`, or by its default provider.
    pub fn find(&self, capability: &str, plugin: Option<&str>) -> Result<&Arc<Offer>, Problem> {
        let offers = self.all().filter(|it| it.info().spec.name == capability);
        let providers: Vec<&str> = offers.clone().map(|it| &*it.info().provider).collect();
        let mut wanted = offers.filter(|it| plugin.is_none_or(|id| it.info().provider == id));
        wanted.next().ok_or_else(|| match plugin {
            Some(plugin) if !providers.is_empty() => Problem::new(
                Code::InvalidStudy,
                format!("`{plugin}` is not an available provider of `{capability}`."),
                suggest(plugin, providers),
            ),
            _ => Problem::new(
                Code::InvalidStudy,
                format!("No available plugin provides `{capability}`."),
                suggest(capability, self.all().map(|it| &*it.info().spec.name)),
            ),
        })
    }

    /// The very provider that a contract names. None is ever substituted.
    pub fn leased(&self, lease: &Lease) -> Result<&Arc<Offer>, Problem> {
        let offer = self.find(&lease.name, Some(&lease.provider)).ok();
        let same = offer.filter(|it| it.info().package_sha256 == lease.package_sha256);
        same.ok_or_else(|| {
            let Lease {
                name,
                provider,
                version,
                ..
            } = lease;
            let message = format!(
                "The contract takes `{name}` from {provider} {version}, which is not available."
            );
            Problem::new(Code::Refused, message, "Make that version available again.")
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

    pub fn lease(&self) -> Lease {
        let info = self.info();
        Lease {
            name: info.spec.name.clone(),
            provider: info.provider.clone(),
            version: info.version.clone(),
            package_sha256: info.package_sha256,
            directory: None,
            access_role: info.spec.access_role,
        }
    }

    pub fn check_inputs(&self, inputs: &Fields) -> Result<(), Problem> {
        let spec = &self.info().spec;
        let invalid = |why: String| {
            let message = format!("The inputs of `{}` are not valid: {why}.", spec.name);
            let example = Value::Object(spec.example.clone());
            let hint = format!("Valid inputs look like {example}.");
            Problem::new(Code::InvalidInput, message, hint)
        };
        let mut required = spec.required_inputs.iter();
        if let Some(name) = required.find(|name| !inputs.contains_key(*name)) {
            return Err(invalid(format!("`{name}` is required")));
        }
        let validator = self.validator.get_or_init(|| {
            let schema = Value::Object(spec.input_schema.clone());
            jsonschema::validator_for(&schema).map_err(Problem::internal)
        });
        let inputs = Value::Object(inputs.clone());
        let checked = validator.as_ref().map_err(Clone::clone)?.validate(&inputs);
        checked.map_err(|error| match error.instance_path().as_str() {
            "" => invalid(error.to_string()),
            path => invalid(format!("at `{}`, {error}", &path[1..])),
        })
    }
}
