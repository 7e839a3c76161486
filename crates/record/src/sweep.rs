//! A call over a grid of inputs. An input's name may be a path, such as `bodies.0.mass`.

use serde_json::Value;

use crate::{Call, Fields};

impl Call {
    /// How many jobs it makes.
    pub fn points(&self) -> usize {
        let sizes = self.sweep.values().map(Vec::len);
        sizes.fold(1, usize::saturating_mul)
    }

    /// One call for each point of the grid, the last name changing fastest. None if a path leads
    /// nowhere.
    pub fn expanded(&self) -> Option<Vec<Self>> {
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
        let mut inputs = Value::Object(self.inputs.clone());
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
        let inputs = std::mem::take(inputs.as_object_mut()?);
        Some(Self {
            inputs,
            ..self.clone()
        })
    }
}
