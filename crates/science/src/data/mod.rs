//! `core.data`: looking at tables and reshaping them.

mod profile;
mod transform;

pub use profile::Profile;
pub use transform::Transform;
