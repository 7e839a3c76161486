//! The curves that a term may be bent by, each a function of some product of powers.

use super::expression::{Base, Factor, Number, Sum, Term, fixed};
use crate::data::extent;
use crate::formula::Function;

/// With `u = rate*(product - origin)`. All but the exponentials get a free power.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// `exp(u)`
    Exponential,
    /// `exp(u²)`
    Bell,
    /// `1 + u`
    Above,
    /// `1 - u` or `u - 1`
    Below,
    /// `1 + u²`
    Peak,
    /// `1 - exp(-u)`
    Rise,
    /// `exp(u) - 1`
    Growth,
    /// `1 + exp(u)`
    Step,
    /// `log(1 + u)`
    SoftLog,
    /// `log(1 - u)`
    Depletion,
    /// `exp(u) + exp(-u)`
    Valley,
    /// `u`, which changes sign
    Line,
    /// `f(u)`
    Of(Function),
}

/// As often as each is to be tried.
pub(super) const SHAPES: [Shape; 27] = {
    use Shape::*;
    [
        Exponential,
        Exponential,
        Exponential,
        Above,
        Above,
        Above,
        Above,
        Above,
        Below,
        Below,
        Below,
        Bell,
        Peak,
        Rise,
        Rise,
        Growth,
        Step,
        Step,
        SoftLog,
        Depletion,
        Valley,
        Line,
        Of(Function::Log),
        Of(Function::Tanh),
        Of(Function::Sin),
        Of(Function::Cos),
        Of(Function::Atan),
    ]
};

/// A shape, stretched and shifted to lie over the data.
#[derive(Clone, Copy)]
pub(super) struct Curve {
    shape: Shape,
    rate: f64,
    origin: f64,
    /// Whether `Below` is `u - 1`, or `Of(Log)` is of `1/product`.
    is_flipped: bool,
}

impl Shape {
    /// The powers that it is usually met with. For the exponentials they stand for the rate.
    pub fn powers(self) -> &'static [f64] {
        match self {
            Shape::Exponential => &[-30.0, -10.0, -4.0, -1.5, 1.5, 5.0],
            Shape::Bell => &[-100.0, -25.0, -6.0],
            Shape::Above | Shape::Below => &[-1.0, -1.0, -2.0, 0.5, -0.5],
            Shape::Peak => &[-1.0, -0.5, 0.5],
            Shape::Growth | Shape::Valley => &[1.0, -1.0],
            Shape::Step => &[-1.0],
            Shape::Rise | Shape::SoftLog | Shape::Depletion | Shape::Line | Shape::Of(_) => &[1.0],
        }
    }

    /// `dice`, each between 0 and 1, say where among the product's `values` the bend lies.
    pub fn over(self, values: &[f64], dice: [f64; 2]) -> Curve {
        let (low, high) = extent(values);
        let most = low.abs().max(high.abs());
        let least = if low > 0.0 {
            low.max(1e-5 * most)
        } else {
            0.02 * most
        };
        let between = |from: f64, to: f64, share: f64| from * (to / from).powf(share);
        let margin = 1.0 + between(0.02, 4.0, dice[0]);
        let is_flipped = dice[1] < 0.35 && low > 0.0;
        let inside = low + dice[0] * (high - low);
        let (rate, origin) = match self {
            Shape::Exponential => (1.0 / most, 0.0),
            Shape::Bell => (1.0 / (high - low), inside),
            Shape::Peak => (between(2.0, 30.0, dice[1]) / (high - low), inside),
            Shape::Step => {
                let steepness = between(3.0, 30.0, (2.0 * dice[1]).fract()) / (high - low);
                (steepness.copysign(dice[1] - 0.5), inside)
            }
            Shape::Below if is_flipped => (margin / low, 0.0),
            Shape::Of(Function::Log) if is_flipped => (margin * high, 0.0),
            Shape::Of(Function::Log) => (margin / low, 0.0),
            Shape::Of(Function::Sin | Function::Cos) => (between(0.5, 6.0, dice[0]) / most, 0.0),
            Shape::Line => (1.0, inside),
            Shape::Valley => (between(0.7, 8.0, dice[0]) / most, 0.0),
            Shape::Below | Shape::Depletion => (1.0 / (most * margin), 0.0),
            Shape::Above if low < 0.0 => (1.0 / (most * margin), 0.0),
            _ => (1.0 / between(0.7 * least, 2.0 * most, dice[0]), 0.0),
        };
        Curve {
            shape: self,
            rate,
            origin,
            is_flipped,
        }
    }
}

