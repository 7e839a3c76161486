//! Leasing a published predictor by its card. The study then becomes a plan of one step.

use sa_plugins::{PluginState, PluginSummary, Plugins};
use sa_record::{ModelCard, Problem, ProviderInfo, ReasonerKind, ReasonerSpec, Step, Study, names};
use sa_store::Store;
use sa_tables::Sheet;

use super::invalid;
use super::source::Source;
use crate::registry::Registry;

const AS_WRITTEN: &str = "as_written";

type Published<'a> = (&'a ProviderInfo, &'a ModelCard);

/// The study, unchanged unless it asks for a predictor to be applied.
pub(super) fn planned(study: Study, registry: &Registry, store: &Store) -> Result<Study, Problem> {
    let named = named(&study, registry)?;
    let mut inputs = study.inputs.iter();
    let (input, source) = match (inputs.next(), inputs.next(), study.applied_tool()) {
        (Some(only), None, _) if !named.is_empty() => only,
        (_, _, None) => return Ok(study),
        _ => {
            return Err(invalid(
                "A predictor is applied to one table.",
                "Attach just that one.",
            ));
        }
    };
    let source = Source::locate(input, source, store)?;
    if study.tool.is_none() && !source.holds_a_table(&study) {
        return Ok(study);
    }
    let (_, sheet) = source.read_table(&study)?;
    // A table that holds the answers is there to be studied.
    let insists = study.tool.is_some()
        || study.says("apply|published|missing|blank|empty")
        || study.says(&named[0].0.provider);
    if !insists && sheet.has_target_of(&study) {
        return Ok(study);
    }
    let info = only_fit(&named, &sheet, &source.file_name)?;
    let given = [
        (names::TABLE, input.clone()),
        (AS_WRITTEN, as_written(input)),
    ];
    let step = Step {
        capability: Some(info.spec.name.clone()),
        artifacts: given
            .map(|(input, artifact)| (input.to_owned(), artifact))
            .into(),
        ..Step::default()
    };
    Ok(Study {
        tool: Some(info.provider.clone()),
        target: None,
        reasoner: ReasonerSpec {
            provider: ReasonerKind::Plan,
            steps: [step].into(),
            ..ReasonerSpec::default()
        },
        ..study
    })
}

/// The card of the predictor that a planned study applies.
pub(super) fn card<'a>(study: &Study, registry: &'a Registry) -> Option<&'a ModelCard> {
    let id = study.applied_tool()?;
    let offer = registry.all().find(|it| it.info().provider == id)?;
    offer.info().tool.as_ref()?.card.as_ref()
}

/// The name of the artifact that holds an input's cells as the person wrote them.
pub(super) fn as_written(input: &str) -> String {
    format!("{input}-as-written.csv")
}

/// A request that names no column of its table may be meant for a tool that is not enabled.
pub(super) fn mention_idle(mut problem: Problem, plugins: &Plugins) -> Problem {
    if problem.fixes.iter().any(|it| it.key == "target") {
        let all = plugins.list().unwrap_or_default().into_iter();
        let idle =
            all.filter(|it| it.id.starts_with("generated.") && it.state != PluginState::Enabled);
        for PluginSummary { id, name, .. } in idle.take(5) {
            problem.hint +=
                &format!("\n{name} is not enabled: scientific-agent plugin enable {id}");
        }
    }
    problem
}

/// The predictors that the study names: by id, or else by a tag on their cards.
fn named<'a>(study: &Study, registry: &'a Registry) -> Result<Vec<Published<'a>>, Problem> {
    let infos = registry.all().map(|it| it.info());
    let all = infos.filter_map(|it| Some((it, it.tool.as_ref()?.card.as_ref()?)));
    let those = |is_it: &dyn Fn(&Published) -> bool| Vec::from_iter(all.clone().filter(is_it));
    let is_open =
        study.reasoner.steps.is_empty() && study.capabilities.is_empty() && study.formula.is_none();
    match study.tool.as_deref() {
        Some(_) if study.applied_tool().is_none() => Ok(Vec::new()),
        Some(_) if !is_open => Err(invalid(
            "A study that applies a `tool` takes no plan, formula or capabilities.",
            "Leave those out, or call the tool's capability in the plan.",
        )),
        Some(id) => Some(those(&|it| it.0.provider == id))
            .filter(|it| !it.is_empty())
            .ok_or_else(|| {
                let hint = "`scientific-agent plugin list` shows what is installed, and `plugin enable ID` enables it.";
                invalid(format!("There is no enabled predictor `{id}`."), hint)
            }),
        None if !is_open || study.by_agent => Ok(Vec::new()),
        None => {
            let is_asked = |tag: &String| study.says(tag) || study.target.as_ref() == Some(tag);
            let by_id = Some(those(&|it| study.says(&it.0.provider))).filter(|it| !it.is_empty());
            Ok(by_id.unwrap_or_else(|| those(&|it| it.1.tags.iter().any(is_asked))))
        }
    }
}

/// The one of them that the table has the columns for.
fn only_fit<'a>(
    named: &[Published<'a>],
    sheet: &Sheet,
    file: &str,
) -> Result<&'a ProviderInfo, Problem> {
    let (mut fits, mut flaws) = (Vec::new(), Vec::new());
    for &(info, card) in named {
        match sheet.misfit(card) {
            None => fits.push((info, card)),
            Some(flaw) => flaws.push(format!(
                "{} cannot be applied: {file} {flaw}.",
                info.provider
            )),
        }
    }
    if fits.len() > 1 {
        let listed = fits
            .iter()
            .map(|(info, card)| format!("\n{}: {}", info.provider, card.relation()));
        let message = format!(
            "Several published predictors fit:{}",
            listed.collect::<String>()
        );
        let problem = invalid(
            message,
            "Choose one with --tool ID (in a study file, `tool`).",
        );
        let ids = fits.into_iter().map(|it| it.0.provider.clone());
        return Err(ids.fold(problem, |it, id| {
            it.with_fix(format!("Use {id}"), "tool", vec![id])
        }));
    }
    let hint = "Give the table the predictor's columns, or add `--tool none` to do without it.";
    let fit = fits.pop().ok_or_else(|| invalid(flaws.join("\n"), hint))?;
    Ok(fit.0)
}
