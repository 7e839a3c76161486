//! What a package says that it was made from. Digests show identity and lineage, and no more.

use std::collections::BTreeMap;

use sa_record::{Artifact, ArtifactId, Digest, Interface, Metrics, RunId, Visibility};
use serde::{Deserialize, Serialize};

use crate::Review;

/// Its name in the package, and that of the [`External`] one among the run's artifacts.
pub const FILE: &str = "attestation.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attestation {
    pub interface: Interface,
    pub run_id: RunId,
    /// By the part that each played.
    pub sources: BTreeMap<String, Attested>,
    pub metrics: Metrics,
    pub binary_review: Option<Review>,
    /// Every file of the package but this one.
    pub files: BTreeMap<String, Digest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attested {
    pub id: ArtifactId,
    pub sha256: Digest,
    pub visibility: Visibility,
}

/// Kept outside the package, and so able to name its digest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct External {
    pub package_sha256: Digest,
    pub embedded: Attestation,
}

impl From<&Artifact> for Attested {
    fn from(artifact: &Artifact) -> Self {
        Self {
            id: artifact.id,
            sha256: artifact.sha256,
            visibility: artifact.visibility,
        }
    }
}
