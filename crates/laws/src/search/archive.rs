//! The best few formulas of each length, from which the next trials start.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::space::Model;

/// Formulas compete with those within this many nats of their length.
const SHELF: f64 = 3.0;
const PER_SHELF: usize = 3;

#[derive(Default)]
pub(super) struct Archive {
    /// The best first, each with the number of trials that have started from it.
    shelves: BTreeMap<usize, Vec<(Model, u32)>>,
}

impl Archive {
    /// The misfit that a formula of this length must stay below to be kept.
    pub fn bar(&self, length: f64) -> f64 {
        let own = shelf(length);
        let full = self
            .shelves
            .range(..=own)
            .filter_map(|it| it.1.get(PER_SHELF - 1));
        full.map(|it| it.0.misfit).fold(f64::INFINITY, f64::min)
    }

    pub fn insert(&mut self, model: &Model) {
        let is_twin = |other: &Model| (other.misfit - model.misfit).abs() < 0.3;
        let is_known = |other: &Model| is_twin(other) && other.score() <= model.score() + 0.3;
        if model.misfit >= self.bar(model.length) || self.models().any(is_known) {
            return;
        }
        let shelf = self.shelves.entry(shelf(model.length)).or_default();
        shelf.retain(|it| !is_twin(&it.0));
        shelf.push((model.clone(), 0));
        shelf.sort_by(|a, b| a.0.score().total_cmp(&b.0.score()));
        shelf.truncate(PER_SHELF);
    }

    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.shelves.values().flatten().map(|it| &it.0)
    }

    pub fn best(&self) -> Option<&Model> {
        self.models().min_by(|a, b| a.score().total_cmp(&b.score()))
    }

    /// The formulas that fit better than all shorter ones, shortest first.
    pub fn front(&self) -> Vec<&Model> {
        let mut front: Vec<&Model> = self.models().collect();
        front.sort_by(|a, b| a.length.total_cmp(&b.length));
        front.dedup_by(|longer, shorter| longer.misfit >= shorter.misfit);
        front
    }

    /// Prefers formulas that few others beat in both ways. Some draws go to the untried ones. But
    /// a long imitation can be improved for ever, so the others go to the short ones.
    pub fn draw(&mut self, random: &mut Xoshiro256PlusPlus) -> Option<Model> {
        let all: Vec<(f64, f64)> = self.models().map(|it| (it.length, it.score())).collect();
        let best = self.best()?.score();
        let follows_news = random.random_bool(0.45);
        let weight = |(model, tried): &(Model, u32)| {
            let beaten = all
                .iter()
                .filter(|it| it.0 < model.length && it.1 < model.score());
            let standing = 1.0 / (1.0 + beaten.count() as f64);
            match follows_news {
                true if model.score() == best => {
                    4.0 / f64::from(4 + tried) / model.length.max(25.0)
                }
                true => standing.powi(2) / f64::from(4 + tried) / model.length.max(25.0),
                false => standing / model.length.max(32.0).powi(4),
            }
        };
        let mut weights = Vec::new();
        let mut total = 0.0;
        for entry in self.shelves.values().flatten() {
            total += weight(entry);
            weights.push(total);
        }
        let ticket = random.random::<f64>() * total;
        let place = weights.partition_point(|it| *it < ticket);
        let (model, tried) = self.shelves.values_mut().flatten().nth(place)?;
        *tried += 1;
        Some(model.clone())
    }
}

fn shelf(length: f64) -> usize {
    (length / SHELF) as usize
}
