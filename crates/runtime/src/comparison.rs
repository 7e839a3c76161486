//! Runs side by side: what each was asked, what it found, and what it spent.

use std::collections::BTreeSet;

use sa_record::{Code, Overview, Problem, RunSummary, format_metric};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Runtime;

const MOST_RUNS: usize = 20;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Comparison {
    pub runs: Vec<RunSummary>,
    pub sections: Vec<ComparisonSection>,
    /// Why the scores cannot simply be ranked, if they cannot.
    pub caution: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ComparisonSection {
    pub title: String,
    pub rows: Vec<ComparisonRow>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ComparisonRow {
    pub label: String,
    /// One for each run: plain text of any number of lines, or empty.
    pub cells: Vec<String>,
    /// For formulas, each cell as LaTeX too.
    pub latex: Vec<String>,
    pub differs: bool,
}

impl Runtime {
    pub fn compare(&self, runs: &[String]) -> Result<Comparison, Problem> {
        if !(1..=MOST_RUNS).contains(&runs.len()) {
            let message = format!(
                "A comparison takes up to {MOST_RUNS} runs, and was given {}.",
                runs.len()
            );
            return Err(Problem::new(
                Code::InvalidInput,
                message,
                "`scientific-agent list` shows the runs.",
            ));
        }
        let overviews = runs.iter().map(|run| self.overview(run));
        let all: Vec<Overview> = overviews.collect::<Result<_, _>>()?;
        let sections = [
            ("Result", results(&all)),
            ("Metrics", metrics(&all)),
            ("Spending", spending(&all)),
            ("Contract", terms(&all)),
        ];
        let sections = sections.into_iter().filter_map(|(title, mut rows)| {
            rows.retain(|row| row.cells.iter().any(|it| !it.is_empty()));
            (!rows.is_empty()).then(|| ComparisonSection {
                title: title.to_owned(),
                rows,
            })
        });
        Ok(Comparison {
            sections: sections.collect(),
            caution: self.caution(&all),
            runs: all.into_iter().map(|it| it.summary).collect(),
        })
    }

    fn caution(&self, all: &[Overview]) -> Option<String> {
        let sealed = all.iter().filter(|it| it.summary.scored).filter_map(|run| {
            let rows = self.with_state(&run.summary.run_id.to_string(), |state| {
                let (table, working) = state.contract.table.as_ref().zip(state.working_table())?;
                Some((
                    working.sha256,
                    table.sha256,
                    table.target.name.clone(),
                    table.is_cross_validated(),
                ))
            });
            rows.ok()?
        });
        let text = "These runs were not all scored on the same rows and columns, so part of any \
            difference in their metrics may be chance.";
        (BTreeSet::from_iter(sealed).len() > 1).then(|| text.to_owned())
    }
}

fn row(all: &[Overview], label: &str, cell: impl Fn(&Overview) -> Option<String>) -> ComparisonRow {
    let cells: Vec<String> = all.iter().map(|it| cell(it).unwrap_or_default()).collect();
    ComparisonRow {
        label: label.to_owned(),
        differs: cells.iter().any(|it| *it != cells[0]),
        latex: Vec::new(),
        cells,
    }
}

fn results(all: &[Overview]) -> Vec<ComparisonRow> {
    let latex = row(all, "", |it| {
        Some(it.law.as_ref()?.best.typeset.latex.clone())
    })
    .cells;
    let parameters = |run: &Overview| {
        let each = run.summary.result.parameters.iter();
        Some(Vec::from_iter(each.map(|it| format!("{} = {}", it.name, it.text))).join("\n"))
    };
    vec![
        row(all, "Question", |it| Some(it.summary.goal.clone())),
        row(all, "Verdict", |it| Some(it.summary.headline.clone())),
        row(all, "Finding", |it| it.finding.clone()),
        ComparisonRow {
            latex,
            ..row(all, "Formula", |it| {
                Some(it.law.as_ref()?.best.typeset.text.clone())
            })
        },
        row(all, "Parameters", parameters),
        row(all, "Complexity", |it| {
            Some(it.law.as_ref()?.best.complexity.to_string())
        }),
        row(all, "χ²/dof", |it| {
            it.summary.result.chi2_per_dof.map(format_metric)
        }),
        row(all, "Tool", |it| {
            Some(it.summary.result.publication.as_ref()?.sentence())
        }),
        row(all, "Cause", |it| {
            Some(it.summary.problem.as_ref()?.message.clone())
        }),
    ]
}

fn metrics(all: &[Overview]) -> Vec<ComparisonRow> {
    let names = BTreeSet::from_iter(all.iter().flat_map(|it| it.summary.metrics.keys()));
    let of = |name: &String| {
        row(all, name, |it| {
            it.summary.metrics.get(name).copied().map(format_metric)
        })
    };
    names.into_iter().map(of).collect()
}

fn spending(all: &[Overview]) -> Vec<ComparisonRow> {
    vec![
        row(all, "Steps", |it| {
            Some(it.summary.budget.steps.used.to_string())
        }),
        row(all, "Seconds", |it| {
            Some(format!("{:.2}", it.summary.budget.seconds.used))
        }),
        row(all, "Sealed evaluations", |it| {
            Some(it.summary.budget.evaluations.used.to_string())
        }),
        row(all, "Tokens", |it| {
            Some(it.summary.budget.tokens?.used.to_string())
        }),
        row(all, "Cost", |it| {
            Some(format!("${:.4}", it.summary.budget.cost_usd?.used))
        }),
    ]
}

fn terms(all: &[Overview]) -> Vec<ComparisonRow> {
    let mut seen = BTreeSet::new();
    let titles = all.iter().flat_map(|it| &it.terms).map(|it| &it.title);
    let of = |title: &String| {
        row(all, title, |run| {
            Some(
                run.terms
                    .iter()
                    .find(|it| it.title == *title)?
                    .lines
                    .join("\n"),
            )
        })
    };
    titles.filter(|it| seen.insert(*it)).map(of).collect()
}
