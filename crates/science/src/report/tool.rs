//! The predictor that was scored, and the tool that was published or applied.

use sa_record::{Application, Interface, Publication, RunState, count, names};

use super::Subject;
use super::document::{Block, Span, led_by, message, plain};

pub fn tool(subject: &Subject) -> Vec<Block> {
    let run = subject.run;
    let blocks = predictor(subject).into_iter().chain(application(run));
    blocks
        .chain(run.publication.iter().flat_map(publication))
        .collect()
}

fn predictor(subject: &Subject) -> Option<Block> {
    let run = subject.run;
    let freezing = run.made_by(run.artifact(subject.score.candidate?)?, names::FREEZE)?;
    let description = freezing.inputs.get("description")?.as_str()?;
    Some(match run.contract.reasoner.provider.is_open_ended() {
        true => Block::Paragraph(
            [
                plain("The model: "),
                super::prose::sourced(run, None, description),
            ]
            .concat(),
        ),
        false => Block::Paragraph(plain(description)),
    })
}

fn application(run: &RunState) -> Option<Block> {
    let Application {
        plugin,
        rows,
        outside_domain: outside,
    } = run.application()?;
    let rows = count(rows, "row");
    Some(Block::Paragraph(message(&format!(
        "`{plugin}` was applied to {rows}, and `{}` holds the result. Outside its validity domain, \
         and flagged there: {outside}.",
        names::PREDICTIONS_CSV
    ))))
}

fn publication(publication: &Publication) -> Vec<Block> {
    match publication {
        Publication::Blocked { problem } => {
            let why = message(&format!("{} {}", problem.message, problem.hint));
            vec![Block::Paragraph(
                [led_by("Not published.", ""), why].concat(),
            )]
        }
        Publication::Published {
            plugin,
            capability,
            interface,
            sha256,
        } => {
            let what = format!("The plugin `{plugin}` offers later studies `{capability}`.");
            let (usage, caution) = match interface {
                Interface::Predictor => (
                    format!(
                        "scientific-agent ask \"Predict these rows\" --attach rows.csv --tool {plugin}"
                    ),
                    "They are not independent evidence.",
                ),
                Interface::SolverAdapter => (
                    format!("scientific-agent plugin show {plugin}"),
                    "They do not show that the smoke test ran, nor that the solver is right or safe.",
                ),
            };
            let digests = format!(". Digests show what the package was made from. {caution}");
            vec![
                Block::Paragraph([led_by("Published.", ""), message(&what)].concat()),
                Block::Code {
                    language: "sh",
                    code: usage,
                },
                Block::Aside(
                    [
                        plain("Its ZIP has the digest "),
                        vec![Span::Code(sha256.to_string())],
                        plain(digests),
                    ]
                    .concat(),
                ),
            ]
        }
    }
}
