//! Trying each back end and file that the settings name, without changing any.

use hoplet_analytics::{ClickStore, Kafka, geoip_kind};
use hoplet_db::{Database, Location};
use hoplet_domain::limits;
use hoplet_redirect::read_threat_file;
use hoplet_store::Store;
use serde::Serialize;
use tokio::time::timeout;

use crate::abuse::SafeBrowsing;
use crate::accounts::Oidc;
use crate::app::Config;
use crate::kernel::{Error, Result, prepare_tls};
use crate::links::Purger;
use crate::mail::Smtp;
use crate::node::NodeConfig;

const NO_RIGHT_ON_SCHEMA: &str = "it lacks tables, and this account may not create them; \
    make the account the database's owner, or GRANT USAGE, CREATE ON SCHEMA public to it";

/// What was seen of one setting. Anything but `Fine` also says what to do.
#[derive(Serialize)]
#[serde(tag = "result", content = "detail", rename_all = "camelCase")]
pub enum Finding {
    Fine(String),
    Warning(String),
    Fault(String),
}

/// Each finding comes with the setting that it is about.
pub async fn examine(config: &Config, node: &NodeConfig) -> Vec<(&'static str, Finding)> {
    let databases = &config.kernel.databases;
    let links = async |database| match Store::open(database, false).await?.secrets().await? {
        Some(_) => Ok(()),
        None => Err(hoplet_db::Error::Refused(
            "a restore or a copy into it did not finish; run that again".into(),
        )),
    };
    let clicks = async |_| {
        ClickStore::open(&databases.clicks_location(), 1, false, None)
            .await
            .map(drop)
    };
    let mut findings = vec![(
        "HOPLET_DATABASE_URL",
        database(&databases.links, links).await,
    )];
    if databases.clicks.is_some() || matches!(findings[0].1, Finding::Fine(_)) {
        findings.push((
            "HOPLET_CLICKS_DATABASE_URL",
            database(&databases.clicks_location(), clicks).await,
        ));
    }
    for replica in &node.resolver.replicas {
        let advice = "check its address, and that it follows the primary";
        findings.push((
            "HOPLET_REPLICA_URLS",
            tried(try_replica(&databases.links, replica), advice).await,
        ));
    }
    if let Some(redis) = &node.resolver.redis {
        prepare_tls();
        let advice = "check its address and password; until then Hoplet runs without it";
        let mut has_channel = true;
        let probe = async {
            has_channel = redis.probe().await?;
            Ok(())
        };
        let mut finding = tried(answers(probe), advice).await;
        if !has_channel {
            finding = Finding::Warning(
                "its user may not use channels, so only the cache is shared; add '&hoplet:*' to the user's ACL".into(),
            );
        }
        findings.push(("HOPLET_REDIS_URL", finding));
    }
    if let Some(kafka) = node.pipeline.kafka.clone() {
        let ping = async {
            Kafka::new(kafka)?
                .ping()
                .await
                .map_err(|error| error.to_string())
        };
        let advice = "check the brokers and the topic; until then clicks wait in the spool";
        findings.push(("HOPLET_KAFKA_BROKERS", tried(answers(ping), advice).await));
    }
    if let Some(clickhouse) = databases.connect_clickhouse(false).transpose() {
        let ping = async { clickhouse?.ping().await.map_err(|error| error.to_string()) };
        let advice =
            "check its address and password, create the database, and run 'hoplet migrate'";
        findings.push(("HOPLET_CLICKHOUSE_URL", tried(answers(ping), advice).await));
    }
    if let Some(oidc) = config.accounts.oidc.clone() {
        let discover = async {
            Oidc::new(oidc, &config.kernel.policy.public_url)
                .map_err(|error| error.to_string())?
                .probe()
                .await
        };
        let advice = "spell the issuer as the provider's discovery document does";
        findings.push(("HOPLET_OIDC_ISSUER", tried(answers(discover), advice).await));
    }
    if let Some(smtp) = &config.smtp {
        let finding = match Smtp::new(smtp, &config.kernel.policy.public_url) {
            Ok(smtp) => {
                let advice = "check its address, port and password; until then mails wait";
                tried(answers(smtp.probe()), advice).await
            }
            Err(refusal) => Finding::Fault(refusal.to_string()),
        };
        findings.push(("HOPLET_SMTP_URL", finding));
    }
    // These would stop the server from starting. Neither is sent a request.
    let purger = config
        .links
        .purge
        .clone()
        .and_then(|config| Purger::new(config).err());
    let checker = config
        .abuse
        .safe_browsing
        .clone()
        .and_then(|config| SafeBrowsing::new(config).err());
    for refusal in purger.into_iter().chain(checker) {
        findings.push(match refusal {
            Error::Setting(setting, cause) => (setting, Finding::Fault(cause)),
            other => ("settings", Finding::Fault(other.to_string())),
        });
    }
    for file in &node.pipeline.geoip_files {
        let kind = geoip_kind(file).map_err(|cause| format!("{}: {cause}", file.display()));
        findings.push((
            "HOPLET_GEOIP",
            tried(async { kind }, "name an .mmdb file, unpacked").await,
        ));
    }
    for file in &config.abuse.threat_files {
        let entries = read_threat_file(file, false).map(|list| format!("{} entries", list.len()));
        let entries = entries.map_err(|cause| format!("{}: {cause}", file.display()));
        findings.push((
            "HOPLET_THREAT_LISTS",
            tried(async { entries }, "download it again").await,
        ));
    }
    findings
}

