//! Reproducing a run, comparing runs, and copying a run's study.

use std::sync::atomic::{AtomicU32, Ordering};

use sa_record::*;
use sa_runtime::{Likeness, Reproduction};

use crate::lab::{Lab, id, line, provider, says, table};
use crate::predictors::REUSABLE;

fn reproduce(lab: &Lab, run: &RunSummary) -> (RunSummary, Reproduction) {
    let again = lab
        .runtime
        .reproduce(&id(run))
        .unwrap()
        .wait()
        .unwrap()
        .summary;
    assert_eq!(again.reproduces, Some(run.run_id));
    lab.runtime.verify(&id(&again), None).unwrap();
    let reproduction = lab.runtime.reproduction(&id(&again)).unwrap();
    (again, reproduction)
}

#[test]
fn each_example_study_is_reproduced_identically() {
    let lab = Lab::new();
    for example in lab.runtime.examples().unwrap() {
        let study = lab.runtime.example(&example.id).unwrap();
        let run = lab.runtime.start(&study).unwrap().wait().unwrap().summary;
        let (again, reproduction) = reproduce(&lab, &run);
        assert_eq!(
            reproduction.likeness,
            Likeness::Identical,
            "{reproduction:#?}"
        );
        assert!(
            reproduction
                .items
                .iter()
                .any(|it| it.name == "formula.json")
        );
        assert_eq!(
            (again.state, again.metrics, again.result.formula),
            (run.state, run.metrics, run.result.formula)
        );
    }
}

#[test]
fn a_search_that_ran_out_of_time_is_repeated_to_the_same_amount_of_work() {
    let lab = Lab::new();
    lab.write("t.csv", table(400, 3, 0.01, |x| (x * x).floor() % 7.0 + x));
    let run = lab.run("inputs: {t: t.csv}\ntarget: y\nbudget: {seconds: 1.5}");
    let search = lab.runtime.jobs(&id(&run), 1, 1).unwrap().remove(0);
    assert_eq!(search.outputs["cut_short"], true);
    let reproduction = reproduce(&lab, &run).1;
    assert_eq!(
        reproduction.likeness,
        Likeness::Identical,
        "{reproduction:#?}"
    );
}

#[test]
fn a_reproduction_scores_the_same_predictor_and_publishes_nothing() {
    let lab = Lab::new();
    lab.write("t.csv", line(80));
    let (again, reproduction) = reproduce(&lab, &lab.run(REUSABLE));
    assert_eq!(
        (again.state, reproduction.likeness),
        (State::Succeeded, Likeness::Identical)
    );
    assert_eq!((again.result.publication, lab.generated().len()), (None, 1));
}

#[test]
fn each_artifact_and_metric_is_identical_close_or_different() {
    let names = ["same", "near", "far"];
    let spec = CapabilitySpec {
        name: "drift".into(),
        metric_outputs: names.map(String::from).into(),
        ..CapabilitySpec::default()
    };
    let calls = AtomicU32::new(0);
    let lab = Lab::with(vec![provider(spec, move |job| {
        let n = f64::from(calls.fetch_add(1, Ordering::Relaxed));
        let values = names
            .map(String::from)
            .into_iter()
            .zip([1.5, 1.5 + n * 1e-9, 1.5 + n]);
        for (name, value) in values.clone() {
            job.create(&name, kinds::TEXT, &mut format!("x = {value} m").as_bytes())?;
        }
        Ok(JobOutput {
            metrics: values.collect(),
            ..JobOutput::default()
        })
    })]);
    let run = lab.run("capabilities: [drift]");
    let reproduction = reproduce(&lab, &run).1;
    assert_eq!(reproduction.likeness, Likeness::Different);
    for (name, likeness) in
        names
            .into_iter()
            .zip([Likeness::Identical, Likeness::Close, Likeness::Different])
    {
        let items = reproduction.items.iter().filter(|it| it.name == name);
        assert_eq!(
            Vec::from_iter(items.map(|it| it.likeness)),
            [likeness; 2],
            "{name}"
        );
    }
    says(
        &lab.runtime.reproduction(&id(&run)).unwrap_err(),
        "reproduces no other",
    );
}

#[test]
fn a_copy_of_a_study_needs_none_of_its_files_and_compares_with_the_original() {
    let lab = Lab::new();
    let file = lab.write("t.csv", line(80) + "5,-999\n");
    let run = lab.run("inputs: {t: t.csv}\ntarget: y\nmissing: [-999]");
    std::fs::remove_file(file).unwrap();
    let start = |study: &Study| lab.runtime.start(study).unwrap().wait().unwrap().summary;
    let mut study = lab.runtime.copy_study(&id(&run)).unwrap();
    study.formula = Some("a*x**2 + b".into());
    let copy = start(&study);

    let comparison = lab.runtime.compare(&[id(&run), id(&copy)]).unwrap();
    let rows = comparison.sections.iter().flat_map(|it| &it.rows);
    let differs = |label| rows.clone().find(|it| it.label == label).unwrap().differs;
    assert_eq!(
        ["Formula", "r2", "Capabilities", "Steps", "Sealed"].map(differs),
        [true, true, true, false, false]
    );
    assert_eq!(comparison.caution, None);
    study.seed = 1;
    assert!(
        lab.runtime
            .compare(&[id(&run), id(&start(&study))])
            .unwrap()
            .caution
            .is_some()
    );
}
