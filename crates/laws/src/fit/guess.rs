//! Draws starting values that suit the data, whatever their units.
//!
//! A formula does something of interest only where the argument of each function changes by about 1
//! across some rows, and where the two sides of each sum are comparable. So a draw picks two rows and
//! walks down the formula, telling each part what it should come to there, until the demand reaches a
//! parameter. No form of formula is known by name.

use std::f64::consts::PI;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::problem::Problem;
use super::waves::Wave;
use crate::formula::{Function, Operator};
use crate::program::Step;

/// What a part of the formula should come to.
#[derive(Clone, Copy)]
enum Want {
    Anything,
    /// This value in the probe row.
    Value(f64),
    /// This change from the anchor row to the probe row, from `level` if the part can be shifted.
    Change {
        by: f64,
        level: f64,
    },
}

/// The problem's rows must be in order along its main feature.
pub(super) struct Guesser<'a> {
    problem: &'a Problem<'a>,
    waves: &'a [Wave],
    random: &'a mut Xoshiro256PlusPlus,
    /// The running total of squared residuals: features belong where it climbs.
    interest: Vec<f64>,
    /// NaN until drawn.
    values: Vec<f64>,
    anchor: usize,
    probe: usize,
}

impl<'a> Guesser<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        waves: &'a [Wave],
        residuals: &[f64],
        random: &'a mut Xoshiro256PlusPlus,
    ) -> Self {
        let mut total = 0.0;
        let accumulate = |residual: &f64| {
            total += residual * residual;
            total
        };
        let interest = residuals.iter().map(accumulate).collect();
        Guesser {
            problem,
            waves,
            random,
            interest,
            values: Vec::new(),
            anchor: 0,
            probe: 0,
        }
    }

    /// Fills in the nonlinear parameters that are NaN in `kept`.
    pub fn draw(&mut self, kept: Vec<f64>) -> Vec<f64> {
        self.values = kept;
        for parameter in &self.problem.linear {
            self.values[*parameter] = 1.0;
        }
        self.pick_rows();
        self.settle(
            self.problem.program.root(),
            Want::Value(self.problem.target[self.probe]),
        );
        std::mem::take(&mut self.values)
    }

    fn settle(&mut self, step: usize, want: Want) {
        if !self.is_open(step) {
            return;
        }
        match self.problem.program.steps[step] {
            Step::Parameter(parameter) => {
                let value = match want {
                    Want::Value(value) | Want::Change { by: value, .. } if value.is_normal() => {
                        value
                    }
                    _ => self.sign(0.8) * self.between(0.1, 10.0),
                };
                self.values[parameter] = value;
            }
            Step::Negate(inner) => self.settle(inner, want.times(-1.0)),
            Step::Binary(Operator::Add, a, b) => self.settle_sum([(a, 1.0), (b, 1.0)], want),
            Step::Binary(Operator::Subtract, a, b) => self.settle_sum([(a, 1.0), (b, -1.0)], want),
            Step::Binary(Operator::Multiply, a, b) => self.settle_product([(a, 1), (b, 1)], want),
            Step::Binary(Operator::Divide, a, b) => self.settle_product([(a, 1), (b, -1)], want),
            Step::Binary(Operator::Power, base, exponent) => {
                self.settle_power(base, exponent, want)
            }
            Step::Call(function, inner) => {
                let want = self.argument(function, inner, want);
                self.settle(inner, want);
            }
            Step::Number(_) | Step::Column(_) => {}
        }
    }

    fn argument(&mut self, function: Function, inner: usize, want: Want) -> Want {
        match function {
            Function::Sqrt => want.raised(2.0),
            Function::Abs => want,
            Function::Log if self.chance(0.5) => Want::Anything,
            Function::Log => Want::Value(self.between(0.1, 10.0)),
            Function::Asin | Function::Acos => {
                Want::Value(self.sign(0.7) * self.between(0.02, 1.0))
            }
            Function::Sin | Function::Cos | Function::Tan => self.angle(inner),
            Function::Exp | Function::Tanh | Function::Atan => {
                let level = match want {
                    Want::Value(value) if function == Function::Exp && value != 0.0 => {
                        value.abs().ln()
                    }
                    _ => 0.0,
                };
                if level != 0.0 && (!self.varies(inner) || self.chance(0.2)) {
                    return Want::Value(level);
                }
                let size = self.sign(0.5) * self.between(0.1, 5.0);
                if self.chance(0.25) {
                    Want::Value(size)
                } else {
                    Want::Change { by: size, level }
                }
            }
        }
    }

    fn angle(&mut self, argument: usize) -> Want {
        let level = self.random.random_range(-PI..PI);
        let wave = self.waves.iter().find(|wave| wave.argument == argument);
        let Some(wave) = wave.filter(|wave| !wave.peaks.is_empty() && self.chance(0.75)) else {
            return Want::Change {
                by: self.between(0.1, 10.0),
                level,
            };
        };
        let rank = self.between(1.0, wave.peaks.len() as f64 + 1.0) as usize - 1;
        let blur = self.random.random_range(-1.0..1.0) / wave.span;
        // A squared or rectified wave shows at twice its frequency, as does a strong overtone.
        let harmonic = if self.chance(0.25) { 2.0 } else { 1.0 };
        let frequency = (wave.peaks[rank.min(wave.peaks.len() - 1)] + blur) / harmonic;
        Want::Change {
            by: frequency * self.change(wave.carrier),
            level,
        }
    }

    /// Each side comes with its sign in the sum.
    fn settle_sum(&mut self, mut sides: [(usize, f64); 2], want: Want) {
        if sides.iter().any(|(step, _)| self.has_linear(*step)) {
            for (step, sign) in sides {
                self.settle(step, want.times(sign));
            }
            return;
        }
        // The side with less freedom goes first, and the other is made to suit it.
        sides.sort_by_key(|(step, _)| {
            (
                self.is_scalable(*step),
                self.is_open(*step),
                !self.varies(*step),
            )
        });
        let [(first, first_sign), (second, sign)] = sides;
        let first_was_scalable = self.is_scalable(first);
        let share = if matches!(want, Want::Value(_)) {
            self.random.random()
        } else {
            1.0
        };
        self.settle(first, want.times(first_sign * share));
        let is_shift = self.varies(first) && !self.varies(second);
        let known = |guesser: &Self, row| first_sign * guesser.at(first, row);
        let wanted = match want {
            Want::Change { level, .. } if is_shift && first_was_scalable => {
                Want::Value(level - known(self, self.anchor))
            }
            Want::Change { by, level } if self.varies(second) => {
                let by = if self.varies(first) {
                    by * self.sign(0.5) * self.between(0.01, 1.0)
                } else {
                    by
                };
                Want::Change { by, level }
            }
            Want::Value(value) if first_was_scalable || self.chance(0.3) => {
                Want::Value(value - known(self, self.probe))
            }
            _ if is_shift && self.chance(if sign == first_sign { 0.25 } else { 0.9 }) => {
                Want::Value(-first_sign * self.location(first))
            }
            _ => Want::Value(
                known(self, self.probe)
                    * sign
                    * first_sign
                    * self.sign(0.85)
                    * self.between(0.2, 5.0),
            ),
        };
        self.settle(second, wanted.times(sign));
    }

    /// A value that `step` takes in the data, or one just beyond them, as a pole or an onset needs.
    fn location(&mut self, step: usize) -> f64 {
        if self.chance(0.8) {
            self.pick_rows();
            return self.at(step, self.anchor)
                + 0.1 * self.random.random_range(-1.0..1.0) * self.change(step);
        }
        let ends = [0, self.problem.rows() - 1].map(|row| self.at(step, row));
        let near = usize::from(self.chance(0.5));
        ends[near] + (ends[near] - ends[1 - near]) * self.between(1e-3, 3.0)
    }

    /// Each factor comes with its power: 1, or -1 for a divisor.
    fn settle_product(&mut self, mut factors: [(usize, i32); 2], want: Want) {
        if factors.iter().any(|(step, _)| self.has_linear(*step)) {
            factors.sort_by_key(|(step, _)| self.is_scalable(*step));
            for (step, _) in factors {
                self.settle(step, Want::Anything);
            }
            return;
        }
        factors.sort_by_key(|(step, _)| (self.is_scalable(*step), self.is_open(*step)));
        let [(first, first_power), (second, power)] = factors;
        self.settle(first, Want::Anything);
        let known = |row| self.at(first, row).powi(first_power);
        let wanted = match want {
            Want::Change { by, .. } if self.varies(first) && !self.varies(second) => {
                Want::Value(by / (known(self.probe) - known(self.anchor)))
            }
            _ => want.times(1.0 / known(self.probe)),
        };
        self.settle(second, wanted.raised(f64::from(power)));
    }

    fn settle_power(&mut self, base: usize, exponent: usize, want: Want) {
        if self.varies(exponent) && !self.varies(base) {
            // `b**x` is `exp(log(b)*x)`.
            let growth = self.argument(Function::Exp, exponent, want);
            if self.is_open(exponent) {
                let guess = self.between(1.5, 10.0);
                self.settle(base, Want::Value(guess));
                return self.settle(exponent, growth.times(1.0 / self.at(base, 0).ln()));
            }
            let rate = self.sign(0.5) * self.between(0.1, 5.0) / self.change(exponent);
            return self.settle(base, Want::Value(rate.exp()));
        }
        let guess = self.sign(0.7) * self.between(0.25, 6.0);
        self.settle(exponent, Want::Value(guess));
        let want = match want {
            Want::Anything if self.varies(base) && self.is_scalable(base) => Want::Value(1.0),
            _ => want.raised(1.0 / self.at(exponent, self.probe)),
        };
        self.settle(base, want);
    }

    /// The anchor favours rows that are badly explained. The probe may be its neighbour or far away,
    /// so narrow features are tried as often as broad ones.
    fn pick_rows(&mut self) {
        let last = self.problem.rows() - 1;
        self.anchor = if self.chance(0.6) {
            let mark = self.random.random::<f64>() * self.interest[last];
            self.interest
                .partition_point(|total| *total < mark)
                .min(last)
        } else {
            self.random.random_range(0..=last)
        };
        for _ in 0..8 {
            let distance = self.between(1.0, 2.0 * last as f64 + 1.0) as usize;
            self.probe = if self.chance(0.5) {
                (self.anchor + distance).min(last)
            } else {
                self.anchor.saturating_sub(distance)
            };
            if self
                .problem
                .columns
                .iter()
                .all(|column| column[self.probe] != column[self.anchor])
            {
                break;
            }
        }
    }

    /// Whether the parameters still to be drawn can give `step` any size.
    fn is_scalable(&self, step: usize) -> bool {
        self.is_open(step)
            && match self.problem.program.steps[step] {
                Step::Parameter(_) => true,
                Step::Negate(inner) | Step::Call(Function::Sqrt | Function::Abs, inner) => {
                    self.is_scalable(inner)
                }
                Step::Binary(Operator::Power, base, exponent) => {
                    !self.varies(exponent) && self.is_scalable(base)
                }
                Step::Binary(Operator::Add | Operator::Subtract, a, b) => {
                    self.is_scalable(a) && self.is_scalable(b)
                }
                Step::Binary(_, a, b) => self.is_scalable(a) || self.is_scalable(b),
                _ => false,
            }
    }

    fn is_open(&self, step: usize) -> bool {
        self.problem.program.parameters[step]
            .iter()
            .any(|parameter| self.values[*parameter].is_nan())
    }

    fn has_linear(&self, step: usize) -> bool {
        self.problem.program.parameters[step]
            .iter()
            .any(|parameter| self.problem.linear.contains(parameter))
    }

    fn varies(&self, step: usize) -> bool {
        self.problem.program.varies[step]
    }

    fn at(&self, step: usize, row: usize) -> f64 {
        self.problem.at(step, &self.values, row)
    }

    fn change(&self, step: usize) -> f64 {
        self.at(step, self.probe) - self.at(step, self.anchor)
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    fn sign(&mut self, chance_of_plus: f64) -> f64 {
        if self.chance(chance_of_plus) {
            1.0
        } else {
            -1.0
        }
    }

    /// Evenly spread in the logarithm.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.random.random())
    }
}

impl Want {
    fn times(self, factor: f64) -> Want {
        match self {
            Want::Anything => self,
            Want::Value(value) => Want::Value(value * factor),
            Want::Change { by, level } => Want::Change {
                by: by * factor,
                level: level * factor,
            },
        }
    }

    /// Only a reciprocal keeps the sign: a root is taken of the size.
    fn raised(self, power: f64) -> Want {
        match self {
            Want::Value(value) | Want::Change { by: value, .. } if power != 1.0 => {
                Want::Value(if power == -1.0 {
                    1.0 / value
                } else {
                    value.abs().powf(power)
                })
            }
            _ => self,
        }
    }
}
