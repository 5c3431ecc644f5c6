//! Accepting connections, limiting what each may cost, and stopping without cutting a request short.
//!
//! A connection goes back and forth between `plain`, which answers only the commonest request, and `full`.

mod full;
mod plain;
mod wire;

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hoplet_domain::limits;
use tokio::io::{AsyncWriteExt, copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use self::wire::{Stream, Wire};
use crate::App;

const LINGER: Duration = Duration::from_secs(2);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
struct Client<'a> {
    app: &'a App,
    peer: IpAddr,
    stop: &'a CancellationToken,
}

/// Serves until `stop`, then lets running requests finish. No request is answered after it returns.
pub async fn serve(listener: TcpListener, app: App, max_connections: usize, stop: CancellationToken) {
    let app = Arc::new(app);
    let mut connections = JoinSet::new();
    let renewing = app.tls().cloned().map(|tls| tokio::spawn(async move { tls.keep_current().await }));
    let _renewing = renewing.map(AbortOnDropHandle::new);
    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < max_connections => match accepted {
                Ok((stream, peer)) => drop(connections.spawn(greet(stream, peer.ip(), app.clone(), stop.child_token()))),
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
                }
            },
        }
    }
    drop(listener);
    app.state.stopping.cancel();
    let finished = async { while connections.join_next().await.is_some() {} };
    if timeout(limits::SHUTDOWN_GRACE, finished).await.is_err() {
        tracing::warn!("closing connections that did not finish in time");
    }
    connections.shutdown().await;
}

async fn greet(stream: TcpStream, peer: IpAddr, app: Arc<App>, stop: CancellationToken) {
    let _ = stream.set_nodelay(true);
    let Some(tls) = app.tls() else { return converse(stream, peer, &app, stop).await };
    let handshake = timeout(app.state.config.client_timeout, tls.acceptor().accept(stream));
    // Boxed, or every plain connection would carry the buffers of TLS around.
    if let Some(Ok(Ok(stream))) = Box::pin(stop.run_until_cancelled(handshake)).await {
        Box::pin(converse(stream, peer, &app, stop)).await;
    }
}

async fn converse(mut stream: impl Stream, peer: IpAddr, app: &App, stop: CancellationToken) {
    {
        let mut limited = pin!(TimeoutWriter::new(&mut stream));
        limited.as_mut().set_timeout_pinned(Some(app.state.config.client_timeout));
        let (mut wire, client) = (Wire::new(limited), Client { app, peer, stop: &stop });
        // Clients hang up and send nonsense all the time, and none of that is worth a log line.
        while let Some(handed_over) = client.answer_plain_visits(&mut wire).await
            && Box::pin(client.answer_anything(&mut wire, handed_over)).await.is_continue()
        {}
    }
    // Closing with a refused body unread would reset the connection, and the client would never
    // see the answer that says why.
    let _ = timeout(LINGER, stream.shutdown()).await;
    stop.run_until_cancelled(timeout(LINGER, copy(&mut stream, &mut sink()))).await;
}
