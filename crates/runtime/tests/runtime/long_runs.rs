//! A run of thousands of steps, whose state holds only some of its outputs.

use sa_runtime::Likeness;

use crate::lab::{Lab, id, toy_plan};

#[test]
fn every_output_is_still_shown_and_compared() {
    let lab = Lab::new();
    let steps = (0..2_010).map(|x| format!("x: {x}, output_bytes: 100"));
    let steps: Vec<String> = steps.collect();
    let run = lab.run(&toy_plan(&Vec::from_iter(steps.iter().map(|it| &**it))));

    let jobs = lab.runtime.jobs(&id(&run), 0, steps.len()).unwrap();
    assert_eq!(jobs, lab.runtime.lineage(&id(&run)).unwrap().jobs);
    assert!(jobs.iter().any(|it| it.outputs_in_log().is_some()));
    let events = lab.runtime.events(&id(&run), 0, run.seq).unwrap().events;
    assert!(events[0].text.contains("2010 steps is too long"));
    assert_eq!(
        lab.runtime
            .contract(&id(&run))
            .unwrap()
            .reasoner
            .steps
            .len(),
        steps.len()
    );
    let recorded = events.into_iter().filter_map(|it| match it.entry.event {
        sa_record::Event::JobSucceeded { outputs, .. } => Some(outputs),
        _ => None,
    });
    assert!(recorded.eq(jobs.iter().map(|it| it.outputs.to_fields())));

    let again = lab.runtime.reproduce(&id(&run)).unwrap().wait().unwrap();
    let reproduction = lab.runtime.reproduction(&id(&again.summary)).unwrap();
    assert_eq!(reproduction.likeness, Likeness::Identical);
}
