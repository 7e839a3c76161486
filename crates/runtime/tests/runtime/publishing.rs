//! Control blocks a package in which anything was changed, and a crash publishes once or not at all.

use std::fs;
use std::sync::Arc;

use sa_record::*;
use sa_runtime::{Directories, Files, PluginState, Runtime, Setup};
use sa_store::{OsDisk, RunFolder, Store};
use sa_tools::{External, control};
use tempfile::TempDir;

use crate::faulty_disk::FaultyDisk;
use crate::lab::{Lab, flip_a_byte, id, line, published, says};
use crate::predictors::REUSABLE;

const ATTESTATION: &str = "attestation.json";

/// A published package, to forge others from.
pub struct Genuine {
    folder: RunFolder,
    zip: Vec<u8>,
    external: External,
}

impl Genuine {
    pub fn of(lab: &Lab, run: &RunSummary) -> Self {
        let store = Store::open(lab.runtime.directories(), Arc::new(OsDisk)).unwrap();
        let folder = store.find_run(&id(run)).unwrap();
        let state = folder.replay().unwrap().state;
        let zip = folder
            .read(state.newest(&[kinds::PACKAGE]).unwrap(), Clearance::PUBLIC)
            .unwrap();
        let external = serde_json::from_str(&lab.text(run, ATTESTATION)).unwrap();
        let genuine = Self {
            folder,
            zip,
            external,
        };
        genuine.forge(|_, _| {}).unwrap();
        genuine
    }

    /// What Control says once `change` is made and every digest is brought into line with it.
    fn forge(
        &self,
        change: impl FnOnce(&mut Files, &mut External),
    ) -> Result<Publication, Problem> {
        let (mut files, mut external) =
            (Files::unzip(&self.zip[..]).unwrap(), self.external.clone());
        change(&mut files, &mut external);
        let others = files.by_path.iter().filter(|it| it.0 != ATTESTATION);
        external.embedded.files = others
            .map(|(path, it)| (path.clone(), Digest::of(&it.bytes)))
            .collect();
        files.by_path.get_mut(ATTESTATION).unwrap().bytes =
            serde_json::to_vec(&external.embedded).unwrap();
        let zip = files.zip().unwrap();
        external.package_sha256 = Digest::of(&zip);
        control::check(&self.folder, &zip, &serde_json::to_vec(&external).unwrap())
    }

    pub fn forge_manifest(&self, pointer: &str, value: serde_json::Value) -> Problem {
        let change = |files: &mut Files, _: &mut External| {
            let bytes = &mut files.by_path.get_mut("plugin.json").unwrap().bytes;
            let mut manifest: serde_json::Value = serde_json::from_slice(bytes).unwrap();
            *manifest.pointer_mut(pointer).unwrap() = value;
            *bytes = serde_json::to_vec(&manifest).unwrap();
        };
        self.forge(change).unwrap_err()
    }

    pub fn check_that_any_change_is_blocked(&self) {
        let external = serde_json::to_vec(&self.external).unwrap();
        for path in self.external.embedded.files.keys() {
            let change = |files: &mut Files| files.by_path.get_mut(path).unwrap().bytes.push(b'\n');
            let mut files = Files::unzip(&self.zip[..]).unwrap();
            change(&mut files);
            let zip = files.zip().unwrap();
            says(
                &control::check(&self.folder, &zip, &external).unwrap_err(),
                "not the ZIP that was attested",
            );
            let renamed = External {
                package_sha256: Digest::of(&zip),
                ..self.external.clone()
            };
            says(
                &control::check(&self.folder, &zip, &serde_json::to_vec(&renamed).unwrap())
                    .unwrap_err(),
                path,
            );
            // The manifest is checked for what it means, and the instructions are no code.
            if !["plugin.json", "README.md"].contains(&path.as_str()) {
                says(&self.forge(|files, _| change(files)).unwrap_err(), path);
            }
        }
        let smuggled = self.forge(|files, _| files.add("extra.py", &b"1"[..], false).unwrap());
        says(&smuggled.unwrap_err(), "extra.py");

        let state = self.folder.replay().unwrap().state;
        for (role, source) in &self.external.embedded.sources {
            let other = state
                .artifacts
                .iter()
                .find(|it| it.id != source.id)
                .unwrap();
            let swapped =
                self.forge(|_, it| _ = it.embedded.sources.insert(role.clone(), other.into()));
            says(&swapped.unwrap_err(), role);
            says(
                &self
                    .forge(|_, it| _ = it.embedded.sources.remove(role))
                    .unwrap_err(),
                role,
            );

            let folder = if source.visibility == Visibility::Public {
                "artifacts"
            } else {
                "artifacts/private"
            };
            let file = self
                .folder
                .path()
                .join(folder)
                .join(source.sha256.to_string());
            flip_a_byte(&file);
            says(
                &self.forge(|_, _| {}).unwrap_err(),
                "does not match its digest",
            );
            flip_a_byte(&file);
        }
        says(
            &self.forge_manifest("/entrypoint", "generated_tool:Call".into()),
            "entrypoint",
        );
        says(
            &self.forge_manifest("/dependencies", ["six"].into()),
            "other code",
        );
        says(
            &self.forge_manifest("/tool/permissions/network", true.into()),
            "permissions",
        );
    }
}

