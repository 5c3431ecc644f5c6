//! Between rows of the link table and the domain's types.

use hoplet_db::{Error, Result, Row};
use hoplet_domain::{
    Code, CodeStyle, Destination, DomainId, Link, LinkId, LinkOptions, Name, RedirectStatus, Route, UserId,
    WorkspaceId,
};
use sea_query::{Expr, ExprTrait, Query, SelectStatement, Value};

use crate::columns::{Columns, flag, time};

pub(crate) const LINK: &str = "link";
pub(crate) const TOMBSTONE: &str = "tombstone";

/// What holds a name.
#[derive(Clone, Debug)]
pub enum Holder {
    Link(Box<Link>),
    /// A swept link. Its code stays taken.
    Tombstone {
        name: Name,
        link: LinkId,
        workspace: WorkspaceId,
    },
}

impl Holder {
    pub fn into_link(self) -> Option<Link> {
        match self {
            Self::Link(link) => Some(*link),
            Self::Tombstone { .. } => None,
        }
    }

    pub fn name(&self) -> &Name {
        match self {
            Self::Link(link) => &link.name,
            Self::Tombstone { name, .. } => name,
        }
    }
}

impl From<Holder> for Route {
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Link(link) => Self::from(*link),
            Holder::Tombstone { name, link, workspace } => Self { name, link, workspace, target: None },
        }
    }
}

pub(crate) fn select_links() -> SelectStatement {
    let identity = ["domain_id", "code", "any_case", "kind", "style", "id", "workspace_id", "created_by"];
    let history = ["created_at", "updated_at", "deleted_at", "clicks", "bots", "uses", "author"];
    let content = ["url", "title", "tags", "fallback_url", "expires_at", "active_from"];
    let behaviour =
        ["redirect_status", "cache_seconds", "forward_query", "tracking", "interstitial", "guards"];
    Query::select()
        .columns(identity)
        .columns(history)
        .columns(content)
        .columns(behaviour)
        .from("links")
        .take()
}

/// The primary key, which also tells the servers which partition to open.
pub(crate) fn is_named(name: &Name) -> Expr {
    Expr::col("folded_code")
        .eq(name.key().folded.as_str())
        .and(Expr::col("domain_id").eq(name.domain.0))
        .and(Expr::col("code").eq(name.code.as_str()))
}

pub(crate) fn read_holder(row: &Row) -> Result<Holder> {
    match row.get("kind")? {
        LINK => Ok(Holder::Link(Box::new(read_link(row)?))),
        TOMBSTONE => Ok(Holder::Tombstone {
            name: read_name(row)?,
            link: LinkId(row.get("id")?),
            workspace: WorkspaceId(row.get("workspace_id")?),
        }),
        other => Err(Error::unreadable(format!("a name of kind '{other}'"))),
    }
}

pub(crate) fn read_link(row: &Row) -> Result<Link> {
    let guards = row.get::<Option<&str>>("guards")?.map(serde_json::from_str).transpose();
    let tags = row.get::<Option<&str>>("tags")?.map(serde_json::from_str).transpose();
    let options = LinkOptions {
        url: Destination::trusted(row.get("url")?),
        title: row.get("title")?,
        tags: tags.map_err(Error::unreadable)?.unwrap_or_default(),
        expires_at: row.optional_time("expires_at")?,
        active_from: row.optional_time("active_from")?,
        fallback_url: row.get::<Option<String>>("fallback_url")?.map(Destination::trusted),
        redirect_status: RedirectStatus::parse(row.get("redirect_status")?).map_err(Error::unreadable)?,
        cache_seconds: row.get::<Option<i64>>("cache_seconds")?.map(|seconds| seconds as u32),
        forward_query: row.flag("forward_query")?,
        tracking: row.parsed("tracking")?,
        interstitial: row.flag("interstitial")?,
        guards: guards.map_err(Error::unreadable)?.unwrap_or_default(),
    };
    Ok(Link {
        id: LinkId(row.get("id")?),
        workspace: WorkspaceId(row.get("workspace_id")?),
        name: read_name(row)?,
        style: CodeStyle::parse(row.get("style")?).ok_or_else(|| Error::unreadable("a code style"))?,
        options,
        created_by: UserId(row.get("created_by")?),
        author: UserId(row.get("author")?),
        created_at: row.time("created_at")?,
        updated_at: row.time("updated_at")?,
        deleted_at: row.optional_time("deleted_at")?,
        clicks: row.count("clicks")?,
        bots: row.count("bots")?,
        uses: row.count("uses")?,
    })
}

