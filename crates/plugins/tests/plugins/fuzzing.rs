//! Any manifest, ZIP or worker's message is taken or refused in words.

use std::path::{Component, Path};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use sa_plugins::{Files, declaration};
use sa_record::{Code, Problem};

use crate::bench::{Bench, run, sample};
use crate::job::Job;
use crate::mutation::{mutant_texts, mutants, seeded};

const MANIFEST: &str = "\
id: lab.a
name: &name Sample
version: 1.4.0
description: >-
  A sample.
category: domain
entrypoint: main:Main
python: '>=3.11,<3.15'
capabilities:
  - name: lab.a.run
    description: *name
    artifact_inputs: {rows: table?}
    input_schema:
      $defs: {x: {type: number, minimum: 0, multipleOf: 0.5}}
      properties: {x: {$ref: '#/$defs/x'}, y: {pattern: '^(a+)+$'}}
    example: {x: 1, y: aa}
    timeout_seconds: 5
";
const JSON_WORDS: &str = r#"{ } [ ] " \ , : null 0 - e999 \ud800 \u0000 µ {"a": [], ../"#;

/// Values that an author may return by mistake, as Python.
fn python_values() -> impl Strategy<Value = String> {
    let leaves = r"None|True|-?[0-9]{1,25}|10\*\*400|1e308|float\('(nan|inf)'\)|1j|b'a'|object\(\)|'[a-z./]{0,3}'|'\\(ud800|x00|n|x1e)'|call|Artifact\('\.'\)";
    leaves
        .prop_map(String::from)
        .prop_recursive(4, 16, 2, |inner| {
            let forms = prop::sample::select(
                &[
                    "[#1, #2]",
                    "(#1, #2)",
                    "{#1: #2}",
                    "{'a': #1, 'b': #2}",
                    "Artifact(#1, #2)",
                    "[Artifact(#1, name=#2)]",
                    "__import__('functools').reduce(lambda it, _: [it], range(70), #1)",
                ][..],
            );
            (forms, inner.clone(), inner)
                .prop_map(|(form, a, b)| form.replace("#1", &a).replace("#2", &b))
        })
}

fn declare(manifest: &str) -> Result<(), Problem> {
    let mut files = Files::default();
    files.add("main.py", &b"class Main: ..."[..], false)?;
    files.add("plugin.yaml", manifest.as_bytes(), false)?;
    declaration(files).map(drop)
}

#[track_caller]
fn is_told<T>(result: Result<T, Problem>) {
    if let Err(problem) = result {
        assert!(
            problem.code != Code::Internal && !problem.hint.is_empty(),
            "{problem}"
        );
    }
}

#[test]
fn the_manifest_that_is_damaged_here_is_good() {
    declare(MANIFEST).unwrap();
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_manifest_is_read_or_refused(
        text in mutant_texts(&[MANIFEST], "\n \t [ ] { } ' \" , : - ? | # *name &a !!x <<: --- .inf 1e999 0 18446744073709551615 ~= .* µ ( $ref:")
    ) {
        is_told(declare(&text));
    }

    #[test]
    fn a_damaged_requirement_is_read_or_refused(
        text in mutant_texts(
            &["tiny[a,b]>=1.0,!=2.*; python_version ~= '3.10' and (os_name in 'nt' or extra == 'x')", "a-b.c (==1!2.0rc1+x)", "a; '3' < python_full_version", "a>18446744073709551615; 'a' ~= os_name"],
            "_ - . [ ] ( ) , ; @ ' == === ~= < .* 0 18446744073709551615 µ in not or and python_version platform_release",
        )
    ) {
        is_told(declare(&format!("{MANIFEST}dependencies: [{}]", serde_json::json!(text))));
    }

    #[test]
    fn a_damaged_zip_is_refused_or_stays_inside_its_folder(
        zip in mutants(
            vec![sample().zip(), sample().renamed(|it| format!("a/b/{it}")).file("a/é", "").zip()],
            &[b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\xff\xff", b"\0\0", b"\x01\0", b"PK\x05\x06", b"PK\x06\x07", b"../", b"/", b"\\", b"C:"],
        )
    ) {
        let files = Files::unzip(&zip[..]);
        for path in files.iter().flat_map(|it| it.by_path.keys()) {
            prop_assert!(Path::new(path).components().all(|it| matches!(it, Component::Normal(_))));
        }
        is_told(files.and_then(declaration));
    }
}

#[test]
fn a_damaged_message_from_a_worker_fails_at_most_its_job() {
    let seeds = [
        r#"{"result": {"outputs": {"value": [1.5, {"a": "é"}]}, "metrics": {"loss": 1}, "artifacts": []}}"#,
        r#"{"result": {"outputs": {}, "metrics": {}, "artifacts": [{"path": "a", "name": "a", "type": "file"}]}}"#,
        r#"{"progress": {"fraction": 0.5, "message": "half"}}"#,
        r#"{"move": {"action": "call", "reason": "", "calls": [{"capability": "c", "inputs": {}}]}}"#,
        r#"{"error": {"message": "no", "hint": ""}}"#,
    ];
    // Sends the input `line` in the place of its result; after progress, the result too.
    let code = r#"
from scientific_agent import wire
class Once:
    def encode(self, message, real=wire._ENCODER, wire=wire):
        wire._ENCODER, line = real, call.inputs['line']
        return line + '\n' + real.encode(message) if '"progress"' in line else line
wire._ENCODER = Once()
open('a', 'w').close()"#;
    let bench = Bench::new();
    let provider = bench.enabled(&sample().with("    timeout_seconds: 60"));
    let lines = mutant_texts(&seeds, JSON_WORDS);
    let outcome = TestRunner::new(fewer()).run(&lines, |line| {
        let mut job = Job::new(code);
        job.inputs
            .insert("line".to_owned(), line.replace('\n', " ").into());
        is_told(provider.capability.execute(&job));
        Ok(())
    });
    outcome.unwrap();
    assert_eq!(run(&provider, "value = 7").unwrap(), 7);
}

#[test]
fn whatever_a_plugin_returns_is_recorded_or_refused_and_never_crashes_its_worker() {
    let bench = Bench::new();
    let provider = bench.enabled(&sample());
    let forms = prop::sample::select(
        &[
            "value = @",
            "result = @",
            "result = Result(@)",
            "result = Result(metrics={'loss': @})",
            "result = Result(artifacts=@)",
            "raise PluginError(@, @)",
            "call.progress(@, @)",
        ][..],
    );
    let outcome = TestRunner::new(fewer()).run(&(forms, python_values()), |(form, value)| {
        let done = provider
            .capability
            .execute(&Job::new(&form.replace('@', &value)));
        prop_assert!(
            !done
                .as_ref()
                .is_err_and(|it| it.message.contains("crashed")),
            "{done:?}"
        );
        is_told(done);
        Ok(())
    });
    outcome.unwrap();
}

/// A case may cost the start of a worker.
fn fewer() -> ProptestConfig {
    let usual = seeded();
    ProptestConfig {
        cases: usual.cases.div_ceil(8),
        ..usual
    }
}
