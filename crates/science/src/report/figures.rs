//! The report's plots. They show working rows only.

use sa_laws::Formula;
use sa_record::{Alternative, Law, TableStudy, Variable, count};

use super::Subject;
use super::document::Block;
use crate::columns::{Observations, Roles};
use crate::law::pattern_along;
use crate::plot::{Axis, Layer, Plot, Point, Scale, Series};
use crate::sample::extent;

const CURVE_STEPS: usize = 600;

/// The fit and its residuals; nothing if the formula has no value on some row.
pub fn fit(subject: &Subject) -> Vec<Block> {
    fit_and_residuals(subject)
        .map(Vec::from)
        .unwrap_or_default()
}

pub fn front(subject: &Subject, law: &Law) -> Option<Block> {
    // Below this, what is unexplained is rounding error.
    let place = |it: &Alternative| Some((it.complexity as f64, (1.0 - it.working_r2?).max(1e-16)));
    let front: Vec<(f64, f64)> = law.front.iter().filter_map(place).collect();
    if front.is_empty() {
        return None;
    }
    let chosen = place(&law.best);
    let (x, mut y): (Vec<f64>, Vec<f64>) = front.iter().copied().chain(chosen).unzip();
    let (least, most) = extent(&y);
    let scale = if most > 20.0 * least {
        Scale::Log
    } else {
        Scale::Linear
    };
    y.push(0.0);
    let points = front.iter().map(|&(x, y)| Point { x, y, error: None });
    let mut layers = vec![
        (None, Layer::Points(points.collect())),
        (None, Layer::Trace(front)),
    ];
    layers.extend(chosen.map(|(x, y)| (Some("chosen"), Layer::Highlight(x, y))));
    let plot = Plot {
        description: "Unexplained variance against complexity".to_owned(),
        x: Axis::of_counts("Complexity", &x),
        y: Axis::new("Unexplained variance, 1 − R²", scale, &y),
        layers,
        note: None,
    };
    let caption = "What each formula leaves unexplained on the working rows. Lower is better.";
    Some(figure(subject, "front.svg", &plot, caption.to_owned()))
}

fn fit_and_residuals(subject: &Subject) -> Option<[Block; 2]> {
    let (law, study) = (subject.law?, subject.study()?);
    let rows = Roles::of(study).observations(subject.working?).ok()?;
    let formula = Formula::parse(&law.best.formula).ok()?;
    let predicted = formula.evaluate(&rows.features(), rows.rows()).ok()?;
    if predicted.is_empty() || !predicted.iter().all(|it| it.is_finite()) {
        return None;
    }
    let feature = match &law.domain[..] {
        [] => study.features.first(),
        [only] => Some(&only.variable),
        _ => None,
    };
    let predicted_title = format!("Predicted {}", study.target.label);
    let x = match feature {
        Some(feature) => series(&feature.label, rows.feature(&feature.name)?),
        None => series(&predicted_title, &predicted),
    };
    let (mut fit, against) = match feature {
        Some(feature) => (
            curve(study, &rows, &formula, feature, x)?,
            "with the formula's curve",
        ),
        None => (
            diagonal(study, &rows, x),
            "against the formula's predictions",
        ),
    };
    fit.y = fit.y.holding(&predicted);
    fit.layers[0].0 = Some("measured");
    let mut features = study.features.iter();
    let patterned = features.find(|it| law.structure == Some(pattern_along(&it.label)));
    let (x, axis) = match patterned.filter(|it| Some(*it) != feature) {
        Some(along) => {
            let x = series(&along.label, rows.feature(&along.name)?);
            (x, x.axis())
        }
        None => (x, fit.x.clone()),
    };
    let residuals = residuals(study, &rows, &predicted, x, axis);

    let shown = match study.is_cross_validated() {
        true => format!("All {}", count(rows.rows(), "row")),
        false => format!("The {}", count(rows.rows(), "working row")),
    };
    let bars = rows
        .sigma
        .as_ref()
        .map_or("", |_| " Bars are the given errors.");
    let caption = format!("{shown}, {against}.{bars}");
    let reading = match &law.structure {
        Some(structure) => format!("Measured minus predicted. The residuals show {structure}."),
        None => {
            "Measured minus predicted. No pattern is clear enough to rule out chance.".to_owned()
        }
    };
    Some([
        figure(subject, "fit.svg", &fit, caption),
        figure(subject, "residuals.svg", &residuals, reading),
    ])
}

fn curve(
    study: &TableStudy,
    rows: &Observations,
    formula: &Formula,
    feature: &Variable,
    x: Series,
) -> Option<Plot> {
    let y = series(&study.target.label, &rows.target);
    let mut plot = Plot::scatter(x, y, rows.sigma.as_deref());
    let xs = plot.x.steps(extent(x.values), CURVE_STEPS);
    let ys = formula.evaluate(&[(&feature.name, &xs)], xs.len()).ok()?;
    let curve = Layer::Line(xs.into_iter().zip(ys).collect());
    plot.layers.push((Some("formula"), curve));
    Some(plot)
}

/// Measured against predicted, on one scale.
pub fn diagonal(study: &TableStudy, rows: &Observations, predicted: Series) -> Plot {
    let both = [predicted.values, &rows.target].concat();
    let scale = Scale::Auto.suited_to(&both);
    let title = format!("Measured {}", study.target.label);
    let [x, y] = [predicted, series(&title, &rows.target)].map(|it| Series { scale, ..it });
    let mut plot = Plot::scatter(x, y, rows.sigma.as_deref());
    let (least, most) = extent(&both);
    let equal = Layer::Guide(vec![(least, least), (most, most)]);
    plot.layers.push((Some("perfect prediction"), equal));
    plot
}

pub fn residuals(
    study: &TableStudy,
    rows: &Observations,
    predicted: &[f64],
    x: Series,
    axis: Axis,
) -> Plot {
    let residuals: Vec<f64> = rows
        .target
        .iter()
        .zip(predicted)
        .map(|(y, p)| y - p)
        .collect();
    let unit = study.target.unit.as_ref().map(|unit| format!(" ({unit})"));
    let title = format!("Residual{}", unit.unwrap_or_default());
    let y = Series {
        scale: Scale::Linear,
        ..series(&title, &residuals)
    };
    let mut plot = Plot::scatter(x, y, rows.sigma.as_deref());
    plot.x = axis;
    plot.y = plot.y.centred_on_zero();
    plot.layers.insert(0, (None, Layer::Level(0.0)));
    plot
}

pub fn series<'a>(title: &'a str, values: &'a [f64]) -> Series<'a> {
    Series {
        title,
        scale: Scale::Auto,
        values,
    }
}

pub fn figure(subject: &Subject, name: &str, plot: &Plot, caption: String) -> Block {
    Block::Figure {
        file: [subject.prefix, name].concat(),
        svg: plot.svg(),
        caption,
    }
}
