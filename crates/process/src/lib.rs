//! Starts every child process, and sees that none outlives its use.
