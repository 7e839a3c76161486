//! Running jobs on a Slurm cluster, through a folder that its nodes share with this machine.

mod exchange;
mod node;
pub(crate) mod slurm;

pub(crate) use exchange::{Exchange, Ticket};
pub use node::work_on_node;
