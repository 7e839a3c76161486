//! What a reply means. Small models are read leniently; each error is a flaw, worded for the model.

use std::collections::BTreeMap;

use sa_record::{Call, Fields, Goal, Move, json_excess};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Value};

use crate::entries::nest;
use crate::prompt::clip;
use crate::{Outcome, Reply};

const MOST_CALLS: usize = 16;
const REASON_TOKENS: usize = 500;
const MESSAGE_TOKENS: usize = 4000;
/// Each brace may start the answer, so broken JSON is read many times over. This bounds that.
const MOST_BROKEN_BYTES: usize = 8 << 20;

/// A contract's terms as a model proposes them, not yet checked against what is enabled.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposed {
    pub reason: String,
    pub capabilities: Vec<String>,
    pub criteria: Vec<Goal>,
    pub target: Option<String>,
}

pub fn read_decision(reply: &Reply) -> Result<Move, String> {
    let mut answer = answer(reply, &["action", "calls"])?;
    let action: String = take(&mut answer, "action")?;
    let reason: String = take(&mut answer, "reason")?;
    let calls: Vec<Fields> = take(&mut answer, "calls")?;
    let mut words = Vec::new();
    for key in ["message", "question"] {
        words.push(take::<String>(&mut answer, key)?);
    }
    let mut words = words.iter().chain([&reason]).map(|it| it.trim());
    let message = words.find(|it| !it.is_empty()).unwrap_or_default();
    let message = clip(message, MESSAGE_TOKENS);
    match (action.trim().to_lowercase().as_str(), calls.len()) {
        ("call" | "", 1..=MOST_CALLS) => Ok(Move::Call {
            reason: clip(reason.trim(), REASON_TOKENS),
            calls: calls.into_iter().map(call).collect::<Result<_, _>>()?,
        }),
        ("call", _) => Err(format!("To call, give 1 to {MOST_CALLS} `calls`.")),
        ("ask", 0) if message.is_empty() => Err("To ask, put the question in `message`.".into()),
        ("ask", 0) => Ok(Move::Ask { question: message }),
        ("finish", 0) => Ok(Move::Finish { reason: message }),
        ("ask" | "finish", _) => Err(
            "To ask or finish, leave `calls` empty. To make calls, the `action` is \"call\"."
                .into(),
        ),
        _ => Err("`action` must be \"call\", \"ask\" or \"finish\".".into()),
    }
}

pub fn read_proposal(reply: &Reply) -> Result<Proposed, String> {
    let mut answer = answer(reply, &["capabilities"])?;
    let mut criteria: Vec<Goal> = take(&mut answer, "criteria")?;
    for goal in &mut criteria {
        goal.capability.take_if(|name| name.is_empty());
        if goal.at_least.is_none() && goal.at_most.is_none() {
            return Err("Each criterion needs a number in `at_least` or `at_most`.".into());
        }
    }
    let mut capabilities = Vec::new();
    for name in take::<Vec<String>>(&mut answer, "capabilities")? {
        if !capabilities.contains(&name) {
            capabilities.push(name);
        }
    }
    if capabilities.is_empty() {
        return Err("Name at least one of the listed capabilities in `capabilities`.".into());
    }
    let target: String = take(&mut answer, "target")?;
    Ok(Proposed {
        reason: clip(take::<String>(&mut answer, "reason")?.trim(), REASON_TOKENS),
        capabilities,
        criteria,
        target: Some(target).filter(|it| !it.is_empty()),
    })
}

