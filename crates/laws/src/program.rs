//! A formula compiled to a flat list of steps, which run over blocks of rows.
//!
//! Repeated subexpressions become one step, steps that use no column are computed once per block,
//! and derivatives come from one backward pass.

use std::ops::Range;

use rayon::prelude::*;

use crate::formula::{Function, Node, Operator};

/// Rows per pass: few enough for a typical formula's values to stay in the cache.
pub(crate) const BLOCK: usize = 512;

/// Operands are indices of earlier steps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    /// The bits of an `f64`, so that 0 and -0 stay apart.
    Number(u64),
    Column(usize),
    Parameter(usize),
    Negate(usize),
    Binary(Operator, usize, usize),
    Call(Function, usize),
}

pub(crate) struct Program {
    pub steps: Vec<Step>,
    /// For each step, whether it depends on a column.
    pub varies: Vec<bool>,
    /// For each step, the parameters that it depends on, in order of appearance.
    pub parameters: Vec<Vec<usize>>,
}

/// Every step's values over one block of rows.
#[derive(Default)]
pub(crate) struct Trace {
    values: Vec<f64>,
    rows: usize,
}

impl Trace {
    pub fn of(&self, step: usize) -> &[f64] {
        &self.values[step * self.rows..][..self.rows]
    }
}

impl Step {
    pub fn operands(self) -> impl Iterator<Item = usize> {
        let operands = match self {
            Step::Negate(inner) | Step::Call(_, inner) => [Some(inner), None],
            Step::Binary(_, left, right) => [Some(left), Some(right)],
            _ => [None, None],
        };
        operands.into_iter().flatten()
    }
}

impl Program {
    /// A name that is in neither list evaluates to NaN.
    pub fn compile(root: &Node, columns: &[&str], parameters: &[&str]) -> Program {
        let mut program = Program {
            steps: Vec::new(),
            varies: Vec::new(),
            parameters: Vec::new(),
        };
        program.add(root, columns, parameters);
        program
    }

    pub fn root(&self) -> usize {
        self.steps.len() - 1
    }

    /// The value of `step` in every row.
    pub fn evaluate(
        &self,
        step: usize,
        columns: &[&[f64]],
        parameters: &[f64],
        rows: usize,
    ) -> Vec<f64> {
        let mut result = vec![0.0; rows];
        let fill = |trace: &mut Trace, (block, out): (usize, &mut [f64])| {
            self.run(
                columns,
                parameters,
                block * BLOCK..block * BLOCK + out.len(),
                trace,
            );
            out.copy_from_slice(trace.of(step));
        };
        if rows <= 16 * BLOCK {
            let mut trace = Trace::default();
            result
                .chunks_mut(BLOCK)
                .enumerate()
                .for_each(|block| fill(&mut trace, block));
        } else {
            result
                .par_chunks_mut(BLOCK)
                .enumerate()
                .for_each_init(Trace::default, fill);
        }
        result
    }

    /// The value of `step` in one row.
    pub fn at(&self, step: usize, columns: &[&[f64]], parameters: &[f64], row: usize) -> f64 {
        let at = |step| self.at(step, columns, parameters, row);
        match self.steps[step] {
            Step::Number(bits) => f64::from_bits(bits),
            Step::Column(column) => columns[column][row],
            Step::Parameter(parameter) => parameters[parameter],
            Step::Negate(inner) => -at(inner),
            Step::Binary(operator, left, right) => operator.apply(at(left), at(right)),
            Step::Call(function, inner) => function.apply(at(inner)),
        }
    }

    /// Runs all steps over a block of at least one row.
    pub fn run(
        &self,
        columns: &[&[f64]],
        parameters: &[f64],
        block: Range<usize>,
        trace: &mut Trace,
    ) {
        let rows = block.len();
        trace.rows = rows;
        trace.values.resize(self.steps.len() * rows, 0.0);
        for (index, step) in self.steps.iter().enumerate() {
            let (earlier, rest) = trace.values.split_at_mut(index * rows);
            let of = |step: usize| &earlier[step * rows..][..rows];
            let out = &mut rest[..if self.varies[index] { rows } else { 1 }];
            match *step {
                Step::Number(bits) => out[0] = f64::from_bits(bits),
                Step::Parameter(parameter) => out[0] = parameters[parameter],
                Step::Column(column) => out.copy_from_slice(&columns[column][block.clone()]),
                Step::Negate(inner) => combine(out, of(inner), of(inner), |x, _| -x),
                Step::Call(function, inner) => {
                    combine(out, of(inner), of(inner), |x, _| function.apply(x))
                }
                // One loop for each operator, so that each is vectorised.
                Step::Binary(operator, a, b) => match operator {
                    Operator::Add => combine(out, of(a), of(b), |a, b| a + b),
                    Operator::Subtract => combine(out, of(a), of(b), |a, b| a - b),
                    Operator::Multiply => combine(out, of(a), of(b), |a, b| a * b),
                    Operator::Divide => combine(out, of(a), of(b), |a, b| a / b),
                    Operator::Power => {
                        combine(out, of(a), of(b), |a, b| Operator::Power.apply(a, b))
                    }
                },
            }
            if !self.varies[index] {
                let value = rest[0];
                rest[..rows].fill(value);
            }
        }
    }

