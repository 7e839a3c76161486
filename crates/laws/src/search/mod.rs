//! The search for the law behind a table; docs/law-search.md explains it.
//!
//! It runs in rounds of trials. A trial depends only on its seed and on earlier rounds, and a round
//! counts whole or not at all, so neither threads nor the clock change what a given amount of work
//! finds.

mod archive;
mod atoms;
mod curves;
mod descent;
mod evaluate;
mod expression;
mod finish;
mod moves;
mod patience;
mod ratio;
mod rows;
mod screen;
mod shapes;
mod snap;
mod space;
mod sparse;
mod tidy;
mod trial;
mod vectors;
mod writing;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::data::{extent, pick, sample_rows};
use crate::{
    DEFAULT_MAX_DEGREE, DEFAULT_MAX_TERMS, Data, Fit, FitError, Search, search_polynomial,
};
use archive::Archive;
use expression::{Sum, Term, free};
use finish::{Finish, as_model, sketch};
use patience::Patience;
use space::{Model, Space};
use trial::{Plan, Trial};

/// The final choice is made on this many rows; only the chosen formula sees the rest.
const SAMPLE: usize = 10_000;
const LONGEST: f64 = 170.0;
const ROUND: u64 = 32;
/// The trials that the shortest-lived archive gets.
const LIFE: u64 = 400;

/// Whoever waits for a search.
pub trait Observer: Sync {
    /// Whether to try no more formulas, and finish with the best so far.
    fn is_time_up(&self) -> bool {
        false
    }

    /// Whether to cut even the finishing short.
    fn must_stop(&self) -> bool {
        false
    }

    /// Called after each round. `front` makes the best formula so far at each complexity.
    fn see(&self, _work: u64, _front: &dyn Fn() -> Vec<Fit>) {}
}

impl Observer for () {}

#[derive(Clone, Debug, PartialEq)]
pub struct LawSearch {
    pub found: Search,
    /// The trials made. With this as the limit, the same seed finds the same again.
    pub work: u64,
    /// Whether it ended because nothing more was to be found.
    pub is_complete: bool,
}

/// Searches for the formula that describes the target most briefly, with at most `work` trials,
/// rounded up to a whole round.
pub fn search_law(
    data: Data,
    seed: u64,
    work: Option<u64>,
    observer: &dyn Observer,
) -> Result<LawSearch, FitError> {
    data.check()?;
    if data.rows() < 2 {
        return Err(FitError::TooFewRows {
            rows: data.rows(),
            parameters: 1,
        });
    }
    let chosen = sample_rows(data.rows(), SAMPLE);
    let columns: Vec<Vec<f64>> = data.features.iter().map(|it| pick(it.1, &chosen)).collect();
    let names = data.features.iter().map(|it| it.0);
    let features: Vec<_> = names.zip(columns.iter().map(Vec::as_slice)).collect();
    let sigma = data.sigma.map(|sigma| pick(sigma, &chosen));
    let target = pick(data.target, &chosen);
    let sample = Data {
        features: &features,
        target: &target,
        sigma: sigma.as_deref(),
    };
    let ranges: Vec<_> = data.features.iter().map(|it| extent(it.1)).collect();
    let space = Space::new(sample, &ranges, seed);

    let mut state = State::new(&space, seed);
    let is_time_up = || observer.is_time_up() || observer.must_stop();
    let mut baseline = None;
    let mut is_complete = state.is_complete();
    while !is_complete && state.work < work.unwrap_or(u64::MAX) {
        // The polynomials can wait for a round, which is enough for most exact laws.
        if state.work == ROUND {
            let found =
                search_polynomial(sample, DEFAULT_MAX_DEGREE, DEFAULT_MAX_TERMS, &is_time_up)?;
            if is_time_up() {
                break;
            }
            state.keep(as_model(&space, &space.judged, &found.best).as_slice());
            baseline = Some(found);
            state.work += ROUND;
        } else if !state.round(&is_time_up) {
            break;
        }
        observer.see(state.work, &|| sketch(&state.all, sample));
        is_complete = state.is_complete() && (baseline.is_some() || state.is_exact());
    }
    let finish = Finish {
        space: &space,
        archive: &state.all,
        baseline: baseline.as_ref(),
        data,
        sample,
        stop: &|| observer.must_stop(),
    };
    Ok(LawSearch {
        found: finish.answer()?,
        work: state.work,
        is_complete,
    })
}