async fn try_replica(primary: &Location, replica: &Location) -> Result<String, String> {
    let state = async |location: &Location| {
        let store = Store::new(Database::open(location, 1).await?);
        hoplet_db::Result::<_>::Ok((
            store.secrets().await?.map(|keys| keys.code_key),
            store.versions().await?,
        ))
    };
    let (key, versions) = state(replica)
        .await
        .map_err(|cause| format!("{replica}: {cause}"))?;
    match state(primary).await {
        Ok((primary_key, _)) if primary_key != key => {
            Err(format!("{replica} holds another installation"))
        }
        // It was read first, so a true replica cannot be ahead.
        Ok((_, latest)) => match latest.links.number - versions.links.number {
            behind @ 0.. => Ok(format!("{replica} is {behind} changes behind")),
            _ => Err(format!(
                "{replica} is ahead of the primary, as one from before a restore is"
            )),
        },
        Err(_) => Ok(format!("{replica} answers")),
    }
}

async fn database(
    location: &Location,
    open: impl AsyncFnOnce(Database) -> hoplet_db::Result<()>,
) -> Finding {
    if location.file().is_some_and(|file| !file.exists()) {
        return Finding::Warning(format!(
            "{location} does not exist; the first start makes it, but if you have links already, set HOPLET_DATA_DIR to their folder"
        ));
    }
    let examined = async {
        let database = Database::open(location, 1).await?;
        let faults = database.faults().await?;
        let opened = match open(database.clone()).await {
            Err(hoplet_db::Error::NotMigrated(_)) if !database.may_create_tables().await? => {
                Err(hoplet_db::Error::Refused(NO_RIGHT_ON_SCHEMA.into()))
            }
            opened => opened,
        };
        hoplet_db::Result::<_>::Ok((faults, opened))
    };
    match examined.await {
        Err(cause) if location.file().is_some() => Finding::Fault(format!(
            "{location}: {cause}; check its owner, or restore a backup"
        )),
        Err(cause) => Finding::Fault(format!(
            "{location}: {cause}; check the address and the password, and that the database has been created"
        )),
        Ok((faults, _)) if !faults.is_empty() => {
            Finding::Fault(format!("{location}: {}", faults.join("; ")))
        }
        Ok((_, Err(hoplet_db::Error::NotMigrated(_)))) => Finding::Warning(format!(
            "{location} lacks tables; run 'hoplet migrate', or start Hoplet"
        )),
        Ok((_, Err(cause))) => Finding::Fault(format!("{location}: {cause}")),
        Ok((_, Ok(()))) => Finding::Fine(format!("{location} is sound and up to date")),
    }
}

async fn answers(attempt: impl Future<Output = Result<(), String>>) -> Result<String, String> {
    attempt.await?;
    Ok("it answers".into())
}

async fn tried(attempt: impl Future<Output = Result<String, String>>, advice: &str) -> Finding {
    match timeout(limits::DOCTOR_TIMEOUT, Box::pin(attempt)).await {
        Ok(Ok(seen)) => Finding::Fine(seen),
        Ok(Err(cause)) => Finding::Fault(format!("{cause}; {advice}")),
        Err(_) => Finding::Fault(format!("it did not answer in time; {advice}")),
    }
}
