//! Putting the built-ins, the catalog and the installed plugins into one list.

use std::collections::BTreeSet;
use std::sync::Arc;

use sa_record::{
    AccessRole, CapabilitySpec, Category, Code, Digest, Problem, ProviderInfo, suggest,
};

use crate::manifest::Manifest;
use crate::package::Package;
use crate::python::OLDEST;
use crate::shelf::Installed;
use crate::{
    CapabilityDetail, PluginAction, PluginContents, PluginDetail, PluginOrigin, PluginState,
    PluginSummary, PluginUpdate, Plugins,
};

/// Names for the Runtime's own capabilities, not packages.
const ALIASES: [&str; 3] = ["toy", "executor.local", "runtime.tools"];

/// Id, name and description.
const BUILT_INS: [[&str; 3]; 7] = [
    ["core.data", "Data", "Profiles and transforms tables."],
    ["core.analysis", "Analysis", "Statistics, fits and plots."],
    ["core.evaluation", "Evaluation", "Scores on sealed rows."],
    ["core.knowledge", "Knowledge", "Keeps and searches notes."],
    ["core.reporting", "Reporting", "Writes a study's report."],
    ["ml.polynomial", "Polynomials", "A bounded baseline search."],
    ["ml.law_search", "Law search", "Finds a table's formula."],
];

impl Plugins {
    /// In the order of their ids.
    pub fn list(&self) -> Result<Vec<PluginSummary>, Problem> {
        Ok(self.details()?.into_iter().map(|it| it.summary).collect())
    }

    pub fn show(&self, id: &str) -> Result<PluginDetail, Problem> {
        let all = self.details()?;
        let found = all.iter().find(|it| it.summary.id == id);
        let mut detail = found.ok_or_else(|| self.unknown(id))?.clone();
        let update = detail.update.iter_mut().map(|it| &mut it.contents);
        let contents = update.chain([&mut detail.contents]);
        for capability in contents.flat_map(|it| &mut it.capability_details) {
            let others = all.iter().map(|it| &it.summary).filter(|it| it.id != id);
            let others = others.filter(|it| it.capabilities.contains(&capability.spec.name));
            capability.other_providers = others.map(|it| it.id.clone()).collect();
        }
        Ok(detail)
    }

    pub(crate) fn summary(&self, id: &str) -> Result<PluginSummary, Problem> {
        self.show(id).map(|it| it.summary)
    }

    pub(crate) fn unknown(&self, id: &str) -> Problem {
        let known = self.list().unwrap_or_default();
        let hint = suggest(id, known.iter().map(|it| &*it.id));
        Problem::new(Code::NotFound, format!("There is no plugin `{id}`."), hint)
    }

    fn details(&self) -> Result<Vec<PluginDetail>, Problem> {
        let (built_ins, catalog) = (&self.0.built_ins, self.0.catalog.all());
        let mut ids = BTreeSet::from_iter(self.0.shelf.ids()?);
        ids.extend(catalog.keys().cloned());
        ids.extend(built_ins.iter().map(|it| it.provider.clone()));
        ids.retain(|id| !ALIASES.contains(&id.as_str()));
        let detail = |id: &String| {
            if let Some(first) = built_ins.iter().find(|it| it.provider == *id) {
                return Some(built_in(first, built_ins));
            }
            let offered = catalog.get(id);
            match self.installed(id) {
                Ok(Some(it)) => Some(installed(&it, offered)),
                Ok(None) => offered.map(|it| available(&it.manifest, it.sha256)),
                Err(problem) => Some(damaged(id, &problem)),
            }
        };
        Ok(ids.iter().filter_map(detail).collect())
    }
}

fn built_in(first: &ProviderInfo, all: &[ProviderInfo]) -> PluginDetail {
    let own = all.iter().filter(|it| it.provider == first.provider);
    let mut detail = bare(&first.provider, own.map(|it| &it.spec));
    let summary = &mut detail.summary;
    let known = BUILT_INS.iter().find(|[id, ..]| *id == first.provider);
    let [_, name, description] =
        known
            .copied()
            .unwrap_or(["", &first.provider, &first.spec.description]);
    (summary.name, summary.description) = (name.to_owned(), description.to_owned());
    (summary.version, summary.category) = (first.version.clone(), first.category);
    (summary.state, summary.origin) = (PluginState::Enabled, PluginOrigin::Builtin);
    detail
}

