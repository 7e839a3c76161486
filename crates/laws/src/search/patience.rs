//! Decides when nothing more is to be found.

use super::descent::Bench;
use super::space::{Model, Space};
use super::vectors::dot;
use crate::data::extent;
use crate::{Data, Residuals, examine_residuals};

/// A gain of fewer nats is no news.
const NEWS: f64 = 2.0;

#[derive(Default)]
pub(super) struct Patience {
    /// The best score, and the work that had been done when it was reached.
    record: Option<(f64, u64)>,
    /// Whether the best formula's residuals look like noise.
    pub is_at_noise: bool,
}

impl Patience {
    pub fn note(&mut self, space: &Space, best: &Model, work: u64) {
        let news = NEWS.max(0.005 * space.judged.len() as f64);
        let is_news = self
            .record
            .is_none_or(|(score, _)| best.score() < score - news);
        if is_news {
            self.record = Some((best.score(), work));
            self.is_at_noise = leaves_noise(space, best);
        }
    }

    pub fn is_spent(&self, space: &Space, best: &Model, work: u64) -> bool {
        let since = self.record.map_or(0, |it| it.1);
        let rows = space.judged.len() as f64;
        // A long formula is more likely an imitation of a short one. Few rows can reveal little.
        let doubt = (best.length / 25.0).powi(3).max(0.3);
        let trials = match best {
            _ if best.is_exact => (best.length / 13.0).powi(5).min(8.0 * rows) - 60.0,
            _ if self.is_at_noise && best.sum.columns().is_empty() => rows.clamp(32.0, 200.0),
            _ if self.is_at_noise => (3.0 * rows).clamp(60.0, 1200.0) * doubt.min(8.0),
            _ => (0.3 * rows * rows).clamp(300.0, 20_000.0),
        };
        let share = if best.is_exact { 0.0 } else { 0.5 };
        (work - since) as f64 >= trials + share * since as f64
    }
}

fn leaves_noise(space: &Space, model: &Model) -> bool {
    let rows = &space.judged;
    let mut predicted = model.sum.values(&rows.columns);
    rows.transform(model.scale, &mut predicted);
    let features = space
        .ranked
        .iter()
        .map(|it| ("", &rows.columns.values[*it][..]));
    let data = Data {
        features: &features.collect::<Vec<_>>(),
        target: &rows.on(model.scale).target,
        sigma: None,
    };
    let bench = Bench {
        rows,
        scale: model.scale,
    };
    examine_residuals(data, &predicted, model.sum.parameters().len()) == Residuals::Noise
        && bench
            .tangent(&model.sum)
            .is_some_and(|it| !neighbours_agree(space, model, &it.residuals))
}

/// Whether rows that lie close together have residuals of one sign. This sees interactions that
/// show along no single column.
fn neighbours_agree(space: &Space, model: &Model, residuals: &[f64]) -> bool {
    let mut columns = model.sum.columns();
    if columns.is_empty() {
        columns.extend(space.ranked.iter().take(6));
    }
    let columns = columns.iter().map(|it| &space.judged.columns.values[*it]);
    let columns: Vec<_> = columns.map(|it| (it, extent(it))).collect();
    let agreement = |row: usize| {
        let mut distances = vec![0.0; residuals.len()];
        for (values, (low, high)) in &columns {
            let (here, unit) = (values[row], 1.0 / (high - low));
            super::vectors::update(&mut distances, values, |sum, x| {
                sum + ((x - here) * unit).powi(2)
            });
        }
        distances[row] = f64::INFINITY;
        let nearest = (0..distances.len()).min_by(|a, b| distances[*a].total_cmp(&distances[*b]));
        (residuals[row] * residuals[nearest.unwrap_or(row)]).signum()
    };
    let agreements: Vec<f64> = (0..residuals.len().min(500)).map(agreement).collect();
    agreements.iter().sum::<f64>() > 4.0 * dot(&agreements, &agreements).sqrt()
}
