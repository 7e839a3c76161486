//! Driving a run: decide, admit, execute, record, and at last judge and report.

mod admission;
mod closing;
mod deciding;
mod driver;
mod job;
mod publishing;
mod refit;
pub(crate) mod sealed;
mod signals;

pub(crate) use driver::Driver;
pub(crate) use signals::Signals;
