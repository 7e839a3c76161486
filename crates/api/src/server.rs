//! Binding the API to an address.

use std::net::{SocketAddr, TcpListener};

use axum::Router;
use axum::middleware::from_fn_with_state;
use sa_record::{Code, Problem};
use sa_runtime::Runtime;

use crate::guard::{self, Access, Guard};
use crate::{reply, routes, web};

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
}

impl Server {
    /// Connections queue from now on, and are answered once [`Self::run`] is called.
    pub fn bind(runtime: Runtime, address: SocketAddr, access: Access) -> Result<Self, Problem> {
        let guard = Guard::new(access.clone(), address)?;
        let listen = || {
            let listener = TcpListener::bind(address)?;
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?, listener))
        };
        let (address, listener) = listen().map_err(|error: std::io::Error| {
            let message = format!("Cannot listen on {address}: {error}.");
            Problem::new(
                Code::Refused,
                message,
                "Choose another --port; 0 takes a free one.",
            )
        })?;
        let api = routes::router(runtime);
        let router = match access {
            Access::Browser { .. } => api.fallback(web::page),
            Access::Webview { .. } => api.fallback(reply::no_such_route),
        };
        let mut router = router.layer(from_fn_with_state(guard, guard::check));
        // Outside the guard, because a preflight request carries no token.
        if let Some(cors) = access.cors() {
            router = router.layer(cors);
        }
        Ok(Self {
            listener,
            address,
            router,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers requests until the future is dropped.
    pub async fn run(self) -> Result<(), Problem> {
        tracing::info!(address = %self.address, "listening");
        let listener =
            tokio::net::TcpListener::from_std(self.listener).map_err(Problem::internal)?;
        let listener =
            axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, self.router)
            .await
            .map_err(Problem::internal)
    }
}
