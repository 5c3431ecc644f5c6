//! The settings that take an installation past one node.
//!
//! Those that may hold a password are kept as text: an error from clap would repeat the value.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use bytesize::ByteSize;
use clap::Args;
use hoplet_service::{CodeSource, KafkaConfig, Location, PurgeConfig, RedisAddress, Roles};
use humantime::parse_duration;
use url::Url;

use super::values::{filled, parse, size_between};

#[derive(Args)]
pub(crate) struct ClusterSettings {
    /// all, or any of redirect, api and worker, comma-separated
    #[arg(long, env = "HOPLET_ROLE", default_value = "all")]
    pub role: Roles,
    /// How long the node goes on serving after SIGTERM, while it is not ready [default: 3s with a database server]
    #[arg(long, env = "HOPLET_DRAIN_TIME", value_parser = parse_duration)]
    pub drain_time: Option<Duration>,
    /// Another database for clicks, or other credentials [default: that of the links]
    #[arg(long, env = "HOPLET_CLICKS_DATABASE_URL")]
    clicks_database_url: Option<String>,
    /// Read replicas for redirects, comma-separated
    #[arg(long, env = "HOPLET_REPLICA_URLS")]
    replica_urls: Option<String>,
    /// redis://HOST, redis+sentinel://HOST,HOST/NAME or redis+cluster://HOST,HOST
    #[arg(long, env = "HOPLET_REDIS_URL")]
    redis_url: Option<String>,
    /// The memory for a Bloom filter of codes, about a byte for each link [default: none]
    #[arg(long, env = "HOPLET_BLOOM_SIZE", value_parser = size_between(ByteSize::kib(1), ByteSize::gib(16)))]
    pub(super) bloom_size: Option<u64>,
    /// Kafka's brokers, comma-separated; it needs a build with the feature 'kafka'
    #[arg(long, env = "HOPLET_KAFKA_BROKERS")]
    kafka_brokers: Option<String>,
    /// The topic for clicks
    #[arg(long, env = "HOPLET_KAFKA_TOPIC", default_value = "hoplet.clicks")]
    kafka_topic: String,
    /// Further properties of librdkafka, as NAME=VALUE, comma-separated; a value may hold commas
    #[arg(long, env = "HOPLET_KAFKA_OPTIONS")]
    kafka_options: Option<String>,
    /// ClickHouse's HTTP interface, as http://USER:PASSWORD@HOST:8123/DATABASE
    #[arg(long, env = "HOPLET_CLICKHOUSE_URL")]
    clickhouse_url: Option<String>,
    /// Where short codes come from: ranges, pool or snowflake
    #[arg(long, env = "HOPLET_CODES", default_value = "ranges")]
    pub(super) codes: CodeSource,
    /// Where to tell a CDN to forget a redirect; {key} stands for the surrogate key
    #[arg(long, env = "HOPLET_PURGE_URL")]
    purge_url: Option<String>,
    /// The method of that request
    #[arg(long, env = "HOPLET_PURGE_METHOD", default_value = "POST")]
    purge_method: String,
    /// A header for that request, as 'Name: value'
    #[arg(long, env = "HOPLET_PURGE_HEADER")]
    purge_header: Option<String>,
}

impl ClusterSettings {
    pub(super) fn clicks_database(&self) -> Result<Option<Location>> {
        filled(&self.clicks_database_url)
            .map(|url| parse("HOPLET_CLICKS_DATABASE_URL", &url))
            .transpose()
    }

    pub(super) fn replicas(&self) -> Result<Vec<Location>> {
        entries(&self.replica_urls)
            .map(|url| parse("HOPLET_REPLICA_URLS", url))
            .collect()
    }

    pub(super) fn redis(&self) -> Result<Option<RedisAddress>> {
        filled(&self.redis_url)
            .map(|url| parse("HOPLET_REDIS_URL", &url))
            .transpose()
    }

    pub(super) fn clickhouse(&self) -> Result<Option<Url>> {
        filled(&self.clickhouse_url)
            .map(|url| parse("HOPLET_CLICKHOUSE_URL", &url))
            .transpose()
    }

    pub(super) fn kafka(&self, data_dir: &Path) -> Result<Option<KafkaConfig>> {
        let options = kafka_options(self.kafka_options.as_deref().unwrap_or_default())
            .context("HOPLET_KAFKA_OPTIONS: expected NAME=VALUE, comma-separated")?;
        let topic = self.kafka_topic.clone();
        let poison_folder = data_dir.join("kafka-poison");
        Ok(filled(&self.kafka_brokers).map(|brokers| KafkaConfig {
            brokers,
            topic,
            options,
            poison_folder,
        }))
    }

    pub(super) fn purge(&self) -> Option<PurgeConfig> {
        let method = self.purge_method.clone();
        let header = filled(&self.purge_header);
        filled(&self.purge_url).map(|url| PurgeConfig {
            url,
            method,
            header,
        })
    }
}

/// A comma belongs to the value unless a name and `=` follow it. With a backslash before it, it always does.
fn kafka_options(list: &str) -> Option<Vec<(String, String)>> {
    let is_name = |name: &str| {
        !name.is_empty()
            && name
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
    };
    let mut options: Vec<(String, String)> = Vec::new();
    for part in list.split(',') {
        let pair = part
            .split_once('=')
            .filter(|(name, _)| is_name(name.trim()));
        match (options.last_mut(), pair) {
            (Some((_, value)), _) if value.ends_with('\\') => {
                value.pop();
                *value = format!("{value},{part}");
            }
            (_, Some((name, value))) => options.push((name.trim().into(), value.into())),
            _ if part.trim().is_empty() => {}
            (last, None) => last?.1.push_str(&format!(",{part}")),
        }
    }
    for (_, value) in &mut options {
        *value = value.trim().into();
    }
    Some(options)
}

fn entries(list: &Option<String>) -> impl Iterator<Item = &str> {
    list.iter()
        .flat_map(|list| list.split(','))
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_of_a_kafka_option_may_hold_commas() {
        let options =
            kafka_options(r"debug=broker,topic, sasl.password=a\,b=c ,acks=all,").unwrap();
        let expected = [
            ("debug", "broker,topic"),
            ("sasl.password", "a,b=c"),
            ("acks", "all"),
        ];
        assert_eq!(
            options,
            expected.map(|(name, value)| (name.into(), value.into()))
        );
        assert_eq!(kafka_options("no value"), None);
    }
}
