//! The commands for domains, blocks and reports.

use clap::builder::BoolishValueParser;
use clap::{Args, Subcommand};

use super::PageArgs;

#[derive(Subcommand)]
pub(crate) enum DomainCommand {
    /// Register a domain, for the workspace unless --give-to says otherwise
    Add(DomainArgs),
    /// Change a domain
    Edit(DomainArgs),
    /// List all domains
    List,
    /// Remove a domain; its short URLs stop working
    Remove {
        host: String,
        /// The domain that gets its links, which keep their codes where those are free
        #[arg(long, value_name = "HOST")]
        move_to: Option<String>,
        /// Do not ask first
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Args)]
pub(crate) struct DomainArgs {
    /// A host; for a new one also a URL with its own scheme, port or base path
    pub domain: String,
    /// The workspaces that may make links on it, comma-separated, or 'all'; each by its name, its id, or for a personal one its user's address
    #[arg(long, value_name = "WORKSPACES", value_delimiter = ',')]
    pub give_to: Option<Vec<String>>,
    /// Every link on it shows its destination first
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub interstitial: Option<bool>,
    /// Where its front page leads; this and the next five are cleared by ''
    #[arg(long, value_name = "URL")]
    pub root_url: Option<String>,
    /// Where an unknown code leads
    #[arg(long, value_name = "URL")]
    pub not_found_url: Option<String>,
    /// The service that had the domain before, to which unknown codes are sent on
    #[arg(long, value_name = "URL")]
    pub old_service_url: Option<String>,
    /// Served as /robots.txt
    #[arg(long, value_name = "FILE")]
    pub robots_txt: Option<String>,
    /// Served under /.well-known/, for iOS apps
    #[arg(long, value_name = "FILE")]
    pub apple_app_site_association: Option<String>,
    /// Served as /.well-known/assetlinks.json, for Android apps
    #[arg(long, value_name = "FILE")]
    pub asset_links: Option<String>,
}

#[derive(Subcommand)]
pub(crate) enum BlockCommand {
    /// Block something, within a second on every node
    Add {
        /// link, domain, user or network
        kind: String,
        /// A short URL or code, a destination's domain, an e-mail address, or an IP address or CIDR block
        target: String,
        /// A note for other administrators
        #[arg(long)]
        reason: Option<String>,
    },
    /// List blocks, newest first
    List(PageArgs),
    /// Lift a block
    Remove { id: i64 },
}

#[derive(Subcommand)]
pub(crate) enum ReportCommand {
    /// List reports, newest first
    List {
        /// open, resolved or dismissed [default: open]
        #[arg(long)]
        status: Option<String>,
        #[command(flatten)]
        page: PageArgs,
    },
    /// Close a report that has been dealt with
    Resolve { id: i64 },
    /// Close a report that is unfounded
    Dismiss { id: i64 },
}
