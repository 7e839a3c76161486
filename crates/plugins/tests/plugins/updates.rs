//! An update happens whole or not at all.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use sa_plugins::PluginAction;
use sa_plugins::PluginState::{Disabled, Enabled, Installed};
use sa_record::RunId;
use sa_store::{Disk, DiskFile, Lock, OsDisk, names_in};

use crate::bench::{Bench, Watch, run, sample, says, touch, unused};
use crate::fixtures::{Plugin, wheel};

/// Fails its `at`-th step; in a crash, also every later one, so that nothing is cleaned up.
#[derive(Clone)]
struct Faulty {
    steps: Arc<AtomicUsize>,
    at: usize,
    crash: bool,
}

struct FaultyFile(Box<dyn DiskFile>, Faulty);

impl Faulty {
    fn step(&self) -> io::Result<()> {
        let step = self.steps.fetch_add(1, SeqCst);
        if step == self.at || (self.crash && step > self.at) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(())
    }
}

impl Disk for Faulty {
    fn create(&self, path: &Path) -> io::Result<Box<dyn DiskFile>> {
        self.step()?;
        Ok(Box::new(FaultyFile(OsDisk.create(path)?, self.clone())))
    }

    fn reopen(&self, path: &Path, keep: u64) -> io::Result<Box<dyn DiskFile>> {
        self.step().and_then(|()| OsDisk.reopen(path, keep))
    }

