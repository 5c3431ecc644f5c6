//! `serve`: start, run until a signal, and stop in an order that loses nothing.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, anyhow};
use hoplet_domain::limits;
use hoplet_server::Tls;
use hoplet_service::{Clock, Node, remove_abandoned_files};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpSocket};
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::output::print;
use super::welcome::welcome;
use crate::settings::Settings;
use crate::wiring::new_server;

const BACKLOG_CONNECTIONS: u32 = 4_096;
const OPERATOR_CONNECTIONS: usize = 64;
/// The plain port gets one in this many of the connections.
const PLAIN_PORT_SHARE: usize = 4;
/// These files are kept back from clients, for the databases and the spool.
const RESERVED_FILES: u64 = 512;
const LATENCY_BUCKET_SECONDS: [f64; 10] = [
    0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5,
];
const METRICS_UPKEEP_INTERVAL: Duration = Duration::from_secs(5);

pub(super) async fn serve(settings: &Settings) -> Result<()> {
    let mut max_connections = raise_file_limit();
    // A mistake in the settings is named before one that the ports make of it.
    settings.config(settings.https.listen(), Clock::default())?;
    let listener = bind("HOPLET_LISTEN", settings.https.listen())?;
    let plain_port = settings
        .https
        .http_listen()
        .map(|address| bind("HOPLET_HTTP_LISTEN", address))
        .transpose()?;
    let operators = settings
        .metrics_listen
        .map(|address| bind("HOPLET_METRICS_LISTEN", address))
        .transpose()?;
    let address = listener.local_addr()?;
    let metrics = start_metrics()?;
    let web_config = settings.web_config()?;
    let mut tls = settings.https.tls_from_files()?;
    let node_config = settings.node_config()?;
    settings.create_data_dir()?;
    settings.create_archive_dir()?;
    if node_config.roles.worker {
        settings.create_backup_dir()?;
    }
    for folder in [&settings.data_dir]
        .into_iter()
        .chain(&settings.archive_dir)
    {
        remove_abandoned_files(folder);
    }
    let mut config = settings.config(address, Clock::default())?;
    config.kernel.databases.may_migrate = node_config.roles.writes();
    config.kernel.saved_cache_folder = settings.saved_cache_folder();
    let app = settings.open(config).await?;
    if settings.https.is_automatic() {
        tls = Some(Tls::automatic(app.certificates.resolver().await?)?);
    }
    let node = Arc::new(Node::open(app, node_config).await?);
    let server = new_server(node.clone(), web_config, metrics, tls);
    let stop_serving = stop_on_signal(server.draining_flag(), settings.drain_time())?;

    let public_url = node.app.public_url();
    tracing::info!(%address, %public_url, version = env!("CARGO_PKG_VERSION"), "listening");
    // Nobody has to be reading.
    let _ = print(format!("Hoplet is serving at {public_url}"));
    if node.roles.api && !node.app.kernel.has_started_offline {
        welcome(&node.app, &settings.data_dir).await?;
    }
    if let Some(listener) = operators {
        tracing::info!(address = %listener.local_addr()?, "serving metrics");
        tokio::spawn(hoplet_server::serve(
            listener,
            server.for_operators(),
            OPERATOR_CONNECTIONS,
            stop_serving.clone(),
        ));
    }
    let mut listeners = JoinSet::new();
    if let Some(listener) = plain_port {
        tracing::info!(address = %listener.local_addr()?, "redirecting to https");
        let share = max_connections / PLAIN_PORT_SHARE;
        max_connections -= share;
        let server = server.for_plain_port();
        listeners.spawn(hoplet_server::serve(
            listener,
            server,
            share,
            stop_serving.clone(),
        ));
    }
    listeners.spawn(hoplet_server::serve(
        listener,
        server,
        max_connections,
        stop_serving.clone(),
    ));

    // The jobs outlive the listeners, so the last click is recorded before the last flush.
    let stop_jobs = CancellationToken::new();
    let serving = async {
        let _stop_jobs_afterwards = stop_jobs.drop_guard_ref();
        let check = node.app.kernel.check_database_on_return();
        let checked = stop_serving
            .run_until_cancelled(check)
            .await
            .unwrap_or(Ok(()));
        if checked.is_err() {
            stop_serving.cancel();
        }
        while let Some(served) = listeners.join_next().await {
            served?;
        }
        anyhow::Ok(checked?)
    };
    let (served, ()) = tokio::join!(serving, node.run(&stop_jobs));
    node.close().await;
    tracing::info!("stopped");
    served
}

fn bind(setting: &str, address: SocketAddr) -> Result<TcpListener> {
    let listen = || {
        let socket = if address.is_ipv4() {
            TcpSocket::new_v4()
        } else {
            TcpSocket::new_v6()
        }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG_CONNECTIONS)
    };
    listen().map_err(|error| {
        let advice = if error.kind() == ErrorKind::PermissionDenied {
            "; a port below 1024 needs the capability CAP_NET_BIND_SERVICE"
        } else {
            ""
        };
        anyhow!("{setting}: cannot listen on {address}: {error}{advice}")
    })
}

/// Returns how many clients the limit leaves room for.
fn raise_file_limit() -> usize {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = (limits::CONNECTIONS as u64 + RESERVED_FILES).min(maximum.unwrap_or(u64::MAX));
    let mut files = current.unwrap_or(u64::MAX);
    if files < wanted
        && setrlimit(
            Resource::Nofile,
            Rlimit {
                current: Some(wanted),
                maximum,
            },
        )
        .is_ok()
    {
        files = wanted;
    }
    (files - RESERVED_FILES.min(files / 2)).min(limits::CONNECTIONS as u64) as usize
}

fn start_metrics() -> Result<PrometheusHandle> {
    let metrics = PrometheusBuilder::new()
        .set_buckets(&LATENCY_BUCKET_SECONDS)?
        .install_recorder()?;
    let handle = metrics.clone();
    // Samples pile up between scrapes unless they are folded into their buckets.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(METRICS_UPKEEP_INTERVAL).await;
            handle.run_upkeep();
        }
    });
    Ok(metrics)
}

/// After SIGTERM the node serves on for a while, so that a load balancer sees it fail its readiness
/// first.
fn stop_on_signal(is_draining: Arc<AtomicBool>, drain_time: Duration) -> Result<CancellationToken> {
    let stop = CancellationToken::new();
    for (kind, drain_time) in [
        (SignalKind::interrupt(), Duration::ZERO),
        (SignalKind::terminate(), drain_time),
    ] {
        let mut signals = signal(kind)?;
        let stop = stop.clone();
        let is_draining = is_draining.clone();
        tokio::spawn(async move {
            signals.recv().await;
            is_draining.store(true, Ordering::Relaxed);
            tracing::info!(?drain_time, "stopping");
            tokio::time::sleep(drain_time).await;
            stop.cancel();
        });
    }
    Ok(stop)
}
