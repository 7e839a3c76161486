//! `reproduce` and `compare`.

use comfy_table::{ContentArrangement, Table, presets};
use console::{Term, style};
use sa_record::{Problem, RunSummary, State, count};
use sa_runtime::{Comparison, Likeness, Reproduction};
use serde::Serialize;

use crate::commands::Session;
use crate::layout::{inert, sections, table};
use crate::output::Exit;
use crate::watch;

/// Past this many, only the items that are not identical are listed.
const LISTED: usize = 40;

#[derive(Serialize)]
struct Reproduced<'a> {
    #[serde(flatten)]
    summary: &'a RunSummary,
    reproduction: Reproduction,
}

impl Session {
    pub fn reproduce(&self, run: &str) -> Result<Exit, Problem> {
        let overview = watch::follow(&self.runtime, || self.runtime.reproduce(run))?;
        let summary = &overview.summary;
        if !matches!(summary.state, State::Succeeded | State::Failed) {
            return self.show(&overview).map(|_| Exit::Failed);
        }
        let reproduction = self.runtime.reproduction(&summary.run_id.to_string())?;
        let reproduced = Reproduced {
            summary,
            reproduction,
        };
        self.output.show(&reproduced, likenesses)?;
        Ok(match reproduced.reproduction.likeness {
            Likeness::Different => Exit::Failed,
            _ => Exit::Done,
        })
    }

    pub fn compare(&self, runs: &[String]) -> Result<Exit, Problem> {
        self.output.show(&self.runtime.compare(runs)?, side_by_side)
    }
}

fn likenesses(
    Reproduced {
        summary,
        reproduction,
    }: &Reproduced,
) -> String {
    let Reproduction {
        original,
        likeness,
        items,
    } = reproduction;
    let headline = style(format!("{likeness:?}")).bold();
    let headline = if *likeness == Likeness::Different {
        headline.red()
    } else {
        headline.green()
    };
    let tally = [Likeness::Identical, Likeness::Close, Likeness::Different].map(|likeness| {
        format!(
            "{} {likeness:?}",
            items.iter().filter(|it| it.likeness == likeness).count()
        )
        .to_lowercase()
    });
    let shown = items
        .iter()
        .filter(|it| items.len() <= LISTED || it.likeness != Likeness::Identical);
    let rows = shown.take(LISTED).map(|it| {
        let [then, now] =
            [&it.original, &it.reproduced].map(|it| it.clone().unwrap_or("absent".to_owned()));
        let [kind, likeness] =
            [format!("{:?}", it.kind), format!("{:?}", it.likeness)].map(|it| it.to_lowercase());
        [
            it.job.map(|it| it.to_string()).unwrap_or_default(),
            kind,
            it.name.clone(),
            likeness,
            then,
            now,
        ]
    });
    let mut rows = rows.peekable();
    let listed = rows
        .peek()
        .is_some()
        .then(|| table(["JOB", "KIND", "NAME", "LIKENESS", "THEN", "NOW"], rows));
    let parts = vec![
        (
            "Run",
            vec![format!(
                "{} repeats {original} · {}",
                summary.run_id, summary.headline
            )],
        ),
        (
            "Compared",
            vec![format!(
                "{}: {}",
                count(items.len(), "item"),
                tally.join(", ")
            )],
        ),
        (
            "Cause",
            Vec::from_iter(summary.problem.as_ref().map(|it| it.message.clone())),
        ),
    ];
    format!(
        "{headline}\n\n{}\n{}",
        sections(parts),
        listed.unwrap_or_default()
    )
}

/// A row in which the runs differ is marked.
fn side_by_side(comparison: &Comparison) -> String {
    let mut table = Table::new();
    let width = Term::stdout().size_checked().map_or(140, |it| it.1);
    let ids = comparison.runs.iter().map(|it| it.run_id.to_string());
    table
        .load_style(presets::NOTHING)
        .set_header([String::new()].into_iter().chain(ids));
    table
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(width);
    for section in &comparison.sections {
        table.add_row([format!("\n{}", section.title.to_uppercase())]);
        for row in &section.rows {
            let label = format!(
                "{} {}",
                if row.differs { "≠" } else { " " },
                inert(&row.label)
            );
            let cells = row
                .cells
                .iter()
                .map(|it| Vec::from_iter(it.lines().map(inert)).join("\n"));
            table.add_row([label].into_iter().chain(cells));
        }
    }
    format!(
        "{}\n\n{}",
        table.trim_fmt(),
        comparison.caution.as_deref().unwrap_or_default()
    )
}
