//! The developer's path: a folder on the current Python, with its own reasoner.

use std::fs;

use sa_plugins::{new_plugin, parse_yaml};
use sa_record::{Briefing, Code, Move, Problem, Study};
use serde_json::json;

use crate::bench::{Bench, Watch, run, sample, says, touch};
use crate::job::Job;

const REASONER: &str = "
class Brain(Reasoner):
    def decide(self, briefing):
        print('thinking')
        if briefing.decisions == 0:
            return Run(briefing.goal, [Step(briefing.capabilities[0], {'seed': briefing.seed})])
        if briefing.decisions == 1:
            return Ask(briefing.problems[0].message)
        return Finish('done') if briefing.decisions == 2 else None
";

fn briefing(decisions: usize) -> Briefing {
    Briefing {
        goal: "Explore".to_owned(),
        seed: 7,
        table: None,
        capabilities: vec!["lab.a.run".to_owned()],
        acceptance: Vec::new(),
        budget: Default::default(),
        decisions,
        jobs: Vec::new(),
        artifacts: Vec::new(),
        problems: vec![Problem::job_failed("Why?", "")],
        score: Default::default(),
        notes: Vec::new(),
    }
}

#[test]
fn a_folder_runs_where_it_is_and_nothing_is_installed() {
    let bench = Bench::new();
    let ran = bench.path("ran");
    let plugin = sample()
        .with("dependencies: [absent]")
        .on_import(&touch(&ran));
    let folder = plugin.write(&bench.path("mine"));
    let load = || bench.plugins.load_directory(&folder).unwrap();
    let provider = load().providers.remove(0);
    assert!(!ran.exists() && load().reasoner.is_none());
    let worker = run(&provider, "value = os.getpid()").unwrap();
    assert_eq!(
        run(&load().providers[0], "value = os.getpid()").unwrap(),
        worker
    );
    assert!(!bench.store.plugins_dir().exists() && !folder.join("__pycache__").exists());

    fs::write(folder.join("saved.json"), "{}").unwrap();
    bench.plugins.stop_workers();
    run(&provider, "").unwrap();
    plugin.on_import("import absent").write(&folder);
    bench.plugins.stop_workers();
    says(run(&provider, ""), &["main.py has changed"]);
    says(
        run(&load().providers[0], ""),
        &["No module named 'absent'", "current Python"],
    );
    says(
        bench.plugins.load_directory(&bench.path("index")),
        &["index is not a folder with"],
    );
}

#[test]
fn a_folders_reasoner_decides_and_an_installed_one_is_never_made() {
    let bench = Bench::new();
    let plugin = sample().with("reasoner: brain:Brain");
    let source = format!("from scientific_agent import *\n{REASONER}");
    let folder = plugin
        .clone()
        .file("brain.py", source)
        .write(&bench.path("mine"));
    let reasoner = bench
        .plugins
        .load_directory(&folder)
        .unwrap()
        .reasoner
        .unwrap();
    let watch = Watch::default();
    let decide = |n| reasoner.decide(&briefing(n), &watch);
    let calls = json!([{"capability": "lab.a.run", "inputs": {"seed": 7}}]);
    let (reason, calls) = ("Explore".to_owned(), serde_json::from_value(calls).unwrap());
    assert_eq!(decide(0).unwrap(), Move::Call { reason, calls });
    assert_eq!(
        decide(1).unwrap(),
        Move::Ask {
            question: "Why?".to_owned()
        }
    );
    assert_eq!(
        decide(2).unwrap(),
        Move::Finish {
            reason: "done".to_owned()
        }
    );
    says(decide(3), &["must return Run, Ask or Finish"]);
    assert!(watch.said.lock().unwrap().contains("thinking"));

    bench.enabled(&plugin.file("brain.py", "Brain = 1 / 0"));
}

#[test]
fn the_skeleton_runs_its_example_and_overwrites_nothing() {
    let bench = Bench::new();
    let folder = bench.path("new/My Model 2");
    new_plugin(&folder).unwrap();
    let plugin = bench.plugins.load_directory(&folder).unwrap();
    assert_eq!(plugin.id, "local.my_model_2");
    let (provider, mut job) = (&plugin.providers[0], Job::new(""));
    job.inputs = provider.info.spec.example.clone();
    assert_eq!(
        provider.capability.execute(&job).unwrap().metrics["remaining"],
        0.125
    );
    let study = fs::read(folder.join("study.yaml")).unwrap();
    let study: Study = parse_yaml("study.yaml", &study, Code::InvalidStudy).unwrap();
    assert!(format!("{study:?}").contains(&provider.info.spec.name));
    says(new_plugin(&folder), &["not an empty folder"]);
}
