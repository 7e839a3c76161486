//! The layout that every generated plugin has.

use sa_plugins::Files;
use sa_record::{Digest, Interface, Problem, RunId, Tool, kinds};
use serde_json::{Value, json};

use crate::attestation::{self, Attestation, External};
use crate::to_json;

pub const MANIFEST: &str = "plugin.json";
pub const ENTRYPOINT: &str = "generated_tool:Tool";
pub const README: &str = "README.md";
const VERSION: &str = "1.0.0";

/// An artifact that is yet to be stored.
pub struct Made {
    pub name: String,
    pub kind: &'static str,
    pub content: Vec<u8>,
}

/// What differs from one generated plugin to the next.
pub struct Blueprint {
    pub id: String,
    pub name: String,
    pub description: String,
    pub dependencies: Vec<String>,
    /// As in a manifest.
    pub capability: Value,
    pub tool: Tool,
    pub readme: String,
    pub files: Files,
}

impl Blueprint {
    /// The ZIP, its instructions and its external attestation. `attestation` is given its files here.
    pub fn build(mut self, mut attestation: Attestation) -> Result<[Made; 3], Problem> {
        let manifest = json!({
            "id": self.id, "name": self.name, "version": VERSION, "description": self.description,
            "category": "domain", "entrypoint": ENTRYPOINT, "dependencies": self.dependencies,
            "capabilities": [self.capability], "tool": self.tool,
        });
        let files = &mut self.files;
        files.add(MANIFEST, &to_json(&manifest)?[..], false)?;
        for (path, code) in templates(self.tool.interface) {
            files.add(path, code.as_bytes(), false)?;
        }
        files.add(README, self.readme.as_bytes(), false)?;
        let digests = files.by_path.iter();
        attestation.files = digests
            .map(|(path, it)| (path.clone(), Digest::of(&it.bytes)))
            .collect();
        files.add(attestation::FILE, &to_json(&attestation)?[..], false)?;
        let zip = files.zip()?;
        let external = External {
            package_sha256: Digest::of(&zip),
            embedded: attestation,
        };
        Ok([
            Made::new(&zip_name(&self.id), kinds::PACKAGE, zip),
            Made::new(README, kinds::TEXT, self.readme),
            Made::new(attestation::FILE, kinds::JSON, to_json(&external)?),
        ])
    }
}

impl Made {
    pub(crate) fn new(name: &str, kind: &'static str, content: impl Into<Vec<u8>>) -> Self {
        let (name, content) = (name.to_owned(), content.into());
        Self {
            name,
            kind,
            content,
        }
    }
}

/// The fixed code of a package, by path.
pub fn templates(interface: Interface) -> [(&'static str, &'static str); 2] {
    let tool = match interface {
        Interface::Predictor => include_str!("../templates/predictor_tool.py"),
        Interface::SolverAdapter => include_str!("../templates/adapter_tool.py"),
    };
    let script = include_str!("../templates/generated_script.py");
    [("generated_tool.py", tool), ("generated_script.py", script)]
}

/// The run's id makes it unique, so publishing never replaces a plugin.
pub fn plugin_id(subject: &str, run: RunId) -> String {
    let subject = subject.to_lowercase();
    let words = subject.split(|c: char| !c.is_ascii_alphanumeric());
    let stem: String = words
        .filter(|it| !it.is_empty())
        .flat_map(|it| [it, "_"])
        .collect();
    format!("generated.{stem:.32}{run:.8}")
}

pub fn zip_name(id: &str) -> String {
    format!("{id}-{VERSION}.zip")
}

/// Text from outside, as a line that Markdown shows just as it is.
pub fn inert(text: &str) -> String {
    let shown = |c: char| match c {
        _ if c.is_control() => " ".to_owned(),
        _ if "\\`*_[]<>|#&!~".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(shown).collect()
}

/// Fills each `@NAME@` once, so that a value is never taken for a placeholder.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let value = |name| values.iter().find(|it| it.0 == name).map_or("", |it| it.1);
    let parts = template.split('@').enumerate();
    parts
        .map(|(n, part)| if n % 2 == 0 { part } else { value(part) })
        .collect()
}
