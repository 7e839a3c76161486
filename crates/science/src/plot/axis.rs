//! An axis: its scale, its range and its ticks.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::sample::{extent, quantile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    #[default]
    Auto,
    Linear,
    Log,
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub title: String,
    pub is_log: bool,
    /// Whether ticks fall on whole numbers only.
    whole: bool,
    /// The ends, as logarithms on a log axis.
    low: f64,
    high: f64,
}

pub struct Ticks {
    pub labelled: Vec<(f64, Label)>,
    pub minor: Vec<f64>,
    /// The power of ten that the labels are multiples of.
    pub factor: Option<Label>,
}

pub struct Label {
    pub text: String,
    pub exponent: Option<i32>,
}

impl Scale {
    /// Settles `Auto`: logarithmic for positive values that crowd one end of a linear axis.
    pub fn suited_to(self, values: &[f64]) -> Self {
        if self != Self::Auto {
            return self;
        }
        let (least, most) = extent(values);
        let median = quantile(&mut values.to_vec(), 0.5);
        let crowded = median - least < 0.17 * (most - least);
        let spread = (median / least).ln() > 0.2 * (most / least).ln();
        if least > 0.0 && most >= 20.0 * least && crowded && spread {
            Self::Log
        } else {
            Self::Linear
        }
    }
}

impl Axis {
    /// An axis that holds `values`, with a margin. A log axis passes over those it cannot show.
    pub fn new(title: &str, scale: Scale, values: &[f64]) -> Self {
        let is_log = scale.suited_to(values) == Scale::Log;
        let placed = values
            .iter()
            .map(|&it| if is_log { it.log10() } else { it });
        let placed: Vec<f64> = placed.filter(|it| it.abs() < 1e300).collect();
        let (least, most) = extent(if placed.is_empty() { &[0.0] } else { &placed });
        let size = least.abs().max(most.abs());
        let margin = match most - least {
            span if span > size * 1e-12 && span > 1e-290 => 0.05 * span,
            _ if is_log || size < 1e-280 => 1.0,
            _ => 0.1 * size,
        };
        Self {
            title: title.to_owned(),
            is_log,
            whole: false,
            low: least - margin,
            high: most + margin,
        }
    }

    /// A linear axis with ticks on whole numbers.
    pub fn of_counts(title: &str, values: &[f64]) -> Self {
        Self {
            whole: true,
            ..Self::new(title, Scale::Linear, values)
        }
    }

    /// Widened to hold these values too, but by at most half on either side.
    pub fn holding(self, values: &[f64]) -> Self {
        let (least, most) = extent(values);
        let span = self.high - self.low;
        Self {
            low: self.low + span * (self.share(least) - 0.02).clamp(-0.5, 0.0),
            high: self.low + span * (self.share(most) + 0.02).clamp(1.0, 1.5),
            ..self
        }
    }

    pub fn starting_at_zero(self) -> Self {
        Self { low: 0.0, ..self }
    }

    pub fn centred_on_zero(self) -> Self {
        let high = self.high.max(-self.low);
        Self {
            low: -high,
            high,
            ..self
        }
    }

    /// How far along the axis a value lies: 0 at one end, 1 at the other.
    pub fn share(&self, value: f64) -> f64 {
        let placed = match self.is_log {
            true if value <= 0.0 => f64::NEG_INFINITY,
            true => value.log10(),
            false => value,
        };
        (placed - self.low) / (self.high - self.low)
    }

    /// `steps + 1` values from `first` to `last`, evenly spaced as drawn.
    pub fn steps(&self, (first, last): (f64, f64), steps: usize) -> Vec<f64> {
        let between = |share: f64| match self.is_log {
            true => first.powf(1.0 - share) * last.powf(share),
            false => first * (1.0 - share) + last * share,
        };
        let shares = (0..=steps).map(|step| step as f64 / steps as f64);
        shares.map(between).collect()
    }

    /// At most `most` labelled ticks.
    pub fn ticks(&self, most: usize) -> Ticks {
        match self.is_log {
            true if self.high - self.low >= 1.0 => self.log_ticks(most),
            true => round_ticks(10f64.powf(self.low), 10f64.powf(self.high), most, false),
            false => round_ticks(self.low, self.high, most, self.whole),
        }
    }

    fn log_ticks(&self, most: usize) -> Ticks {
        let decades = self.high - self.low;
        let every = (decades / most as f64).ceil() as i32;
        let digits: &[u8] = if decades < 2.6 { &[1, 2, 5] } else { &[1] };
        let plain = self.low > -4.0 && self.high < 6.0;
        let (mut labelled, mut minor) = (Vec::new(), Vec::new());
        for power in self.low.floor() as i32..=self.high.floor() as i32 {
            for digit in 1..=9 {
                let value = f64::from(digit) * 10f64.powi(power);
                if !(0.0..=1.0).contains(&self.share(value)) {
                    continue;
                }
                if digits.contains(&digit) && power % every == 0 {
                    let label = match digit {
                        _ if plain => Label::decimal(value, -power),
                        1 => Label::power("", power),
                        _ => Label::power(&format!("{digit}×"), power),
                    };
                    labelled.push((value, label));
                } else if every == 1 {
                    minor.push(value);
                }
            }
        }
        Ticks {
            labelled,
            minor,
            factor: None,
        }
    }
}

impl Ticks {
    /// The longest label, in characters.
    pub fn widest(&self) -> usize {
        let width = |label: &Label| label.text.chars().count() + label.exponent.map_or(0, |_| 2);
        let widths = self.labelled.iter().map(|(_, label)| width(label));
        widths.max().unwrap_or(0)
    }
}

impl Label {
    fn decimal(value: f64, decimals: i32) -> Self {
        // Adding zero turns −0 into 0.
        let text = format!("{:.*}", decimals.max(0) as usize, value + 0.0);
        Self {
            text: text.replace('-', "−"),
            exponent: None,
        }
    }

    fn power(times: &str, exponent: i32) -> Self {
        Self {
            text: format!("{times}10"),
            exponent: Some(exponent),
        }
    }
}

/// Ticks at multiples of 1, 2 or 5 times a power of ten.
fn round_ticks(low: f64, high: f64, most: usize, whole: bool) -> Ticks {
    // The generator compares with an absolute epsilon, so it is given a span of ordinary size.
    let unit = 10f64.powf((high - low).log10().floor() - 2.0);
    let points = RangedCoordf64::from(0.0..(high - low) / unit).key_points(most.max(4));
    let step = points.get(1).map_or(100.0, |second| second.round()) * unit;
    let step = if whole { step.max(1.0) } else { step };

    let size = low.abs().max(high.abs());
    let factored = size < 1e-3 || (size >= 1e6 && step >= 1e3);
    let exponent = if factored { size.log10().floor() } else { 0.0 };
    let decimals = (exponent - (step.log10() + 1e-9).floor()) as i32;
    let tick = |multiple: i64| {
        let value = multiple as f64 * step;
        (
            value,
            Label::decimal(value / 10f64.powf(exponent), decimals),
        )
    };
    let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
    Ticks {
        labelled: multiples.map(tick).collect(),
        minor: Vec::new(),
        factor: factored.then(|| Label::power("×", exponent as i32)),
    }
}
