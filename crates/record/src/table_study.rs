//! The part of a contract that says which cells of a table a study is about. It holds no cell.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Digest;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TableStudy {
    /// The input's name, and so the name of the artifact that holds the working rows.
    pub input: String,
    /// A digest of the table's numbers, however they were saved. The split follows from it, and
    /// looks are counted by it.
    pub sha256: Digest,
    pub target: Variable,
    /// How many values the target takes in the working rows, if they are few enough to be classes.
    pub classes: Option<usize>,
    pub features: Vec<Variable>,
    /// Whether the result is to be a trained predictor, whose features may hold text and gaps.
    #[serde(default)]
    pub predictor: bool,
    /// Whether the target's values are classes, to be told apart.
    #[serde(default)]
    pub classify: bool,
    /// The target's error bars: weights, never a feature.
    pub uncertainty: Option<Variable>,
    /// The person's own formula, over the features' names.
    pub formula: Option<String>,
    pub start: BTreeMap<String, f64>,
    pub holdout: Holdout,
    pub rows: RowCounts,
    pub left_out_columns: Vec<LeftOutColumn>,
    pub left_out_rows: Vec<LeftOutRows>,
    /// What was decided in reading the file, as sentences: the sheet, a units row, a decimal comma.
    pub notes: Vec<String>,
}

/// A column in use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Variable {
    /// A safe identifier: its name in formulas and in clean tables.
    pub name: String,
    /// As the person wrote it, with its unit: `Body Mass (g)`.
    pub label: String,
    pub unit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Holdout {
    Random,
    /// Whole groups of rows that share this column's value.
    Group {
        column: String,
    },
    /// The last rows in this column's order.
    Order {
        column: String,
    },
    /// A separate, private file.
    File {
        input: String,
    },
    /// Each fold is sealed in turn while the whole search is repeated on the others.
    CrossValidation {
        folds: usize,
        group_by: Option<String>,
    },
}

/// Under cross-validation every usable row counts as both working and sealed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RowCounts {
    pub working: usize,
    pub sealed: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LeftOutColumn {
    pub column: String,
    /// A lower-case phrase: `it holds text`.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LeftOutRows {
    /// A lower-case phrase: `no value for Body Mass (g)`.
    pub reason: String,
    pub count: usize,
    /// The first few of them, by their line in the file.
    pub lines: Vec<usize>,
}

/// What a person needs to pick columns before a contract exists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TableOutline {
    pub input: String,
    pub rows: usize,
    pub columns: Vec<ColumnOutline>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ColumnOutline {
    #[serde(flatten)]
    pub variable: Variable,
    pub kind: ColumnKind,
    pub missing: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ColumnKind {
    Number,
    Date,
    Text,
}

impl TableStudy {
    /// Below this many independent rows, one holdout is a lottery.
    pub const FEW_ROWS: usize = 50;

    pub fn is_cross_validated(&self) -> bool {
        matches!(self.holdout, Holdout::CrossValidation { .. })
    }

    /// Whether a verdict would rest on one holdout of too few rows.
    pub fn is_provisional(&self) -> bool {
        !self.is_cross_validated() && self.rows.working + self.rows.sealed < Self::FEW_ROWS
    }
}
