//! What a plugin says of itself. Each refusal gives the line.

use std::collections::BTreeMap;

use pep508_rs::pep440_rs::VersionSpecifiers;
use sa_record::{AccessRole, CapabilitySpec, Category, Code, Fields, Problem, Tool};
use semver::Version;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::Spanned;

use crate::files::Files;
use crate::needs::{Needs, REQUIREMENT_HINT, is_plain_requirement};
use crate::yaml::parse_within;

pub(crate) const MANIFEST_NAMES: [&str; 3] = ["plugin.yaml", "plugin.yml", "plugin.json"];
const MAX_MANIFEST_BYTES: usize = 256 << 10;
const MAX_MANIFEST_VALUES: usize = 100_000;
const JOB_SECONDS: f64 = 3600.0;
const STARTUP_SECONDS: f64 = 900.0;

pub(crate) struct Manifest {
    pub id: String,
    pub name: String,
    pub version: Version,
    pub description: String,
    pub category: Category,
    pub entrypoint: String,
    pub reasoner: Option<String>,
    pub python: Option<VersionSpecifiers>,
    pub dependencies: Vec<String>,
    pub startup_seconds: f64,
    pub capabilities: Vec<Declared>,
    /// Set in a generated plugin, which is then always confined.
    pub tool: Option<Tool>,
    pub text: String,
}

#[derive(PartialEq)]
pub(crate) struct Declared {
    pub spec: CapabilitySpec,
    pub timeout_seconds: f64,
}

type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    id: Text,
    name: String,
    version: Text,
    description: String,
    category: Category,
    entrypoint: Text,
    reasoner: Option<Text>,
    python: Option<Text>,
    #[serde(default, deserialize_with = "blank")]
    dependencies: Vec<Text>,
    startup_timeout_seconds: Option<Spanned<f64>>,
    #[serde(default, deserialize_with = "blank")]
    capabilities: Vec<WrittenCapability>,
    tool: Option<Tool>,
    #[serde(alias = "executors")]
    executor: Option<Spanned<IgnoredAny>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCapability {
    name: Text,
    description: String,
    #[serde(default, deserialize_with = "blank")]
    access_role: AccessRole,
    #[serde(default, deserialize_with = "blank")]
    required_inputs: Vec<String>,
    input_schema: Option<Spanned<Fields>>,
    #[serde(default, deserialize_with = "blank")]
    artifact_inputs: BTreeMap<String, String>,
    #[serde(default, deserialize_with = "blank")]
    metric_outputs: Vec<String>,
    example: Option<Spanned<Fields>>,
    #[serde(default, deserialize_with = "blank")]
    cost_hints: BTreeMap<String, f64>,
    #[serde(default, deserialize_with = "blank")]
    tags: Vec<String>,
    timeout_seconds: Option<Spanned<f64>>,
}

struct Reading<'a> {
    file: &'a str,
    /// Absent for a manifest that has passed before, which is spared the slow checks.
    package: Option<&'a Files>,
}

impl Manifest {
    /// With `package`, also checks the entrypoints against it, and the schemas.
    pub fn parse(file: &str, bytes: &[u8], package: Option<&Files>) -> Result<Self, Problem> {
        if bytes.len() > MAX_MANIFEST_BYTES {
            let message = format!("{file} is over {} KiB.", MAX_MANIFEST_BYTES >> 10);
            return Err(Problem::new(
                Code::TooLarge,
                message,
                "Keep data out of it.",
            ));
        }
        let written = parse_within(MAX_MANIFEST_VALUES, file, bytes, Code::InvalidInput)?;
        let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
        Reading { file, package }.manifest(written, text)
    }

    pub fn needs(&self) -> Needs<'_> {
        Needs {
            id: &self.id,
            python: self.python.as_ref(),
            dependencies: &self.dependencies,
        }
    }
}

/// Safe as a folder's name on every system.
pub(crate) fn is_id(text: &str) -> bool {
    let allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-');
    let part = |it: &str| !it.is_empty() && it.chars().all(allowed);
    text.len() <= 64 && text.starts_with(char::is_alphabetic) && text.split('.').all(part)
}

