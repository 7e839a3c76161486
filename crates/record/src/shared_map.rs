//! A small map for what a run keeps of every step.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::Fields;

/// Immutable, sorted by name, and shared by its clones. A `BTreeMap` would take over 600 bytes
/// for one entry, in each of a step's plan, decision and job.
#[derive(Clone, PartialEq)]
pub struct SharedMap<V = Value>(Arc<[(String, V)]>);

impl<V> SharedMap<V> {
    pub fn get(&self, name: &str) -> Option<&V> {
        let place = self.0.binary_search_by(|it| it.0.as_str().cmp(name));
        place.ok().map(|place| &self.0[place].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &V)> {
        self.0.iter().map(|(name, value)| (name, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.0.iter().map(|it| &it.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<V: Clone> SharedMap<V> {
    pub fn entries(&self) -> impl Iterator<Item = (String, V)> {
        self.0.iter().cloned()
    }

    /// A copy with these entries added or replaced.
    pub fn with(&self, entries: impl IntoIterator<Item = (String, V)>) -> Self {
        self.entries().chain(entries).collect()
    }
}

impl SharedMap {
    pub fn to_fields(&self) -> Fields {
        self.entries().collect()
    }
}

impl<V> Default for SharedMap<V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<V> From<BTreeMap<String, V>> for SharedMap<V> {
    fn from(map: BTreeMap<String, V>) -> Self {
        Self(map.into_iter().collect())
    }
}

impl From<Fields> for SharedMap {
    fn from(fields: Fields) -> Self {
        fields.into_iter().collect()
    }
}

impl<V> FromIterator<(String, V)> for SharedMap<V> {
    fn from_iter<I: IntoIterator<Item = (String, V)>>(entries: I) -> Self {
        BTreeMap::from_iter(entries).into()
    }
}

impl Index<&str> for SharedMap {
    type Output = Value;

    /// Null where there is no such entry, as in a `Value`.
    fn index(&self, name: &str) -> &Value {
        self.get(name).unwrap_or(&Value::Null)
    }
}

impl<V: fmt::Debug> fmt::Debug for SharedMap<V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<V: Serialize> Serialize for SharedMap<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for SharedMap<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(Self::from)
    }
}
