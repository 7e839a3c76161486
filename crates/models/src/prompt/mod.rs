//! What a model is told. It is built from public read models alone, and cut to fit the context.

mod catalog;
mod history;
mod length;
mod situation;

use sa_record::{CapabilitySpec, Code, Problem, ReasonerSpec, RunState, TableOutline, count};
use serde_json::json;

pub(crate) use self::length::clip;
use self::length::tokens;
use crate::settings::Sizes;
use crate::{Repair, Request};

/// The least room in which a run's results can be told.
const LEAST_RESULTS: usize = 300;
/// For the chat template, and the breaks between sections.
const SLACK: usize = 64;

/// What is known of a study before it has a contract.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub goal: &'a str,
    pub files: &'a [String],
    pub table: Option<&'a TableOutline>,
    pub capabilities: &'a [CapabilitySpec],
}

/// Asks for a run's next decision. It fits `context_tokens` however long the run is, so it fails
/// at the first decision or never.
pub fn decision_request(
    spec: &ReasonerSpec,
    run: &RunState,
    capabilities: &[CapabilitySpec],
    repair: Option<&Repair>,
) -> Result<Request, Problem> {
    const RULES: &str = include_str!("decision.txt");
    const CLOSING: &str = "Reply with your next decision, as one JSON object.";
    const HURRY: &str = " The budget is nearly spent: finish now, or your account may be lost.";
    let briefing = run.briefing();
    let terms = situation::terms(&briefing, &run.contract.permissions);
    let mut room = Room::new(spec);
    room.require(&[RULES, &terms, CLOSING, HURRY])?;
    let catalog = catalog::for_calling(capabilities, room.left * 3 / 5);
    room.require(&[&catalog])?;
    room.expect(LEAST_RESULTS)?;

    // Each section takes at most a share of what is left, and the history all the rest.
    let columns = room.share(8, &situation::columns(&briefing));
    let tool = room.share(2, &situation::tool(&run.contract));
    let profile = room.share(3, &history::profile(run));
    let notes = room.share(3, &situation::notes(run, &briefing));
    let standing = room.share(3, &situation::standing(&briefing));
    let repair = repair_section(repair, &mut room);
    let artifacts = room.share(6, &situation::artifacts(&briefing));
    let history = history::recent(run, &briefing, room.left);
    // What changes least comes first, for the provider's cache.
    let sections = [
        &terms, &columns, &tool, &profile, &history, &artifacts, &standing, &notes, &repair,
        CLOSING,
    ];
    let mut request = Request {
        instructions: join(&[RULES, &catalog]),
        message: join(&sections),
        schema: Some(include_str!("../decision.schema.json")),
        max_output_tokens: room.sizes.output,
    };
    if situation::is_nearly_spent(run, request.reserve(spec)) {
        request.message += HURRY;
    }
    Ok(request)
}

/// Asks which capabilities and criteria a free-form request should be leased.
pub fn proposal_request(
    spec: &ReasonerSpec,
    brief: &Brief,
    repair: Option<&Repair>,
) -> Result<Request, Problem> {
    const RULES: &str = include_str!("proposal.txt");
    const CLOSING: &str = "Reply with your proposal, as one JSON object.";
    let goal = format!("# Request\n{}", brief.goal);
    let mut room = Room::new(spec);
    room.require(&[RULES, &goal, CLOSING])?;
    let catalog = catalog::for_choosing(brief.capabilities, room.left * 2 / 3);
    room.require(&[&catalog])?;
    let repair = repair_section(repair, &mut room);
    let files = room.share(3, &format!("# Attached files\n{}", json!(brief.files)));
    let table = room.share(1, &brief.table.map(outline).unwrap_or_default());
    Ok(Request {
        instructions: join(&[RULES, &catalog]),
        message: join(&[&goal, &files, &table, &repair, CLOSING]),
        schema: Some(include_str!("../proposal.schema.json")),
        max_output_tokens: room.sizes.output,
    })
}

/// The tokens that a prompt may still take.
struct Room {
    sizes: Sizes,
    left: usize,
}

impl Room {
    fn new(spec: &ReasonerSpec) -> Self {
        let sizes = Sizes::of(spec);
        let whole = sizes.context.saturating_sub(sizes.output) as usize;
        // A tenth is kept free, because the count is an estimate.
        let left = (whole - whole / 10).saturating_sub(SLACK);
        Self { sizes, left }
    }

    fn expect(&self, needed: usize) -> Result<(), Problem> {
        if needed <= self.left {
            return Ok(());
        }
        let Sizes {
            context, output, ..
        } = self.sizes;
        Err(Problem::new(
            Code::TooLarge,
            format!(
                "The goal and the capabilities do not fit the model's context of {context} \
                 tokens, of which {output} are kept for its reply."
            ),
            "Raise `context_tokens`, lower `max_output_tokens`, shorten the goal, or lease fewer \
             capabilities.",
        ))
    }

    /// Takes room for texts that cannot be cut.
    fn require(&mut self, texts: &[&str]) -> Result<(), Problem> {
        let needed = texts.iter().copied().map(tokens).sum();
        self.expect(needed)?;
        self.left -= needed;
        Ok(())
    }

    /// The text, cut to one of so many `parts` of the room.
    fn share(&mut self, parts: usize, text: &str) -> String {
        let text = clip(text, self.left / parts);
        self.left -= tokens(&text);
        text
    }
}

fn repair_section(repair: Option<&Repair>, room: &mut Room) -> String {
    let Some(Repair { reply, flaw }) = repair else {
        return String::new();
    };
    let flaw = room.share(2, &format!("# Your last reply could not be used\n{flaw}"));
    let reply = format!("\nIt was:\n{}", quote(&clip(reply, 2000)));
    flaw + &room.share(3, &reply)
}

fn outline(table: &TableOutline) -> String {
    let (name, rows) = (json!(table.input), count(table.rows, "row"));
    let columns = table.columns.iter().map(|column| {
        let (variable, kind) = (situation::variable(&column.variable), json!(column.kind));
        format!("\n- {variable}: {kind}, {} missing", column.missing)
    });
    format!("# The table {name}, {rows}{}", columns.collect::<String>())
}

/// Marks each line, so that no text from outside can pass for a section of the prompt.
fn quote(text: &str) -> String {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.map(|line| format!("| {line}\n")).collect()
}

fn join(sections: &[&str]) -> String {
    let present = sections
        .iter()
        .map(|it| it.trim())
        .filter(|it| !it.is_empty());
    present.collect::<Vec<_>>().join("\n\n")
}
