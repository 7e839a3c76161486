//! Packs an accepted predictor as a plugin, from recorded artifacts and fixed templates alone.

use std::collections::{BTreeMap, BTreeSet};

use sa_record::{
    Artifact, ArtifactId, CardColumn, Clearance, Digest, Interface, Job, ModelCard, Permissions,
    Problem, Publication, RunState, Tool, Visibility, format_metric, kinds, names,
};
use sa_store::RunFolder;
use sa_tables::Table;
use serde_json::json;

use crate::card::model_card;
use crate::package::{Blueprint, Made, README, fill, inert, plugin_id, zip_name};
use crate::predictor::{EXAMPLE, MODEL, Predictor, SOURCE};
use crate::{Attestation, Attested, Frozen, to_json};

pub(crate) const EVALUATION: (&str, &str) = ("evaluation", "evaluation.json");
pub(crate) const CARD: (&str, &str) = ("model_card", "model-card.json");
const EXAMPLE_SCRIPT: &str = "example.py";

/// The artifacts of the package, to be recorded next and in this order.
pub fn package_predictor(run: &RunState, folder: &RunFolder) -> Result<Vec<Made>, Problem> {
    let lacking = || Problem::internal("an accepted predictor lacks one of its parts");
    let (study, verdict) = (run.contract.table.as_ref())
        .zip(run.verdict.as_ref())
        .ok_or_else(lacking)?;
    let candidate = verdict.score.candidate.and_then(|id| run.artifact(id));
    let (candidate, working) = candidate.zip(run.working_table()).ok_or_else(lacking)?;
    let frozen = Frozen::of(run, candidate)?;
    let (predictor, mut files) = frozen.read(folder, None)?;
    let rows = Table::from_csv(&folder.read(working, Clearance::PUBLIC)?)?;
    let card = model_card(study, &rows, verdict, &predictor.tags)?;

    let mut sources: BTreeMap<String, Attested> = BTreeMap::new();
    let mut attest = |role: &str, it: &Artifact| _ = sources.insert(role.to_owned(), it.into());
    attest(kinds::PREDICTOR, candidate);
    attest("working_rows", working);
    frozen.files.iter().for_each(|(role, it)| attest(role, it));
    for (role, name) in EXAMPLE {
        let example = made_with(run, candidate, name).ok_or_else(lacking)?;
        files.add(name, &folder.read(example, Clearance::PUBLIC)?[..], false)?;
        attest(role, example);
    }
    let evaluators: BTreeSet<_> = verdict
        .score
        .checks
        .iter()
        .filter_map(|it| it.job)
        .collect();
    for job in evaluators.into_iter().filter_map(|id| run.job(id)) {
        let (answers, output) = sealed_parts(run, job).ok_or_else(lacking)?;
        attest("sealed_rows", answers);
        attest(&format!("accepted_output_{}", job.id), output);
    }
    let mut made = Vec::new();
    for ((role, name), content) in [
        (EVALUATION, to_json(&verdict.score)?),
        (CARD, to_json(&card)?),
    ] {
        let attested = Attested {
            id: ArtifactId(run.next_artifact().0 + made.len()),
            sha256: Digest::of(&content),
            visibility: Visibility::Public,
        };
        sources.insert(role.to_owned(), attested);
        files.add(name, &content[..], false)?;
        made.push(Made::new(name, kinds::JSON, content));
    }
    let attestation = Attestation {
        interface: Interface::Predictor,
        run_id: run.id,
        sources,
        metrics: verdict.score.metrics.clone(),
        binary_review: None,
        files: BTreeMap::new(),
    };
    let blueprint = Blueprint {
        files,
        ..blueprint(run, predictor, card)
    };
    made.extend(blueprint.build(attestation)?);
    made.push(Made::new(
        EXAMPLE_SCRIPT,
        kinds::SOURCE,
        include_str!("../templates/example.py"),
    ));
    Ok(made)
}

/// What an export holds of a published tool, by its path under `tool/`.
pub fn exported(run: &RunState) -> Vec<(String, &Artifact)> {
    let package = run.newest(&[kinds::PACKAGE]).into_iter();
    let Some(Publication::Published { sha256, .. }) = &run.publication else {
        return Vec::new();
    };
    let mut candidates = run
        .score()
        .candidate
        .and_then(|id| run.artifact(id))
        .into_iter();
    let (accepted, mut files) = (candidates.next(), Vec::new());
    if let Some(package) = accepted
        .into_iter()
        .chain(package)
        .find(|it| it.sha256 == *sha256)
    {
        files.push((package.name.clone(), Some(package)));
        files.push((README.to_owned(), made_with(run, package, README)));
        files.push((
            "example/run.py".to_owned(),
            made_with(run, package, EXAMPLE_SCRIPT),
        ));
    }
    if let Some((predictor, frozen)) = accepted.and_then(|it| Some((it, Frozen::of(run, it).ok()?)))
    {
        let model = frozen.files.get(MODEL).and_then(|it| run.artifact(it.id));
        files.extend(model.map(|it| (format!("model/{}", it.name), Some(it))));
        for (path, (_, name)) in ["example/input.csv", "example/expected.csv"]
            .into_iter()
            .zip(EXAMPLE)
        {
            files.push((path.to_owned(), made_with(run, predictor, name)));
        }
    }
    files
        .into_iter()
        .filter_map(|(path, it)| Some((path, it?)))
        .collect()
}

