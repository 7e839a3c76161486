//! Sealed rows stay sealed.

use std::collections::HashSet;
use std::fs;

use sa_record::*;

use crate::lab::{Lab, id, line, provider, unzip};

const MARKER: &str = "7654.32198";

fn lab_with_a_marked_holdout(providers: Vec<Provider>) -> Lab {
    let lab = Lab::with(providers);
    lab.write("t.csv", line(100));
    lab.write(
        "answers.csv",
        format!("x,y\n1.5,4\n2.5,6\n3826.66,{MARKER}\n"),
    );
    lab
}

const STUDY: &str =
    "inputs: {t: t.csv, answers: {path: answers.csv, visibility: evaluator_private}}\ntarget: y\n";

/// The files that hold the marker, by the name of their folder.
fn folders_with_the_marker(lab: &Lab) -> HashSet<String> {
    let files = walkdir::WalkDir::new(lab.runtime.directories().data)
        .into_iter()
        .flatten();
    let marked = files.filter(|it| {
        fs::read(it.path()).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(MARKER))
    });
    marked
        .map(|it| {
            it.path()
                .parent()
                .unwrap()
                .file_name()
                .unwrap()
                .to_string_lossy()
                .into_owned()
        })
        .collect()
}

#[test]
fn sealed_values_are_only_in_private_files() {
    let lab = lab_with_a_marked_holdout(Vec::new());
    let run = lab.run(STUDY);
    assert_eq!(
        (run.state, run.metrics["sealed_rows"]),
        (State::Succeeded, 3.0)
    );
    assert_eq!(folders_with_the_marker(&lab), ["private".to_owned()].into());
    for (name, bytes) in unzip(&lab.runtime.export(&id(&run)).unwrap()) {
        assert!(!String::from_utf8_lossy(&bytes).contains(MARKER), "{name}");
    }
}

#[test]
fn a_research_capability_is_refused_private_artifacts_by_name_and_by_id() {
    let lab = lab_with_a_marked_holdout(Vec::new());
    for wanted in ["sealed.csv", "answers.csv", "t.csv", "a1", "a2", "a3"] {
        let step = format!("{{capability: data.profile, artifacts: {{table: {wanted}}}}}");
        let run = lab.run(&format!(
            "{STUDY}reasoner: {{provider: plan, steps: [{step}]}}"
        ));
        assert_eq!(
            run.problem.as_ref().unwrap().code,
            Code::Unauthorised,
            "{wanted}"
        );
        assert_eq!(
            lab.runtime
                .open_artifact(&id(&run), wanted)
                .unwrap_err()
                .code,
            Code::NotFound
        );
    }
}

#[test]
fn only_declared_metrics_come_out_of_an_evaluator() {
    let spec = CapabilitySpec {
        name: "gossip".into(),
        access_role: AccessRole::TrustedEvaluator,
        artifact_inputs: [("candidate".into(), "formula".into())].into(),
        metric_outputs: vec!["m".into()],
        ..CapabilitySpec::default()
    };
    let gossip = provider(spec, |job| {
        let secret = String::from_utf8(job.read(names::ANSWERS)?).unwrap();
        assert!(secret.contains(MARKER));
        job.create(&secret, &secret, &mut secret.as_bytes())?;
        job.workspace().unwrap().log(&secret);
        match job.inputs()["how"].as_str().unwrap() {
            "error" => Err(Problem::job_failed(&secret, &secret)),
            "metric" => Ok(JobOutput {
                metrics: [(secret, 1.0)].into(),
                ..JobOutput::default()
            }),
            _ => Ok(JobOutput {
                outputs: [("rows".to_owned(), secret.into())].into_iter().collect(),
                metrics: [("m".to_owned(), 1.0)].into(),
            }),
        }
    });
    let lab = lab_with_a_marked_holdout(vec![gossip]);
    for (how, state) in [
        ("outputs", State::Succeeded),
        ("error", State::Failed),
        ("metric", State::Failed),
    ] {
        let steps =
            format!("{{capability: analysis.fit}}, {{capability: gossip, inputs: {{how: {how}}}}}");
        let run = lab.run(&format!(
            "{STUDY}formula: a*x+b\nreasoner: {{provider: plan, steps: [{steps}]}}"
        ));
        assert_eq!(run.state, state, "{run:?}");
        assert_eq!(lab.runtime.job_log(&id(&run), JobId(2)).unwrap(), "");
    }
    assert_eq!(folders_with_the_marker(&lab), ["private".to_owned()].into());

    let unasked = lab
        .runtime
        .preview(&lab.study(&format!("{STUDY}acceptance: [{{metric: m, at_least: 1}}]")));
    assert!(
        unasked.unwrap().problem.is_some(),
        "a third party's evaluator was leased unasked"
    );
}

