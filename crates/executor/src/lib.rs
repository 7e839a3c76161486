//! The Local Executor: runs a study's own code, confined.
