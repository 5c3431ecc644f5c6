//! What the webhooks room is made of.

use std::sync::Arc;

use crate::accounts::Accounts;
use crate::kernel::Kernel;
use crate::statistics::Statistics;

pub struct Webhooks {
    pub(super) kernel: Arc<Kernel>,
    pub(super) accounts: Arc<Accounts>,
    pub(super) statistics: Arc<Statistics>,
}

impl Webhooks {
    pub(crate) fn new(
        kernel: Arc<Kernel>,
        accounts: Arc<Accounts>,
        statistics: Arc<Statistics>,
    ) -> Self {
        Self {
            kernel,
            accounts,
            statistics,
        }
    }
}
