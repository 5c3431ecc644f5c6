//! The arguments of the commands for links and statistics.

use clap::{Args, value_parser};
use hoplet_service::Dimension;

#[derive(Args)]
pub(crate) struct ShortenArgs {
    /// The destination; https:// is added if it has no scheme
    pub url: String,
    /// A code of your choice
    #[arg(long)]
    pub alias: Option<String>,
    /// A time (2030-01-31T12:00:00Z), the start of a day in UTC (2030-01-31) or a duration (7d)
    #[arg(long, value_name = "WHEN")]
    pub expires: Option<String>,
    /// A title, for lists and search
    #[arg(long)]
    pub title: Option<String>,
    /// A tag; repeat it for more
    #[arg(long = "tag", value_name = "TAG")]
    pub tags: Vec<String>,
    /// short, readable (for print and speech) or secret
    #[arg(long, value_name = "STYLE")]
    pub code_style: Option<String>,
    /// none, clicks or engagement
    #[arg(long = "track", value_name = "WHAT", id = "track")]
    pub tracking: Option<String>,
    /// Print the existing link if there is one with the same destination and options
    #[arg(long)]
    pub reuse: bool,
    /// The link's domain [default: that of the public URL]
    #[arg(long)]
    pub domain: Option<String>,
    /// Show the destination on a page first
    #[arg(long)]
    pub interstitial: bool,
    /// Open it only to the workspace's members, and to those named with --allow
    #[arg(long)]
    pub private: bool,
    /// A user who may open it, which makes it private; repeat it for more
    #[arg(long = "allow", value_name = "EMAIL")]
    pub allowed_users: Vec<String>,
    /// Ask visitors for the password that is on the first line of standard input
    #[arg(long)]
    pub password_stdin: bool,
    /// End it after this many clicks
    #[arg(long, value_name = "COUNT")]
    pub max_clicks: Option<i64>,
    /// Make every visitor press a button, which mail scanners do not
    #[arg(long)]
    pub confirm: bool,
}

#[derive(Args)]
pub(crate) struct ListArgs {
    /// Only links with words that begin like these
    #[arg(long, short = 'q', value_name = "WORDS")]
    pub search: Option<String>,
    /// Only links with this tag
    #[arg(long)]
    pub tag: Option<String>,
    /// The deleted links instead of the others
    #[arg(long)]
    pub deleted: bool,
    /// newest, oldest or clicks
    #[arg(long)]
    pub sort: Option<String>,
    /// How many links, up to 1000 [default: 50]
    #[arg(long)]
    pub limit: Option<i64>,
    /// Where the page before ended
    #[arg(long)]
    pub cursor: Option<String>,
}

#[derive(Args)]
pub(crate) struct LinkArgs {
    /// The link's code, or its whole short URL
    pub code: String,
}

#[derive(Args)]
pub(crate) struct StatsArgs {
    /// The link's code, or its whole short URL [default: all links]
    pub code: Option<String>,
    /// Only links with this tag
    #[arg(long)]
    pub tag: Option<String>,
    /// Only clicks like this, such as country=DE; repeat it for more
    #[arg(long = "filter", value_name = "NAME=VALUE", value_parser = parse_filter)]
    pub filters: Vec<(Dimension, String)>,
    /// The first day, such as 2026-01-31 [default: the link's first]
    #[arg(long, value_name = "DATE")]
    pub from: Option<String>,
    /// The last day [default: today]
    #[arg(long, value_name = "DATE")]
    pub to: Option<String>,
    /// An IANA time zone [default: UTC]
    #[arg(long, value_name = "ZONE")]
    pub tz: Option<String>,
    /// hour, day or month [default: day]
    #[arg(long)]
    pub interval: Option<String>,
}

#[derive(Args)]
pub(crate) struct DemoArgs {
    /// How many links
    #[arg(long, default_value = "24", value_parser = value_parser!(u32).range(1..=10_000_000))]
    pub links: u32,
    /// How many visits, bots included
    #[arg(long, default_value = "20000", value_parser = value_parser!(u64).range(..=1_000_000_000))]
    pub clicks: u64,
    /// Over how many days, up to now
    #[arg(long, default_value = "60", value_parser = value_parser!(u16).range(1..=3_650))]
    pub days: u16,
}

fn parse_filter(text: &str) -> Result<(Dimension, String), String> {
    let filter = text.split_once('=').and_then(|(name, value)| Some((Dimension::parse(name)?, value.into())));
    filter.ok_or_else(|| {
        format!("expected NAME=VALUE, with one of {}", Dimension::ALL.map(Dimension::name).join(", "))
    })
}
