//! `plugin`: managing plugins, and making one's own.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use sa_record::{Code, Problem, Tool, format_metric};
use sa_runtime::{PluginDetail, PluginState, PluginSummary, Runtime};
use serde_json::{Value, json};

use crate::commands::{Session, is_zip};
use crate::layout::{Section, sections, table};
use crate::output::Exit;
use crate::watch::task;

#[derive(Subcommand)]
pub enum PluginCommand {
    /// List the plugins: built in, installed and available
    List,
    /// Show a plugin's capabilities, requirements and manifest
    Show { id: String },
    /// Install an available plugin, or install or update from a ZIP. Runs none of its code.
    Install {
        #[arg(value_name = "ID_OR_ZIP")]
        source: String,
    },
    /// Let new runs use a plugin. Its code then runs with your authority.
    Enable { id: String },
    /// Keep new runs from using a plugin
    Disable { id: String },
    /// Update a plugin to the catalog's newer version
    Update { id: String },
    /// Remove a plugin that no unfinished run uses
    Uninstall { id: String },
    /// Write a working plugin to start from
    New { dir: PathBuf },
    /// Pack a plugin's folder as a versioned ZIP, with its checksum
    Pack {
        dir: PathBuf,
        /// Where to put the ZIP
        #[arg(long, value_name = "DIR", default_value = ".")]
        out: PathBuf,
    },
}

impl Session {
    pub fn plugin(&self, command: PluginCommand) -> Result<Exit, Problem> {
        let Self { runtime, output } = self;
        let changed = match command {
            PluginCommand::List => return output.show(&runtime.plugins()?, |it| list(it)),
            PluginCommand::Show { id } => return output.show(&runtime.plugin(&id)?, detail),
            PluginCommand::Install { source } => task(runtime, || install(runtime, &source)),
            PluginCommand::Enable { id } => task(runtime, || runtime.enable_plugin(&id)),
            PluginCommand::Disable { id } => runtime.disable_plugin(&id),
            PluginCommand::Update { id } => task(runtime, || runtime.update_plugin(&id)),
            PluginCommand::Uninstall { id } => {
                runtime.uninstall_plugin(&id)?;
                return output.show(&json!({ "id": id }), |_| format!("Uninstalled {id}."));
            }
            PluginCommand::New { dir } => {
                sa_runtime::new_plugin(&dir)?;
                let study = dir.join("study.yaml");
                return output.path(
                    &dir,
                    &format!("Try it: scientific-agent run {}", study.display()),
                );
            }
            PluginCommand::Pack { dir, out } => {
                let packed = sa_runtime::pack(&dir, &out)?;
                let path = packed.path.display().to_string();
                return output.show(&json!({ "path": path, "sha256": packed.sha256 }), |_| {
                    path.clone()
                });
            }
        };
        output.show(&changed?, after_change)
    }
}

fn install(runtime: &Runtime, source: &str) -> Result<PluginSummary, Problem> {
    if !is_zip(Path::new(source)) {
        return runtime.install_plugin(source);
    }
    let mut zip = File::open(source).map_err(|error| {
        Problem::new(
            Code::InvalidInput,
            format!("Cannot read {source}: {error}."),
            "Check the path.",
        )
    })?;
    runtime.install_plugin_zip(&mut zip)
}

fn after_change(plugin: &PluginSummary) -> String {
    let PluginSummary {
        id, version, state, ..
    } = plugin;
    let next = match state {
        PluginState::Installed => format!(
            "\nNone of its code has run. Review it with `plugin show {id}`, then `plugin enable {id}`."
        ),
        PluginState::Enabled if plugin.confined => "\nIts code runs confined.".to_owned(),
        PluginState::Enabled => "\nIts code runs with your authority.".to_owned(),
        _ => String::new(),
    };
    format!("{id} {version} is {state:?}.{next}")
}

fn list(plugins: &[PluginSummary]) -> String {
    let row = |it: &PluginSummary| {
        [
            it.id.clone(),
            version(it),
            format!("{:?}", it.state),
            word(json!(it.origin)),
            word(json!(it.category)),
            it.name.clone(),
        ]
    };
    table(
        ["ID", "VERSION", "STATE", "ORIGIN", "CATEGORY", "NAME"],
        plugins.iter().map(row),
    )
}

fn detail(plugin: &PluginDetail) -> String {
    let PluginDetail {
        summary,
        contents,
        update,
    } = plugin;
    let error = summary
        .load_error
        .iter()
        .flat_map(|it| it.lines().map(String::from));
    let mut parts: Vec<Section> = vec![
        (
            "Plugin",
            vec![
                format!("{} {} · {}", summary.id, version(summary), summary.name),
                summary.description.clone(),
            ],
        ),
        (
            "State",
            vec![format!(
                "{:?} · {} · {}",
                summary.state,
                word(json!(summary.origin)),
                word(json!(summary.category))
            )],
        ),
        ("Error", error.collect()),
        ("Python", Vec::from_iter(contents.python.clone())),
        ("Dependencies", contents.dependencies.clone()),
        (
            "Environment",
            Vec::from_iter(summary.environment_id.clone()),
        ),
        (
            "Update",
            update.iter().flat_map(|it| it.changes.clone()).collect(),
        ),
    ];
    parts.extend(contents.tool.iter().flat_map(tool));
    for capability in &contents.capability_details {
        let spec = &capability.spec;
        let artifacts = spec
            .artifact_inputs
            .iter()
            .map(|(name, kind)| format!("{name} ({kind})"));
        let facts = [
            ("Role", vec![word(json!(spec.access_role))]),
            ("Requires", spec.required_inputs.clone()),
            ("Artifacts", artifacts.collect()),
            ("Metrics", spec.metric_outputs.clone()),
            ("Example", vec![json!(spec.example).to_string()]),
            ("Also from", capability.other_providers.clone()),
        ];
        let facts = facts.into_iter().filter(|(_, items)| !items.is_empty());
        let facts = facts.map(|(title, items)| format!("  {title}: {}", items.join(", ")));
        parts.push((
            "Capability",
            [format!("{}: {}", spec.name, spec.description)]
                .into_iter()
                .chain(facts)
                .collect(),
        ));
    }
    sections(parts)
}

fn tool(tool: &Tool) -> [Section<'static>; 4] {
    let made = format!(
        "{}, from run {}; it runs confined",
        word(json!(tool.interface)),
        tool.run_id
    );
    let needs = tool
        .permissions
        .read_paths
        .iter()
        .map(|it| format!("To read {it}"));
    let network = tool.permissions.network.then(|| "The network".to_owned());
    let inputs = tool.card.iter().flat_map(|it| &it.inputs);
    let metrics = tool.card.iter().flat_map(|it| &it.metrics);
    let caution = tool
        .card
        .iter()
        .filter(|it| it.provisional)
        .map(|_| "Provisional: few rows were sealed".to_owned());
    [
        ("Tool", vec![made]),
        ("Needs", needs.chain(network).collect()),
        (
            "Valid for",
            inputs
                .map(|it| format!("{}: {}", it.variable.label, it.validity()))
                .collect(),
        ),
        (
            "Scored",
            metrics
                .map(|(name, it)| format!("{name} {}", format_metric(*it)))
                .chain(caution)
                .collect(),
        ),
    ]
}

fn version(plugin: &PluginSummary) -> String {
    let newer = plugin
        .available_version
        .as_ref()
        .map(|it| format!(" → {it}"));
    format!("{}{}", plugin.version, newer.unwrap_or_default())
}

/// An enum's name as the API spells it.
fn word(value: Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