impl Curve {
    /// Whether it is a curve only in the exponent, where it has no power but a size.
    pub fn is_exponential(self) -> bool {
        matches!(self.shape, Shape::Exponential | Shape::Bell)
    }

    /// Its values, or for the exponentials their logarithms.
    pub fn at(self, product: f64) -> f64 {
        let u = self.rate * (product - self.origin);
        match self.shape {
            Shape::Exponential => u,
            Shape::Bell => u * u,
            Shape::Above => 1.0 + u,
            Shape::Below => (1.0 - u).abs(),
            Shape::Peak => 1.0 + u * u,
            Shape::Rise => 1.0 - (-u).exp(),
            Shape::Growth => u.exp() - 1.0,
            Shape::Step => 1.0 + u.exp(),
            Shape::Depletion => -(1.0 - u).ln(),
            Shape::Valley => u.exp() + (-u).exp(),
            Shape::Line => u,
            Shape::SoftLog => (1.0 + u).ln(),
            Shape::Of(Function::Log) if self.is_flipped => (self.rate / product).ln(),
            Shape::Of(function) => function.apply(u),
        }
    }

    /// The logarithm of the curve, which is the effect of a small change in its power.
    pub fn log(self, product: f64) -> f64 {
        match self.at(product) {
            value if self.is_exponential() => value,
            0.0 => -20.0,
            value => value.ln(),
        }
    }

    /// The curve of `product` to a `power`, which is its only parameter if it is free.
    pub fn factor(self, product: &[Factor], power: Number) -> Factor {
        let times = |size: f64| Term::new(fixed(size), product);
        let constant = |value: f64| Term::new(fixed(value), []);
        let one_plus = |term: Term| Sum(vec![constant(1.0), term]);
        let exp = |size: f64, rate: f64| {
            Term::new(
                fixed(size),
                [Base::Call(Function::Exp, times(rate).alone()).to(1.0)],
            )
        };
        let line = Base::Group(Sum(vec![times(1.0), constant(-self.origin)]));
        let square = [line.clone().to(2.0)];
        let rate = self.rate;
        let exponential = |term: Term| Base::Call(Function::Exp, term.alone()).to(1.0);
        let base = match self.shape {
            Shape::Exponential => return exponential(Term::new(power.times(fixed(rate)), product)),
            Shape::Bell => return exponential(Term::new(power.times(fixed(rate * rate)), square)),
            Shape::Above => Base::Group(one_plus(times(rate))),
            Shape::Below if self.is_flipped => Base::Group(Sum(vec![constant(-1.0), times(rate)])),
            Shape::Below => Base::Group(one_plus(times(-rate))),
            Shape::Peak => Base::Group(one_plus(Term::new(fixed(rate * rate), square))),
            Shape::Rise => Base::Group(one_plus(exp(-1.0, -rate))),
            Shape::Growth => Base::Group(Sum(vec![constant(-1.0), exp(1.0, rate)])),
            Shape::Step => Base::Group(one_plus(exp((-rate * self.origin).exp(), rate))),
            Shape::Depletion => {
                let log = Base::Call(Function::Log, one_plus(times(-rate)));
                Base::Group(Term::new(fixed(-1.0), [log.to(1.0)]).alone())
            }
            Shape::Valley => Base::Group(Sum(vec![exp(1.0, rate), exp(1.0, -rate)])),
            Shape::Line => line,
            Shape::SoftLog => Base::Call(Function::Log, one_plus(times(rate))),
            Shape::Of(Function::Log) if self.is_flipped => {
                let inverse: Vec<Factor> =
                    product.iter().map(|it| it.raised(fixed(-1.0))).collect();
                Base::Call(Function::Log, Term::new(fixed(rate), inverse).alone())
            }
            Shape::Of(function) => Base::Call(function, times(rate).alone()),
        };
        Factor { base, power }
    }
}
