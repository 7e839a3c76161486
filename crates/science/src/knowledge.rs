//! `knowledge.record` and `knowledge.search`: notes, and finding them again among other text.

use bm25::{Language, SearchEngineBuilder};
use sa_record::{JobContext, JobOutput, Problem, kinds};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::built_in::{BuiltIn, invalid_input, output};
use crate::text::one_line;

const NOTE: &str = "note.md";
const MOST_NOTE_BYTES: usize = 64 << 10;
const MOST_PASSAGES: usize = 15;
const PASSAGE_BYTES: usize = 800;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// What was learned, in words that make sense without this study.
    text: String,
    /// A few words on what the note is about.
    #[serde(default)]
    title: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// Words that the passage would hold.
    query: String,
    /// How many passages to give; 5 if left out.
    #[schemars(range(min = 1, max = MOST_PASSAGES))]
    limit: Option<usize>,
}

#[derive(Serialize)]
struct Passage<'a> {
    source: &'a str,
    line: usize,
    text: &'a str,
    score: f64,
}

impl BuiltIn for Record {
    const NAME: &str = "knowledge.record";
    const DESCRIPTION: &str = "Keeps a note, which this study and later ones can search.";
    const TAGS: &[&str] = &["knowledge", "notes"];

    fn example() -> Value {
        json!({"title": "Drift", "text": "The thermometer drifts during the first ten minutes."})
    }

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let (title, text) = (one_line(&self.title), self.text.trim());
        if text.is_empty() {
            return Err(invalid_input("The note is empty.", "Give it a `text`."));
        }
        if title.len() + text.len() > MOST_NOTE_BYTES {
            let message = "The note is over the limit of 64 KiB.";
            return Err(invalid_input(message, "Shorten it, or record several."));
        }
        let note = if title.is_empty() {
            format!("{text}\n")
        } else {
            format!("# {title}\n\n{text}\n")
        };
        job.create(NOTE, kinds::TEXT, &mut note.as_bytes())?;
        output(json!({"artifact": NOTE}), &[])
    }
}

impl BuiltIn for Search {
    const NAME: &str = "knowledge.search";
    const DESCRIPTION: &str = "Finds passages by their words in notes, attached text and the \
        reports of earlier studies. It does not search tables or the web.";
    const TAGS: &[&str] = &["knowledge", "search"];

    fn example() -> Value {
        json!({"query": "thermometer drift"})
    }

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        if self.query.trim().is_empty() {
            let hint = "Give the words to look for.";
            return Err(invalid_input("The query is empty.", hint));
        }
        let library = job.library()?;
        let mut all = Vec::new();
        for document in &library {
            all.extend(passages(&document.source, &document.text));
        }
        let corpus = all.iter().map(|it| words(it.text));
        let engine = SearchEngineBuilder::<u32>::with_corpus(Language::English, corpus).build();
        let mut hits = engine.search(&words(&self.query), None);
        // The engine leaves ties in no fixed order.
        hits.sort_by(|a, b| (b.score.total_cmp(&a.score)).then(a.document.id.cmp(&b.document.id)));
        let best = hits.iter().take(self.limit.unwrap_or(5).min(MOST_PASSAGES));
        let best = best.map(|hit| Passage {
            score: (f64::from(hit.score) * 1e3).round() / 1e3,
            ..all[hit.document.id as usize]
        });
        let best: Vec<Passage> = best.collect();
        let found = json!({"passages": best, "matches": hits.len(), "documents": library.len()});
        output(found, &[])
    }
}

/// So that `mass` finds `body_mass_g`.
fn words(text: &str) -> String {
    text.replace('_', " ")
}

/// Cuts at the strongest break in the second half of each passage's room.
fn passages<'a>(source: &'a str, mut rest: &'a str) -> Vec<Passage<'a>> {
    let (mut passages, mut line) = (Vec::new(), 1);
    while !rest.is_empty() {
        let room = &rest[..rest.floor_char_boundary(PASSAGE_BYTES)];
        let mut breaks = ["\n\n", "\n\r\n", ". ", "\n", " "].iter().filter_map(|it| {
            let end = room.rfind(it)? + it.len();
            (room.len() < rest.len() && end > room.len() / 2).then_some(end)
        });
        let (piece, after) = rest.split_at(breaks.next().unwrap_or(room.len()));
        let blank = &piece[..piece.len() - piece.trim_start().len()];
        passages.push(Passage {
            source,
            line: line + blank.matches('\n').count(),
            text: piece.trim(),
            score: 0.0,
        });
        line += piece.matches('\n').count();
        rest = after;
    }
    passages
}
