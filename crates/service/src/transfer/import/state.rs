//! What lasts from one commit of an import to the next.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use hoplet_domain::WorkspaceId;
use hoplet_formats::Layout;

use super::check::Checker;
use super::request::ImportMode;
use crate::kernel::Actor;
use crate::transfer::room::Transfer;

pub(super) struct Import<'a> {
    pub transfer: &'a Transfer,
    pub actor: &'a Actor,
    pub workspace: WorkspaceId,
    pub mode: ImportMode,
    pub layout: Layout,
    pub checker: Arc<Checker>,
    /// A dry run has no database to remember for it, so it keeps hashes of names and of where they
    /// lead.
    pub rehearsed: HashMap<u64, u64>,
    /// Hashes of the codes whose clicks must not go to the link that has the name here.
    pub disowned: HashSet<u64>,
}
