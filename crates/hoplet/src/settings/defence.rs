//! The settings for accounts, screening and rate limits.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use hoplet_domain::{Networks, PublicUrl, UrlList};
use hoplet_service::{
    AbuseConfig, AllowedPeople, OidcConfig, PolicyConfig, RateLimits, SafeBrowsingConfig, SignUp,
};
use url::Url;

use super::values::{entries, filled, parse_timeout, paths};

#[derive(Args)]
pub(super) struct AccountSettings {
    /// Who can make an account without an administrator: closed (nobody), invite, oidc or open
    #[arg(long, env = "HOPLET_SIGN_UP", default_value = "closed")]
    pub sign_up: SignUp,
    /// Everyone who signs in with a password must have a second factor: on or off
    #[arg(long, env = "HOPLET_REQUIRE_TWO_FACTOR", default_value = "off")]
    pub require_two_factor: bool,
    /// The OpenID Connect provider, as it names itself
    #[arg(long, env = "HOPLET_OIDC_ISSUER")]
    oidc_issuer: Option<String>,
    /// Hoplet's client id at the provider
    #[arg(long, env = "HOPLET_OIDC_CLIENT_ID")]
    oidc_client_id: Option<String>,
    /// Its secret, unless it is a public client
    #[arg(long, env = "HOPLET_OIDC_CLIENT_SECRET")]
    oidc_client_secret: Option<String>,
    /// With sign-up by oidc, the e-mail domains whose people get an account, comma-separated, or *
    #[arg(long, env = "HOPLET_OIDC_ALLOWED_DOMAINS", value_delimiter = ',')]
    oidc_allowed_domains: Vec<String>,
    /// Or the groups whose members do, comma-separated
    #[arg(long, env = "HOPLET_OIDC_ALLOWED_GROUPS", value_delimiter = ',')]
    oidc_allowed_groups: Vec<String>,
}

#[derive(Args)]
pub(super) struct ScreeningSettings {
    /// The only domains that destinations may be on, with their subdomains, comma-separated
    #[arg(long, env = "HOPLET_ALLOWED_DOMAINS")]
    allowed_domains: Option<UrlList>,
    /// Domains that destinations may not be on, with their subdomains, comma-separated
    #[arg(long, env = "HOPLET_DENIED_DOMAINS")]
    denied_domains: Option<UrlList>,
    /// Files of hosts, domains, URLs or URLhaus's CSV, comma-separated
    #[arg(long, env = "HOPLET_THREAT_LISTS", value_delimiter = ',')]
    threat_lists: Vec<String>,
    /// An API key, with which Google Safe Browsing is asked about hashes of new destinations
    #[arg(long, env = "HOPLET_SAFE_BROWSING_KEY")]
    safe_browsing_key: Option<String>,
    /// Without its answer, whether a link is made (open) or refused (closed)
    #[arg(
        long,
        env = "HOPLET_SAFE_BROWSING_FAIL",
        default_value = "open",
        hide_possible_values = true
    )]
    safe_browsing_fail: FailureMode,
    /// How long to wait for its answer
    #[arg(long, env = "HOPLET_SAFE_BROWSING_TIMEOUT", default_value = "2s", value_parser = parse_timeout)]
    safe_browsing_timeout: Duration,
    /// Where to ask it
    #[arg(
        long,
        env = "HOPLET_SAFE_BROWSING_URL",
        default_value = "https://safebrowsing.googleapis.com/v5/hashes:search"
    )]
    safe_browsing_url: Url,
    /// Show an interstitial before the links of users who are not trusted: on or off
    #[arg(long, env = "HOPLET_WARN_UNTRUSTED", default_value = "on")]
    warn_untrusted: bool,
    /// Addresses and networks whose requests are refused, comma-separated
    #[arg(long, env = "HOPLET_DENIED_NETWORKS")]
    denied_networks: Option<Networks>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FailureMode {
    Open,
    Closed,
}

