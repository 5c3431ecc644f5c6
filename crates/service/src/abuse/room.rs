//! What the abuse room is made of.

use std::path::PathBuf;
use std::sync::Arc;

use hoplet_redirect::ThreatFiles;

use super::safe_browsing::{SafeBrowsing, SafeBrowsingConfig};
use crate::accounts::Accounts;
use crate::kernel::{Error, Kernel, Result};

#[derive(Clone)]
pub struct AbuseConfig {
    pub threat_files: Vec<PathBuf>,
    pub safe_browsing: Option<SafeBrowsingConfig>,
}

pub struct Abuse {
    pub(super) kernel: Arc<Kernel>,
    pub(super) accounts: Arc<Accounts>,
    pub(super) threat_files: ThreatFiles,
    pub(super) safe_browsing: Option<SafeBrowsing>,
}

impl Abuse {
    pub(crate) async fn open(
        kernel: Arc<Kernel>,
        accounts: Arc<Accounts>,
        config: AbuseConfig,
    ) -> Result<Self> {
        let abuse = Self {
            kernel,
            accounts,
            threat_files: ThreatFiles::new(&config.threat_files),
            safe_browsing: config.safe_browsing.map(SafeBrowsing::new).transpose()?,
        };
        abuse.reload_threat_files().await?;
        Ok(abuse)
    }

    pub(super) async fn reload_threat_files(&self) -> Result<()> {
        let outcome = self
            .threat_files
            .reload_changed(&self.kernel.caches.policy)
            .await;
        outcome.map_err(|cause| Error::Setting("HOPLET_THREAT_LISTS", cause))
    }
}
