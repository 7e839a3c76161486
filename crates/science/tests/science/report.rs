use std::collections::BTreeMap;

use pulldown_cmark::{Event as Markdown, Options, Parser, Tag};
use sa_record::{
    Ending, Event, Intervention, Metrics, Problem, RunState, Score, TableStudy, Verdict, names,
};
use sa_tables::Table;
use serde_json::json;

use crate::bench::*;

const HOSTILE: &str = "<script>alert(1)</script> a|b $x$ *c* _d_ `e [f](g) &amp; ~~h~~ \\";

/// A run that has searched `rows` and been scored `r2`.
fn studied(study: TableStudy, rows: &Table, r2: f64) -> (RunState, Bench) {
    let mut bench = Bench::studying(study, rows);
    let found = bench.call(names::SEARCH, json!({})).unwrap();
    let mut run = begin(&bench.contract);
    record_jobs(&mut run, names::SEARCH, vec![Ok(found.metrics)]);
    let score = [
        ("r2", r2),
        ("r2_low", r2 - 0.25),
        ("r2_high", r2 + 0.125),
        ("sealed_rows", 12.),
    ];
    let score = score.map(|(name, value)| (name.to_owned(), value));
    record_jobs(&mut run, names::REGRESSION, vec![Ok(score.into())]);
    (run, bench)
}

fn files(
    mut run: RunState,
    ending: Ending,
    fitted: Option<(&Bench, &Table)>,
) -> BTreeMap<String, String> {
    let law = fitted.map(|(bench, rows)| {
        let study = run.contract.table.as_ref().unwrap();
        sa_science::describe(&bench.candidate(), study, rows).unwrap()
    });
    let verdict = Box::new(Verdict::new(&run, ending, Score::of(&run), law, 3));
    record(&mut run, Event::Judged { verdict });
    let files = sa_science::report(&run, fitted.map(|it| it.1), None).unwrap();
    let text = |content| String::from_utf8(content).unwrap();
    files
        .into_iter()
        .map(|it| (it.name, text(it.content)))
        .collect()
}

fn scored(r2: f64) -> BTreeMap<String, String> {
    let (run, bench) = studied(study(&anscombe()), &anscombe(), r2);
    files(run, Ending::Finished, Some((&bench, &anscombe())))
}

#[track_caller]
fn both_say(files: &BTreeMap<String, String>, phrases: &[&str]) {
    for name in ["report.html", "report.md"] {
        for phrase in phrases {
            assert!(
                files[name].contains(phrase),
                "{name} lacks {phrase}:\n{}",
                files["report.md"]
            );
        }
    }
}

#[test]
fn an_accepted_study_has_its_result_limits_and_digests() {
    let files = scored(0.75);
    let names = [
        "fit.svg",
        "front.svg",
        "report.html",
        "report.md",
        "residuals.svg",
    ];
    assert!(files.keys().eq(names));
    let log_digest = sa_record::Digest::of(8u64.to_le_bytes()).to_string();
    let phrases = [
        "Accepted",
        "fits within the noise",
        "R² = 0.75 on 12 sealed rows",
        "0.5 to 0.875",
        "x from 4 to 14",
        "Accepted does not mean true",
        "scored 3 times",
        "Log to event 8",
        &log_digest,
        "scientific-agent verify abababababab",
    ];
    both_say(&files, &phrases);
    let html = &files["report.html"];
    assert!(html.contains("default-src 'none'") && html.contains("<math>"));
    assert!(html.contains(&files["fit.svg"]) && files["report.md"].contains("](fit.svg)"));
    assert!(
        ["<script", "src=", "href=", "url("]
            .iter()
            .all(|it| !html.contains(it))
    );
}

#[test]
fn rounding_never_makes_a_miss_look_like_a_pass_or_a_fit_look_perfect() {
    both_say(&scored(0.49996), &["Not accepted", "R² = 0.49996 "]);
    both_say(&scored(0.999_993_1), &["R² = 0.9999931 "]);
}

#[test]
fn a_run_that_ends_early_says_why() {
    let run = begin(&contract(Some(study(&anscombe()))));
    let problem = Problem::job_failed("The kettle broke.", "Buy another.");
    let ended = |ending| files(run.clone(), ending, None);
    let failed = ended(Ending::Error(problem.clone()));
    both_say(
        &failed,
        &[
            "Failed",
            "The kettle broke.",
            "Buy another.",
            "Not measured",
        ],
    );
    assert_eq!(failed.len(), 2);
    both_say(&ended(Ending::OutOfBudget(problem)), &["Out of budget"]);
    both_say(&ended(Ending::Cancelled), &["Cancelled"]);
}

