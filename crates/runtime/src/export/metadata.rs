//! `ro-crate-metadata.json`: RO-Crate 1.1, in the Process Run Crate 0.5 profile.

use jiff::Timestamp;
use sa_record::{APP_VERSION, Metrics, RunId, RunState};
use sa_store::{Blob, FileDigest};
use serde_json::{Value, json};

use super::MANIFEST;

const PROFILE: &str = "https://w3id.org/ro/wfrun/process/0.5";
const ACTION: &str = "#study";

pub(super) fn describe(run: &RunState, files: &[FileDigest]) -> Value {
    let contract = &run.contract;
    let link = |id: &str| json!({ "@id": id });
    let parts: Vec<Value> = files.iter().map(|file| link(&file.path)).collect();
    let headline = run.summary(false).headline;
    // Inputs are named by their digests, and never included.
    let inputs = contract.inputs.iter().zip(1..).map(|(input, n)| {
        json!({
            "@id": format!("#input-{n}"), "@type": "Dataset", "name": input.file_name,
            "description": "An input of the study. It is not part of this crate.",
            "identifier": format!("sha256:{}", input.sha256),
        })
    });
    let inputs: Vec<Value> = inputs.collect();
    let metrics = run.score().metrics.into_iter().zip(1..).map(|((name, value), n)| {
        json!({ "@id": format!("#metric-{n}"), "@type": "PropertyValue", "name": name, "value": value })
    });
    let metrics: Vec<Value> = metrics.collect();
    let links = |entities: &[Value]| -> Vec<Value> {
        entities
            .iter()
            .map(|it| json!({ "@id": it["@id"] }))
            .collect()
    };
    let mut graph = vec![
        json!({
            "@id": MANIFEST, "@type": "CreativeWork", "about": link("./"),
            "conformsTo": link("https://w3id.org/ro/crate/1.1"),
        }),
        json!({
            "@id": "./", "@type": "Dataset", "name": contract.goal,
            "description": format!("The report, result and record of a study. Verdict: {headline}."),
            "datePublished": seconds(run.updated_at), "conformsTo": link(PROFILE),
            "license": "No licence is granted here; ask whoever ran the study.",
            "hasPart": parts, "mentions": link(ACTION),
        }),
        json!({ "@id": PROFILE, "@type": "CreativeWork", "name": "Process Run Crate", "version": "0.5" }),
        json!({
            "@id": "#scientific-agent", "@type": "SoftwareApplication", "name": "Scientific Agent",
            "softwareVersion": APP_VERSION,
        }),
        json!({
            "@id": ACTION, "@type": "CreateAction", "identifier": run.id, "name": contract.goal,
            "description": format!("Run {}, whose log has the digest {}.", run.id, run.log_digest),
            "instrument": link("#scientific-agent"),
            "startTime": seconds(run.created_at), "endTime": seconds(run.updated_at),
            "actionStatus": "http://schema.org/CompletedActionStatus",
            "object": links(&inputs), "result": ([parts, links(&metrics)].concat()),
        }),
    ];
    graph.extend(inputs.into_iter().chain(metrics));
    graph.extend(files.iter().map(|FileDigest { path, blob, .. }| {
        json!({
            "@id": path, "@type": "File", "name": path, "encodingFormat": mime_guess::from_path(path).first_or_text_plain().essence_str(),
            "contentSize": blob.size.to_string(), "sha256": blob.sha256,
        })
    }));
    json!({
        "@context": [
            "https://w3id.org/ro/crate/1.1/context",
            "https://w3id.org/ro/terms/workflow-run/context",
        ],
        "@graph": graph,
    })
}

/// The run that the metadata are about, and the files and metrics that they list.
pub(super) fn read(metadata: &Value) -> Option<(RunId, Vec<FileDigest>, Metrics)> {
    let graph = metadata["@graph"].as_array()?;
    let action = graph.iter().find(|entity| entity["@id"] == ACTION)?;
    let file = |entity: &Value| {
        Some(FileDigest {
            path: entity["@id"].as_str()?.to_owned(),
            blob: Blob {
                sha256: entity["sha256"].as_str()?.parse().ok()?,
                size: entity["contentSize"].as_str()?.parse().ok()?,
            },
            executable: false,
        })
    };
    let metric = |it: &Value| Some((it["name"].as_str()?.to_owned(), it["value"].as_f64()?));
    let of_type = |kind: &'static str| graph.iter().filter(move |entity| entity["@type"] == kind);
    Some((
        action["identifier"].as_str()?.parse().ok()?,
        of_type("File").map(file).collect::<Option<_>>()?,
        of_type("PropertyValue")
            .map(metric)
            .collect::<Option<_>>()?,
    ))
}

fn seconds(at: Timestamp) -> String {
    at.strftime("%FT%T+00:00").to_string()
}
