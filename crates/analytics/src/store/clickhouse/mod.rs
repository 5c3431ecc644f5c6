//! Clicks in ClickHouse, over its HTTP interface.
//!
//! It takes the place of batches, segments and summaries. The SQL store keeps what needs a
//! transaction: which batches have arrived, and each link's totals. An answer adds up what both
//! hold.

mod backup;
mod breakdowns;
mod intake;
mod raw;
mod report;
mod schema;
mod selecting;
mod series;
mod stats;
mod upkeep;
mod variants;

use std::time::Duration;

use hoplet_db::{Error, Result};
use hoplet_domain::limits;
use percent_encoding::percent_decode_str;
use reqwest::{Client, Response};
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;
use url::Url;

/// Numbers come as numbers, and a list of 100,000 links fits in a query.
const READING: &[(&str, &str)] = &[
    ("output_format_json_quote_64bit_integers", "0"),
    // Together, these end a query whose client has left.
    ("readonly", "2"),
    ("cancel_http_readonly_queries_on_client_close", "1"),
    ("max_query_size", "4000000"),
    ("max_ast_elements", "1000000"),
];

pub struct ClickHouse {
    client: Client,
    endpoint: Url,
    database: String,
    credentials: Option<(String, String)>,
    may_migrate: bool,
    is_prepared: OnceCell<()>,
}

impl ClickHouse {
    /// Nothing is asked of the server yet, so that a node starts without it.
    pub fn new(url: &Url, client: Client, may_migrate: bool) -> Result<Self, String> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let database = Some(url.path().trim_matches('/'))
            .filter(|name| !name.is_empty())
            .unwrap_or("default");
        if !url.scheme().starts_with("http")
            || !database
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            return Err("expected a URL such as http://user:password@host:8123/hoplet".into());
        }
        let mut endpoint = url.clone();
        let _ = (endpoint.set_username(""), endpoint.set_password(None));
        endpoint.set_path("/");
        Ok(Self {
            client,
            endpoint,
            database: database.into(),
            credentials: (!url.username().is_empty()).then(|| {
                (
                    decoded(url.username()),
                    decoded(url.password().unwrap_or_default()),
                )
            }),
            may_migrate,
            is_prepared: OnceCell::new(),
        })
    }

    pub(crate) async fn prepare(&self) -> Result<()> {
        self.is_prepared
            .get_or_try_init(|| self.migrate())
            .await
            .copied()
    }

    pub async fn ping(&self) -> Result<()> {
        self.select::<(u8,)>("SELECT 1".into()).await?;
        Ok(())
    }

    /// Each row is read as an array, or as an object if the query names the format `JSONEachRow`.
    async fn select<T: DeserializeOwned>(&self, query: String) -> Result<Vec<T>> {
        self.prepare().await?;
        self.select_unprepared(query).await
    }

    async fn select_unprepared<T: DeserializeOwned>(&self, query: String) -> Result<Vec<T>> {
        let settings = [READING, &[("default_format", "JSONCompactEachRow")]].concat();
        let answer = self
            .send(&settings, query.into(), limits::REPORT_TIMEOUT)
            .await?;
        // An error in the middle of an answer comes as text, which fails here.
        serde_json::Deserializer::from_slice(&answer)
            .into_iter()
            .collect::<Result<_, _>>()
            .map_err(failure)
    }

    async fn execute(&self, statement: String) -> Result<()> {
        // A replicated table would drop an insert whose rows it has seen before, even if those were deleted since.
        self.send(
            &[("insert_deduplicate", "0")],
            statement.into(),
            limits::MIGRATION_TIMEOUT,
        )
        .await?;
        Ok(())
    }

    async fn send(
        &self,
        settings: &[(&str, &str)],
        body: Vec<u8>,
        timeout: Duration,
    ) -> Result<Vec<u8>> {
        read_answer(self.request(settings, body, timeout).await?).await
    }

    /// The body of the answer is left to be read.
    async fn request(
        &self,
        settings: &[(&str, &str)],
        body: Vec<u8>,
        timeout: Duration,
    ) -> Result<Response> {
        let mut url = self.endpoint.clone();
        url.query_pairs_mut()
            .append_pair("database", &self.database)
            .append_pair("wait_end_of_query", "1")
            .extend_pairs(settings);
        let mut request = self.client.post(url).timeout(timeout).body(body);
        if let Some((user, password)) = &self.credentials {
            request = request.basic_auth(user, Some(password));
        }
        let response = request.send().await.map_err(unreachable)?;
        if response.status().is_success() {
            return Ok(response);
        }
        let answer = read_answer(response).await?;
        // The rest of its message may quote the query or a click.
        let message: String = String::from_utf8_lossy(&answer).chars().take(200).collect();
        Err(failure(message))
    }
}

async fn read_answer(mut response: Response) -> Result<Vec<u8>> {
    let mut answer = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        answer.extend_from_slice(&chunk);
        if answer.len() > limits::CLICKHOUSE_ANSWER_BYTES {
            return Err(failure("the answer is too large"));
        }
    }
    Ok(answer)
}

fn unreachable(error: reqwest::Error) -> Error {
    if error.is_timeout() {
        Error::TimedOut
    } else {
        failure(error.without_url())
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Refused(format!("ClickHouse: {cause}"))
}