#[test]
fn a_huge_plan_has_a_short_report_that_still_shows_its_failure() {
    let mut run = begin(&contract(None));
    let mut results = vec![Ok(Metrics::from([("loss".to_owned(), 4.0)])); 100_000];
    results[54_320] = Err(Problem::job_failed("The kettle broke.", ""));
    record_jobs(&mut run, "toy.evaluate", results);
    let files = files(run, Ending::Finished, None);
    both_say(
        &files,
        &[
            "not independently scored",
            "100000 jobs (1 failed)",
            "j54321",
        ],
    );
    assert!(files["report.html"].len() < 20_000);
}

#[test]
fn peoples_text_stays_text() {
    let text = format!("{HOSTILE}\n\n# i\u{1}");
    let mut study = study(&anscombe());
    study.target.label = text.clone();
    study.target.unit = Some(text.clone());
    study.features[0].label = text.clone();
    study.notes = ["- j", "1. k", "---", "    l", "+ m"]
        .map(String::from)
        .into();
    let (mut run, bench) = studied(study, &anscombe(), 0.75);
    std::sync::Arc::make_mut(&mut run.contract).goal = text.clone();
    let problem = Problem::job_failed(&text, format!("`{HOSTILE}"));
    let quoting = Problem::job_failed("No column `a|<b>\nc`.", "");
    record_jobs(
        &mut run,
        names::FIT,
        vec![Err(problem.clone()), Err(quoting)],
    );
    let intervention = Intervention::Note { text };
    record(
        &mut run,
        Event::Intervened {
            id: "1".into(),
            intervention,
        },
    );
    let files = files(run, Ending::Error(problem), Some((&bench, &anscombe())));

    assert!(!files["report.html"].contains("<script") && !files["report.html"].contains("<b>"));
    assert!(files["report.html"].contains("<h1>&lt;script&gt;alert(1)&lt;/script&gt; a|b $x$"));
    for name in ["fit.svg", "residuals.svg"] {
        let svg = roxmltree::Document::parse(&files[name]).unwrap();
        let mut texts = svg.descendants().filter_map(|it| it.text());
        assert!(texts.any(|it| it.starts_with("<script>alert(1)</script> a|b")));
    }

    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    let (mut read, mut titles) = (String::new(), 0);
    for event in Parser::new_ext(&files["report.md"], options) {
        match event {
            Markdown::Text(text) | Markdown::Code(text) => read += &text,
            Markdown::Html(_) | Markdown::InlineHtml(_) | Markdown::Rule => panic!("{event:?}"),
            Markdown::Start(Tag::Link { .. } | Tag::Emphasis | Tag::Strikethrough) => {
                panic!("{event:?}")
            }
            Markdown::Start(Tag::Heading { level, .. }) => titles += usize::from(level as u8 == 1),
            _ => {}
        }
    }
    assert_eq!(titles, 1);
    assert!(read.matches(HOSTILE).count() >= 10, "{read}");
    assert!(
        read.contains("- j1. k---l+ m") && read.contains("No column a|<b> c."),
        "{read}"
    );
}

#[test]
fn an_interim_report_gives_no_verdict_and_borrows_no_score() {
    let (run, mut bench) = studied(study(&anscombe()), &anscombe(), 0.75);
    bench.record = Some(run);
    bench
        .given
        .insert(names::CANDIDATE, br#"{"formula": "0.8*x"}"#.into());
    bench.call(names::REPORT, json!({})).unwrap();
    let markdown = bench.made("interim-report.md");
    assert!(markdown.contains("not a verdict") && markdown.contains("y = 0.8*x"));
    assert!(markdown.contains("](interim-fit.svg)") && bench.made("interim-fit.svg").len() > 100);
    assert!(!markdown.contains("Accepted") && !markdown.contains("Score on sealed rows"));
}

#[test]
fn chi_squared_is_read_against_the_error_bars() {
    // The line leaves a sum of squares of 13.76, with 9 degrees of freedom.
    let cases = [
        (1.2, "χ²/dof = 1.06", "agrees with the error bars"),
        (0.3, "χ²/dof = 17", "far above 1"),
        (10.0, "χ²/dof = 0.0153", "far below 1"),
    ];
    for (sigma, value, reading) in cases {
        let rows = table(&[("x", &X), ("y", &Y), ("sigma", &[sigma; 11])]);
        let (run, mut bench) = studied(study(&rows), &rows, 0.75);
        bench
            .call(names::FIT, json!({"formula": "tau*x + b"}))
            .unwrap();
        let files = files(run, Ending::Finished, Some((&bench, &rows)));
        both_say(&files, &[value, "9 degrees of freedom", reading]);
        assert!(files["report.html"].contains(r#"<mi class="greek">τ</mi>"#));
    }
}
