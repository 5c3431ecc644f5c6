//! What a task runs with.

use hoplet_service::{Actor, App};

use crate::settings::Settings;

pub(super) struct Context<'a> {
    pub app: &'a App,
    pub settings: &'a Settings,
    pub actor: &'a Actor,
    pub json: bool,
}
