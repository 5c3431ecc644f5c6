//! Where Redis is, and connecting to it.

use std::str::FromStr;

use redis::aio::MultiplexedConnection;
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::sentinel::{Sentinel, SentinelNodeConnectionInfo};
use redis::{
    AsyncConnectionConfig, Client, Cmd, ConnectionInfo, ErrorKind, FromRedisValue,
    IntoConnectionInfo, ProtocolVersion, PushInfo, RedisError, RedisResult, ServerErrorKind,
    TlsMode,
};
use tokio::sync::broadcast::{self, Sender};

const EXPECTED: &str =
    "expected redis://HOST, redis+sentinel://HOST,HOST/NAME or redis+cluster://HOST,HOST";

/// A parse error never shows the password.
#[derive(Clone)]
pub struct RedisAddress(Topology);

#[derive(Clone)]
enum Topology {
    Single(ConnectionInfo),
    Sentinel {
        sentinels: Vec<ConnectionInfo>,
        name: String,
        node: Box<SentinelNodeConnectionInfo>,
    },
    Cluster(Vec<ConnectionInfo>),
}

#[derive(Clone)]
pub(super) struct Connection {
    transport: Transport,
    /// Since Redis 7, a new user has no right to channels.
    pub has_channel: bool,
}

#[derive(Clone)]
enum Transport {
    Single(MultiplexedConnection),
    Cluster(ClusterConnection),
}

impl FromStr for RedisAddress {
    type Err = &'static str;

    fn from_str(url: &str) -> Result<Self, Self::Err> {
        let (scheme, rest) = url.split_once("://").ok_or(EXPECTED)?;
        let (scheme, topology) = scheme.split_once('+').unwrap_or((scheme, ""));
        let (credentials, rest) = rest.split_at(rest.rfind('@').map_or(0, |at| at + 1));
        let (hosts, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (path, query) = match topology {
            "sentinel" => path.split_once('?').unwrap_or((path, "")),
            _ => (path, ""),
        };
        let sentinel_credentials = sentinel_credentials(query)?;
        let node = |credentials: &str, host: &str, database: &str| {
            let info = format!("{scheme}://{credentials}{host}/{database}")
                .into_connection_info()
                .map_err(|_| EXPECTED)?;
            // Version 3 of the protocol carries messages on the connection that commands use.
            let settings = info
                .redis_settings()
                .clone()
                .set_protocol(ProtocolVersion::RESP3);
            Ok::<_, Self::Err>(info.set_redis_settings(settings))
        };
        let nodes = |credentials| {
            hosts
                .split(',')
                .map(|host| node(credentials, host, ""))
                .collect::<Result<_, _>>()
        };
        Ok(Self(
            match (topology, path.split_once('/').unwrap_or((path, ""))) {
                ("", _) => Topology::Single(node(credentials, hosts, path)?),
                ("cluster", _) => Topology::Cluster(nodes(credentials)?),
                ("sentinel", (name, database)) if !name.is_empty() => {
                    let settings = node(credentials, "master", database)?
                        .redis_settings()
                        .clone();
                    let node =
                        SentinelNodeConnectionInfo::default().set_redis_connection_info(settings);
                    let node = if scheme.ends_with("ss") {
                        node.set_tls_mode(TlsMode::Secure)
                    } else {
                        node
                    };
                    Topology::Sentinel {
                        sentinels: nodes(&sentinel_credentials)?,
                        name: name.into(),
                        node: Box::new(node),
                    }
                }
                _ => return Err(EXPECTED),
            },
        ))
    }
}

/// The values stay percent-encoded, as they go into each sentinel's URL.
fn sentinel_credentials(query: &str) -> Result<String, &'static str> {
    let mut user = "";
    let mut password = None;
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        match parameter.split_once('=') {
            Some(("sentinel_username", value)) => user = value,
            Some(("sentinel_password", value)) => password = Some(value),
            _ => return Err("expected only sentinel_username and sentinel_password in the query"),
        }
    }
    Ok(password.map_or(String::new(), |password| format!("{user}:{password}@")))
}

impl RedisAddress {
    /// Returns whether the user may use channels.
    pub async fn probe(&self) -> Result<bool, String> {
        let (messages, _) = broadcast::channel(1);
        match self.connect("hoplet:doctor", messages).await {
            Ok(connection) => Ok(connection.has_channel),
            Err(error) => Err(error.to_string()),
        }
    }

    /// What is published on `channel` goes to `messages`.
    pub(super) async fn connect(
        &self,
        channel: &str,
        messages: Sender<PushInfo>,
    ) -> RedisResult<Connection> {
        let client = match &self.0 {
            Topology::Single(node) => Client::open(node.clone())?,
            Topology::Sentinel {
                sentinels,
                name,
                node,
            } => {
                Sentinel::build(sentinels.clone())?
                    .async_master_for(name, Some(node))
                    .await?
            }
            Topology::Cluster(nodes) => {
                let client =
                    ClusterClient::builder(nodes.clone()).use_protocol(ProtocolVersion::RESP3);
                let mut connection = client
                    .push_sender(messages)
                    .build()?
                    .get_async_connection()
                    .await?;
                let subscribed = connection.subscribe(channel).await;
                return Connection::new(Transport::Cluster(connection), subscribed);
            }
        };
        let config = AsyncConnectionConfig::new().set_push_sender(messages);
        let mut connection = client
            .get_multiplexed_async_connection_with_config(&config)
            .await?;
        let subscribed = connection.subscribe(channel).await;
        Connection::new(Transport::Single(connection), subscribed)
    }
}

impl Connection {
    fn new(transport: Transport, subscribed: RedisResult<()>) -> RedisResult<Self> {
        let has_channel = match subscribed {
            Ok(()) => true,
            Err(error) if is_forbidden(&error) => false,
            Err(error) => return Err(error),
        };
        Ok(Self {
            transport,
            has_channel,
        })
    }

    pub(super) async fn query<T: FromRedisValue>(self, command: &Cmd) -> RedisResult<T> {
        match self.transport {
            Transport::Single(mut connection) => command.query_async(&mut connection).await,
            Transport::Cluster(mut connection) => command.query_async(&mut connection).await,
        }
    }
}

pub(super) fn is_forbidden(error: &RedisError) -> bool {
    error.kind() == ErrorKind::Server(ServerErrorKind::NoPerm)
}
