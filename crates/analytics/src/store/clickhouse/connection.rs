//! Sending queries and rows to the server.

use std::error::Error as _;
use std::iter::successors;
use std::sync::Arc;
use std::time::Duration;

use clickhouse::Client;
use clickhouse::query::Query;
use hoplet_db::{Error, Result};
use hoplet_domain::limits;
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use percent_encoding::percent_decode_str;
use rustls::crypto::CryptoProvider;
use serde::de::DeserializeOwned;
use url::Url;

use super::ClickHouse;
use crate::Filter;

/// Numbers come as numbers, and a list of 100,000 links fits in a query.
const READING: [(&str, &str); 5] = [
    ("output_format_json_quote_64bit_integers", "0"),
    // Together, these end a query whose client has left.
    ("readonly", "2"),
    ("cancel_http_readonly_queries_on_client_close", "1"),
    ("max_query_size", "4000000"),
    ("max_ast_elements", "1000000"),
];

pub(super) fn client_for(url: &Url, tls: Arc<CryptoProvider>) -> Result<Client, String> {
    let database = Some(url.path().trim_matches('/'))
        .filter(|name| !name.is_empty())
        .unwrap_or("default");
    let is_plain_name = database
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !matches!(url.scheme(), "http" | "https") || !is_plain_name {
        return Err("expected a URL such as http://user:password@host:8123/hoplet".into());
    }
    let mut client = transport_for(url, tls)?
        .with_url(url.origin().ascii_serialization())
        .with_database(database)
        .with_product_info("Hoplet", env!("CARGO_PKG_VERSION"))
        .with_setting("wait_end_of_query", "1");
    for (name, value) in url.query_pairs() {
        client.set_setting(name, value);
    }
    if url.username().is_empty() {
        return Ok(client);
    }
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy();
    Ok(client
        .with_user(decoded(url.username()))
        .with_password(decoded(url.password().unwrap_or_default())))
}

/// The library's own transport panics on a system without root certificates, even if it needs none.
fn transport_for(url: &Url, tls: Arc<CryptoProvider>) -> Result<Client, String> {
    let mut tcp = HttpConnector::new();
    tcp.set_nodelay(true);
    tcp.enforce_http(false);
    let mut pool = hyper_util::client::legacy::Client::builder(TokioExecutor::new());
    pool.pool_idle_timeout(limits::CLICKHOUSE_IDLE_TIMEOUT);
    if url.scheme() == "http" {
        return Ok(Client::with_http_client(pool.build(tcp)));
    }
    let https = HttpsConnectorBuilder::new()
        .with_provider_and_platform_verifier(tls)
        .map_err(|error| error.to_string())?
        .https_only()
        .enable_http1()
        .wrap_connector(tcp);
    Ok(Client::with_http_client(pool.build(https)))
}

impl ClickHouse {
    /// Each row is read as an array, or as an object if the query names the format `JSONEachRow`.
    pub(super) async fn select<T: DeserializeOwned>(&self, query: String) -> Result<Vec<T>> {
        self.select_filtered(query, &Filter::default()).await
    }

    /// The query may use [`Filter::condition`], whose values are bound here.
    ///
    /// The library binds them, and not the server. With parameters of the server's, the query would travel as
    /// a form's field, and a list of links may be longer than the 128 KiB that the server allows for one.
    pub(super) async fn select_filtered<T: DeserializeOwned>(
        &self,
        query: String,
        filter: &Filter,
    ) -> Result<Vec<T>> {
        self.prepare().await?;
        let mut query = self
            .client
            .query(&format!("{} {query}", filter.with_clause()));
        for (_, values) in filter.entries() {
            let texts = values
                .iter()
                .map(|value| value.as_deref().unwrap_or_default());
            query = query.bind(Vec::from_iter(texts));
        }
        read_rows(query).await
    }

    pub(super) async fn select_unprepared<T: DeserializeOwned>(
        &self,
        query: &str,
    ) -> Result<Vec<T>> {
        read_rows(self.client.query(query)).await
    }

    pub(super) async fn execute(&self, statement: String) -> Result<()> {
        // A replicated table would drop an insert whose rows it has seen before, even if those were deleted since.
        let query = self
            .client
            .query(&statement)
            .with_setting("insert_deduplicate", "0");
        within(limits::MIGRATION_TIMEOUT, query.execute()).await
    }

    /// The rows are stored when this returns, whatever the account's own settings say.
    pub(super) async fn send_rows(
        &self,
        statement: &str,
        settings: &[(&str, &str)],
        rows: Vec<u8>,
        timeout: Duration,
    ) -> Result<()> {
        let mut insert = self
            .client
            .insert_formatted_with(statement)
            .with_setting("async_insert", "0")
            .with_setting("max_partitions_per_insert_block", "0");
        for (name, value) in settings {
            insert = insert.with_setting(*name, *value);
        }
        within(timeout, async {
            insert.send(rows.into()).await?;
            insert.end().await
        })
        .await
    }
}

async fn read_rows<T: DeserializeOwned>(mut query: Query) -> Result<Vec<T>> {
    for (name, value) in READING {
        query = query.with_setting(name, value);
    }
    let answer = within(limits::REPORT_TIMEOUT, async {
        let mut chunks = query.fetch_bytes("JSONCompactEachRow")?;
        let mut answer = Vec::new();
        while answer.len() <= limits::CLICKHOUSE_ANSWER_BYTES
            && let Some(chunk) = chunks.next().await?
        {
            answer.extend_from_slice(&chunk);
        }
        Ok(answer)
    })
    .await?;
    if answer.len() > limits::CLICKHOUSE_ANSWER_BYTES {
        return Err(failure("the answer is too large"));
    }
    serde_json::Deserializer::from_slice(&answer)
        .into_iter()
        .collect::<Result<_, _>>()
        .map_err(failure)
}

pub(super) async fn within<T>(
    timeout: Duration,
    request: impl Future<Output = clickhouse::error::Result<T>>,
) -> Result<T> {
    let answer = tokio::time::timeout(timeout, request).await;
    answer.map_err(|_| Error::TimedOut)?.map_err(refusal)
}

pub(super) fn refusal(error: clickhouse::error::Error) -> Error {
    // Only the innermost error says why a connection failed.
    let cause = successors(error.source(), |cause| (*cause).source()).last();
    let message = cause.map_or_else(|| error.to_string(), ToString::to_string);
    // The rest of the server's message may quote the query or a click.
    failure(message.chars().take(200).collect::<String>())
}

pub(super) fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Refused(format!("ClickHouse: {cause}"))
}
