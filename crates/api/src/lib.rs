//! The Control API: HTTP over the Runtime. It makes no decisions of its own.

mod extract;
mod guard;
mod reply;
mod routes;
mod server;
mod web;

pub use guard::{Access, Token};
pub use routes::openapi_json;
pub use server::Server;
