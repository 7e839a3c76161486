//! Among parameter values that give the same curve, picks those that a scientist would write:
//! positive widths, frequencies and amplitudes, phases in (-π, π], and like terms in rising order.
//!
//! Each change is simply tried, and kept if the fit is as good as before.

use std::f64::consts::PI;

use super::problem::{Point, Problem};
use super::survey::parts;
use super::waves::angles;

pub(super) fn conventional(problem: &Problem, mut point: Point) -> Point {
    let cost = point.cost;
    let equivalent = |values: Vec<f64>| {
        problem
            .project(values)
            .filter(|other| !problem.improves(cost, other.cost))
    };
    let phases = phases(problem, &point.values);
    let is_phase = |parameter: &usize| phases.iter().any(|(phase, _)| phase == parameter);
    let negatives = |point: &Point| {
        let count = |among: &[usize]| {
            among
                .iter()
                .filter(|p| !is_phase(p) && point.values[**p] < 0.0)
                .count()
        };
        (count(&problem.nonlinear), count(&problem.linear))
    };

    for &parameter in problem
        .nonlinear
        .iter()
        .chain(&problem.linear)
        .filter(|p| !is_phase(p))
    {
        if point.values[parameter] >= 0.0 {
            continue;
        }
        let mut flipped = point.values.clone();
        flipped[parameter] *= -1.0;
        let mut trials = vec![flipped.clone()];
        let mut add = |other: usize, value: f64| {
            trials.push(flipped.clone());
            let last = trials.len() - 1;
            trials[last][other] = value;
        };
        for &other in problem
            .nonlinear
            .iter()
            .filter(|other| **other != parameter)
        {
            add(other, -flipped[other]);
        }
        for &(phase, half_turn) in &phases {
            add(phase, flipped[phase] + half_turn);
            add(phase, flipped[phase] + half_turn / 2.0);
        }
        let better = trials
            .into_iter()
            .filter_map(equivalent)
            .min_by_key(negatives);
        point = better
            .filter(|better| negatives(better) < negatives(&point))
            .unwrap_or(point);
    }

    for &(phase, half_turn) in &phases {
        // Half a turn is a whole period of a squared sine or a tangent.
        for period in [2.0 * half_turn, half_turn] {
            let mut values = point.values.clone();
            values[phase] -= period * (values[phase] / period - 0.5).ceil();
            point = equivalent(values)
                .filter(|other| negatives(other) <= negatives(&point))
                .unwrap_or(point);
        }
    }

    let parts = parts(problem);
    for (index, first) in parts.iter().enumerate() {
        for second in &parts[index + 1..] {
            let are_alike =
                first.len() == second.len() && !first.iter().any(|p| second.contains(p));
            if are_alike && point.values[first[0]] > point.values[second[0]] {
                let mut values = point.values.clone();
                first
                    .iter()
                    .zip(second)
                    .for_each(|(a, b)| values.swap(*a, *b));
                point = equivalent(values).unwrap_or(point);
            }
        }
    }
    point
}

/// The parameters that shift an angle equally in all rows, each with the change that adds π to it.
fn phases(problem: &Problem, values: &[f64]) -> Vec<(usize, f64)> {
    let program = problem.program;
    let mut phases = Vec::new();
    for angle in angles(program) {
        for &parameter in program.parameters[angle]
            .iter()
            .filter(|p| program.is_linear(angle, &[**p]))
        {
            let step = values[parameter].abs().max(1.0);
            let mut moved = values.to_vec();
            moved[parameter] += step;
            let slope =
                |row| (problem.at(angle, &moved, row) - problem.at(angle, values, row)) / step;
            let [first, middle, last] = [0, problem.rows() / 2, problem.rows() - 1].map(slope);
            if (first - middle).abs().max((first - last).abs()) < 1e-9 * first.abs() {
                phases.push((parameter, PI / first.abs()));
            }
        }
    }
    phases
}