#[derive(Args)]
pub(super) struct RateSettings {
    /// on or off; quotas and the limit on wrong passwords hold either way
    #[arg(long, env = "HOPLET_RATE_LIMITS", default_value = "on")]
    rate_limits: bool,
    /// Visits from one client, which is an address with a browser's headers; 0 is no limit, here and below
    #[arg(long, env = "HOPLET_VISITS_PER_MINUTE", default_value = "0")]
    visits_per_minute: u32,
    /// Different unknown codes from one client
    #[arg(long, env = "HOPLET_MISSES_PER_MINUTE", default_value = "300")]
    misses_per_minute: u32,
    /// With one key, by one user's sessions, or from one client without either
    #[arg(long, env = "HOPLET_API_REQUESTS_PER_MINUTE", default_value = "6000")]
    api_requests_per_minute: u32,
    /// Reports of abuse from one client
    #[arg(long, env = "HOPLET_REPORTS_PER_HOUR", default_value = "20")]
    reports_per_hour: u32,
    /// New accounts from one client
    #[arg(long, env = "HOPLET_SIGN_UPS_PER_HOUR", default_value = "60")]
    sign_ups_per_hour: u32,
    /// Wrong passwords in ten minutes, from one client for one account or link
    #[arg(long, env = "HOPLET_PASSWORD_ATTEMPTS", default_value = "10")]
    password_attempts: u32,
}

impl AccountSettings {
    pub(super) fn oidc(&self) -> Result<Option<OidcConfig>> {
        let Some(issuer) = filled(&self.oidc_issuer) else {
            let is_wanted = self.sign_up == SignUp::Oidc || filled(&self.oidc_client_id).is_some();
            ensure!(
                !is_wanted,
                "HOPLET_OIDC_ISSUER must be set to sign in through OpenID Connect"
            );
            return Ok(None);
        };
        let client_id = filled(&self.oidc_client_id)
            .context("HOPLET_OIDC_CLIENT_ID must be set with HOPLET_OIDC_ISSUER")?;
        let allowed = AllowedPeople {
            domains: entries(&self.oidc_allowed_domains)
                .map(parse_email_domain)
                .collect::<Result<_>>()?,
            groups: entries(&self.oidc_allowed_groups)
                .map(String::from)
                .collect(),
        };
        // To refuse to start would stop every link over a matter of accounts.
        if self.sign_up == SignUp::Oidc && allowed.is_empty() {
            tracing::warn!(
                "nobody can sign up until HOPLET_OIDC_ALLOWED_DOMAINS or HOPLET_OIDC_ALLOWED_GROUPS is set"
            );
        }
        Ok(Some(OidcConfig {
            issuer,
            client_id,
            client_secret: filled(&self.oidc_client_secret),
            allowed,
        }))
    }
}

fn parse_email_domain(typed: &str) -> Result<String> {
    let domain = typed.trim_start_matches('@').to_lowercase();
    let is_domain = domain.contains('.')
        && domain
            .chars()
            .all(|c| c.is_alphanumeric() || ".-".contains(c));
    ensure!(
        is_domain || domain == "*",
        "HOPLET_OIDC_ALLOWED_DOMAINS: {typed:?} is not a domain such as example.com"
    );
    Ok(domain)
}

impl ScreeningSettings {
    pub(super) fn policy(&self, public_url: PublicUrl) -> PolicyConfig {
        PolicyConfig {
            public_url,
            allowed_domains: self.allowed_domains.clone().unwrap_or_default(),
            denied_domains: self.denied_domains.clone().unwrap_or_default(),
            denied_networks: self.denied_networks.clone().unwrap_or_default(),
            warn_of_untrusted: self.warn_untrusted,
        }
    }

    pub(super) fn abuse(&self) -> Result<AbuseConfig> {
        let key = filled(&self.safe_browsing_key);
        let fails_closed = self.safe_browsing_fail == FailureMode::Closed;
        ensure!(
            key.is_some() || !fails_closed,
            "HOPLET_SAFE_BROWSING_KEY must be set for it to fail closed"
        );
        let endpoint = self.safe_browsing_url.clone();
        let timeout = self.safe_browsing_timeout;
        Ok(AbuseConfig {
            threat_files: paths(&self.threat_lists),
            safe_browsing: key.map(|key| SafeBrowsingConfig {
                endpoint,
                key,
                timeout,
                fails_closed,
            }),
        })
    }
}

impl RateSettings {
    pub(super) fn limits(&self) -> RateLimits {
        let if_on = |limit| if self.rate_limits { limit } else { 0 };
        RateLimits {
            visits_per_minute: if_on(self.visits_per_minute),
            misses_per_minute: if_on(self.misses_per_minute),
            api_requests_per_minute: if_on(self.api_requests_per_minute),
            reports_per_hour: if_on(self.reports_per_hour),
            sign_ups_per_hour: if_on(self.sign_ups_per_hour),
            password_attempts: self.password_attempts,
        }
    }
}
