//! What the record says of a stored file. The bytes are the store's business.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{AccessRole, ArtifactId, Digest, JobId, Lease};

/// An immutable file, addressed by its content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Artifact {
    pub id: ArtifactId,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub sha256: Digest,
    pub size: u64,
    pub visibility: Visibility,
    /// The job that made it; none for inputs and for what the Runtime made itself.
    pub job: Option<JobId>,
    /// The artifacts that it was made from.
    pub inputs: Vec<ArtifactId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Public,
    /// For trusted evaluators alone.
    EvaluatorPrivate,
}

/// What a reader may see. Private content takes one that only a trusted evaluator's lease gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clearance(Visibility);

impl Clearance {
    pub const PUBLIC: Self = Self(Visibility::Public);

    pub fn of(lease: &Lease) -> Self {
        Self(match lease.access_role {
            AccessRole::Research => Visibility::Public,
            AccessRole::TrustedEvaluator => Visibility::EvaluatorPrivate,
        })
    }

    pub fn covers(self, artifact: &Artifact) -> bool {
        artifact.is_public() || self != Self::PUBLIC
    }

    /// The visibility of whatever is made with this clearance.
    pub fn taint(self) -> Visibility {
        self.0
    }
}

impl Artifact {
    pub fn is_public(&self) -> bool {
        self.visibility == Visibility::Public
    }
}

/// The artifact types that the Runtime and the built-ins agree on. Plugins may add their own.
pub mod kinds {
    /// An attachment, byte for byte.
    pub const FILE: &str = "file";
    /// A clean table: UTF-8 CSV with one header row.
    pub const TABLE: &str = "table";
    /// A [`crate::Candidate`], as JSON.
    pub const FORMULA: &str = "formula";
    /// A trained model, which only its source can apply.
    pub const MODEL: &str = "model";
    /// A model and its source, frozen under `file-predictor-v1`.
    pub const PREDICTOR: &str = "predictor";
    /// A ZIP of a solver's folder.
    pub const SOLVER_BUNDLE: &str = "solver_bundle";
    /// A generated plugin's ZIP.
    pub const PACKAGE: &str = "plugin_package";
    /// The types of result that a verdict can be about.
    pub const CANDIDATES: [&str; 3] = [FORMULA, PREDICTOR, PACKAGE];
    /// Any other JSON.
    pub const JSON: &str = "json";
    /// A program's text.
    pub const SOURCE: &str = "source";
    /// Plain text: a note, or an attachment that is text.
    pub const TEXT: &str = "text";
    /// What was sent to a model, or what it replied, as text.
    pub const EXCHANGE: &str = "exchange";
    /// An SVG image.
    pub const PLOT: &str = "plot";
    /// Markdown or HTML.
    pub const REPORT: &str = "report";
}
