//! The policy on publishing a native program that someone else built.

use sa_record::{Problem, Solver};
use serde::{Deserialize, Serialize};

/// Asked before a solver is packaged. An error blocks the publication.
pub trait ExternalBinarySecurityReviewer: Send + Sync {
    fn review(&self, bundle: &[u8], solver: &Solver) -> Result<Review, Problem>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub status: String,
    pub independent_binary_review_performed: bool,
}

/// Permits everything, and says that it has looked at nothing.
pub struct PermissiveDeferred;

impl ExternalBinarySecurityReviewer for PermissiveDeferred {
    fn review(&self, _bundle: &[u8], _solver: &Solver) -> Result<Review, Problem> {
        Ok(Review {
            status: "permissive_deferred".to_owned(),
            independent_binary_review_performed: false,
        })
    }
}
