//! A link as a file describes it.

use hoplet_domain::{CodeStyle, ImportNote, LinkPatch, Patch};
use jiff::Timestamp;

use crate::address::Address;

#[derive(Default)]
pub struct ImportedLink {
    /// The link's own address comes first. A link without any needs a code.
    pub addresses: Vec<Address>,
    pub style: Option<CodeStyle>,
    /// The patch lacks the times, which may be in the past.
    pub patch: LinkPatch,
    pub created_at: Option<Timestamp>,
    pub expires_at: Option<Timestamp>,
    pub active_from: Option<Timestamp>,
    pub deleted_at: Option<Timestamp>,
    /// Why it must not redirect, if it must not.
    pub closed_because: Option<ImportNote>,
    /// The link's clicks and bots so far, if the file tells them.
    pub totals: Option<(u64, u64)>,
    pub uses: u64,
    pub notes: Vec<ImportNote>,
}

impl ImportedLink {
    pub fn make_private(&mut self) {
        self.patch.visibility = Patch::Set("private".into());
        self.notes.push(ImportNote::MadePrivate);
    }
}
