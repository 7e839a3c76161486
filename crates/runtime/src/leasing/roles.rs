//! Which attachment is the table to study, and which holds its sealed rows.

use sa_record::{Problem, ReasonerKind, Study, Visibility, suggest};

use super::source::Source;
use super::{NO_TARGET, invalid};

/// `auto` studies whatever table it is given, and a model the one table that it is given. A plan,
/// or a list of capabilities to try out, is about a table only if it says what to do with one.
pub(super) fn is_about_a_table(study: &Study, sources: &[Source]) -> bool {
    let says_how =
        study.target.is_some() || study.formula.is_some() || study.holdout != Default::default();
    let kind = study.reasoner.provider;
    let has_solver = sources.iter().any(Source::may_be_a_solver);
    match kind {
        _ if has_solver
            && !says_how
            && (study.permissions.publish_plugins || sources.len() == 1) =>
        {
            false
        }
        ReasonerKind::Auto => {
            says_how
                || !sources.is_empty() && (study.capabilities.is_empty() || !study.goal.is_empty())
        }
        _ if !kind.is_open_ended() => says_how,
        _ if study.target.as_deref() == Some(NO_TARGET) => false,
        _ => {
            says_how
                || only(sources, |it| {
                    it.visibility == Visibility::Public && it.holds_a_table(study)
                })
                .is_some()
        }
    }
}

/// The input that the study names as its holdout, or else its one private table.
pub(super) fn take_holdout(
    study: &Study,
    sources: &mut Vec<Source>,
) -> Result<Option<Source>, Problem> {
    let place =
        match &study.holdout.input {
            Some(name) => Some(sources.iter().position(|it| it.name == *name).ok_or_else(
                || {
                    let message = format!("The holdout `{name}` is not one of the inputs.");
                    invalid(message, suggest(name, sources.iter().map(|it| &*it.name)))
                },
            )?),
            None if study.holdout == Default::default() && sources.len() > 1 => {
                let private = |it: &Source| it.visibility == Visibility::EvaluatorPrivate;
                only(sources, |it| {
                    private(it) && sa_tables::is_table(&it.file_name)
                })
            }
            None => None,
        };
    Ok(place.map(|place| Source {
        visibility: Visibility::EvaluatorPrivate,
        ..sources.remove(place)
    }))
}

pub(super) fn take_studied(sources: &mut Vec<Source>) -> Result<Source, Problem> {
    let public = |it: &Source| it.visibility == Visibility::Public;
    let place = only(sources, public)
        .or_else(|| {
            only(sources, |it| {
                public(it) && sa_tables::is_table(&it.file_name)
            })
        })
        .or_else(|| only(sources, |it| public(it) && it.is_plainly_a_table()));
    if let Some(place) = place {
        return Ok(sources.remove(place));
    }
    let files: Vec<&str> = sources
        .iter()
        .filter(|it| public(it))
        .map(|it| &*it.file_name)
        .collect();
    Err(match files[..] {
        [] => invalid(
            "There is no table to work on.",
            "Attach one that is not private (--attach FILE, or `inputs` in a study file).",
        ),
        _ => invalid(
            format!(
                "It is not clear which of {} is the table to study.",
                files.join(", ")
            ),
            "Attach one table. Give a second as the sealed rows with --holdout-file.",
        ),
    })
}

/// The place of the one source that fits, if exactly one does.
fn only(sources: &[Source], fits: impl Fn(&Source) -> bool) -> Option<usize> {
    let first = sources.iter().position(&fits);
    first.filter(|_| first == sources.iter().rposition(&fits))
}
