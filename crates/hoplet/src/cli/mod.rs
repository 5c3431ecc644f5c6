//! The commands and their arguments. Doc comments here are the help text.

mod accounts;
mod administration;
mod fields;
mod links;
mod transfer;
mod values;
mod webhooks;

use std::path::PathBuf;

use clap::{Arg, Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

pub(crate) use self::accounts::*;
pub(crate) use self::administration::*;
pub(crate) use self::fields::RequestFields;
pub(crate) use self::links::*;
pub(crate) use self::transfer::*;
use self::values::parse_pair;
pub(crate) use self::values::{parse_past_time, parse_time};
pub(crate) use self::webhooks::*;
use crate::client::Call;
use crate::settings::{Settings, file_variable_of};

/// A self-hosted link shortener with click analytics
#[derive(Parser)]
#[command(name = "hoplet", version, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten, next_display_order = 50)]
    pub common: CommonArgs,
    #[command(flatten, next_help_heading = "Settings", next_display_order = 100)]
    pub settings: Settings,
}

#[derive(Args)]
pub(crate) struct CommonArgs {
    /// Act as this user [default: the built-in administrator]
    #[arg(long, global = true, value_name = "EMAIL")]
    pub user: Option<String>,
    /// Act in this workspace, by id or name [default: the user's own]
    #[arg(long, global = true)]
    pub workspace: Option<String>,
    /// Print JSON, as the API does
    #[arg(long, global = true)]
    pub json: bool,

