//! Settings, prompts and replies. The wire is tested by the journeys, through the command.
#![cfg(test)]

mod fuzzing;
#[path = "../../../../tests/fuzzing/mutation.rs"]
mod mutation;
mod prompts;
mod replies;
mod settings;
