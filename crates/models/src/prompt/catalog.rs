//! The capabilities, in as much detail as there is room for.

use std::fmt::Write;

use sa_record::{AccessRole, CapabilitySpec, Fields};
use serde_json::{Value, json};

use super::length::{clip, tokens};
use crate::entries::flatten;

/// Keywords that a signature shows in its own way, or that tell a model nothing.
const UNSPOKEN: &str = "type enum anyOf oneOf items properties required additionalProperties \
                        description title format $schema";

const ANY_ARTIFACTS: &str = "Artifacts: only those that you give, each as a file: \
                             [{\"input\": \"table.csv\", \"artifact\": \"a2\"}]\n";

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Detail {
    Names,
    Signatures,
    Examples,
    Everything,
}

/// May exceed `room`, if even the least detail does.
pub(super) fn for_calling(capabilities: &[CapabilitySpec], room: usize) -> String {
    let details = [
        Detail::Everything,
        Detail::Examples,
        Detail::Signatures,
        Detail::Names,
    ];
    first_fitting(details, room, |detail| {
        let entries = capabilities.iter().map(|it| describe(it, detail));
        format!(
            "# Capabilities\nA name that ends in ? is optional.\n{}",
            entries.collect::<String>()
        )
    })
}

/// May exceed `room`, if even the names and metrics do.
pub(super) fn for_choosing(capabilities: &[CapabilitySpec], room: usize) -> String {
    first_fitting([300, 60, 20, 0], room, |most| {
        let entries = capabilities.iter().map(|it| {
            let (name, description) = (heading(it), clip(&it.description, most));
            format!("\n## {name}\n{description}\n{}", metrics(it))
        });
        format!("# Capabilities\n{}", entries.collect::<String>())
    })
}

fn first_fitting<T>(choices: [T; 4], room: usize, write: impl Fn(T) -> String) -> String {
    let mut text = String::new();
    for choice in choices {
        text = write(choice);
        if tokens(&text) <= room {
            break;
        }
    }
    text
}

fn describe(spec: &CapabilitySpec, detail: Detail) -> String {
    let mut inputs = spec.input_schema.clone();
    if !spec.required_inputs.is_empty() {
        inputs.insert("required".to_owned(), json!(spec.required_inputs));
    }
    let inputs = members(&inputs, detail);
    if detail == Detail::Names {
        return format!("- {}({})\n", spec.name, inputs.join(", "));
    }
    let mut text = format!("\n## {}\n{}\n", heading(spec), spec.description);
    for input in inputs {
        let _ = writeln!(text, "- {input}");
    }
    for (input, kind) in &spec.artifact_inputs {
        text += &match (input.as_str(), kind.strip_suffix('?')) {
            ("*", _) => ANY_ARTIFACTS.to_owned(),
            (_, Some(kind)) => format!("Artifact {input}?: a {kind}\n"),
            (_, None) => format!("Artifact {input}: a {kind}\n"),
        };
    }
    text += &metrics(spec);
    if detail >= Detail::Examples && !spec.example.is_empty() {
        let _ = writeln!(text, "Example inputs: {}", json!(flatten(&spec.example)));
    }
    text
}

fn heading(spec: &CapabilitySpec) -> String {
    match spec.access_role {
        AccessRole::Research => spec.name.clone(),
        AccessRole::TrustedEvaluator => format!("{} (an evaluator)", spec.name),
    }
}

fn metrics(spec: &CapabilitySpec) -> String {
    match spec.metric_outputs.join(", ") {
        names if names.is_empty() => names,
        names => format!("Metrics: {names}\n"),
    }
}

/// An object's properties, as `name?: type (description)`.
fn members(schema: &Fields, detail: Detail) -> Vec<String> {
    let required = schema.get("required").and_then(Value::as_array);
    let required: Vec<&str> = required
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .collect();
    let properties = schema.get("properties").and_then(Value::as_object);
    let undescribed = required
        .iter()
        .filter(|name| !properties.is_some_and(|it| it.contains_key(**name)));
    let described = properties.into_iter().flatten().map(|(name, schema)| {
        let optional = if required.contains(&name.as_str()) {
            ""
        } else {
            "?"
        };
        match (detail, schema["description"].as_str()) {
            (Detail::Names, _) => format!("{name}{optional}"),
            (Detail::Everything, Some(words)) => {
                let words = words.replace('\n', " ");
                format!("{name}{optional}: {} ({words})", signature(schema, detail))
            }
            _ => format!("{name}{optional}: {}", signature(schema, detail)),
        }
    });
    undescribed
        .map(|name| name.to_string())
        .chain(described)
        .collect()
}

/// A JSON Schema as a type, in a third of the tokens.
fn signature(schema: &Value, detail: Detail) -> String {
    let Some(keywords) = schema.as_object() else {
        return "any".to_owned();
    };
    let of_type = |kind: &str| match kind {
        "array" => format!("[{}]", signature(&schema["items"], detail)),
        "object" if keywords.contains_key("properties") => {
            format!("{{{}}}", members(keywords, detail).join(", "))
        }
        "object" => format!(
            "map of {}",
            signature(&schema["additionalProperties"], detail)
        ),
        kind => kind.to_owned(),
    };
    let alternatives = schema["anyOf"].as_array().or(schema["oneOf"].as_array());
    let mut choices: Vec<String> = match (&schema["enum"], alternatives, &schema["type"]) {
        _ if keywords.contains_key("const") => return schema["const"].to_string(),
        (Value::Array(values), ..) => values.iter().map(Value::to_string).collect(),
        (_, Some(schemas), _) => schemas.iter().map(|it| signature(it, detail)).collect(),
        (.., Value::Array(kinds)) => kinds
            .iter()
            .filter_map(Value::as_str)
            .map(of_type)
            .collect(),
        (.., kind) => vec![of_type(kind.as_str().unwrap_or("any"))],
    };
    choices.retain(|it| it != "null");
    let mut text = choices.join(" | ");
    for (keyword, value) in keywords {
        let is_empty = value.is_null() || *value == json!([]) || *value == json!({});
        if !is_empty && !UNSPOKEN.split(' ').any(|it| it == keyword) {
            let _ = write!(text, ", {keyword} {value}");
        }
    }
    text
}
