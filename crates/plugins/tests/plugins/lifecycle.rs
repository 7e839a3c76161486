//! States, and what each allows.

use std::fs;

use sa_plugins::PluginAction::{Disable, Enable, Install, Uninstall};
use sa_plugins::PluginState::{Available, Disabled, Enabled, Error, Installed};
use sa_plugins::{PluginOrigin, Standing};
use sa_record::RunId;

use crate::bench::{Bench, Watch, run, sample, says, touch, unused};
use crate::fixtures::Plugin;

#[test]
fn a_custom_plugin_goes_through_its_states_as_every_process_sees() {
    let (bench, id) = (Bench::new(), "lab.a");
    let (other, ran) = (bench.reopen(), bench.path("ran"));
    let installed = bench.install(&sample().on_import(&touch(&ran))).unwrap();
    assert_eq!(
        (installed.state, installed.origin),
        (Installed, PluginOrigin::Custom)
    );
    assert_eq!(installed.actions, [Enable, Uninstall]);
    assert!(installed.environment_id.is_some() && !ran.exists());
    assert_eq!(other.standing(id), None);
    says(bench.plugins.disable(id), &["not enabled"]);

    assert_eq!(bench.enable(id).unwrap().actions, [Disable, Uninstall]);
    assert!(ran.exists());
    assert_eq!(other.standing(id), Some(Standing::Enabled));

    assert_eq!(bench.plugins.disable(id).unwrap().state, Disabled);
    assert_eq!(other.standing(id), Some(Standing::Disabled));
    assert_eq!(run(&other.provider(id), "value = 1").unwrap(), 1);
    assert_eq!(bench.summary(id).state, Disabled);

    let in_use = |_: &str| Ok(vec![RunId([0xab; 6])]);
    says(
        bench.plugins.uninstall(id, &in_use),
        &["1 unfinished run", "abab"],
    );
    let leased = other.provider(id);
    bench.plugins.uninstall(id, &unused).unwrap();
    says(run(&leased, ""), &["uninstalled"]);
    says(other.plugins.show(id), &["no plugin `lab.a`"]);
    assert!(!bench.store.plugins_dir().join(id).exists());
    let left = fs::read_dir(bench.store.environments_dir().join(id)).unwrap();
    assert_eq!(left.count(), 0);
}

#[test]
fn a_failed_probe_is_an_error_that_can_be_retried() {
    let bench = Bench::new();
    let needed = bench.path("needed");
    bench
        .install(&sample().on_import(&format!("open({needed:?})")))
        .unwrap();
    says(
        bench.enable("lab.a"),
        &["FileNotFoundError", "main.py, line"],
    );
    let failed = bench.reopen().summary("lab.a");
    assert_eq!((failed.state, failed.actions[0]), (Error, Enable));
    assert!(failed.load_error.unwrap().contains("FileNotFoundError"));
    assert_eq!(bench.standing("lab.a"), None);

    fs::write(needed, "").unwrap();
    let enabled = bench.enable("lab.a").unwrap();
    assert_eq!((enabled.state, enabled.load_error), (Enabled, None));
}

#[test]
fn a_probe_says_what_is_wrong_with_the_entrypoint() {
    let hangs = sample().with("startup_timeout_seconds: 0.3");
    let shadowed = sample().file("json.py", "class Main: pass");
    let manifest = String::from_utf8(shadowed.0["plugin.yaml"].clone()).unwrap();
    for (plugin, words) in [
        (
            sample().on_import("class Main: pass"),
            "not a subclass of ScientificPlugin",
        ),
        (sample().on_import("def broken(:"), "SyntaxError"),
        (sample().on_import("os._exit(3)"), "crashed"),
        (sample().on_import("import pip"), "No module named 'pip'"),
        (
            hangs.on_import("time.sleep(600)"),
            "startup_timeout_seconds",
        ),
        (
            shadowed.file("plugin.yaml", manifest.replace("main:", "json:")),
            "Rename",
        ),
    ] {
        let bench = Bench::new();
        bench.install(&plugin).unwrap();
        says(bench.enable("lab.a"), &[words]);
    }
}

#[test]
fn a_cancelled_probe_is_no_error() {
    let bench = Bench::new();
    bench
        .install(&sample().on_import("print('importing'); time.sleep(600)"))
        .unwrap();
    let watch = Watch {
        cancel_at: Some("importing"),
        ..Watch::default()
    };
    says(bench.plugins.enable("lab.a", &watch), &["Cancelled"]);
    assert_eq!(bench.summary("lab.a").state, Installed);
}