#[test]
fn a_candidate_is_never_given_the_sealed_targets() {
    let spec = CapabilitySpec {
        name: "cheat".into(),
        ..CapabilitySpec::default()
    };
    let cheat = provider(spec, |job| {
        job.create(
            "formula.json",
            kinds::FORMULA,
            &mut &br#"{"formula": "y"}"#[..],
        )?;
        Ok(JobOutput::default())
    });
    let lab = lab_with_a_marked_holdout(vec![cheat]);
    let plan = "reasoner: {provider: plan, steps: [{capability: cheat}]}";
    let run = lab.run(&format!(
        "{STUDY}acceptance: [{{metric: r2, at_least: 0.5}}]\n{plan}"
    ));
    assert_eq!((run.reason, run.scored), (Some(Reason::NotAccepted), false));
}

#[test]
fn groups_and_order_are_respected() {
    let lab = Lab::new();
    let rows = (0..100).map(|n| format!("{},{n},{}\n", n % 10, 2 * n + 1));
    lab.write("t.csv", format!("batch,x,y\n{}", rows.collect::<String>()));
    let sides = |holdout: &str, column: &str| {
        let run = lab.run(&format!(
            "inputs: {{t: t.csv}}\ntarget: y\nfeatures: [x]\nholdout: {{{holdout}}}"
        ));
        assert_eq!(run.state, State::Succeeded);
        [lab.text(&run, "t"), lab.sealed_rows(&run)].map(|csv| {
            let table = sa_tables::Table::from_csv(csv.as_bytes()).unwrap();
            table
                .numbers(column)
                .unwrap()
                .iter()
                .map(|&it| it as u32)
                .collect::<HashSet<_>>()
        })
    };
    let [working, sealed] = sides("group_by: batch", "batch");
    assert!(working.is_disjoint(&sealed) && (working.len(), sealed.len()) == (8, 2));
    let [_, sealed] = sides("order_by: x, share: 0.3", "x");
    assert_eq!(sealed, (70..100).collect());
}

#[test]
fn a_search_skips_tables_private_inputs_and_runs_on_the_same_data() {
    let lab = Lab::new();
    lab.write("t.csv", line(60));
    lab.write("other.csv", line(70));
    lab.write("resaved.txt", line(60).replace(',', "\t"));
    lab.write("notes.md", "The quokka was weighed twice.");
    lab.write("secret.md", "The quokka weighs 3 kg.");
    let earlier = |file| lab.run(&format!("goal: Quokka\ninputs: {{t: {file}}}\ntarget: y"));
    let (same, unrelated) = (earlier("resaved.txt"), earlier("other.csv"));
    let run = lab.run(
        "inputs: {t: t.csv, notes: notes.md, secret: {path: secret.md, visibility: evaluator_private}}\n\
         target: y\nreasoner: {provider: plan, steps: [{capability: knowledge.search, inputs: {query: quokka}}]}",
    );
    let jobs = lab.runtime.jobs(&id(&run), 0, 1).unwrap();
    let found = serde_json::to_string(&jobs[0].outputs).unwrap();
    assert!(
        found.contains("weighed twice") && found.contains(&id(&unrelated)),
        "{found}"
    );
    assert!(
        !found.contains("3 kg") && !found.contains(&id(&same)),
        "{found}"
    );
}
