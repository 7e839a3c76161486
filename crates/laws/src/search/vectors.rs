//! The loops that the search spends its time in, on the widest registers that the processor has.
//! Sums are taken in one fixed order, so their width does not change a result.

use std::sync::LazyLock;

use pulp::{Arch, Simd, WithSimd};

static PROCESSOR: LazyLock<Arch> = LazyLock::new(Arch::new);
const LANES: usize = 16;

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    PROCESSOR.dispatch(Dot(a, b))
}

/// Replaces each of `values` by `operation` of it and its partner in `others`.
pub(super) fn update(values: &mut [f64], others: &[f64], operation: impl Fn(f64, f64) -> f64) {
    PROCESSOR.dispatch(Update(values, others, operation));
}

pub(super) fn multiply(values: &mut [f64], by: &[f64]) {
    update(values, by, |a, b| a * b);
}

pub(super) fn add_multiple(values: &mut [f64], times: f64, of: &[f64]) {
    update(values, of, move |a, b| a + times * b);
}

pub(super) fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut product = a.to_vec();
    multiply(&mut product, b);
    product
}

pub(super) fn mapped(values: &[f64], function: impl Fn(f64) -> f64) -> Vec<f64> {
    values.iter().map(|value| function(*value)).collect()
}

struct Dot<'a>(&'a [f64], &'a [f64]);

impl WithSimd for Dot<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let ((a, rest_a), (b, rest_b)) = (self.0.as_chunks::<LANES>(), self.1.as_chunks::<LANES>());
        let mut lanes = [simd.splat_f64s(0.0); LANES];
        let lanes = &mut lanes[..LANES / S::F64_LANES];
        for (a, b) in a.iter().zip(b) {
            let (a, b) = (S::as_simd_f64s(a).0, S::as_simd_f64s(b).0);
            for (lane, (a, b)) in lanes.iter_mut().zip(a.iter().zip(b)) {
                *lane = simd.add_f64s(*lane, simd.mul_f64s(*a, *b));
            }
        }
        let lanes: &[f64] = pulp::bytemuck::cast_slice(lanes);
        let quarter = |i: usize| (lanes[i] + lanes[i + 4]) + (lanes[i + 8] + lanes[i + 12]);
        let rest: f64 = rest_a.iter().zip(rest_b).map(|(a, b)| a * b).sum();
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3)) + rest
    }
}

struct Update<'a, F>(&'a mut [f64], &'a [f64], F);

impl<F: Fn(f64, f64) -> f64> WithSimd for Update<'_, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        for (value, other) in self.0.iter_mut().zip(self.1) {
            *value = (self.2)(*value, *other);
        }
    }
}
