//! A call's inputs as a flat list of paths and values.
//!
//! Strict schemas allow neither free-form maps nor recursion, and JSON inside a string would have
//! source code escaped twice. A list of entries fits them all, at any depth.

use sa_record::Fields;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const DEEPEST: usize = 16;

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Names, and places in lists. A lone name is taken too.
    #[serde(alias = "name")]
    path: Value,
    value: Value,
}

pub(crate) fn flatten(inputs: &Fields) -> Vec<Entry> {
    fn visit(path: Vec<String>, value: &Value, entries: &mut Vec<Entry>) {
        let is_plain = |it: &Value| it.is_string() || it.is_number();
        let within = |step: String| [path.as_slice(), &[step]].concat();
        match value {
            Value::Object(fields) => {
                for (name, value) in fields {
                    visit(within(name.clone()), value, entries);
                }
            }
            Value::Array(items) if !items.iter().all(is_plain) => {
                for (place, value) in items.iter().enumerate() {
                    visit(within(place.to_string()), value, entries);
                }
            }
            _ => entries.push(Entry {
                path: path.into(),
                value: value.clone(),
            }),
        }
    }
    let mut entries = Vec::new();
    for (name, value) in inputs {
        visit(vec![name.clone()], value, &mut entries);
    }
    entries
}

/// The error is worded for the model.
pub(crate) fn nest(entries: Vec<Entry>) -> Result<Fields, String> {
    let mut inputs = Fields::new();
    for Entry { path, value } in entries {
        let steps = match &path {
            Value::Array(steps) => steps.iter().map(step).collect(),
            lone => step(lone).map(|name| vec![name]),
        };
        let steps: Vec<String> = steps.filter(|it| it.len() <= DEEPEST).unwrap_or_default();
        let Some((last, leading)) = steps.split_last() else {
            return Err(format!("An input's `path` must list 1 to {DEEPEST} names."));
        };
        let clash = || {
            format!(
                "The input at {:.200} is given twice, or lies inside another.",
                path.to_string()
            )
        };
        let mut fields = &mut inputs;
        for step in leading {
            let inner = fields.entry(step).or_insert_with(|| Fields::new().into());
            fields = inner.as_object_mut().ok_or_else(clash)?;
        }
        if fields.get(last).is_some_and(|earlier| *earlier != value) {
            return Err(clash());
        }
        fields.insert(last.clone(), value);
    }
    inputs.values_mut().for_each(make_lists);
    Ok(inputs)
}

fn step(step: &Value) -> Option<String> {
    match step {
        Value::String(name) => Some(name.clone()),
        Value::Number(place) => Some(place.to_string()),
        _ => None,
    }
}

/// A map whose keys are `0`, `1`, … with no gap stands for a list.
fn make_lists(value: &mut Value) {
    let Value::Object(fields) = value else { return };
    fields.values_mut().for_each(make_lists);
    let places = || (0..fields.len()).map(|place| place.to_string());
    if !fields.is_empty() && places().all(|place| fields.contains_key(&place)) {
        *value = places().map(|place| fields[&place].clone()).collect();
    }
}
