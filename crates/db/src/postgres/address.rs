//! Reading a URL as libpq does, where the driver would not.

use std::str::FromStr;

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

/// There is at least one host.
#[derive(Clone)]
pub(crate) struct Hosts(pub Vec<PgConnectOptions>);

impl FromStr for Hosts {
    type Err = sqlx::Error;

    fn from_str(url: &str) -> Result<Self, sqlx::Error> {
        let (address, query) = url.split_once('?').unwrap_or((url, ""));
        let mut parameters = Vec::new();
        let mut must_verify_server = false;
        for parameter in query.split('&') {
            match parameter.split_once('=') {
                // The driver has no channel binding. Verifying the certificate keeps a man in the middle out too.
                Some(("sslrootcert", "system") | ("channel_binding", "require")) => {
                    must_verify_server = true;
                }
                // Of several hosts, Hoplet always takes the primary.
                Some(("channel_binding" | "target_session_attrs", _)) => {}
                _ => parameters.push(parameter),
            }
        }
        let query = parameters.join("&");

        let (scheme, rest) = address.split_once("://").unwrap_or_default();
        let (authority, database) = rest.split_once('/').unwrap_or((rest, ""));
        let (credentials, hosts) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
        let parse = |host| {
            let options: PgConnectOptions =
                format!("{scheme}://{credentials}{host}/{database}?{query}").parse()?;
            // PgBouncer refuses a client that sends `extra_float_digits`.
            let options = options.extra_float_digits(None).disable_statement_logging();
            Ok(if must_verify_server {
                options.ssl_mode(PgSslMode::VerifyFull)
            } else {
                options
            })
        };
        hosts
            .split(',')
            .map(parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_gets_the_rest_of_the_url() {
        let url = "postgres://ada:a,b@one:5433,[::1],three/links?application_name=x&channel_binding=require";
        let Hosts(hosts) = url.parse().unwrap();
        let places = Vec::from_iter(hosts.iter().map(|host| (host.get_host(), host.get_port())));
        assert_eq!(places, [("one", 5433), ("[::1]", 5432), ("three", 5432)]);
        for host in &hosts {
            assert_eq!(host.get_database(), Some("links"));
            assert_eq!(host.get_application_name(), Some("x"));
            assert!(matches!(host.get_ssl_mode(), PgSslMode::VerifyFull));
        }
    }
}