    /// The derivatives of the formula by the `wanted` parameters, one column after another.
    /// Where one is undefined, as that of `x**n` by `n` at `x = 0`, it is given as zero.
    pub fn derivatives(&self, trace: &Trace, wanted: &[usize], out: &mut [f64]) {
        let rows = trace.rows;
        let matters = |step: usize| self.parameters[step].iter().any(|p| wanted.contains(p));
        let mut slopes = vec![0.0; self.steps.len() * rows];
        slopes[self.root() * rows..].fill(1.0);
        for (index, &step) in self
            .steps
            .iter()
            .enumerate()
            .rev()
            .filter(|(index, _)| matters(*index))
        {
            let (earlier, rest) = slopes.split_at_mut(index * rows);
            let (outer, value) = (&rest[..rows], trace.of(index));
            if let Step::Parameter(parameter) = step {
                let column = wanted.iter().take_while(|p| **p != parameter).count();
                let out = &mut out[column * rows..][..rows];
                combine(out, outer, outer, |slope, _| {
                    if slope.is_finite() { slope } else { 0.0 }
                });
            }
            for (side, operand) in step
                .operands()
                .enumerate()
                .filter(|(_, operand)| matters(*operand))
            {
                let inner = &mut earlier[operand * rows..][..rows];
                let x = trace.of(operand);
                match step {
                    Step::Call(function, _) => {
                        chain(inner, outer, x, value, |x, v| function.slope(x, v))
                    }
                    Step::Binary(operator, a, b) => {
                        let (a, b) = (trace.of(a), trace.of(b));
                        match (operator, side) {
                            (Operator::Add, _) | (Operator::Subtract, 0) => {
                                chain(inner, outer, a, b, |_, _| 1.0)
                            }
                            (Operator::Subtract, _) => chain(inner, outer, a, b, |_, _| -1.0),
                            (Operator::Multiply, 0) => chain(inner, outer, a, b, |_, b| b),
                            (Operator::Multiply, _) => chain(inner, outer, a, b, |a, _| a),
                            (Operator::Divide, 0) => chain(inner, outer, a, b, |_, b| 1.0 / b),
                            (Operator::Divide, _) => chain(inner, outer, value, b, |v, b| -v / b),
                            (Operator::Power, 0) => chain(inner, outer, a, b, |a, b| {
                                if b == 2.0 {
                                    2.0 * a
                                } else {
                                    b * a.powf(b - 1.0)
                                }
                            }),
                            (Operator::Power, _) => chain(inner, outer, value, a, |v, a| {
                                if v == 0.0 { 0.0 } else { v * a.ln() }
                            }),
                        }
                    }
                    _ => chain(inner, outer, x, x, |_, _| -1.0),
                }
            }
        }
    }

    /// Whether `step` is a constant plus multiples of these parameters.
    pub fn is_linear(&self, step: usize, parameters: &[usize]) -> bool {
        let free = |step: usize| !self.parameters[step].iter().any(|p| parameters.contains(p));
        let linear = |step| self.is_linear(step, parameters);
        free(step)
            || match self.steps[step] {
                Step::Parameter(_) => true,
                Step::Negate(inner) => linear(inner),
                Step::Binary(Operator::Add | Operator::Subtract, a, b) => linear(a) && linear(b),
                Step::Binary(Operator::Multiply, a, b) if free(a) => linear(b),
                Step::Binary(Operator::Multiply | Operator::Divide, a, b) => free(b) && linear(a),
                _ => false,
            }
    }

    fn add(&mut self, node: &Node, columns: &[&str], parameters: &[&str]) -> usize {
        let mut add = |node| self.add(node, columns, parameters);
        let step = match node {
            Node::Number(value) => Step::Number(value.to_bits()),
            Node::Pi => Step::Number(std::f64::consts::PI.to_bits()),
            Node::Name(name) => {
                let among = |names: &[&str]| names.iter().position(|known| known == name);
                (among(columns).map(Step::Column))
                    .or(among(parameters).map(Step::Parameter))
                    .unwrap_or(Step::Number(f64::NAN.to_bits()))
            }
            Node::Negate(inner) => Step::Negate(add(inner)),
            Node::Binary(operator, left, right) => Step::Binary(*operator, add(left), add(right)),
            Node::Call(function, inner) => Step::Call(*function, add(inner)),
        };
        if let Some(index) = self.steps.iter().position(|known| *known == step) {
            return index;
        }
        let mut uses = if let Step::Parameter(parameter) = step {
            vec![parameter]
        } else {
            Vec::new()
        };
        for parameter in step
            .operands()
            .flat_map(|operand| &self.parameters[operand])
        {
            if !uses.contains(parameter) {
                uses.push(*parameter);
            }
        }
        let varies =
            matches!(step, Step::Column(_)) || step.operands().any(|operand| self.varies[operand]);
        self.steps.push(step);
        self.varies.push(varies);
        self.parameters.push(uses);
        self.root()
    }
}

#[inline(always)]
fn combine(out: &mut [f64], a: &[f64], b: &[f64], operation: impl Fn(f64, f64) -> f64) {
    for (out, (a, b)) in out.iter_mut().zip(a.iter().zip(b)) {
        *out = operation(*a, *b);
    }
}

/// The chain rule: adds `outer` times the local slope to `inner`.
#[inline(always)]
fn chain(inner: &mut [f64], outer: &[f64], a: &[f64], b: &[f64], slope: impl Fn(f64, f64) -> f64) {
    for ((inner, outer), (a, b)) in inner.iter_mut().zip(outer).zip(a.iter().zip(b)) {
        *inner += outer * slope(*a, *b);
    }
}
