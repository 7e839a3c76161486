//! `serve` and `mcp`: serving others, until Ctrl-C.

use std::env;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use clap::Args;
use sa_api::{Access, Server, Token};
use sa_record::{Code, Problem};
use sa_runtime::{Agent, Runtime, Setup};
use serde_json::json;

use crate::output::{Exit, Output};

#[derive(Args)]
pub struct Serve {
    /// The address to listen on; any but loopback needs --token-env
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// 0 takes a free port
    #[arg(long, default_value_t = 8000)]
    port: u16,
    /// A plugin's folder, whose capabilities studies may then lease; repeat for more
    #[arg(long, value_name = "DIR")]
    plugin_dir: Vec<PathBuf>,
    /// The name of a variable that holds the token that callers must send
    #[arg(long, value_name = "NAME")]
    token_env: Option<String>,
    /// Print the OpenAPI document, and serve nothing
    #[arg(long)]
    print_openapi: bool,
}

impl Serve {
    pub fn run(
        self,
        open: impl FnOnce(Setup) -> Result<Runtime, Problem>,
        output: Output,
    ) -> Result<Exit, Problem> {
        if self.print_openapi {
            return Output { json: false }.show(&(), |()| sa_api::openapi_json().to_owned());
        }
        let token = self.token_env.as_deref().map(token).transpose()?;
        let address = self.address()?;
        let runtime = open(Setup {
            plugin_dirs: self.plugin_dir,
            ..Setup::default()
        })?;
        let server = Server::bind(runtime.clone(), address, Access::Browser { token })?;
        let url = format!("http://{}", server.address());
        let announce = || {
            output.show(&json!({ "url": url }), |_| {
                format!("Scientific Agent is at {url}")
            })
        };
        until_stopped(&runtime, async {
            announce()?;
            server.run().await
        })
    }

    fn address(&self) -> Result<SocketAddr, Problem> {
        let found = (&*self.host, self.port).to_socket_addrs().ok();
        found
            .and_then(|mut addresses| addresses.next())
            .ok_or_else(|| {
                let message = format!("`{}` is not an address.", self.host);
                Problem::new(Code::InvalidInput, message, "Try 127.0.0.1.")
            })
    }
}

pub fn mcp(runtime: &Runtime, folders: &[PathBuf]) -> Result<Exit, Problem> {
    until_stopped(
        runtime,
        sa_api::serve_mcp(Agent::new(runtime.clone(), folders)?),
    )
}

/// Serves until that ends or Ctrl-C is pressed, and then pauses this process's runs.
fn until_stopped(
    runtime: &Runtime,
    serving: impl Future<Output = Result<(), Problem>>,
) -> Result<Exit, Problem> {
    let (stop, mut stopped) = tokio::sync::mpsc::unbounded_channel();
    ctrlc::set_handler(move || stop.send(()).unwrap_or_default()).map_err(Problem::internal)?;
    let executor = tokio::runtime::Runtime::new().map_err(Problem::internal)?;
    let served = executor.block_on(async {
        tokio::select! {
            served = serving => served,
            _ = stopped.recv() => Ok(()),
        }
    });
    runtime.pause_all();
    executor.shutdown_background();
    served.map(|()| Exit::Done)
}

/// The message leaves the name out, in case the token itself was given in its place.
fn token(variable: &str) -> Result<Token, Problem> {
    let secret = env::var(variable).ok().filter(|it| !it.trim().is_empty());
    secret
        .map(|it| Token::new(it.trim().to_owned()))
        .ok_or_else(|| {
            let message = "The variable that --token-env names is not set, or is empty.";
            Problem::new(
                Code::InvalidInput,
                message,
                "Give the variable's name, not the token.",
            )
        })
}
