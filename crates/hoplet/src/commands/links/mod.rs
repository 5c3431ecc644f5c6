//! The commands for links. Each calls the API, so it does the same on a local database and on a server.

mod editing;
mod explain;
mod export;
mod history;
mod images;
mod import;
mod input_file;
mod list;
mod qr;
mod stats;
mod tags;

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hoplet_domain::TrustedProxies;
use hoplet_service::{Actor, App, Node};
use hoplet_web::{Brand, SharedState, WebConfig};

use super::output::{print, print_json_text, print_table};
use crate::cli::{CommonArgs, LinkCommand};
use crate::client::{Answer, ApiClient, RemoteServer};
use crate::settings::{Settings, filled};

/// Within the process, a request is only as slow as the file that it sends.
const IN_PROCESS_TIMEOUT: Duration = Duration::from_secs(3_600);

struct LinkCommands<'a> {
    api: ApiClient,
    /// An import goes straight into a local database, which shows its progress and lifts the limit on uploads.
    local: Option<(&'a App, Actor)>,
    json: bool,
}

pub(super) async fn run(
    settings: &Settings,
    command: LinkCommand,
    common: CommonArgs,
) -> Result<()> {
    if let Some(server) = filled(&common.server) {
        ensure!(
            common.user.is_none() && common.workspace.is_none(),
            "--user and --workspace do not go with HOPLET_SERVER, where the key decides both"
        );
        let api = ApiClient::Remote(RemoteServer::new(&server, filled(&common.key).as_deref())?);
        return LinkCommands {
            api,
            local: None,
            json: common.json,
        }
        .run(command)
        .await;
    }

    let app = settings
        .open_for_command(command.may_create_database())
        .await?;
    // The spool stays empty, but that in the data folder is the running server's.
    let spool = tempfile::tempdir().context("cannot create a temporary folder")?;
    let node = Arc::new(Node::open(app, settings.command_node_config(spool.path())).await?);
    let outcome = run_in_process(&node, command, common).await;
    node.close().await;
    outcome
}

async fn run_in_process(node: &Arc<Node>, command: LinkCommand, common: CommonArgs) -> Result<()> {
    let actor = node
        .app
        .accounts
        .actor_for_command(common.user.as_deref(), common.workspace.as_deref())
        .await?;
    let config = WebConfig {
        client_timeout: IN_PROCESS_TIMEOUT,
        idle_timeout: IN_PROCESS_TIMEOUT,
        trusted_proxies: TrustedProxies::default(),
        proxy_header: None,
        proxy_protocol: false,
        brand: Brand::named(String::new()),
    };
    let commands = LinkCommands {
        api: ApiClient::in_process(SharedState::new(node.clone(), config), actor),
        local: Some((&node.app, actor)),
        json: common.json,
    };
    commands.run(command).await
}

impl LinkCommands<'_> {
    async fn run(&self, command: LinkCommand) -> Result<()> {
        match command {
            LinkCommand::Shorten(args) => self.shorten(args).await,
            LinkCommand::List(args) => self.list(args).await,
            LinkCommand::Stats(args) => self.stats(args).await,
            LinkCommand::Edit(args) => self.edit(args).await,
            LinkCommand::Delete(links) => self.delete(links).await,
            LinkCommand::Undelete(links) => self.undelete(links).await,
            LinkCommand::Purge { link, yes } => self.purge(&link.code, yes).await,
            LinkCommand::History { link, page } => self.history(link, page).await,
            LinkCommand::Revert(args) => self.revert(args).await,
            LinkCommand::Explain { link, visitor } => self.explain(link, visitor).await,
            LinkCommand::Qr(args) => self.qr(args).await,
            LinkCommand::Import(args) => Box::pin(self.import(args)).await,
            LinkCommand::Export(args) => self.export(args).await,
            LinkCommand::Tag(command) => self.tag(command).await,
            LinkCommand::Image(command) => self.image(command).await,
        }
    }

    fn show(&self, answer: &Answer, line: impl Display) -> Result<()> {
        if self.json {
            print_json_text(&answer.0)
        } else {
            print(line)
        }
    }

    fn show_list(&self, answer: &Answer, name: &str, columns: &[(&str, &str)]) -> Result<()> {
        if self.json {
            print_json_text(&answer.0)
        } else {
            print_table(&answer.parse()?, name, columns)
        }
    }
}
