//! Plugin folders, ZIPs and wheels. Needs only `zip`, so other tests can take it by `#[path]`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Runs the Python in its input `code`, and returns what that leaves in `result`, or else `value`.
const RUNNER: &str = r#"
import os, subprocess, sys, time
from scientific_agent import Artifact, PluginError, Result, ScientificPlugin

class Main(ScientificPlugin):
    def execute(self, call):
        scope = {**globals(), "call": call, "value": None}
        exec(call.inputs["code"], scope)
        return scope["result"] if "result" in scope else Result({"value": scope["value"]})
"#;

/// A plugin with the one capability `<id>.run`.
#[derive(Clone)]
pub struct Plugin(pub BTreeMap<String, Vec<u8>>);

impl Plugin {
    pub fn new(id: &str, version: &str) -> Self {
        let manifest = format!(
            "id: {id}\nname: Sample\nversion: {version}\ndescription: A sample.\n\
             category: domain\nentrypoint: main:Main\ncapabilities:\n  - name: {id}.run\n    \
             description: Runs code.\n    metric_outputs: [loss]\n"
        );
        Self(BTreeMap::new())
            .file("plugin.yaml", manifest)
            .file("main.py", format!("{RUNNER}\nVERSION = '{version}'\n"))
    }

    pub fn file(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.to_owned(), content.into());
        self
    }

    /// Adds to the manifest: indented by four, to the capability.
    pub fn with(self, yaml: &str) -> Self {
        self.append("plugin.yaml", yaml)
    }

    /// Adds Python that runs on import.
    pub fn on_import(self, code: &str) -> Self {
        self.append("main.py", code)
    }

    pub fn renamed(self, rename: impl Fn(&str) -> String) -> Self {
        let files = self.0.into_iter();
        Self(files.map(|(path, bytes)| (rename(&path), bytes)).collect())
    }

    pub fn zip(&self) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in &self.0 {
            zip.start_file(path, SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    pub fn write(&self, folder: &Path) -> PathBuf {
        for (path, bytes) in &self.0 {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        folder.to_owned()
    }

    fn append(mut self, path: &str, text: &str) -> Self {
        self.0
            .get_mut(path)
            .unwrap()
            .extend(format!("{text}\n").bytes());
        self
    }
}

/// Writes a wheel whose one module has `VERSION`, with any `extra` files.
pub fn wheel(index: &Path, name: &str, version: &str, tag: &str, extra: &[(&str, &str)]) {
    let info = format!("{name}-{version}.dist-info");
    let metadata = format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n");
    let kind = format!("Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n");
    let mut files = Plugin(BTreeMap::new())
        .file(&format!("{name}.py"), format!("VERSION = '{version}'\n"))
        .file(&format!("{info}/METADATA"), metadata)
        .file(&format!("{info}/WHEEL"), kind);
    for (path, text) in extra {
        files = files.file(path, *text);
    }
    let record: String = files.0.keys().map(|path| format!("{path},,\n")).collect();
    let files = files.file(&format!("{info}/RECORD"), record);
    fs::create_dir_all(index).unwrap();
    let path = index.join(format!("{name}-{version}-{tag}.whl"));
    fs::write(path, files.zip()).unwrap();
}

/// Has uv take packages from `index` alone, and download nothing.
pub fn use_index(config: &Path, index: &Path) {
    fs::create_dir_all(index).unwrap();
    fs::create_dir_all(config).unwrap();
    let settings =
        format!("no-index = true\nfind-links = [{index:?}]\npython-downloads = 'never'\n");
    fs::write(config.join("uv.toml"), settings).unwrap();
}
