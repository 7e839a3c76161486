use pulldown_cmark::{Event as Markdown, Parser, Tag};
use sa_record::*;
use serde_json::json;

use crate::bench::*;

fn answer(run: &mut RunState, decision: Move) {
    let request = Artifact {
        id: run.next_artifact(),
        name: "request.txt".to_owned(),
        kind: kinds::EXCHANGE.to_owned(),
        sha256: Digest::default(),
        size: 0,
        visibility: Visibility::Public,
        job: None,
        inputs: Vec::new(),
    };
    let usage = ModelUsage::default();
    let reserved = usage;
    record(run, Event::ModelCalled { request, reserved });
    let answered = Event::ModelAnswered {
        reply: None,
        usage,
        answer: Answer::Valid { decision },
    };
    record(run, answered);
}

/// The HTML and the Markdown of a run that fitted for this reason, and closed with these words.
fn reports(reason: &str, words: &str) -> [String; 2] {
    let mut run = begin(&contract(Some(study(&anscombe()))));
    let (calls, reason) = (vec![Call::to(names::FIT)], reason.to_owned());
    let fit = Move::Call {
        reason: reason.clone(),
        calls,
    };
    answer(&mut run, fit);
    let fitted = Metrics::from([("working_r2".to_owned(), 0.666_54)]);
    record_jobs(&mut run, names::FIT, vec![Ok(fitted)]);
    run.decisions[0].reason = reason;
    run.jobs[0].inputs = [("guess".to_owned(), json!(7))].into_iter().collect();
    let outputs =
        json!({"rows": 1_234_567, "parameters": [{"name": "<b>k", "value": -0.500_090_9}]});
    run.jobs[0].outputs = outputs.as_object().unwrap().clone().into();
    let scored = Metrics::from([("r2".to_owned(), 0.499_96)]);
    record_jobs(&mut run, names::REGRESSION, vec![Ok(scored)]);
    run.decisions[1].reason = "Scoring on 50 sealed rows.".to_owned();
    let reason = words.to_owned();
    answer(&mut run, Move::Finish { reason });
    let verdict = Box::new(Verdict::new(&run, Ending::Finished, run.score(), None, 1));
    record(&mut run, Event::Judged { verdict });
    let files = sa_science::report(&run, None, None).unwrap();
    [0, 1].map(|it| String::from_utf8(files[it].content.clone()).unwrap())
}

#[track_caller]
fn says(report: &str, phrase: &str) {
    assert!(report.contains(phrase), "no {phrase} in:\n{report}");
}

#[test]
fn placeholders_are_filled_from_the_record_and_name_their_source() {
    let words = "R^2 is {{metrics.r2}}, and {{ j1.working_r2 }} on {{j1.rows}} rows in j1.\n\
                 1. The slope is {{j1.parameters.0.value}}, or {{j1.outputs.parameters[0].value}}.";
    let [html, markdown] = reports("Fit.", words);
    says(&markdown, "## The model's account\n\n**Model-written.**");
    says(
        &markdown,
        "> R^2 is 0.49996, and 0.6665 on 1234567 rows in j1.",
    );
    says(&markdown, "> The slope is −0.500091, or −0.500091.");
    says(&markdown, "rows from analysis.fit (j1)");
    says(
        &html,
        r#"<strong title="r2 of the best result">0.49996</strong>"#,
    );
    assert!(!html.contains('†') && !markdown.contains('†'));
}

#[test]
fn every_other_figure_is_marked() {
    let words = "r2=0.99, 95% of 1,200 in `5mm`, .5 or 1e-3, 为3. \
                 {{j9.loss}} {{metrics.rmse}} {{j1.guess}} {{j1.parameters}} {{0.9}}";
    let [html, markdown] = reports("Fit.", words);
    says(
        &markdown,
        r"r2=0.99†, 95%† of 1,200† in \`5†mm\`, .5† or 1e-3†, 为3†.",
    );
    says(
        &markdown,
        "{{j9.loss}}† {{metrics.rmse}}† {{j1.guess}}† {{j1.parameters}}† {{0.9}}†",
    );
    says(&html, r#"<mark title="No source">0.99†</mark>"#);
    says(&html, "† No source");
}

#[test]
fn a_models_reasons_are_marked_too_and_the_runtimes_are_not() {
    let [html, markdown] = reports("Beats 0.9 with {{j1.rows}} and {{metrics.r2}}.", "");
    says(&markdown, "Beats 0.9† with 1234567 and {{metrics.r2}}†.");
    says(&markdown, "| Scoring on 50 sealed rows.");
    says(&markdown, "† No source");
    says(&html, "<td>The model: Beats ");
    assert!(!markdown.contains("The model's account"));
}

#[test]
fn a_models_words_stay_text() {
    let words = "<script>x</script> [a](b) {{j1.parameters.0.name}}\n\n## Accepted\n---\n{{<i>}}";
    let [html, markdown] = reports(words, words);
    assert!(
        ["<script", "<b>", "<i>"]
            .iter()
            .all(|it| !html.contains(it))
    );
    for event in Parser::new(&markdown) {
        let is_markup = matches!(
            event,
            Markdown::Html(_)
                | Markdown::InlineHtml(_)
                | Markdown::Rule
                | Markdown::Start(Tag::Link { .. })
        );
        assert!(!is_markup, "{event:?}");
    }
    says(&markdown, r"> \#\# Accepted");
}