    fn create_dir(&self, path: &Path) -> io::Result<()> {
        self.step().and_then(|()| OsDisk.create_dir(path))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.step().and_then(|()| OsDisk.rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.step().and_then(|()| OsDisk.remove(path))
    }

    fn sync_dir(&self, _: &Path) -> io::Result<()> {
        self.step()
    }
}

impl io::Write for FaultyFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.step().and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl DiskFile for FaultyFile {
    fn sync(&mut self) -> io::Result<()> {
        self.1.step()
    }
}

fn newer() -> Plugin {
    Plugin::new("lab.a", "1.5.0")
}

/// The version that runs, which must be the one that is listed.
fn working_version(bench: &Bench) -> String {
    let version = bench.summary("lab.a").version;
    assert_eq!(
        run(&bench.provider("lab.a"), "value = VERSION").unwrap(),
        version
    );
    version
}

#[test]
fn only_a_strictly_newer_version_updates_and_the_state_is_kept() {
    let bench = Bench::new();
    let ran = bench.path("ran");
    bench.install(&sample()).unwrap();
    for version in ["1.4.0", "1.3.9"] {
        says(
            bench.install(&Plugin::new("lab.a", version)),
            &[version, "not newer"],
        );
    }
    let updated = bench.install(&newer().on_import(&touch(&ran))).unwrap();
    assert_eq!((updated.state, ran.exists()), (Installed, false));

    bench.enable("lab.a").unwrap();
    assert_eq!(
        bench.install(&Plugin::new("lab.a", "1.9.0")).unwrap().state,
        Enabled
    );
    bench.plugins.disable("lab.a").unwrap();
    assert_eq!(
        bench
            .install(&Plugin::new("lab.a", "1.10.0"))
            .unwrap()
            .state,
        Disabled
    );
    assert_eq!(working_version(&bench), "1.10.0");
    let kept = names_in(&bench.store.plugins_dir().join("lab.a")).unwrap();
    assert_eq!(kept, ["1.10.0", "state.json"]);
}

#[test]
fn the_catalogs_update_is_shown_before_it_is_taken() {
    let (bench, watch) = (Bench::new(), Watch::default());
    wheel(&bench.path("index"), "tiny", "1.0", "py3-none-any", &[]);
    sample().write(&bench.path("approved/a"));
    bench.plugins.install("lab.a", &watch).unwrap();
    bench.enable("lab.a").unwrap();
    says(
        bench.plugins.update("lab.a", &unused, &watch),
        &["not newer"],
    );

    let candidate = newer().with("    access_role: trusted_evaluator\ndependencies: [tiny]");
    candidate.write(&bench.path("approved/a"));
    let detail = bench.plugins.show("lab.a").unwrap();
    assert_eq!(detail.summary.available_version.unwrap(), "1.5.0");
    assert_eq!(detail.summary.actions[0], PluginAction::Update);
    let changes = detail.update.unwrap().changes.join(" ");
    assert!(
        changes.contains("Adds the dependency `tiny`") && changes.contains("trusted evaluator")
    );

    let updated = bench.plugins.update("lab.a", &unused, &watch).unwrap();
    assert_eq!((updated.state, updated.available_version), (Enabled, None));
    assert_ne!(updated.environment_id, detail.summary.environment_id);
    assert_eq!(working_version(&bench), "1.5.0");
}

#[test]
fn a_bad_candidate_leaves_the_old_version_working() {
    let bench = Bench::new();
    wheel(&bench.path("index"), "tiny", "1.0", "py3-none-any", &[]);
    let needs = "dependencies: [tiny]";
    bench.enabled(&sample().with(needs).on_import("import tiny"));
    let before = bench.summary("lab.a");
    for (candidate, words) in [
        (newer().with("oops: 1"), "unknown key"),
        (
            newer().with("dependencies: [absent]"),
            "Unavailable distribution",
        ),
        (newer().with(needs).on_import("1 / 0"), "ZeroDivisionError"),
        (newer().on_import("os._exit(1)"), "crashed"),
    ] {
        says(bench.install(&candidate), &[words]);
        assert_eq!(bench.summary("lab.a"), before);
        assert_eq!(working_version(&bench.reopen()), "1.4.0");
    }
}

#[test]
fn a_run_that_leases_during_the_build_stops_the_swap() {
    let bench = Bench::new();
    bench.enabled(&sample());
    let asked = Cell::new(0);
    let in_use = |_: &str| {
        assert!(Lock::has_writer(&bench.path("data/.changes.lock")).unwrap());
        Ok(vec![RunId([1; 6]); asked.replace(1)])
    };
    let zip = newer().zip();
    let updated = bench
        .plugins
        .install_zip(&mut &zip[..], &in_use, &Watch::default());
    says(updated, &["in use", "010101010101"]);
    assert_eq!(working_version(&bench), "1.4.0");
    assert_eq!(
        names_in(&bench.store.plugins_dir()).unwrap(),
        [".locks", "lab.a"]
    );
}

fn fail_each_step(crash: bool) {
    let bench = Bench::new();
    bench.enabled(&Plugin::new("lab.a", "1.0.0"));
    bench.plugins.disable("lab.a").unwrap();
    let (mut failures, mut swapped_in_failure) = (0, 0);
    for at in 0.. {
        let (old, new) = (bench.summary("lab.a").version, format!("2.0.{at}"));
        let steps = Arc::default();
        let disk = Faulty { steps, at, crash };
        let faulty = Bench::open(bench.folder.clone(), Arc::new(disk.clone()), None);
        let failed = faulty.install(&Plugin::new("lab.a", &new)).is_err();
        let now = working_version(&bench);
        assert_eq!(bench.summary("lab.a").state, Disabled);
        assert!(now == new || (failed && now == old), "step {at}: {now}");
        failures += usize::from(failed);
        swapped_in_failure += usize::from(failed && now == new);
        if disk.steps.load(SeqCst) <= at {
            assert!(!failed);
            break;
        }
    }
    assert!(failures > 20);
    // Only a crash just after the one rename finds the new version there, and whole.
    assert!(swapped_in_failure <= usize::from(crash));
    assert_eq!(
        names_in(&bench.store.plugins_dir()).unwrap(),
        [".locks", "lab.a"]
    );
}

#[test]
fn a_failure_at_any_write_leaves_the_old_version_working() {
    fail_each_step(false);
}

#[test]
fn a_crash_at_any_write_leaves_one_whole_version_working() {
    fail_each_step(true);
}
