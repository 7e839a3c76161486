//! How large a table may be.

use sa_record::{Code, Problem};

/// The largest table file.
pub const MAX_BYTES: u64 = 256 << 20;

pub(crate) struct Limit {
    pub most: usize,
    what: &'static str,
}

pub(crate) const BYTES: Limit = Limit {
    most: MAX_BYTES as usize,
    what: "256 MiB",
};
pub(crate) const EXPANDED_BYTES: Limit = Limit {
    most: 512 << 20,
    what: "512 MiB of unpacked content",
};
pub(crate) const LINES: Limit = Limit {
    most: 5_000_000,
    what: "5 million lines",
};
pub(crate) const COLUMNS: Limit = Limit {
    most: 2_000,
    what: "2,000 columns",
};
pub(crate) const CELLS: Limit = Limit {
    most: 50_000_000,
    what: "50 million cells",
};

impl Limit {
    pub fn check(&self, file: &str, amount: usize) -> Result<(), Problem> {
        if amount <= self.most {
            return Ok(());
        }
        Err(Problem::new(
            Code::TooLarge,
            format!("{file} is over the limit of {} for a table.", self.what),
            "Save only the rows and columns that the study needs.",
        ))
    }
}
