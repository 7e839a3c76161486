//! Manifests: each mistake is named with its line.

use std::fs;
use std::path::Path;

use sa_plugins::{PluginState, Plugins, Setup};
use serde_json::json;

use crate::bench::{Bench, sample};
use crate::fixtures::Plugin;

fn edited(from: &str, to: &str) -> Plugin {
    let text = String::from_utf8(sample().0["plugin.yaml"].clone()).unwrap();
    sample().file("plugin.yaml", text.replacen(from, to, 1))
}

#[test]
fn a_wrong_value_is_named_with_its_line() {
    let bench = Bench::new();
    for (from, to, words) in [
        ("lab.a", "../a", ["line 1", "not a valid id"]),
        ("lab.a", "Lab.A", ["line 1", "lower-case"]),
        ("1.4.0", "1.4", ["line 3", "three-part"]),
        ("1.4.0", "1.4.0.1", ["line 3", "three-part"]),
        ("1.4.0", "1.5.0-rc1", ["line 3", "prerelease"]),
        ("domain", "domian", ["line 5", "Did you mean `domain`?"]),
        (
            "entrypoint",
            "entry_point",
            ["line 6", "mean `entrypoint`?"],
        ),
        ("main:Main", "main.py", ["line 6", "module:Class"]),
        ("main:Main", "../main:Main", ["line 6", "not an entrypoint"]),
        ("main:Main", "os:Main", ["line 6", "not in the package"]),
        ("main:Main", "main:Mian", ["line 6", "`Mian` is not in"]),
        ("name: Sample\n", "", ["plugin.yaml", "`name` is missing"]),
        ("lab.a", "toy", ["`toy`", "reserved"]),
        ("lab.a", "ml.own", ["`ml.own`", "reserved"]),
        ("lab.a", "runtime.x", ["`runtime.x`", "reserved"]),
    ] {
        bench.refuses(&edited(from, to).zip(), &words);
    }
    for (added, words) in [
        ("executor: main:Main", "custom executor is not supported"),
        ("python: 3.11", "not a range of Python versions"),
        ("    input_schema: {type: objekt}", "not a JSON Schema"),
        ("    input_schema: {$ref: other.json}", "not a JSON Schema"),
        ("    timeout_seconds: 0", "not above zero"),
        ("    metrics_outputs: []", "Did you mean `metric_outputs`?"),
        ("  - {name: lab.a.run, description: x}", "declared twice"),
        (
            "    example: {}\n    required_inputs: [x]",
            "lacks the required input `x`",
        ),
        (
            "    example: {x: 1}\n    input_schema: {maxProperties: 0}",
            "breaks `input_schema`",
        ),
    ] {
        bench.refuses(&sample().with(added).zip(), &["line 11", words]);
    }
}

#[test]
fn a_requirement_is_only_a_name_extras_a_version_and_a_marker() {
    let bench = Bench::new();
    for odd in [
        "-e .",
        "./local",
        "--no-binary :all:",
        "tiny --no-binary tiny",
        "tiny\n--no-binary tiny",
        "tiny @ file:///tiny-1.0.tar.gz",
        "tiny-1.0.tar.gz",
        "tiny.zip",
        "tiny.whl",
        "tiny=1.0",
        "tiny_>=1",
        "tiny[a-]",
        "tiny; os_name",
        "tiny; os_name == 'a' --no-binary tiny",
        "tiny; os_name == 'a --no-binary tiny'",
        "tiny; os_name == 'a' µµ",
        &format!("tiny; {}", "(".repeat(100_000)),
        "",
    ] {
        let plugin = sample().with(&format!("dependencies: [{odd:?}]"));
        bench.refuses(&plugin.zip(), &["line 11", "unsupported requirement"]);
    }
    let plain = sample().with("dependencies: [\"tiny[a,b] >=1,<2 ; (python_version < '3' or os_name not in 'a-b c') and sys_platform=='win32' and python_version < '3'\"]");
    bench.enabled(&plain);
}

#[test]
fn aliases_cannot_swell_a_manifest() {
    let doubling = (1..40).map(|n| format!(", a{n}: &a{n} [*a{0}, *a{0}]", n - 1));
    let example = format!(
        "    example: {{a0: &a0 [0]{}}}",
        String::from_iter(doubling)
    );
    Bench::new().refuses(&sample().with(&example).zip(), &["over 100000 values"]);
}

#[test]
fn json_and_yaml_as_editors_save_them_are_read_alike() {
    let manifest = json!({
        "id": "lab.a", "name": "Sample", "version": "1.4.0", "description": "A sample.",
        "category": "domain", "entrypoint": "main:Main",
        "capabilities": [{"name": "lab.a.run", "description": "Runs code.", "metric_outputs": ["loss"]}],
    });
    let with_tabs = format!("{manifest:#}").replace("  ", "\t");
    let yaml = String::from_utf8(sample().0["plugin.yaml"].clone()).unwrap();
    let notepad = format!("\u{feff}{}dependencies:\r\n", yaml.replace('\n', "\r\n"));
    let forms = [
        ("plugin.yaml", yaml),
        ("plugin.yml", notepad),
        ("plugin.json", with_tabs),
    ];
    let read = forms.map(|(name, text)| {
        let plugin = sample().renamed(|it| it.replace("plugin.yaml", name));
        let bench = Bench::new();
        let summary = bench.install(&plugin.file(name, text)).unwrap();
        (
            summary,
            bench
                .plugins
                .show("lab.a")
                .unwrap()
                .contents
                .capability_details,
        )
    });
    assert!(read.iter().all(|it| *it == read[0]));
}

#[test]
fn the_compiled_in_catalog_is_its_folders_and_passes_every_check() {
    let plugins = Plugins::new(Bench::new().store, Setup::default());
    let catalog = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../plugins-catalog");
    let folders = fs::read_dir(catalog).unwrap().map(|it| it.unwrap().path());
    for folder in folders.filter(|it| it.join("plugin.yaml").exists()) {
        let loaded = plugins.load_directory(&folder).unwrap();
        let compiled = plugins.show(&loaded.id).unwrap().contents.package_sha256;
        assert_eq!(compiled, loaded.providers[0].info.package_sha256);
    }
    let state = |id| plugins.show(id).unwrap().summary.state;
    assert_eq!(state("physics.beam"), PluginState::Enabled);
    assert_eq!(state("ml.pysr"), PluginState::Available);
}