impl Reading<'_> {
    fn manifest(&self, written: Written, text: String) -> Result<Manifest, Problem> {
        if let Some(executor) = &written.executor {
            let flaw = "a custom executor is not supported: worker protocol v1 carries only \
                        ordinary ScientificPlugin packages";
            let hint = "Remove `executor`, and start your program from `execute`.";
            return Err(self.flaw(executor, flaw, hint));
        }
        if written.capabilities.is_empty() && written.reasoner.is_none() {
            let hint = "List one under `capabilities`, with a `name` and a `description`.";
            return Err(self.flaw(&written.id, "the plugin has no capability", hint));
        }
        let mut capabilities: Vec<Declared> = Vec::new();
        for capability in written.capabilities {
            let name = &capability.name;
            if capabilities.iter().any(|it| it.spec.name == name.value) {
                let flaw = format!("`{}` is declared twice", name.value);
                return Err(self.flaw(name, &flaw, "Give each capability its own name."));
            }
            capabilities.push(self.capability(capability)?);
        }
        let dependencies = written.dependencies.iter().map(|it| self.requirement(it));
        let reasoner = written.reasoner.map(|it| self.entrypoint(it));
        Ok(Manifest {
            id: self.id(&written.id)?,
            name: written.name,
            version: self.version(&written.version)?,
            description: written.description.trim().to_owned(),
            category: written.category,
            entrypoint: self.entrypoint(written.entrypoint)?,
            reasoner: reasoner.transpose()?,
            python: written.python.map(|it| self.python(&it)).transpose()?,
            dependencies: dependencies.collect::<Result<_, _>>()?,
            startup_seconds: self.seconds(written.startup_timeout_seconds, STARTUP_SECONDS)?,
            capabilities,
            tool: written.tool,
            text,
        })
    }

    fn capability(&self, written: WrittenCapability) -> Result<Declared, Problem> {
        if self.package.is_some() {
            self.check_inputs(&written)?;
        }
        let fields = |given: Option<Spanned<Fields>>| given.map(|it| it.value).unwrap_or_default();
        Ok(Declared {
            timeout_seconds: self.seconds(written.timeout_seconds, JOB_SECONDS)?,
            spec: CapabilitySpec {
                name: self.id(&written.name)?,
                description: written.description.trim().to_owned(),
                access_role: written.access_role,
                required_inputs: written.required_inputs,
                input_schema: fields(written.input_schema),
                artifact_inputs: written.artifact_inputs,
                metric_outputs: written.metric_outputs,
                example: fields(written.example),
                cost_hints: written.cost_hints,
                tags: written.tags,
            },
        })
    }

    fn check_inputs(&self, written: &WrittenCapability) -> Result<(), Problem> {
        // Each becomes a file's name.
        let is_plain = |name: &str| name == "*" || is_id(&name.to_ascii_lowercase());
        if let Some(name) = written.artifact_inputs.keys().find(|it| !is_plain(it)) {
            let flaw = format!("`{name}` cannot name an artifact input");
            return Err(self.flaw(
                &written.name,
                &flaw,
                "Use letters, digits, `_`, `-` and `.`.",
            ));
        }
        let compile = |schema: &Spanned<Fields>| {
            jsonschema::validator_for(&Value::Object(schema.value.clone())).map_err(|error| {
                let flaw = format!("`input_schema` is not a JSON Schema: {}", located(&error));
                let hint = "For example: {type: object, properties: {x: {type: number}}}.";
                self.flaw(schema, &flaw, hint)
            })
        };
        let validator = written.input_schema.as_ref().map(compile).transpose()?;
        let Some(example) = &written.example else {
            return Ok(());
        };
        let hint = "The example must be a valid call: people and reasoners copy it.";
        let mut required = written.required_inputs.iter();
        if let Some(name) = required.find(|it| !example.value.contains_key(*it)) {
            let flaw = format!("the example lacks the required input `{name}`");
            return Err(self.flaw(example, &flaw, hint));
        }
        let inputs = Value::Object(example.value.clone());
        let checked = validator.map_or(Ok(()), |it| it.validate(&inputs));
        checked.map_err(|error| {
            let flaw = format!("the example breaks `input_schema`: {}", located(&error));
            self.flaw(example, &flaw, hint)
        })
    }

    fn id(&self, id: &Text) -> Result<String, Problem> {
        if is_id(&id.value) {
            return Ok(id.value.clone());
        }
        let hint =
            "Use up to 64 lower-case letters, digits, `_`, `-` and `.`, as in `lab.my_model`.";
        Err(self.flaw(id, &format!("`{}` is not a valid id", id.value), hint))
    }

    fn version(&self, written: &Text) -> Result<Version, Problem> {
        let flaw = match Version::parse(&written.value) {
            Ok(version) if version.pre.is_empty() && version.build.is_empty() => {
                return Ok(version);
            }
            Ok(_) => "has a prerelease or build label",
            Err(_) => "is not a three-part version",
        };
        let flaw = format!("`{}` {flaw}", written.value);
        Err(self.flaw(written, &flaw, "Write three numbers, as in 1.4.0."))
    }

    fn python(&self, written: &Text) -> Result<VersionSpecifiers, Problem> {
        written.value.parse().map_err(|_| {
            let flaw = format!("`{}` is not a range of Python versions", written.value);
            self.flaw(written, &flaw, "Write it as in \">=3.10\" or \"==3.12.*\".")
        })
    }

    fn requirement(&self, written: &Text) -> Result<String, Problem> {
        let text = written.value.trim();
        if is_plain_requirement(text) {
            return Ok(text.to_owned());
        }
        let flaw = format!("unsupported requirement `{text:.200}`");
        Err(self.flaw(written, &flaw, REQUIREMENT_HINT))
    }

    /// Nothing is imported: the module must be a file of the package that mentions the class.
    fn entrypoint(&self, written: Text) -> Result<String, Problem> {
        let Some(files) = self.package else {
            return Ok(written.value);
        };
        let refuse = |flaw: String, hint| Err(self.flaw(&written, &flaw, hint));
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        let is_name = |it: &str| !it.is_empty() && it.chars().all(in_name);
        let parts = written.value.split_once(':');
        let parts =
            parts.filter(|(module, class)| module.split('.').all(is_name) && is_name(class));
        let Some((module, class)) = parts else {
            let flaw = format!("`{}` is not an entrypoint", written.value);
            return refuse(flaw, "Write module:Class, as in oscillator:Oscillator.");
        };
        let stem = module.replace('.', "/");
        let paths = [format!("{stem}/__init__.py"), format!("{stem}.py")];
        let Some((path, file)) = paths.iter().find_map(|it| files.by_path.get_key_value(it)) else {
            let flaw = format!("the entrypoint's module `{module}` is not in the package");
            return refuse(
                flaw,
                "Module a.b is the file a/b.py, from the manifest's folder.",
            );
        };
        let source = String::from_utf8_lossy(&file.bytes);
        if !source.contains("import *") && !source.split(|c| !in_name(c)).any(|it| it == class) {
            let flaw = format!("the entrypoint's class `{class}` is not in {path}");
            return refuse(flaw, "Check its spelling.");
        }
        Ok(written.value)
    }

    fn seconds(&self, written: Option<Spanned<f64>>, default: f64) -> Result<f64, Problem> {
        match written {
            None => Ok(default),
            Some(it) if it.value.is_finite() && it.value > 0.0 => Ok(it.value),
            Some(it) => Err(self.flaw(&it, "the timeout is not above zero", "Give it in seconds.")),
        }
    }

    fn flaw<T>(&self, at: &Spanned<T>, flaw: &str, hint: &str) -> Problem {
        let message = format!("{}, line {}: {flaw}.", self.file, at.referenced.line());
        Problem::new(Code::InvalidInput, message, hint)
    }
}

fn located(error: &jsonschema::ValidationError) -> String {
    match error.instance_path().as_str() {
        "" => error.to_string(),
        path => format!("at `{}`, {error}", &path[1..]),
    }
}

/// A key with nothing after it counts as left out.
fn blank<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(key: D) -> Result<T, D::Error> {
    Option::deserialize(key).map(Option::unwrap_or_default)
}
