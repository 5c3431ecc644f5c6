//! Accepting connections, limiting what each may cost, and stopping without cutting a request short.

use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::http::HeaderValue;
use axum::http::header::CONNECTION;
use hoplet_domain::limits;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncWriteExt, copy, sink};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;

use crate::App;

const LINGER: Duration = Duration::from_secs(2);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(50);

/// Serves until `stop`, then lets running requests finish. No request is answered after it returns.
pub async fn serve(listener: TcpListener, app: App, max_connections: usize, stop: CancellationToken) {
    let app = Arc::new(app);
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < max_connections => match accepted {
                Ok((stream, peer)) => drop(connections.spawn(converse(stream, peer.ip(), app.clone(), stop.child_token()))),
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

async fn converse(mut stream: TcpStream, peer: IpAddr, app: Arc<App>, stop: CancellationToken) {
    let _ = stream.set_nodelay(true);
    let client_timeout = app.state.config.client_timeout;
    {
        let mut io = TimeoutWriter::new(&mut stream);
        io.set_timeout(Some(client_timeout));
        let (app, io) = (&*app, pin!(io));
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            // This also ends a connection that has been idle for so long.
            .header_read_timeout(client_timeout)
            .max_buf_size(limits::REQUEST_HEAD_BYTES)
            // A redirect has no body, and one plain write is cheaper than a vectored one.
            .writev(false)
            .serve_connection(
                TokioIo::new(io),
                service_fn(move |request| async move {
                    let mut response = app.answer(request, peer).await;
                    // Closing it unannounced would race with the client's next request.
                    if app.state.is_draining.load(Ordering::Relaxed) {
                        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
                    }
                    Ok::<_, Infallible>(response)
                }),
            );
        // Clients hang up and send nonsense all the time, and none of that is worth a log line.
        let mut connection = pin!(connection);
        if stop.run_until_cancelled(&mut connection).await.is_none() {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
    // Closing with a refused body unread would reset the connection, and the client would never
    // see the answer that says why.
    let _ = stream.shutdown().await;
    stop.run_until_cancelled(timeout(LINGER, copy(&mut stream, &mut sink()))).await;
}
