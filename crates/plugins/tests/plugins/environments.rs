//! Private environments, made by the real uv from a folder of wheels.

use std::fs;
use std::net::TcpListener;
use std::thread;

use sa_plugins::{PluginAction, PluginState};

use crate::bench::{Bench, Watch, run, sample, says, touch, unused};
use crate::fixtures::{Plugin, use_index, wheel};

const PURE: &str = "py3-none-any";
const TINY: &str = "import tiny; value = tiny.VERSION";

fn needing(id: &str, requirement: &str) -> Plugin {
    Plugin::new(id, "1.0.0").with(&format!("dependencies: [{requirement:?}]"))
}

#[test]
fn conflicting_plugins_both_work_and_again_from_their_locks() {
    let bench = Bench::new();
    let index = bench.path("index");
    wheel(&index, "tiny", "1.0", PURE, &[]);
    wheel(&index, "tiny", "2.0", PURE, &[]);
    let old = bench.enabled(&needing("lab.old", "tiny<2"));
    let new = bench.enabled(&needing("lab.new", "tiny>=2"));
    let ids = || ["lab.old", "lab.new"].map(|id| bench.summary(id).environment_id.unwrap());
    let both = || [&old, &new].map(|it| run(it, TINY).unwrap());
    let before = ids();
    assert_ne!(before[0], before[1]);
    assert_eq!(both(), ["1.0", "2.0"]);

    wheel(&index, "tiny", "3.0", PURE, &[]);
    bench.clear_cache();
    assert_eq!(both(), ["1.0", "2.0"]);
    assert_eq!(ids(), before);

    wheel(&index, "tiny", "1.0", PURE, &[("swapped.py", "")]);
    bench.clear_cache();
    says(run(&old, TINY), &["Hash mismatch"]);
    assert_eq!(bench.summary("lab.old").state, PluginState::Enabled);
}

#[test]
fn nothing_runs_before_enable_not_even_a_wheels_pth_file() {
    let bench = Bench::new();
    let (ran, settings) = (bench.path("ran"), bench.path("config/uv.toml"));
    let eager = fs::read_to_string(&settings).unwrap() + "compile-bytecode = true\n";
    fs::write(settings, eager).unwrap();
    wheel(
        &bench.path("index"),
        "tiny",
        "1.0",
        PURE,
        &[("tiny.pth", &(touch(&ran) + "; print('hi')"))],
    );
    let watch = Watch::default();
    let zip = needing("lab.a", "tiny").on_import(&touch(&ran)).zip();
    bench
        .plugins
        .install_zip(&mut &zip[..], &unused, &watch)
        .unwrap();
    assert!(watch.said.lock().unwrap().contains("Installed 1 package"));
    bench
        .install(
            &sample()
                .with("dependencies: [tiny>=1]")
                .on_import(&touch(&ran)),
        )
        .unwrap();
    bench.clear_cache();
    bench.plugins.install("lab.a", &watch).unwrap();
    bench.plugins.list().unwrap();
    assert!(!ran.exists());

    bench.enable("lab.a").unwrap();
    assert!(ran.exists());
}

#[test]
fn failures_are_told_apart_and_can_be_retried() {
    let bench = Bench::new();
    let (index, built) = (bench.path("index"), bench.path("built"));
    wheel(&index, "tiny", "1.0", PURE, &[]);
    wheel(&index, "foreign", "1.0", "py3-none-solaris_sparc", &[]);
    let metadata = "Metadata-Version: 2.1\nName: linked\nVersion: 1.0\n\
                    Requires-Dist: other @ file:///other-1.0.tar.gz\n";
    wheel(
        &index,
        "linked",
        "1.0",
        PURE,
        &[("linked-1.0.dist-info/METADATA", metadata)],
    );
    let source = Plugin(Default::default()).file("source-1.0/setup.py", touch(&built));
    fs::write(index.join("source-1.0.zip"), source.zip()).unwrap();
    for (id, requirement, words) in [
        ("lab.a", "absent", ["Unavailable distribution", "absent"]),
        ("lab.b", "tiny>1", ["Unavailable distribution", "tiny"]),
        (
            "lab.c",
            "source",
            ["Unavailable distribution", "wheels only"],
        ),
        ("lab.d", "foreign", ["Incompatible platform", "foreign"]),
        ("lab.e", "linked", ["Unsupported requirement", "linked"]),
    ] {
        says(bench.install(&needing(id, requirement)), &words);
        let summary = bench.summary(id);
        assert_eq!(
            (summary.state, summary.actions[0]),
            (PluginState::Error, PluginAction::Install)
        );
        assert!(summary.load_error.unwrap().starts_with(words[0]));
    }
    assert!(!built.exists());
    let future = Plugin::new("lab.f", "1.0.0").with("python: '>=3.99'");
    says(bench.install(&future), &["Incompatible platform", ">=3.99"]);

    wheel(&index, "absent", "1.0", PURE, &[]);
    let retried = bench.plugins.install("lab.a", &Watch::default()).unwrap();
    assert_eq!(
        (retried.state, retried.load_error),
        (PluginState::Installed, None)
    );
}

