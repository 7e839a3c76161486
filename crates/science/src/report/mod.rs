//! The report: written once as a document, from the record alone, and saved in two formats.

mod document;
mod figures;
mod formula;
mod history;
mod html;
mod judgement;
mod markdown;
mod numbers;
mod predictor;
mod prose;
mod tool;

use sa_record::{
    Candidate, Code, Digest, JobContext, JobOutput, Law, Problem, RunState, Score, TableStudy,
    kinds, names,
};
use sa_tables::Table;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use self::document::{Block, Document, plain};
use crate::built_in::{BuiltIn, output};
use crate::columns::read_table;
use crate::describe;
use crate::text::{one_line, shortened};

const LONGEST_TITLE: usize = 160;

pub struct ReportFile {
    pub name: String,
    pub kind: &'static str,
    pub content: Vec<u8>,
}

/// `report.html`, `report.md` and the plots that they show, for a run with any verdict.
/// `fitted` has two columns: the target in some working rows, and what a predictor makes of them.
pub fn report(
    run: &RunState,
    working: Option<&Table>,
    fitted: Option<&Table>,
) -> Result<Vec<ReportFile>, Problem> {
    let verdict = run.verdict.as_ref();
    let verdict =
        verdict.ok_or_else(|| Problem::internal("a report was due before its verdict"))?;
    let subject = Subject {
        run,
        score: verdict.score.clone(),
        law: verdict.law.as_ref(),
        working,
        fitted,
        prefix: "",
    };
    Ok(subject.files())
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InterimReport {}

impl BuiltIn for InterimReport {
    const NAME: &str = names::REPORT;
    const DESCRIPTION: &str = "Writes an interim report of the run so far. It is no verdict: the \
        final report is written when the run ends.";
    const ARTIFACTS: &[(&str, &str)] = &[(names::TABLE, "table?"), (names::CANDIDATE, "formula?")];
    const TAGS: &[&str] = &["report"];

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let run = job.record()?;
        let working = job.has(names::TABLE).then(|| read_table(job)).transpose()?;
        let (mut score, mut law) = (run.score(), None);
        if let (Some(study), Some(working), true) =
            (&run.contract.table, &working, job.has(names::CANDIDATE))
        {
            let content = job.read(names::CANDIDATE)?;
            law = Some(describe(&candidate(&content)?, study, working)?);
            // Another formula's score must not stand beside this one.
            let scored = score.candidate.and_then(|id| run.artifact(id));
            if scored.is_none_or(|it| it.sha256 != Digest::of(&content)) {
                score = Score::default();
            }
        }
        let subject = Subject {
            run: &run,
            score,
            law: law.as_ref(),
            working: working.as_ref(),
            fitted: None,
            prefix: "interim-",
        };
        let files = subject.files();
        for file in &files {
            job.create(&file.name, file.kind, &mut &file.content[..])?;
        }
        let names: Vec<&String> = files.iter().map(|it| &it.name).collect();
        output(json!({"files": names}), &[])
    }
}

fn candidate(content: &[u8]) -> Result<Candidate, Problem> {
    serde_json::from_slice(content).map_err(|cause| {
        let message = format!("The candidate is not a formula artifact: {cause}.");
        Problem::new(Code::InvalidInput, message, "Give it a `formula.json`.")
    })
}

/// What a report is about. It is interim if the run has no verdict.
struct Subject<'a> {
    run: &'a RunState,
    score: Score,
    law: Option<&'a Law>,
    working: Option<&'a Table>,
    fitted: Option<&'a Table>,
    /// Begins the name of each file.
    prefix: &'static str,
}

impl Subject<'_> {
    fn study(&self) -> Option<&TableStudy> {
        self.run.contract.table.as_ref()
    }

    fn metric(&self, name: &str) -> Option<f64> {
        self.score.metrics.get(name).copied()
    }

    fn files(&self) -> Vec<ReportFile> {
        let document = self.document();
        let file = |name: String, kind, content: String| ReportFile {
            name,
            kind,
            content: content.into_bytes(),
        };
        let formats = [
            (names::REPORT_HTML, html::html(&document)),
            ("report.md", markdown::markdown(&document)),
        ];
        let formats =
            formats.map(|(name, it)| file([self.prefix, name].concat(), kinds::REPORT, it));
        let plots = document.blocks.into_iter().filter_map(|block| match block {
            Block::Figure {
                file: name, svg, ..
            } => Some(file(name, kinds::PLOT, svg)),
            _ => None,
        });
        formats.into_iter().chain(plots).collect()
    }

    fn document(&self) -> Document {
        let run = self.run;
        let goal = one_line(&run.contract.goal);
        let title = match self.study() {
            _ if !goal.is_empty() => shortened(&goal, LONGEST_TITLE),
            Some(study) => format!("What determines {}?", study.target.label),
            None => format!("Run {}", run.id),
        };
        let mut blocks = Vec::new();
        if !goal.is_empty() && title != goal {
            blocks.push(Block::Paragraph(plain(goal)));
        }
        blocks.push(judgement::verdict(self));
        let sections = [
            (formula::heading(self), formula::formula(self)),
            (
                "Fit",
                [figures::fit(self), predictor::fit(self)]
                    .into_iter()
                    .flatten()
                    .collect(),
            ),
            (judgement::score_heading(self), judgement::score(self)),
            ("Tool", tool::tool(self)),
            ("Other formulas", formula::alternatives(self)),
            ("Limits of this result", judgement::limits(self)),
            ("The model's account", prose::account(run, &self.score)),
            ("Attempts", history::attempts(run)),
            ("Contract", history::contract(run)),
            ("Record", history::digests(run)),
        ];
        for (heading, content) in sections.into_iter().filter(|it| !it.1.is_empty()) {
            blocks.push(Block::Heading(heading));
            blocks.extend(content);
        }
        let date = run.updated_at.strftime("%-d %B %Y, %H:%M UTC");
        Document {
            kicker: format!("Scientific Agent · run {} · {date}", run.id),
            title,
            blocks,
        }
    }
}