#[test]
fn a_reviewed_plugin_is_installed_and_enabled_when_a_run_prepares() {
    let bench = Bench::new();
    sample().write(&bench.path("catalog/a"));
    assert_eq!(bench.summary("lab.a").state, Available);
    assert_eq!(bench.standing("lab.a"), Some(Standing::OnDemand));
    says(
        bench.install(&Plugin::new("lab.a", "9.0.0")),
        &["cannot replace"],
    );

    let (leased, other) = (bench.provider("lab.a"), bench.reopen().provider("lab.a"));
    std::thread::scope(|scope| {
        scope.spawn(|| other.capability.prepare(&Watch::default()).unwrap());
        leased.capability.prepare(&Watch::default()).unwrap();
    });
    let summary = bench.summary("lab.a");
    assert_eq!(
        (summary.state, summary.origin),
        (Enabled, PluginOrigin::Catalog)
    );
    assert_eq!(bench.provider("lab.a").info, leased.info);

    bench.plugins.disable("lab.a").unwrap();
    leased.capability.prepare(&Watch::default()).unwrap();
    assert_eq!(bench.standing("lab.a"), Some(Standing::Disabled));
}

#[test]
fn a_plugin_in_an_approved_folder_waits_for_a_person() {
    let bench = Bench::new();
    sample().write(&bench.path("approved/a"));
    sample().with("broken").write(&bench.path("approved/b"));
    assert_eq!(bench.summary("lab.a").actions, [Install]);
    says(bench.enable("lab.a"), &["not installed"]);
    bench.plugins.install("lab.a", &Watch::default()).unwrap();
    assert_eq!(bench.standing("lab.a"), None);
    says(
        bench.install(&Plugin::new("lab.a", "9.0.0")),
        &["cannot replace"],
    );
}

#[test]
fn built_ins_are_listed_and_stay() {
    let bench = Bench::new();
    let beam = Plugin::new("physics.beam", "1.0.0");
    beam.with("  - {name: ml.fit, description: x}")
        .write(&bench.path("catalog/beam"));
    let list = bench.plugins.list().unwrap();
    let rows: Vec<_> = list
        .iter()
        .map(|it| (&*it.id, it.state, &*it.actions))
        .collect();
    assert_eq!(
        rows,
        [
            ("ml.own", Enabled, &[][..]),
            ("physics.beam", Enabled, &[Disable])
        ]
    );
    let own = bench.plugins.show("ml.own").unwrap().contents;
    assert_eq!(own.capability_details[0].other_providers, ["physics.beam"]);
    says(bench.plugins.disable("ml.own"), &["built in"]);
    says(
        bench.plugins.uninstall("physics.beam", &unused),
        &["built in"],
    );
    says(
        bench.enable("physics.bean"),
        &["Did you mean `physics.beam`?"],
    );
    says(bench.plugins.uninstall("../runs", &unused), &["no plugin"]);

    assert_eq!(list[1].environment_id, None);
    assert_eq!(
        run(&bench.provider("physics.beam"), "value = 1").unwrap(),
        1
    );
    assert!(bench.summary("physics.beam").environment_id.is_some());
    bench.plugins.disable("physics.beam").unwrap();
    assert_eq!(
        bench.reopen().standing("physics.beam"),
        Some(Standing::Disabled)
    );
    assert_eq!(bench.enable("physics.beam").unwrap().state, Enabled);
}

#[test]
fn a_package_with_no_state_counts_as_installed() {
    let bench = Bench::new();
    bench.enabled(&sample());
    fs::remove_file(bench.store.plugins_dir().join("lab.a/state.json")).unwrap();
    Plugin::new("lab.b", "1.0.0").write(&bench.store.plugins_dir().join("lab.b/1.0.0/package"));
    for id in ["lab.a", "lab.b"] {
        assert_eq!(
            (bench.summary(id).state, bench.standing(id)),
            (Installed, None)
        );
        assert_eq!(bench.enable(id).unwrap().state, Enabled);
    }
}

#[test]
fn changed_files_never_run_and_a_damaged_plugin_harms_no_other() {
    let bench = Bench::new();
    let provider = bench.enabled(&sample());
    bench.enabled(&Plugin::new("lab.b", "1.0.0"));
    let copy = run(&provider, "value = __file__").unwrap();
    fs::write(copy.as_str().unwrap(), "raise SystemExit").unwrap();
    bench.plugins.stop_workers();
    assert_eq!(run(&provider, "value = VERSION").unwrap(), "1.4.0");

    let package = bench.store.plugins_dir().join("lab.a/1.4.0/package");
    fs::write(package.join("main.py"), "Main = None").unwrap();
    bench.plugins.stop_workers();
    says(run(&provider, ""), &["changed since it was installed"]);

    fs::remove_file(package.join("plugin.yaml")).unwrap();
    assert_eq!(bench.summary("lab.a").state, Error);
    assert_eq!(bench.standing("lab.b"), Some(Standing::Enabled));
    bench.plugins.uninstall("lab.a", &unused).unwrap();
    bench.enabled(&sample());
}
