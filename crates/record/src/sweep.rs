//! A call over a grid of inputs. An input's name may be a path, such as `bodies.0.mass`.

use serde_json::{Value, json};

use crate::{Call, Fields};

/// With the inputs' own nesting, this stays within the depth to which a log's JSON is read.
const MAX_PATH_PARTS: usize = 32;

impl Call {
    /// A sweep's points are recorded in one event, which must have room for them.
    pub const MAX_SWEEP_BYTES: usize = 128 << 20;

    /// How many jobs it makes.
    pub fn points(&self) -> usize {
        let sizes = self.sweep.values().map(Vec::len);
        sizes.fold(1, usize::saturating_mul)
    }

    /// About how much JSON its points make together.
    pub fn expanded_bytes(&self) -> usize {
        let shared = json!([self.capability, self.inputs, self.artifacts]);
        let own = self.sweep.iter().map(|(path, values)| {
            let all: usize = values.iter().map(|it| it.to_string().len()).sum();
            path.len() + all.div_ceil(values.len().max(1))
        });
        (shared.to_string().len() + own.sum::<usize>()).saturating_mul(self.points())
    }

    /// One call for each point of the grid, the last name changing fastest. None if a path leads
    /// nowhere, or the points are too large.
    pub fn expanded(&self) -> Option<Vec<Self>> {
        let is_too_long = |path: &String| path.split('.').count() > MAX_PATH_PARTS;
        if self.sweep.keys().any(is_too_long) || self.expanded_bytes() > Self::MAX_SWEEP_BYTES {
            return None;
        }
        let mut calls = vec![Self {
            sweep: Default::default(),
            ..self.clone()
        }];
        for (path, values) in &self.sweep {
            let along = |call: &Self| {
                values
                    .iter()
                    .map(|it| call.with(path, it))
                    .collect::<Vec<_>>()
            };
            calls = calls.iter().flat_map(along).collect::<Option<_>>()?;
        }
        Some(calls)
    }

    /// The input at a path.
    pub fn input(&self, path: &str) -> Option<&Value> {
        let mut steps = path.split('.');
        let first = self.inputs.get(steps.next()?)?;
        steps.try_fold(first, |it, step| {
            it.get(step).or_else(|| it.get(step.parse::<usize>().ok()?))
        })
    }

    fn with(&self, path: &str, value: &Value) -> Option<Self> {
        let mut inputs = Value::Object(self.inputs.to_fields());
        let place = path
            .split('.')
            .try_fold(&mut inputs, |within, step| match within {
                Value::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
                Value::Object(fields) => {
                    Some(fields.entry(step).or_insert_with(|| Fields::new().into()))
                }
                _ => None,
            })?;
        place.clone_from(value);
        let inputs = std::mem::take(inputs.as_object_mut()?).into();
        Some(Self {
            inputs,
            ..self.clone()
        })
    }
}