    /// Work on this server, through its API, and open no database
    #[arg(
        long,
        global = true,
        env = "HOPLET_SERVER",
        value_name = "HOPLET_SERVER",
        hide_env = true
    )]
    pub server: Option<String>,

    /// The API key for that server
    #[arg(
        long,
        global = true,
        env = "HOPLET_KEY",
        value_name = "HOPLET_KEY",
        hide_env = true
    )]
    pub key: Option<String>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Migrate the database, then serve (the default)
    Serve,
    #[command(flatten)]
    Link(Box<LinkCommand>),

    #[command(flatten)]
    Task(Box<Task>),
    /// Fill an empty database with made-up links and clicks
    Demo(DemoArgs),
    /// Write links, accounts, keys and clicks into a new folder; the server may be running
    Backup {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Only check that the backup in this folder is whole and can be opened
        #[arg(long)]
        verify: bool,
    },
    /// Fill an empty database, of any engine, from a backup
    Restore {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Check the settings and each back end, and say what to do
    Doctor,
    /// Print a shell's completions
    Completions { shell: Shell },
    /// Write the manual pages into a folder
    Man {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

/// Those that call the API, and so also work with `HOPLET_SERVER`.
#[derive(Subcommand)]
pub(crate) enum LinkCommand {
    /// Make a short link and print it
    Shorten(ShortenArgs),
    /// List links, newest first
    List(ListArgs),
    /// Show the statistics of a link, a tag or all links
    Stats(StatsArgs),
    /// Change one link or many
    ///
    /// --tag, --also, --utm, --card and --page add to what a link has. --rule, --variant, --button and --allow replace their whole list.
    Edit(EditArgs),
    /// Delete links; their codes are never given out again
    Delete(LinksArgs),
    /// Bring deleted links back
    Undelete(LinksArgs),
    /// Erase a link for good, with its history, clicks and log entries; its code is never given out again
    Purge {
        #[command(flatten)]
        link: LinkArgs,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
    /// Show a link's versions, newest first
    History {
        #[command(flatten)]
        link: LinkArgs,
        #[command(flatten)]
        page: PageArgs,
    },
    /// Give a link the fields of an earlier version
    Revert(RevertArgs),
    /// Tell where a visitor would go, and why
    Explain {
        #[command(flatten)]
        link: LinkArgs,
        /// Any of userAgent, ip, language, referrer, path, query, time, device, os, browser, country, region and city
        #[arg(value_name = "NAME=VALUE", value_parser = parse_pair)]
        visitor: Vec<(String, String)>,
    },
    /// Draw a link's QR code
    Qr(QrArgs),
    /// Take links over from a file, and tell what became of each row
    ///
    /// It can be run again, after an interruption or with a newer file, and adds nothing twice.
    Import(ImportArgs),
    /// Write the workspace's links to standard output, or as a static site
    Export(ExportArgs),
    /// Manage tags
    #[command(subcommand)]
    Tag(TagCommand),
    /// Manage the images for cards, pages and QR codes
    #[command(subcommand)]
    Image(ImageCommand),
}

/// Those that open the database, do one thing and end.
#[derive(Subcommand)]
pub(crate) enum Task {
    /// Manage webhooks
    #[command(subcommand)]
    Webhook(WebhookCommand),
    /// Manage API keys
    #[command(subcommand)]
    Key(KeyCommand),
    /// Manage users
    #[command(subcommand)]
    User(UserCommand),
    /// Manage workspaces and their members
    #[command(subcommand)]
    Workspace(WorkspaceCommand),
    /// Manage the quotas of users and workspaces
    #[command(subcommand)]
    Quota(QuotaCommand),
    /// Move links to another workspace, with their history, clicks and conversions
    Move {
        #[command(flatten)]
        links: LinksArgs,
        /// The workspace that gets them, by id or name
        #[arg(long, value_name = "WORKSPACE")]
        to: String,
    },
    /// Manage domains
    #[command(subcommand)]
    Domain(DomainCommand),
    /// Block links, destinations, users and networks
    #[command(subcommand)]
    Block(BlockCommand),
    /// Go through visitors' reports of abuse
    #[command(subcommand)]
    Report(ReportCommand),
    /// Show who changed what, newest first
    Audit(PageArgs),
    /// Bring the database up to date
    Migrate {
        /// Also shard the links by code, with Citus
        #[arg(long)]
        distribute: bool,
    },
    /// Copy a whole installation from SQLite to an empty database on a server; stop Hoplet first
    Copy {
        /// postgres:// or mysql://
        #[arg(long, value_name = "URL")]
        to: String,
    },
    /// Move the raw clicks from the SQL database to ClickHouse
    MoveClicks,
}

impl LinkCommand {
    pub(crate) fn may_create_database(&self) -> bool {
        matches!(self, Self::Import(args) if !args.dry_run && !args.verify)
    }
}

impl Task {
    /// Whether it can prepare a new installation. Any other task was meant for a database that exists.
    pub(crate) fn may_create_database(&self) -> bool {
        matches!(
            self,
            Self::Migrate { .. }
                | Self::Key(KeyCommand::Create { .. })
                | Self::User(UserCommand::Create { .. })
                | Self::Workspace(
                    WorkspaceCommand::Create { .. } | WorkspaceCommand::Invite { .. }
                )
                | Self::Domain(DomainCommand::Add(_) | DomainCommand::Edit(_))
                | Self::Block(BlockCommand::Add { .. })
                | Self::Webhook(WebhookCommand::Add { .. })
        )
    }
}

#[derive(Args)]
pub(crate) struct PageArgs {
    /// How many, up to 1000 [default: 50]
    #[arg(long)]
    limit: Option<i64>,
    /// Where the page before ended
    #[arg(long)]
    cursor: Option<String>,
}

impl PageArgs {
    pub(crate) fn add_to(self, call: Call) -> Call {
        call.with("limit", self.limit).with("cursor", self.cursor)
    }
}

impl From<PageArgs> for hoplet_service::PageRequest {
    fn from(PageArgs { limit, cursor }: PageArgs) -> Self {
        Self { limit, cursor }
    }
}

/// A mistyped name would otherwise leave its default in force without a word.
pub(crate) fn unknown_variables() -> Vec<String> {
    let names = std::env::vars_os().map(|(name, _)| name);
    let mut names =
        Vec::from_iter(names.filter(|name| name.as_encoded_bytes().starts_with(b"HOPLET_")));
    let command = Cli::command();
    names.retain(|name| {
        command
            .get_arguments()
            .filter_map(Arg::get_env)
            .all(|variable| variable != name && file_variable_of(variable) != *name)
    });
    names
        .iter()
        .map(|name| name.display().to_string())
        .collect()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    /// clap would let the option hide the setting, and panic only when that command is run.
    #[test]
    fn no_command_has_an_option_named_like_a_setting() {
        let root = Cli::command();
        let mut commands: Vec<_> = root.get_subcommands().collect();
        while let Some(command) = commands.pop() {
            for option in command.get_arguments() {
                assert!(
                    root.get_arguments()
                        .all(|global| global.get_id() != option.get_id()),
                    "{option}"
                );
            }
            commands.extend(command.get_subcommands());
        }
    }
}
