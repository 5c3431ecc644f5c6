//! What the erasure room is made of.

use std::sync::Arc;

use hoplet_domain::limits;
use hoplet_store::Store;

use crate::accounts::Accounts;
use crate::conversions::Conversions;
use crate::handover::Handover;
use crate::kernel::Kernel;
use crate::links::Links;

pub struct Erasure {
    pub(super) kernel: Arc<Kernel>,
    pub(super) accounts: Arc<Accounts>,
    pub(super) links: Arc<Links>,
    pub(super) conversions: Arc<Conversions>,
    pub(super) handover: Arc<Handover>,
    /// Its statements may read whole tables.
    pub(super) background: Store,
}

impl Erasure {
    pub(crate) fn new(
        kernel: Arc<Kernel>,
        accounts: Arc<Accounts>,
        links: Arc<Links>,
        conversions: Arc<Conversions>,
        handover: Arc<Handover>,
    ) -> Self {
        Self {
            background: kernel.store.lane(2, limits::MIGRATION_TIMEOUT),
            kernel,
            accounts,
            links,
            conversions,
            handover,
        }
    }
}
