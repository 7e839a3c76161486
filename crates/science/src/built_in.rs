//! What every built-in shares: typed inputs and outputs, and a declaration derived from them.

use std::marker::PhantomData;
use std::sync::Arc;

use sa_record::{
    AccessRole, Capability, CapabilitySpec, Code, Fields, JobContext, JobOutput, Problem, Provider,
    ProviderInfo, fields,
};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A capability, written as the struct of its inputs.
pub trait BuiltIn: DeserializeOwned + JsonSchema + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    const ROLE: AccessRole = AccessRole::Research;
    /// Input name and artifact type.
    const ARTIFACTS: &[(&str, &str)] = &[];
    const METRICS: &[&str] = &[];
    /// What a job on a table of ordinary size takes.
    const SECONDS: f64 = 0.01;
    const TAGS: &[&str];

    fn example() -> Value {
        Value::Object(Fields::new())
    }

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem>;
}

pub fn provider<T: BuiltIn>(plugin: &str) -> Provider {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let mut schema = fields(settings.into_generator().into_root_schema_for::<T>().into());
    schema.retain(|key, _| !matches!(key.as_str(), "$schema" | "title" | "description"));
    let required = schema.get("required").map(Vec::deserialize);
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let artifacts = T::ARTIFACTS.iter();
    let spec = CapabilitySpec {
        name: T::NAME.to_owned(),
        description: T::DESCRIPTION.to_owned(),
        access_role: T::ROLE,
        required_inputs: required.and_then(Result::ok).unwrap_or_default(),
        input_schema: schema,
        artifact_inputs: artifacts.map(|&(k, v)| (k.into(), v.into())).collect(),
        metric_outputs: owned(T::METRICS),
        example: fields(T::example()),
        cost_hints: [("seconds".to_owned(), T::SECONDS)].into(),
        tags: owned(T::TAGS),
    };
    Provider {
        info: ProviderInfo::built_in(plugin, spec),
        capability: Arc::new(Adapter::<T>(PhantomData)),
    }
}

/// A job's result. A metric that is not finite is undefined and left out; such an output is null.
pub fn output(outputs: impl Serialize, metrics: &[(&str, f64)]) -> Result<JobOutput, Problem> {
    let defined = metrics.iter().filter(|(_, value)| value.is_finite());
    Ok(JobOutput {
        outputs: fields(serde_json::to_value(outputs).map_err(Problem::internal)?),
        metrics: defined.map(|&(name, value)| (name.into(), value)).collect(),
    })
}

pub fn invalid_input(message: impl Into<String>, hint: impl Into<String>) -> Problem {
    Problem::new(Code::InvalidInput, message, hint)
}

struct Adapter<T>(PhantomData<fn() -> T>);

impl<T: BuiltIn> Capability for Adapter<T> {
    fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let inputs = T::deserialize(job.inputs()).map_err(|cause| {
            let message = format!("{} cannot use its inputs: {cause}.", T::NAME);
            invalid_input(message, format!("For example: {}", T::example()))
        })?;
        inputs.run(job)
    }
}