#[test]
fn an_index_that_hangs_up_is_a_network_problem() {
    let bench = Bench::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    thread::spawn(move || server.incoming().for_each(drop));
    let settings = format!("[[index]]\nurl = 'http://{address}/simple'\ndefault = true\n");
    fs::write(bench.path("config/uv.toml"), settings).unwrap();
    says(
        bench.install(&needing("lab.a", "tiny")),
        &["Network problem"],
    );

    use_index(&bench.path("config"), &bench.path("index"));
    wheel(&bench.path("index"), "tiny", "1.0", PURE, &[]);
    assert_eq!(bench.enable("lab.a").unwrap().state, PluginState::Enabled);
}

#[test]
fn beam_alone_may_build_from_source() {
    let bench = Bench::new();
    let prebuilt = bench.path("prebuilt");
    wheel(&prebuilt, "tiny", "1.0", PURE, &[]);
    let name = "tiny-1.0-py3-none-any.whl";
    let project = "[build-system]\nrequires = []\nbuild-backend = 'b'\nbackend-path = ['.']\n";
    let backend = format!(
        "import shutil\ndef build_wheel(to, *a, **k):\n    shutil.copy('{name}', to)\n    return '{name}'"
    );
    let source = Plugin(Default::default())
        .file("pyproject.toml", project)
        .file("b.py", backend)
        .file(name, fs::read(prebuilt.join(name)).unwrap())
        .renamed(|it| format!("tiny-1.0/{it}"));
    fs::write(bench.path("index/tiny-1.0.zip"), source.zip()).unwrap();
    needing("physics.beam", "tiny").write(&bench.path("catalog/beam"));
    needing("lab.a", "tiny").write(&bench.path("catalog/a"));
    says(run(&bench.provider("lab.a"), TINY), &["wheels only"]);
    assert_eq!(run(&bench.provider("physics.beam"), TINY).unwrap(), "1.0");
}

#[test]
fn a_cancelled_install_leaves_no_plugin() {
    let bench = Bench::new();
    wheel(&bench.path("index"), "tiny", "1.0", PURE, &[]);
    let watch = Watch {
        cancel_at: Some("Building"),
        ..Watch::default()
    };
    let zip = needing("lab.a", "tiny").zip();
    says(
        bench.plugins.install_zip(&mut &zip[..], &unused, &watch),
        &["Cancelled"],
    );
    assert!(bench.plugins.show("lab.a").is_err());
    assert_eq!(
        run(&bench.enabled(&needing("lab.a", "tiny")), TINY).unwrap(),
        "1.0"
    );
}

#[test]
fn a_lock_that_holds_installer_options_is_not_used() {
    use std::env::consts::{ARCH, OS};
    let bench = Bench::new();
    bench.install(&sample()).unwrap();
    let lock = format!("lab.a/1.4.0/lock-{OS}-{ARCH}.txt");
    fs::write(
        bench.store.plugins_dir().join(lock),
        "# python 3.11\n-e .\n",
    )
    .unwrap();
    says(
        bench.plugins.install("lab.a", &Watch::default()),
        &["damaged"],
    );
}
