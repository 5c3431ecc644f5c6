//! Accepting connections, limiting what each may cost, and stopping without cutting a request
//! short.
//!
//! A connection goes back and forth between `plain`, which answers only the commonest request, and
//! `full`.

mod activity;
mod connections;
mod full;
mod head_timer;
mod panics;
mod plain;
mod proxy_protocol;
mod request_body;
mod wire;

use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hoplet_domain::limits;
use tokio::io::{AsyncWriteExt, copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use self::activity::Activity;
use self::connections::Connections;
use self::wire::{Stream, Wire};
use crate::routing::Server;

const LINGER: Duration = Duration::from_secs(2);
/// How long to wait when there is no room for another connection.
const PAUSE_WHEN_FULL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
struct Client<'a> {
    server: &'a Server,
    peer: IpAddr,
    activity: &'a Arc<Activity>,
    stop: &'a CancellationToken,
}

/// Serves until `stop`, then lets running requests finish. No request is answered after it returns.
pub async fn serve(
    listener: TcpListener,
    server: Server,
    max_connections: usize,
    stop: CancellationToken,
) {
    let server = Arc::new(server);
    let mut connections = Connections::default();
    let renewing = server
        .tls
        .clone()
        .map(|tls| tokio::spawn(async move { tls.keep_current().await }));
    let _renewing = renewing.map(AbortOnDropHandle::new);
    loop {
        // One more than the limit is accepted, so that room is made only when somebody needs it.
        while connections.len() > max_connections && !stop.is_cancelled() {
            if !connections.close_longest_idle() {
                sleep(PAUSE_WHEN_FULL).await;
            }
            connections.remove_ended();
        }
        let accepted = tokio::select! {
            biased;
            () = stop.cancelled() => break,
            // This comes first, so that a connection has let go of its file before the next takes
            // one.
            Some(()) = connections.remove_next_ended() => continue,
            accepted = listener.accept() => accepted,
        };
        match accepted {
            Ok((stream, peer)) => {
                let activity = Arc::new(Activity::new());
                let serving = accept(
                    stream,
                    peer.ip(),
                    server.clone(),
                    activity.clone(),
                    stop.child_token(),
                );
                connections.spawn(activity, serving);
            }
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                connections.close_longest_idle();
                sleep(PAUSE_WHEN_FULL).await;
            }
        }
    }
    drop(listener);
    server.state.stopping.cancel();
    let finished = async { while connections.remove_next_ended().await.is_some() {} };
    if timeout(limits::SHUTDOWN_GRACE, finished).await.is_err() {
        tracing::warn!("closing connections that did not finish in time");
    }
    connections.close_all().await;
}

async fn accept(
    mut stream: TcpStream,
    mut peer: IpAddr,
    server: Arc<Server>,
    activity: Arc<Activity>,
    stop: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let config = &server.state.config;
    // No proxy stands before the listener for metrics.
    if config.proxy_protocol && server.visits.is_some() && config.trusted_proxies.contains(peer) {
        let reading = timeout(
            config.client_timeout,
            proxy_protocol::read_source(&mut stream, peer),
        );
        let Some(Ok(Some(source))) = Box::pin(stop.run_until_cancelled(reading)).await else {
            return;
        };
        peer = source;
    }
    let client = Client {
        server: &server,
        peer,
        activity: &activity,
        stop: &stop,
    };
    let Some(tls) = &server.tls else {
        return serve_connection(stream, client).await;
    };
    let handshake = timeout(config.client_timeout, tls.acceptor().accept(stream));
    // The future is boxed, or every plain connection would carry the buffers of TLS around.
    if let Some(Ok(Ok(stream))) = Box::pin(stop.run_until_cancelled(handshake)).await {
        Box::pin(serve_connection(stream, client)).await;
    }
}

async fn serve_connection(mut stream: impl Stream, client: Client<'_>) {
    {
        let config = &client.server.state.config;
        let mut limited = pin!(TimeoutWriter::new(&mut stream));
        limited
            .as_mut()
            .set_timeout_pinned(Some(config.client_timeout));
        let mut wire = Wire::new(limited, client.activity.clone());
        let mut patience = config.client_timeout;
        // Clients hang up and send nonsense all the time, and none of that is worth a log line.
        while let Some(handed_over) = client.answer_plain_visits(&mut wire, patience).await
            && Box::pin(client.answer_with_hyper(&mut wire, handed_over))
                .await
                .is_continue()
        {
            patience = config.idle_timeout;
        }
    }
    client.activity.start_waiting(Instant::now());
    // Closing with a refused body unread would reset the connection, and the client would never
    // see the answer that says why.
    let _ = timeout(LINGER, stream.shutdown()).await;
    client
        .stop
        .run_until_cancelled(timeout(LINGER, copy(&mut stream, &mut sink())))
        .await;
}
