//! How a trained predictor does on working rows: plots for numbers, a table for classes.

use std::collections::BTreeMap;

use sa_record::{TableStudy, count};
use sa_tables::Values;

use super::Subject;
use super::document::{Block, Line, plain};
use super::figures::{diagonal, figure, residuals, series};
use crate::columns::{Observations, cell_text, rows_by_value};
use crate::text::shortened;

const CAUTION: &str = "It may fit these better than new rows, since it could learn from them.";

pub fn fit(subject: &Subject) -> Vec<Block> {
    let columns = subject.fitted.map(|it| &it.columns[..]);
    let (Some(study), Some([measured, predicted])) = (subject.study(), columns) else {
        return Vec::new();
    };
    let rows = count(study.rows.working, "working row");
    let shown = match measured.values.len() {
        all if all == study.rows.working => format!("The {rows}"),
        some => format!("{some} of the {rows}"),
    };
    let caption = format!("{shown}, against the predictor's values. {CAUTION}");
    match (&measured.values, &predicted.values) {
        (Values::Numbers(measured), Values::Numbers(predicted)) if !study.classify => {
            plots(subject, study, measured, predicted, caption)
        }
        (measured, predicted) => vec![classes(measured, predicted), Block::Aside(plain(caption))],
    }
}

fn plots(
    subject: &Subject,
    study: &TableStudy,
    measured: &[f64],
    predicted: &[f64],
    caption: String,
) -> Vec<Block> {
    let rows = Observations::of_target(measured);
    let title = format!("Predicted {}", study.target.label);
    let x = series(&title, predicted);
    let mut fit = diagonal(study, &rows, x);
    fit.layers[0].0 = Some("measured");
    let residuals = residuals(study, &rows, predicted, x, fit.x.clone());
    let reading = "Measured minus predicted.".to_owned();
    vec![
        figure(subject, "fit.svg", &fit, caption),
        figure(subject, "residuals.svg", &residuals, reading),
    ]
}

fn classes(measured: &Values, predicted: &Values) -> Block {
    let guess = |row: usize| match predicted {
        Values::Numbers(numbers) => (numbers[row].round() + 0.0).to_string(),
        Values::Text(_) => cell_text(predicted, row),
    };
    let row = |(class, rows): (String, Vec<usize>)| {
        let mut guesses: BTreeMap<String, usize> = BTreeMap::new();
        for &row in &rows {
            *guesses.entry(guess(row)).or_default() += 1;
        }
        let right = guesses.remove(&class).unwrap_or(0);
        let mistake = guesses.into_iter().max_by_key(|it| it.1);
        let mistake = mistake.map(|(other, times)| format!("{} ({times})", shortened(&other, 60)));
        [
            plain(shortened(&class, 60)),
            plain(rows.len()),
            plain(right),
            mistake.map_or(Line::new(), plain),
        ]
    };
    let rows = rows_by_value(measured).into_iter().map(row);
    Block::table(
        ["Class", "Rows", "Predicted rightly", "Most often taken for"],
        rows.collect(),
    )
}