fn available(manifest: &Manifest, sha256: Digest) -> PluginDetail {
    let specs = manifest.capabilities.iter().map(|it| &it.spec);
    let mut detail = bare(&manifest.id, specs);
    let (summary, contents) = (&mut detail.summary, &mut detail.contents);
    (summary.name, summary.description) = (manifest.name.clone(), manifest.description.clone());
    (summary.version, summary.category) = (manifest.version.to_string(), manifest.category);
    (summary.state, summary.origin) = (PluginState::Available, PluginOrigin::Catalog);
    summary.actions = vec![PluginAction::Install];
    contents.dependencies = manifest.dependencies.clone();
    contents.python = Some(python(manifest));
    contents.manifest = Some(manifest.text.clone());
    contents.package_sha256 = Some(sha256);
    summary.confined = manifest.tool.is_some();
    contents.tool = manifest.tool.clone();
    detail
}

fn installed(installed: &Installed, offered: Option<&Arc<Package>>) -> PluginDetail {
    let (manifest, origin) = (&installed.manifest, installed.origin);
    let mut detail = available(manifest, installed.sha256);
    let newer = offered.filter(|it| it.manifest.version > manifest.version);
    let newer = newer.filter(|_| origin == PluginOrigin::Catalog);
    detail.update = newer.map(|it| PluginUpdate {
        version: it.manifest.version.to_string(),
        changes: changes(manifest, &it.manifest),
        contents: available(&it.manifest, it.sha256).contents,
    });
    let (state, main) = match (&installed.failure, installed.state) {
        (Some(failure), _) => (PluginState::Error, failure.action),
        (None, state @ PluginState::Enabled) => (state, PluginAction::Disable),
        (None, state) => (state, PluginAction::Enable),
    };
    let update = newer.map(|_| PluginAction::Update);
    let uninstall = (origin != PluginOrigin::Builtin).then_some(PluginAction::Uninstall);
    let pins = installed.pins().ok().flatten();
    let summary = &mut detail.summary;
    (summary.state, summary.origin) = (state, origin);
    summary.available_version = newer.map(|it| it.manifest.version.to_string());
    summary.environment_id = pins.map(|it| it.environment_id(&manifest.id));
    summary.load_error = installed.failure.as_ref().map(|it| it.message.clone());
    summary.actions = update.into_iter().chain([main]).chain(uninstall).collect();
    detail
}

fn damaged(id: &str, problem: &Problem) -> PluginDetail {
    let mut detail = bare(id, [].iter());
    detail.summary.load_error = Some(format!("{}\n{}", problem.message, problem.hint));
    detail.summary.actions = vec![PluginAction::Uninstall];
    detail
}

/// A plugin of which nothing else is known.
fn bare<'a>(id: &str, specs: impl Iterator<Item = &'a CapabilitySpec> + Clone) -> PluginDetail {
    let detail = |spec: &CapabilitySpec| CapabilityDetail {
        spec: spec.clone(),
        other_providers: Vec::new(),
    };
    PluginDetail {
        summary: PluginSummary {
            id: id.to_owned(),
            name: id.to_owned(),
            description: String::new(),
            version: String::new(),
            state: PluginState::Error,
            origin: PluginOrigin::Custom,
            category: Category::Domain,
            available_version: None,
            environment_id: None,
            confined: false,
            load_error: None,
            capabilities: specs.clone().map(|it| it.name.clone()).collect(),
            actions: Vec::new(),
        },
        contents: PluginContents {
            capability_details: specs.map(detail).collect(),
            ..PluginContents::default()
        },
        update: None,
    }
}

fn python(manifest: &Manifest) -> String {
    let range = manifest.python.as_ref();
    range.map_or_else(|| OLDEST.to_owned(), ToString::to_string)
}

fn changes(old: &Manifest, new: &Manifest) -> Vec<String> {
    let mut changes = Vec::new();
    for (from, to, verb) in [(old, new, "Adds"), (new, old, "Removes")] {
        let had = |name: &str| from.capabilities.iter().any(|it| it.spec.name == name);
        let names = to.capabilities.iter().map(|it| &it.spec.name);
        let names = names.filter(|name| !had(name));
        changes.extend(names.map(|name| format!("{verb} the capability `{name}`.")));
        let needs = to.dependencies.iter();
        let needs = needs.filter(|it| !from.dependencies.contains(it));
        changes.extend(needs.map(|it| format!("{verb} the dependency `{it}`.")));
    }
    for now in &new.capabilities {
        let name = &now.spec.name;
        let was = old.capabilities.iter().find(|it| it.spec.name == *name);
        let evaluates = |spec: &CapabilitySpec| spec.access_role == AccessRole::TrustedEvaluator;
        if evaluates(&now.spec) && !was.is_some_and(|it| evaluates(&it.spec)) {
            changes.push(format!(
                "`{name}` becomes a trusted evaluator, and may read sealed data."
            ));
        } else if was.is_some_and(|was| was != now) {
            changes.push(format!("Changes the declaration of `{name}`."));
        }
    }
    if python(old) != python(new) {
        changes.push(format!(
            "Needs Python {}, not {}.",
            python(new),
            python(old)
        ));
    }
    changes
}
