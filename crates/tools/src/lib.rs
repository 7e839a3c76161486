//! The tools that a study leaves behind.
//!
//! A publisher fills fixed templates with recorded artifacts, and attests what it used. [`control`]
//! then checks the package against the record, which it reads for itself.

mod adapter;
mod attestation;
mod card;
pub mod control;
mod freezing;
mod header;
mod package;
mod predictor;
mod publisher;
mod review;
pub mod solver;

use std::sync::Arc;

use sa_executor::Executor;
use sa_record::{Capability, CapabilitySpec, Problem, Provider, ProviderInfo};
use sa_store::Store;
use serde::Serialize;

pub use attestation::{Attestation, Attested, External};
pub use package::Made;
pub use predictor::Frozen;
pub use publisher::{exported, package_predictor};
pub use review::{ExternalBinarySecurityReviewer, PermissiveDeferred, Review};

pub const PROVIDER: &str = "runtime.tools";

/// The Runtime's own capabilities. Unlike any other, they may read the run's folder.
pub fn providers(
    store: Arc<Store>,
    executor: Executor,
    reviewer: Arc<dyn ExternalBinarySecurityReviewer>,
) -> [Provider; 3] {
    fn provider(spec: CapabilitySpec, capability: impl Capability + 'static) -> Provider {
        Provider {
            info: ProviderInfo::built_in(PROVIDER, spec),
            capability: Arc::new(capability),
        }
    }
    let checker = control::CheckAdapter(store.clone());
    [
        provider(freezing::spec(), freezing::Freeze { store, executor }),
        provider(adapter::spec(), adapter::Publish(reviewer)),
        provider(control::spec(), checker),
    ]
}

fn to_json(value: &impl Serialize) -> Result<Vec<u8>, Problem> {
    serde_json::to_vec_pretty(value).map_err(Problem::internal)
}
