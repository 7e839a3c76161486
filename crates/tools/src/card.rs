//! A predictor's model card. Its domains come from the working rows alone.

use std::collections::BTreeSet;

use sa_record::{CardColumn, Domain, ModelCard, Problem, TableStudy, Variable, Verdict};
use sa_tables::{Table, Values};

pub(crate) fn model_card(
    study: &TableStudy,
    working: &Table,
    verdict: &Verdict,
    own_tags: &[String],
) -> Result<ModelCard, Problem> {
    let inputs = study.features.iter().map(|it| column(it, working));
    let names = [&study.target.name, &study.target.label];
    let tags: BTreeSet<String> = names
        .into_iter()
        .chain(own_tags)
        .map(|it| it.replace('|', " "))
        .collect();
    Ok(ModelCard {
        inputs: inputs.collect::<Result<_, _>>()?,
        output: column(&study.target, working)?,
        metrics: verdict.score.metrics.clone(),
        provisional: verdict.provisional,
        cross_validated: study.is_cross_validated(),
        tags: tags.into_iter().collect(),
    })
}

fn column(variable: &Variable, working: &Table) -> Result<CardColumn, Problem> {
    let values = &working.column(&variable.name)?.values;
    let domain = match values {
        // `min` and `max` pass NaN over.
        Values::Numbers(numbers) => Domain::Number {
            min: numbers.iter().copied().fold(f64::MAX, f64::min),
            max: numbers.iter().copied().fold(f64::MIN, f64::max),
        },
        Values::Text(texts) => {
            let seen: BTreeSet<&String> = texts.iter().filter(|it| !it.is_empty()).collect();
            Domain::Text {
                values: seen.into_iter().cloned().collect(),
            }
        }
    };
    Ok(CardColumn {
        variable: variable.clone(),
        domain,
        may_be_missing: (0..values.len()).any(|row| values.is_missing(row)),
    })
}
