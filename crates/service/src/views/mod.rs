//! Links and clicks as JSON. The API, the command line and webhooks all show them like this.

mod click;
mod link;

pub use self::click::ClickResponse;
pub use self::link::LinkResponse;
