//! Settings, prompts and replies. The wire is tested by the journeys, through the command.
#![cfg(test)]

mod prompts;
mod replies;
mod settings;
