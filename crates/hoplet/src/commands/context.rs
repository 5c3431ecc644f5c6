//! What a task runs with.

use hoplet_service::{Actor, App};

pub(super) struct Context<'a> {
    pub app: &'a App,
    pub actor: &'a Actor,
    /// The address in `--user`.
    pub user: Option<&'a str>,
    pub json: bool,
}