fn call(mut fields: Fields) -> Result<Call, String> {
    #[derive(Deserialize)]
    struct Grant {
        #[serde(alias = "name")]
        input: String,
        #[serde(alias = "value")]
        artifact: String,
    }

    #[derive(Deserialize)]
    struct Axis {
        input: String,
        values: Vec<Value>,
    }

    let capability: String = take(&mut fields, "capability")?;
    if capability.trim().is_empty() {
        return Err("Each call needs the name of a `capability`.".into());
    }
    let is_map = |fields: &Fields, key| fields.get(key).is_some_and(Value::is_object);
    let inputs = if is_map(&fields, "inputs") {
        take(&mut fields, "inputs")?
    } else {
        nest(take(&mut fields, "inputs")?)?
    };
    let artifacts: BTreeMap<String, String> = if is_map(&fields, "artifacts") {
        take(&mut fields, "artifacts")?
    } else {
        let grants: Vec<Grant> = take(&mut fields, "artifacts")?;
        grants
            .into_iter()
            .map(|it| (it.input, it.artifact))
            .collect()
    };
    let sweep: Vec<Axis> = take(&mut fields, "sweep")?;
    // Dropping such a key would run the call without what the model meant to give it.
    if let Some(key) = fields.keys().find(|key| *key != "reason") {
        let key = clip(key, 20);
        return Err(format!(
            "A call has only `capability`, `inputs`, `artifacts` and `sweep`, not `{key}`."
        ));
    }
    Ok(Call {
        capability: clip(capability.trim(), 100),
        inputs: inputs.into(),
        artifacts,
        sweep: sweep.into_iter().map(|it| (it.input, it.values)).collect(),
    })
}

/// Removes a field. One that is missing or null is empty.
fn take<T: DeserializeOwned + Default>(fields: &mut Fields, key: &str) -> Result<T, String> {
    let value = fields.remove(key).unwrap_or_default();
    let read = serde_json::from_value::<Option<T>>(value).map(Option::unwrap_or_default);
    read.map_err(|cause| clip(&format!("`{key}` has the wrong form: {cause}."), 150))
}

/// The last JSON object with one of these keys, among whatever prose and code fences surround it.
fn answer(reply: &Reply, keys: &[&str]) -> Result<Fields, String> {
    if reply.outcome == Outcome::Truncated {
        return Err("The reply was cut off at the limit on its length. \
                    Think less, write less, or split the work into smaller steps."
            .into());
    }
    let mut rest = after_thinking(reply.text.as_deref().unwrap_or_default());
    let (mut found, mut error, mut broken) = (None, None, 0);
    while let Some(start) = rest.find('{') {
        let text = &rest[start..];
        rest = &text[1..];
        if !rest.trim_start().starts_with(['"', '\'']) {
            continue;
        }
        let mut unread = text.as_bytes();
        let skimmed = IgnoredAny::deserialize(&mut Deserializer::from_reader(&mut unread));
        let (read, after) = text.split_at(text.floor_char_boundary(text.len() - unread.len()));
        if let Some(limit) = json_excess(read.as_bytes()) {
            return Err(format!("The reply is over the limit of {limit}."));
        }
        match skimmed.and_then(|_| serde_json::from_str::<Fields>(read)) {
            Ok(object) => {
                rest = after;
                if keys.iter().any(|key| object.contains_key(*key)) {
                    found = Some(object);
                }
            }
            Err(cause) => {
                broken += read.len();
                if broken > MOST_BROKEN_BYTES {
                    return Err(not_json(cause));
                }
                // What came before a broken answer was a draft.
                found.take_if(|_| keys.iter().any(|key| read.contains(&format!("\"{key}\""))));
                error.get_or_insert(cause);
            }
        }
    }
    let absent = || format!("The reply must be one JSON object with `{}`.", keys[0]);
    found.ok_or_else(|| error.map_or_else(absent, not_json))
}

fn not_json(cause: serde_json::Error) -> String {
    format!("The reply is not valid JSON: {cause}.")
}

/// Some chat templates open the block themselves, so that only its end is in the reply.
fn after_thinking(text: &str) -> &str {
    let text = text.trim_start();
    match text.split_once("</think>") {
        Some((_, answer)) if !text.starts_with(['{', '`']) => answer,
        None if text.starts_with("<think>") => "",
        _ => text,
    }
}
