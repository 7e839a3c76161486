//! Language models: what is sent to them, how, and what their replies mean.
//!
//! Each step is one stateless request for one JSON answer. Nothing here records or decides.

mod entries;
mod exchange;
mod prompt;
mod reading;
mod settings;
mod transport;

pub use exchange::{Outcome, Repair, Reply, Request, test_request};
pub use prompt::{Brief, decision_request, proposal_request};
pub use reading::{Proposed, read_decision, read_proposal};
pub use settings::{complete, usual_variable};
pub use transport::send;