#[test]
fn changing_any_one_artifact_file_or_metric_blocks_a_predictor() {
    let lab = Lab::new();
    lab.write("t.csv", line(80));
    let run = lab.run(REUSABLE);
    let genuine = Genuine::of(&lab, &run);
    let sources = genuine.external.embedded.sources.values();
    assert_eq!(
        sources
            .filter(|it| it.visibility != Visibility::Public)
            .count(),
        2
    );
    genuine.check_that_any_change_is_blocked();
    for metric in run.metrics.keys() {
        let raised = genuine.forge(|_, it| *it.embedded.metrics.get_mut(metric).unwrap() += 1e-9);
        says(&raised.unwrap_err(), &format!("metric `{metric}`"));
        says(
            &genuine.forge_manifest(&format!("/tool/card/metrics/{metric}"), 0.25.into()),
            "another model card",
        );
    }
}

#[test]
fn a_power_cut_at_any_point_publishes_once_or_not_at_all() {
    let lab = Lab::new();
    lab.write("t.csv", line(60));
    let study = lab.study(&format!("{REUSABLE}formula: a*x + b"));
    let cache = lab.runtime.directories().cache;
    let mut after_the_verdict = 0;
    // Each point starts Python several times, so only the full tests take them all.
    let stride = std::env::var_os("SCIENTIFIC_AGENT_TEST_KILLS").map_or(9, |_| 1);
    for fuel in (0..).step_by(stride) {
        let (scratch, disk) = (TempDir::new().unwrap(), FaultyDisk::failing_after(fuel));
        let directories = Directories {
            cache: cache.clone(),
            ..Directories::under(scratch.path())
        };
        let setup = Setup {
            disk: Arc::new(disk.clone()),
            ..Setup::default()
        };
        let _ =
            Runtime::open_with(directories.clone(), setup).and_then(|it| it.start(&study)?.wait());
        if !disk.has_failed() {
            break;
        }
        disk.cut_power(fuel as u64);
        let lab = Lab {
            runtime: Runtime::open(directories).unwrap(),
            scratch,
        };
        let found = lab.runtime.list().unwrap().pop();
        let Some(found) = found.filter(|it| it.scored) else {
            assert!(lab.generated().is_empty(), "at {fuel}");
            continue;
        };
        after_the_verdict += 1;
        assert!(
            lab.generated()
                .iter()
                .all(|it| it.state == PluginState::Enabled),
            "at {fuel}"
        );
        if found.state != State::Succeeded {
            lab.runtime.resume(&id(&found)).unwrap().wait().unwrap();
        }
        let plugin = published(&lab.runtime.summary(&id(&found)).unwrap());
        let all = Vec::from_iter(lab.generated().into_iter().map(|it| (it.id, it.state)));
        assert_eq!(all, [(plugin, PluginState::Enabled)], "at {fuel}");
        let log = fs::read_to_string(lab.folder(&found).join("events/events.jsonl")).unwrap();
        let times = |event: &str| log.matches(&format!(r#""type":"{event}""#)).count();
        assert_eq!((times("packaged"), times("published")), (1, 1), "at {fuel}");
    }
    assert!(after_the_verdict * stride > 50);
}
