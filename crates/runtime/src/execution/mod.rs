//! Driving a run: decide, admit, execute, record, and at last judge and report.

mod admission;
mod array;
mod closing;
mod deciding;
mod dispatch;
mod driver;
mod folds;
mod gathering;
mod job;
mod publishing;
pub(crate) mod sealed;
mod signals;

pub(crate) use driver::Driver;
pub(crate) use job::hand_over;
pub(crate) use signals::Signals;
