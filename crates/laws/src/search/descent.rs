//! Levenberg–Marquardt for trials: quick rather than thorough, on the normal equations.

use nalgebra::{DMatrix, DVector};

use super::expression::{Role, Sum};
use super::rows::{Rows, Scale};
use super::vectors::{add_multiple, dot, multiply};

/// A power beyond this is on its way to being an exponential.
const LARGEST_POWER: f64 = 40.0;

/// Some rows, and the scale on which a formula's residuals in them count.
#[derive(Clone, Copy)]
pub(super) struct Bench<'a> {
    pub rows: &'a Rows,
    pub scale: Scale,
}

#[derive(Clone)]
pub(super) struct Fitted {
    pub sum: Sum,
    /// The sum of squared residuals, never below what rounding would leave.
    pub cost: f64,
}

/// A formula's residuals and derivatives, on the scale.
pub(super) struct Tangent {
    pub residuals: Vec<f64>,
    pub slopes: Vec<Vec<f64>>,
    pub cost: f64,
}

/// The cost near a point, as a quadratic in steps of `units`.
pub(super) struct Bowl {
    pub curvature: DMatrix<f64>,
    pub gradient: DVector<f64>,
    pub units: Vec<f64>,
    /// For each parameter, its owner and how much of the owner's effect it had.
    shares: Vec<Option<(usize, f64)>>,
}

impl Bench<'_> {
    pub fn floor(self) -> f64 {
        self.rows.on(self.scale).floor
    }

    pub fn tangent(self, sum: &Sum) -> Option<Tangent> {
        let (values, mut slopes) = sum.values_and_slopes(&self.rows.columns);
        let (residuals, weights) = self.rows.residuals(self.scale, values);
        let cost = Some(dot(&residuals, &residuals)).filter(|cost| cost.is_finite())?;
        for slope in &mut slopes {
            multiply(slope, &weights);
            if !dot(slope, slope).is_finite() {
                let undefined = slope
                    .iter_mut()
                    .filter(|it| !(**it * **it * 1e6).is_finite());
                undefined.for_each(|it| *it = 0.0);
            }
        }
        Some(Tangent {
            residuals,
            slopes,
            cost,
        })
    }

    pub fn descend(self, mut sum: Sum, iterations: usize) -> Option<Fitted> {
        let mut tangent = self.tangent(&sum)?;
        let tolerance = (0.1 / self.rows.len() as f64).min(1e-3);
        let (mut damping, mut left, mut crawls) = (1e-4, iterations, 0);
        let mut cost = tangent.cost;
        'descent: while left > 0 && cost > 1e-4 * self.floor() && crawls < 3 {
            let bowl = Bowl::new(&sum, tangent, true);
            let mut is_first = true;
            tangent = loop {
                let Some(step) = bowl.step(damping).filter(|_| left > 0 && damping < 1e4) else {
                    break 'descent;
                };
                if step.dot(&bowl.gradient) < tolerance * cost {
                    if !is_first || damping <= 1e-10 {
                        break 'descent;
                    }
                    // Damping may hide a long, flat valley.
                    damping *= 1e-3;
                    continue;
                }
                left -= 1;
                let moved = bowl.moved(&sum, &step);
                let next = is_tame(&moved).then(|| self.tangent(&moved)).flatten();
                if let Some(next) = next.filter(|next| next.cost < cost) {
                    crawls = if next.cost > 0.99 * cost {
                        crawls + 1
                    } else {
                        0
                    };
                    (sum, cost) = (moved, next.cost);
                    damping = (damping * if is_first { 0.1 } else { 0.5 }).max(1e-13);
                    break next;
                }
                damping = (damping * 12.0).max(1e-9);
                is_first = false;
            };
        }
        let cost = cost.max(self.floor());
        Some(Fitted { sum, cost })
    }
}

impl Bowl {
    /// With `keep_sizes`, a step in an exponent leaves its term's size as it is, by changing the
    /// coefficient too. That straightens the valley that `c*x**p` has when `x` is far from 1.
    pub fn new(sum: &Sum, tangent: Tangent, keep_sizes: bool) -> Bowl {
        let Tangent {
            residuals,
            mut slopes,
            ..
        } = tangent;
        let mut shares = vec![None; slopes.len()];
        for (index, parameter) in sum.parameters().iter().enumerate().rev() {
            if let Some(owner) = parameter.owner.filter(|_| keep_sizes) {
                let (earlier, rest) = slopes.split_at_mut(index);
                let share = dot(&rest[0], &earlier[owner]) / dot(&earlier[owner], &earlier[owner]);
                if share.is_finite() {
                    add_multiple(&mut rest[0], -share, &earlier[owner]);
                    shares[index] = Some((owner, share));
                }
            }
        }
        let unit =
            |slope: &Vec<f64>| Some(1.0 / dot(slope, slope).sqrt()).filter(|it| it.is_finite());
        let units: Vec<f64> = slopes.iter().map(|it| unit(it).unwrap_or(0.0)).collect();
        let size = slopes.len();
        let mut curvature = DMatrix::identity(size, size);
        for i in 0..size {
            for j in 0..i {
                curvature[(i, j)] = dot(&slopes[i], &slopes[j]) * units[i] * units[j];
                curvature[(j, i)] = curvature[(i, j)];
            }
        }
        let gradient = DVector::from_fn(size, |i, _| dot(&slopes[i], &residuals) * units[i]);
        Bowl {
            curvature,
            gradient,
            units,
            shares,
        }
    }

    pub fn damped(&self, damping: f64) -> Option<nalgebra::Cholesky<f64, nalgebra::Dyn>> {
        let mut matrix = self.curvature.clone();
        (0..self.units.len()).for_each(|i| matrix[(i, i)] += damping);
        matrix.cholesky()
    }

    fn step(&self, damping: f64) -> Option<DVector<f64>> {
        Some(self.damped(damping)?.solve(&self.gradient))
    }

    pub fn moved(&self, sum: &Sum, step: &DVector<f64>) -> Sum {
        let change = |index: usize| step[index] * self.units[index];
        let mut growth = vec![0.0; step.len()];
        for (index, share) in self.shares.iter().enumerate() {
            if let Some((owner, share)) = share {
                growth[*owner] += share * change(index);
            }
        }
        let (mut moved, mut index) = (sum.clone(), 0);
        moved.each_parameter(&mut |number| {
            let keeps = growth[index] == 0.0 || number.value == 0.0;
            let shrink = if keeps {
                1.0
            } else {
                (-growth[index] / number.value).exp()
            };
            number.value = (number.value + change(index)) * shrink;
            index += 1;
        });
        moved
    }
}

fn is_tame(sum: &Sum) -> bool {
    sum.parameters()
        .iter()
        .all(|parameter| match parameter.role {
            Role::Power(_) => parameter.value.abs() < LARGEST_POWER,
            Role::Coefficient { .. } => parameter.value.abs() < 1e150,
        })
}
