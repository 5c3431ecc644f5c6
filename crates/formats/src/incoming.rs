//! A link as a file describes it.

use hoplet_domain::{CodeStyle, LinkPatch, Patch};
use jiff::Timestamp;

use crate::address::Address;

#[derive(Default)]
pub struct Incoming {
    /// Its own first. With none, it needs a code.
    pub addresses: Vec<Address>,
    pub style: Option<CodeStyle>,
    /// Without the times, which may be in the past.
    pub patch: LinkPatch,
    pub created_at: Option<Timestamp>,
    pub expires_at: Option<Timestamp>,
    pub active_from: Option<Timestamp>,
    pub deleted_at: Option<Timestamp>,
    /// Why it must not redirect, if it must not.
    pub closed_because: Option<String>,
    /// Its clicks and bots so far, if the file tells.
    pub totals: Option<(u64, u64)>,
    pub uses: u64,
    pub notes: Vec<String>,
}

impl Incoming {
    pub fn make_private(&mut self) {
        self.patch.visibility = Patch::Set("private".into());
        self.notes.push("it was protected, so only members can open it until you set a password and make it public".into());
    }
}
