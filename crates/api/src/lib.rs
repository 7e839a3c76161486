//! The Control API and the MCP server, over the Runtime. They make no decisions of their own.

mod extract;
mod guard;
mod mcp;
mod reply;
mod routes;
mod server;
mod web;

pub use guard::{Access, Token};
pub use mcp::serve_mcp;
pub use routes::{Attached, openapi_json};
pub use server::Server;
