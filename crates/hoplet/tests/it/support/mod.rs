//! What the tests stand on.

mod app;
mod client;
mod database;
mod fault_proxy;
mod images;
mod mailbox;
mod process;
mod program;
mod site;

use std::time::{Duration, Instant};

pub(crate) use app::{Settings, TestApp};
pub(crate) use client::{CHROME, Client, FIREFOX, IPHONE, Reply};
pub(crate) use database::{TestDatabase, execute};
pub(crate) use fault_proxy::{Fault, FaultProxy};
pub(crate) use images::{logo, picture};
pub(crate) use mailbox::{Mailbox, ReceivedMail};
pub(crate) use process::{Installation, Server};
pub(crate) use program::{Program, free_port};
pub(crate) use site::Site;

pub(crate) const URL: &str = "https://example.com/page";
pub(crate) const PREVIEW_BOT: [(&str, &str); 1] = [("User-Agent", "Slackbot-LinkExpanding 1.0")];
/// Users' text must show as it is, wherever it goes.
pub(crate) const MARKUP: &str = r#""'><script>x</script>"#;
pub(crate) const PASSWORD: &str = "correct horse battery";

/// For real processes, whose clock no test can move. The deadline only keeps a failure from
/// hanging.
pub(crate) async fn eventually(what: &str, mut is_true: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_true().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}