/// The artifact of this name that was made together with `first`, and after it.
fn made_with<'a>(run: &'a RunState, first: &Artifact, name: &str) -> Option<&'a Artifact> {
    let mut later = run.artifacts.iter().skip(first.id.0);
    later.find(|it| it.job == first.job && it.name == name)
}

/// The sealed rows or folds that an evaluator was given, and what was predicted for them.
fn sealed_parts<'a>(run: &'a RunState, job: &Job) -> Option<(&'a Artifact, &'a Artifact)> {
    let mut given = job
        .artifact_inputs
        .values()
        .filter_map(|&id| run.artifact(id));
    let answers = given.find(|it| !it.is_public() && it.kind == kinds::TABLE)?;
    let output = run.artifacts.iter().find(|it| it.job == Some(job.id))?;
    Some((answers, output))
}

fn blueprint(run: &RunState, predictor: Predictor, card: ModelCard) -> Blueprint {
    let target = &card.output.variable;
    let id = plugin_id(&target.name, run.id);
    let description = format!("Predicts {}. {}", card.relation(), predictor.description);
    let names = card
        .inputs
        .iter()
        .map(|it| (it.variable.name.clone(), json!({"type": "string"})));
    let columns = json!({
        "description": "For each feature, the table's column, where that has another name.",
        "type": "object", "additionalProperties": false, "properties": sa_record::Fields::from_iter(names),
    });
    let capability = json!({
        "name": format!("{id}.predict"),
        "description": format!("{} Makes {}, and flags the rows outside its validity domain.", description.trim(), names::PREDICTIONS_CSV),
        "input_schema": {"type": "object", "additionalProperties": false, "properties": {"columns": columns}},
        "artifact_inputs": {names::TABLE: kinds::TABLE, "as_written": "*?"},
        "cost_hints": {"seconds": 1},
        "tags": card.tags,
    });
    let flags = [MODEL, SOURCE]
        .into_iter()
        .filter_map(|role| predictor.files.get_key_value(role));
    let tool = Tool {
        interface: Interface::Predictor,
        run_id: run.id,
        has_study_code: predictor.has_study_code,
        permissions: Permissions::default(),
        files: flags
            .map(|(role, it)| (role.clone(), it.path.clone()))
            .collect(),
        card: None,
    };
    Blueprint {
        name: format!("Predictor of {}", target.label),
        readme: readme(&id, &tool, &card, &predictor),
        id,
        description,
        dependencies: predictor.requirements,
        capability,
        tool: Tool {
            card: Some(card),
            ..tool
        },
        files: Default::default(),
    }
}

fn readme(id: &str, tool: &Tool, card: &ModelCard, predictor: &Predictor) -> String {
    let row = |it: &CardColumn| {
        let cells = [&it.variable.name, &it.variable.label, &it.validity()].map(|it| inert(it));
        format!("| {} |\n", cells.join(" | "))
    };
    let metrics = card.metrics.iter();
    let metrics =
        metrics.map(|(name, value)| format!("| {} | {} |\n", inert(name), format_metric(*value)));
    let scoring = match (card.cross_validated, card.provisional) {
        (true, _) => {
            "By cross-validation: each fold of the rows was predicted by the same method, fitted without that fold. The model here was then fitted to all of them."
        }
        (_, true) => {
            "On rows that were sealed while it was trained. They were few, so the score is provisional."
        }
        _ => "On rows that were sealed while it was trained.",
    };
    let install = match &predictor.requirements[..] {
        [] => String::new(),
        packages => format!("python -m pip install {}\n", packages.join(" ")),
    };
    let values = [
        ("TARGET", &*inert(&card.output.variable.label)),
        ("DESCRIPTION", &inert(&predictor.description)),
        ("RUN", &tool.run_id.to_string()),
        ("ID", id),
        ("ZIP", &zip_name(id)),
        ("INPUTS", &card.inputs.iter().map(row).collect::<String>()),
        ("METRICS", &metrics.collect::<String>()),
        ("SCORING", scoring),
        ("INSTALL", &install),
    ];
    fill(include_str!("../templates/predictor.md.in"), &values)
}