struct State<'a> {
    space: &'a Space,
    random: Xoshiro256PlusPlus,
    work: u64,
    /// Everything found.
    all: Archive,
    /// What has been found since the last fresh start, where an early mistake cannot linger.
    young: Archive,
    /// The number of fresh starts, and the work at which the next is due.
    restarts: (u64, u64),
    patience: Patience,
}

impl<'a> State<'a> {
    fn new(space: &'a Space, seed: u64) -> State<'a> {
        let mut state = State {
            space,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            work: 0,
            all: Archive::default(),
            young: Archive::default(),
            restarts: (1, LIFE),
            patience: Patience::default(),
        };
        let mean: Sum = Term::new(free(space.judged.target[0]), []).alone();
        let bench = descent::Bench {
            rows: &space.judged,
            scale: rows::Scale::Plain,
        };
        let mean = bench
            .descend(mean, 8)
            .and_then(|it| space.measure(&space.judged, it.sum));
        state.keep(mean.as_slice());
        state
    }

    /// Returns false, and changes nothing that the answer depends on, if the time ran out.
    fn round(&mut self, is_time_up: &(dyn Fn() -> bool + Sync)) -> bool {
        if self.work >= self.restarts.1 {
            // Lives of 1, 2, 1, 4, 1, 2, 1, 8 … suit laws that need many tries and those that need long ones.
            let count = self.restarts.0 + 1;
            self.restarts = (count, self.work + (LIFE << count.trailing_zeros().min(3)));
            self.young = Archive::default();
        }
        let plans: Vec<(Plan, bool)> = (0..ROUND).map(|_| self.plan()).collect();
        let run = |(plan, is_young): &(Plan, bool)| {
            let archive = if *is_young { &self.young } else { &self.all };
            (!is_time_up()).then(|| Trial::new(self.space, plan).run(archive))
        };
        let found: Option<Vec<Vec<Model>>> = plans.par_iter().with_max_len(1).map(run).collect();
        let Some(found) = found else {
            return false;
        };
        self.work += ROUND;
        for (models, (_, is_young)) in found.iter().zip(plans) {
            models
                .iter()
                .filter(|_| is_young)
                .for_each(|model| self.young.insert(model));
            models.iter().for_each(|model| self.all.insert(model));
        }
        self.keep(&[]);
        true
    }

    fn plan(&mut self) -> (Plan, bool) {
        let random = &mut self.random;
        let is_young = self.restarts.0 == 1 || random.random_bool(0.55);
        let archive = if is_young {
            &mut self.young
        } else {
            &mut self.all
        };
        let is_fresh = is_young && random.random_bool(0.08);
        let parent = if is_fresh { None } else { archive.draw(random) };
        let is_faint = !is_young && self.patience.is_at_noise && random.random_bool(0.4);
        let seed = random.random();
        let donor = self.all.draw(random).map(|it| it.sum).unwrap_or_default();
        let cap = [90.0, 50.0, 70.0, 60.0, LONGEST][self.restarts.0 as usize % 5];
        let longest = if is_young && self.restarts.0 > 1 {
            cap
        } else {
            LONGEST
        };
        (
            Plan {
                seed,
                parent,
                donor,
                longest,
                is_faint,
            },
            is_young,
        )
    }

    fn keep(&mut self, models: &[Model]) {
        models.iter().for_each(|model| self.all.insert(model));
        if let Some(best) = self.all.best() {
            self.patience.note(self.space, best, self.work);
        }
    }

    fn is_exact(&self) -> bool {
        self.all.best().is_some_and(|best| best.is_exact)
    }

    fn is_complete(&self) -> bool {
        let is_spent = |best| self.patience.is_spent(self.space, best, self.work);
        self.space.ranked.is_empty() || self.all.best().is_none_or(is_spent)
    }
}
