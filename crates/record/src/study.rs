//! A study as a person asks for it: the study file, the flags of `ask`, the body of `POST /runs`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::{Call, Compute, Limits, Permissions, Proposal, ReasonerSpec, SharedMap, Visibility};

/// Nothing is required; leasing fills in the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Study {
    pub goal: String,
    pub plugins: Vec<String>,
    /// Left empty, they are leased from the goal or the plan.
    pub capabilities: Vec<String>,
    /// Capability name to plugin id.
    pub providers: BTreeMap<String, String>,
    #[serde(deserialize_with = "paths_or_sources")]
    pub inputs: BTreeMap<String, InputSource>,
    pub target: Option<String>,
    pub features: Vec<String>,
    pub ignore: Vec<String>,
    /// The column with the target's error bars, or `none`.
    pub uncertainty: Option<String>,
    /// Cells that mean "no value", besides the empty cell, NA and the like.
    pub missing: Vec<CellText>,
    /// Values that look like a code for "no value" but are real.
    pub not_missing: Vec<CellText>,
    pub sheet: Option<String>,
    pub decimal: Option<DecimalMark>,
    /// Fit this, instead of searching.
    pub formula: Option<String>,
    /// Starting values for the formula's parameters; they are found if left out.
    pub start: BTreeMap<String, f64>,
    /// Train a predictor, which can use text columns and rows with gaps, instead of searching for a
    /// formula. Left out, the goal says.
    pub predictor: Option<bool>,
    /// Leave the result behind as a plugin. Left out, the goal says.
    pub reusable: Option<bool>,
    /// A published predictor to apply to the table, or `none`. Left out, the goal says.
    pub tool: Option<String>,
    pub holdout: HoldoutRequest,
    pub acceptance: Vec<Goal>,
    pub budget: Limits,
    pub permissions: Permissions,
    pub seed: u64,
    pub compute: Compute,
    pub reasoner: ReasonerSpec,
    /// Set when a model has proposed the capabilities and criteria.
    pub proposal: Option<Proposal>,
    /// Its criteria then only add to the default, and no published tool is applied.
    #[serde(skip)]
    pub by_agent: bool,
}

/// Where an input comes from: a file, or an earlier upload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct InputSource {
    #[schema(value_type = Option<String>)]
    pub path: Option<PathBuf>,
    pub attachment: Option<String>,
    pub visibility: Visibility,
}

/// A cell as a person names it: `-9.99` or `"n.d."`.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct CellText(pub String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// At most one of `group_by`, `order_by` and `input`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HoldoutRequest {
    pub share: Option<f64>,
    pub group_by: Option<String>,
    pub order_by: Option<String>,
    pub input: Option<String>,
}

/// A threshold on a metric, before it is bound to a capability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub metric: String,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    /// Needed only where several leased capabilities report the metric.
    pub capability: Option<String>,
}

/// One step of a fixed plan: a call, or a question for the person.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capability: Option<String>,
    /// The run waits here until someone answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask: Option<String>,
    #[serde(default, skip_serializing_if = "SharedMap::is_empty")]
    #[schema(value_type = HashMap<String, Value>)]
    pub inputs: SharedMap,
    /// Input name to an artifact's id, or to its name for the newest of that name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub artifacts: BTreeMap<String, String>,
    /// One job for each point of this grid of inputs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sweep: BTreeMap<String, Vec<serde_json::Value>>,
}

impl Study {
    /// Adds an input that is named after its file or folder, and gives that name.
    pub fn attach(&mut self, path: PathBuf) -> String {
        let stem = path
            .file_stem()
            .map_or("input".into(), |it| it.to_string_lossy());
        let numbered = (2..).map(|n| format!("{stem}-{n}"));
        let mut names = [stem.to_string()].into_iter().chain(numbered);
        let name = names
            .find(|it| !self.inputs.contains_key(it))
            .unwrap_or_default();
        self.inputs.insert(name.clone(), InputSource::file(path));
        name
    }
}

impl Goal {
    /// A goal for each metric's least value, and then one for each metric's greatest.
    pub fn bounds<T: IntoIterator<Item = (String, f64)>>(floors: T, ceilings: T) -> Vec<Self> {
        let goal = |metric, at_least, at_most| Self {
            metric,
            at_least,
            at_most,
            capability: None,
        };
        let floors = floors
            .into_iter()
            .map(|(metric, it)| goal(metric, Some(it), None));
        let ceilings = ceilings
            .into_iter()
            .map(|(metric, it)| goal(metric, None, Some(it)));
        floors.chain(ceilings).collect()
    }
}

impl Step {
    pub fn call(&self) -> Call {
        Call {
            capability: self.capability.clone().unwrap_or_default(),
            inputs: self.inputs.clone(),
            artifacts: self.artifacts.clone(),
            sweep: self.sweep.clone(),
        }
    }
}

impl InputSource {
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self {
            path: Some(path.into()),
            ..Self::default()
        }
    }
}

impl<'de> Deserialize<'de> for CellText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => Ok(Self(text)),
            serde_json::Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err(de::Error::custom("expected a number or text")),
        }
    }
}

/// Reads `name: path` and `name: {…}` alike. An untagged enum would hide which key is wrong.
fn paths_or_sources<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, InputSource>, D::Error> {
    struct Either(InputSource);
    struct EitherVisitor;

    impl<'de> Visitor<'de> for EitherVisitor {
        type Value = InputSource;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a path, or a map with `path` and `visibility`")
        }

        fn visit_str<E: de::Error>(self, path: &str) -> Result<InputSource, E> {
            Ok(InputSource::file(path))
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<InputSource, A::Error> {
            InputSource::deserialize(MapAccessDeserializer::new(map))
        }
    }

    impl<'de> Deserialize<'de> for Either {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(EitherVisitor).map(Self)
        }
    }

    let sources = BTreeMap::<String, Either>::deserialize(deserializer)?;
    Ok(sources.into_iter().map(|(k, v)| (k, v.0)).collect())
}
