//! The embedded Runtime and its API, which only this app's window may call.

use std::net::Ipv4Addr;
use std::sync::{Arc, OnceLock};

use sa_api::{Access, Server, Token};
use sa_record::Problem;
use sa_runtime::{DirectoryChoice, Runtime, Setup, log_to_files};
use serde::Serialize;
use tauri::async_runtime::{self, Mutex};
use tauri::{AppHandle, State};

use crate::keychain::SystemKeychain;
use crate::watching;
use crate::window::ORIGIN;

/// Opened when the page first connects, so that a failure can be shown there and tried again.
#[derive(Default)]
pub struct Backend {
    runtime: OnceLock<Runtime>,
    connection: Mutex<Option<Connection>>,
}

#[derive(Clone, Serialize)]
pub struct Connection {
    address: String,
    token: String,
}

impl Backend {
    pub fn runtime(&self) -> Result<Runtime, Problem> {
        let runtime = self.runtime.get().cloned();
        runtime.ok_or_else(|| Problem::internal("the data directory is not open"))
    }
}

#[tauri::command]
pub async fn connect(app: AppHandle, backend: State<'_, Backend>) -> Result<Connection, Problem> {
    let mut connection = backend.connection.lock().await;
    if let Some(connection) = &*connection {
        return Ok(connection.clone());
    }
    let opened = blocking(open).await?;
    let runtime = backend.runtime.get_or_init(|| {
        watching::start(app, opened.clone());
        opened
    });
    Ok(connection.insert(serve(runtime.clone())?).clone())
}

pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let done = async_runtime::spawn_blocking(work).await;
    done.map_err(Problem::internal)?
}

fn open() -> Result<Runtime, Problem> {
    let directories = DirectoryChoice::default().resolve()?;
    log_to_files(&directories);
    let config = directories.config.clone();
    let setup = Setup {
        keychain: Some(Arc::new(SystemKeychain { config })),
        ..Setup::default()
    };
    Runtime::open_with(directories, setup)
}

fn serve(runtime: Runtime) -> Result<Connection, Problem> {
    let token = Token::random();
    let access = Access::Webview {
        token: token.clone(),
        origin: ORIGIN,
    };
    let server = Server::bind(runtime, (Ipv4Addr::LOCALHOST, 0).into(), access)?;
    let address = format!("http://{}", server.address());
    async_runtime::spawn(async {
        if let Err(problem) = server.run().await {
            tracing::error!(%problem, "the API stopped");
        }
    });
    Ok(Connection {
        address,
        token: token.reveal().to_owned(),
    })
}