fn read_name(row: &Row) -> Result<Name> {
    Ok(Name {
        domain: DomainId(row.get("domain_id")?),
        code: Code::trusted(row.get("code")?),
        any_case: row.get::<Option<i64>>("any_case")?.is_some(),
    })
}

/// A whole new row. `words` are the link's search words.
pub(crate) fn new_row(link: &Link, words: &[String]) -> [(&'static str, Value); 28] {
    let identity = [
        ("folded_code", link.name.key().folded.as_str().into()),
        ("domain_id", link.name.domain.0.into()),
        ("code", link.name.code.as_str().into()),
        ("any_case", link.name.any_case.then_some(1i64).into()),
        ("kind", LINK.into()),
        ("style", link.style.as_str().into()),
        ("id", link.id.0.into()),
        ("workspace_id", link.workspace.0.into()),
        ("created_by", link.created_by.0.into()),
        ("created_at", link.created_at.as_microsecond().into()),
        ("updated_at", link.updated_at.as_microsecond().into()),
    ];
    let mut columns = identity.into_iter().chain(content(link, words));
    std::array::from_fn(|_| columns.next().expect("eleven and seventeen columns"))
}

/// The columns that an edit rewrites and the sweep empties.
pub(crate) fn content(link: &Link, words: &[String]) -> [(&'static str, Value); 17] {
    let options = &link.options;
    // An expired link with a fallback still takes visitors somewhere, so it stays. One that was deleted
    // as well gets its full time to be restored.
    let idle_since =
        options.expires_at.filter(|_| options.fallback_url.is_none() && link.deleted_at.is_none());
    let tags = (!options.tags.is_empty()).then(|| serde_json::json!(options.tags).to_string());
    let tag_words: Vec<_> = options.folded_tags().iter().map(|tag| tag_word(tag)).collect();
    [
        ("url", options.url.as_str().into()),
        ("title", options.title.clone().into()),
        ("tags", tags.into()),
        ("expires_at", time(options.expires_at)),
        ("active_from", time(options.active_from)),
        ("fallback_url", options.fallback_url.as_ref().map(Destination::to_string).into()),
        ("redirect_status", i64::from(options.redirect_status.get()).into()),
        ("cache_seconds", options.cache_seconds.map(i64::from).into()),
        ("forward_query", flag(options.forward_query)),
        ("tracking", options.tracking.as_str().into()),
        ("author", link.author.0.into()),
        ("interstitial", flag(options.interstitial)),
        (
            "guards",
            (!options.guards.is_empty()).then(|| serde_json::json!(options.guards).to_string()).into(),
        ),
        ("deleted_at", time(link.deleted_at)),
        ("idle_since", time(idle_since)),
        ("reuse_digest", link.reuse_digest().as_ref().map(short_digest).into()),
        // Each word follows a space, so that `LIKE '% prefix%'` matches at its start.
        ("words", words.iter().chain(&tag_words).flat_map(|word| [" ", word]).collect::<String>().into()),
    ]
}

/// Eight bytes keep the index small. A match is confirmed against the whole digest.
pub(crate) fn short_digest(digest: &[u8; 32]) -> i64 {
    i64::from_le_bytes(std::array::from_fn(|index| digest[index]))
}

/// Stands for a folded tag among a link's words, so that a list by tag needs no join, which Citus could
/// not do. It is stored format.
pub(crate) fn tag_word(tag: &str) -> String {
    format!("#{}", &blake3::hash(tag.as_bytes()).to_hex()[..16])
}
