//! Jobs in workers: what goes in, what comes out, and plugins that misbehave.

use std::thread;

use serde_json::json;

use crate::bench::{Bench, run, sample, says};
use crate::job::Job;

const PID: &str = "value = os.getpid()";

#[test]
fn a_job_gets_its_call_and_gives_its_result() {
    let bench = Bench::new();
    let plugin = sample().with("    artifact_inputs: {rows: table}\n    timeout_seconds: 500");
    let mut job = Job::new(
        "call.progress(0.5, 'half')
os.mkdir('out'); open('out/copy.csv', 'w').write(call.artifacts['rows'].read_text())
class Array:
    def tolist(self): return [1.5, 2]
seen = [call.capability, call.seed, call.seconds_left, call.table, call.workspace.samefile('.')]
result = Result({'seen': seen, 'array': Array(), 'text': call.inputs['text']}, {'loss': 0.1 + 0.2},
                [Artifact(call.workspace / 'out/copy.csv', type='table')])",
    );
    let long = "µ\n".repeat(500_000);
    job.inputs.insert("text".to_owned(), long.clone().into());
    job.given.insert("rows".to_owned(), "x\n1\n".to_owned());
    let output = bench.enabled(&plugin).capability.execute(&job).unwrap();
    assert_eq!(
        output.outputs["seen"],
        json!(["lab.a.run", 7, 500.0, null, true])
    );
    assert_eq!(output.outputs["array"], json!([1.5, 2]));
    assert!(output.outputs["text"] == long);
    assert_eq!(output.metrics["loss"], 0.1 + 0.2);
    assert_eq!(*job.progress.lock().unwrap(), [(0.5, "half".to_owned())]);
    let (name, kind, bytes) = job.made.lock().unwrap().remove(0);
    assert_eq!((&*name, &*kind, bytes[0]), ("copy.csv", "table", b'x'));
}

#[test]
fn a_mistake_fails_its_job_and_the_worker_stays_warm() {
    let bench = Bench::new();
    let provider = bench.enabled(&sample());
    let worker = run(&provider, PID).unwrap();
    let job = Job::new("raise ValueError('no orbit')");
    says(
        provider.capability.execute(&job),
        &["`lab.a.run` failed: ValueError: no orbit (main.py, line"],
    );
    assert!(job.logged().starts_with("Traceback"));
    let outside = bench.path("outside.txt");
    std::fs::write(&outside, "").unwrap();
    let returning = |artifacts: &str| {
        format!("open('a', 'w').close(); result = Result(artifacts=[{artifacts}])")
    };
    let mut mistakes = vec![
        (
            "raise PluginError('Too fast.', 'Slow down.')".to_owned(),
            "failed: Too fast. Slow down.",
        ),
        ("sys.exit(2)".to_owned(), "SystemExit: 2"),
        (
            "result = {'loss': 1}".to_owned(),
            "must be of type Result, not dict",
        ),
        (
            "result = Result(metrics={'loss': float('nan')})".to_owned(),
            "metric `loss` is nan",
        ),
        (
            "result = Result(metrics={'loss': 'low'})".to_owned(),
            "metric `loss` is 'low'",
        ),
        (
            "value = {'a': [0, float('inf')]}".to_owned(),
            "`outputs.value.a.1` is inf",
        ),
        ("value = {1, 2}".to_owned(), "type set"),
        ("value = []; value.append(value)".to_owned(), "Circular"),
        ("value = 'x' * (16 << 20)".to_owned(), "limit of 16 MiB"),
        (
            returning(&format!("Artifact({outside:?})")),
            "outside its workspace",
        ),
        (
            returning("Artifact('..', name='up')"),
            "outside its workspace",
        ),
        (
            returning("Artifact('absent')"),
            "`absent`, which cannot be read",
        ),
        (returning("Artifact('.', name='all')"), "not a regular file"),
        (
            returning("Artifact('a', name='../a')"),
            "not a plain file name",
        ),
        (
            returning("Artifact('a'), Artifact('./a')"),
            "another has too",
        ),
    ];
    if cfg!(unix) {
        let linked = format!(
            "os.symlink({outside:?}, 'link'); {}",
            returning("Artifact('link')")
        );
        let piped = format!("os.mkfifo('pipe'); {}", returning("Artifact('pipe')"));
        mistakes.extend([
            (linked, "outside its workspace"),
            (piped, "not a regular file"),
        ]);
    }
    for (code, words) in mistakes {
        says(run(&provider, &code), &[words]);
    }
    assert_eq!(run(&provider, PID).unwrap(), worker);
}

#[test]
fn a_result_that_the_record_could_not_read_back_or_hold_is_refused() {
    let bench = Bench::new();
    let provider = bench.enabled(&sample());
    let nested = |depth: usize| format!("for _ in range({depth}): value = [value]");
    run(&provider, &nested(60)).unwrap();
    says(run(&provider, &nested(124)), &["64 levels"]);
    says(
        run(&provider, "value = [{}] * 250_000"),
        &["250,000 values"],
    );
    run(&provider, r#"value = '\\"[,' * 300_000"#).unwrap();
}

#[test]
fn a_worker_has_none_of_the_apps_own_variables() {
    let bench = Bench::new();
    let names = run(&bench.enabled(&sample()), "value = ' '.join(os.environ)").unwrap();
    let names = names.as_str().unwrap();
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    assert!(
        names.contains("PATH") && !names.contains("CARGO"),
        "{names}"
    );
}

#[test]
fn parallel_jobs_each_get_a_worker() {
    let bench = Bench::new();
    let (provider, meeting) = (bench.enabled(&sample()), bench.path("meeting"));
    std::fs::create_dir(&meeting).unwrap();
    let meet = format!(
        "os.chdir({meeting:?}); open(str(os.getpid()), 'w').close()
while len(os.listdir()) < 3: time.sleep(0.01)"
    );
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| run(&provider, &meet).unwrap());
        }
    });
    assert!(
        meeting
            .join(run(&provider, PID).unwrap().to_string())
            .exists()
    );
}

#[test]
fn a_worker_that_has_evaluated_serves_no_research() {
    let bench = Bench::new();
    let judge = "  - {name: lab.a.judge, description: x, access_role: trusted_evaluator}";
    let research = bench.enabled(&sample().with(judge));
    let evaluator = &bench.plugins.offers().unwrap()[1].provider;
    let sealed = run(evaluator, PID).unwrap();
    assert_ne!(run(&research, PID).unwrap(), sealed);
    assert_eq!(run(evaluator, PID).unwrap(), sealed);
}
