//! Tables as people save them, turned into clean columns.

mod table;

pub use table::{Column, Table, Values};
