//! Between rows of the link table and the domain's types.

use hoplet_db::{Error, Result, Row};
use hoplet_domain::Annotations;
use hoplet_domain::{
    Code, CodeStyle, Destination, DomainId, Link, LinkId, LinkOptions, Name, RedirectStatus, Route,
    Routing, UserId, WorkspaceId,
};
use sea_query::{Expr, ExprTrait, Query, SelectStatement, Value};

use crate::columns::{Columns, flag, sparse_json, time};

pub(crate) const LINK: &str = "link";
pub(crate) const ALIAS: &str = "alias";
pub(crate) const TOMBSTONE: &str = "tombstone";

type ColumnValues = Vec<(&'static str, Value)>;

/// What holds a name.
#[derive(Clone, Debug)]
pub struct NameRow {
    pub name: Name,
    pub id: LinkId,
    pub workspace: WorkspaceId,
    /// `None` once the link is swept or has given up this alias. The name stays taken.
    pub link: Option<Box<Link>>,
    /// The link's own name, if `name` is an alias.
    pub alias_of: Option<Name>,
    pub has_had_aliases: bool,
    pub forwards_path: bool,
}

impl NameRow {
    pub fn into_link(self) -> Option<Link> {
        self.link.map(|link| *link)
    }

    pub fn name(&self) -> &Name {
        &self.name
    }
}

impl From<NameRow> for Route {
    fn from(
        NameRow {
            name,
            id,
            workspace,
            link,
            forwards_path,
            ..
        }: NameRow,
    ) -> Self {
        match link {
            Some(link) => Self::new(name, *link),
            None => Self {
                name,
                alias_of: None,
                link: id,
                workspace,
                forwards_path,
                target: None,
            },
        }
    }
}

pub(crate) fn select_links() -> SelectStatement {
    let history = ["style", "created_by", "created_at", "updated_at", "version"];
    let content = [
        "title",
        "tags",
        "aliases",
        "annotations",
        "inspection",
        "target_domain_id",
        "target_code",
    ];
    select_routes().columns(history).columns(content).take()
}

/// Selects what a redirect needs.
pub(super) fn select_routes() -> SelectStatement {
    let identity = [
        "domain_id",
        "code",
        "any_case",
        "kind",
        "id",
        "workspace_id",
    ];
    let state = ["deleted_at", "uses", "author", "expires_at", "active_from"];
    let destinations = ["url", "fallback_url", "routing", "presentation"];
    let behaviour = [
        "redirect_status",
        "cache_seconds",
        "forward_query",
        "tracking",
        "interstitial",
        "guards",
    ];
    Query::select()
        .columns(identity)
        .columns(state)
        .columns(destinations)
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

/// An alias comes without its link.
pub(crate) fn read_name_row(row: &Row) -> Result<NameRow> {
    let (link, alias_of) = match row.get("kind")? {
        LINK => (Some(Box::new(read_link(row)?)), None),
        ALIAS => {
            let domain = DomainId(row.get("target_domain_id")?);
            let code = Code::trusted(row.get("target_code")?);
            (
                None,
                Some(Name {
                    domain,
                    code,
                    any_case: false,
                }),
            )
        }
        TOMBSTONE => (None, None),
        other => return Err(Error::unreadable(format!("a name of kind '{other}'"))),
    };
    let id = LinkId(row.get("id")?);
    let workspace = WorkspaceId(row.get("workspace_id")?);
    let forwards_path = match &link {
        Some(link) => link.options.routing.takes_paths(),
        None => row
            .json::<Routing>("routing")?
            .is_some_and(|routing| routing.forward_path),
    };
    Ok(NameRow {
        forwards_path,
        name: read_name(row)?,
        id,
        workspace,
        link,
        alias_of,
        has_had_aliases: row.get::<Option<&str>>("aliases")?.is_some(),
    })
}

/// The link comes without its totals, which have a table of their own.
pub(crate) fn read_link(row: &Row) -> Result<Link> {
    let options = LinkOptions {
        title: row.get("title")?,
        tags: row.json("tags")?.unwrap_or_default(),
        aliases: row.json("aliases")?.unwrap_or_default(),
        annotations: row.json("annotations")?.unwrap_or_default(),
        ..read_redirect_options(row)?
    };
    Ok(Link {
        id: LinkId(row.get("id")?),
        workspace: WorkspaceId(row.get("workspace_id")?),
        name: read_name(row)?,
        style: row.parsed("style")?,
        options,
        created_by: UserId(row.get("created_by")?),
        author: UserId(row.get("author")?),
        created_at: row.time("created_at")?,
        updated_at: row.time("updated_at")?,
        deleted_at: row.optional_time("deleted_at")?,
        clicks: 0,
        bots: 0,
        uses: row.count("uses")?,
        version: row.count("version")?,
        inspection: row.json("inspection")?.unwrap_or_default(),
    })
}

/// The title, the tags, the aliases and the annotations are left empty.
pub(super) fn read_redirect_options(row: &Row) -> Result<LinkOptions> {
    Ok(LinkOptions {
        url: Destination::trusted(row.get("url")?),
        title: None,
        tags: Vec::new(),
        expires_at: row.optional_time("expires_at")?,
        active_from: row.optional_time("active_from")?,
        fallback_url: row
            .get::<Option<String>>("fallback_url")?
            .map(Destination::trusted),
        redirect_status: RedirectStatus::parse(row.get("redirect_status")?)
            .map_err(Error::unreadable)?,
        cache_seconds: row
            .get::<Option<i64>>("cache_seconds")?
            .map(|seconds| seconds as u32),
        forward_query: row.flag("forward_query")?,
        tracking: row.parsed("tracking")?,
        interstitial: row.flag("interstitial")?,
        guards: row.json("guards")?.unwrap_or_default(),
        routing: row.json("routing")?.unwrap_or_default(),
        aliases: Vec::new(),
        presentation: row.json("presentation")?.unwrap_or_default(),
        annotations: Annotations::default(),
    })
}

pub(crate) fn read_name(row: &Row) -> Result<Name> {
    Ok(Name {
        domain: DomainId(row.get("domain_id")?),
        code: Code::trusted(row.get("code")?),
        any_case: row.get::<Option<i64>>("any_case")?.is_some(),
    })
}

/// `words` are the link's search words.
pub(crate) fn new_row(link: &Link, words: &[String]) -> ColumnValues {
    let mut row = identity(link, &link.name, LINK, link.style);
    row.extend(content(link, words));

    row.push(("uses", (link.uses as i64).into()));
    row
}

pub(crate) fn alias_row(link: &Link, alias: &Name) -> ColumnValues {
    let mut row = identity(link, alias, ALIAS, CodeStyle::Custom);
    row.push(("target_domain_id", link.name.domain.0.into()));
    row.push(("target_code", link.name.code.as_str().into()));
    row
}

fn identity(link: &Link, name: &Name, kind: &str, style: CodeStyle) -> ColumnValues {
    vec![
        ("folded_code", name.key().folded.as_str().into()),
        ("domain_id", name.domain.0.into()),
        ("code", name.code.as_str().into()),
        ("any_case", name.any_case.then_some(1i64).into()),
        ("kind", kind.into()),
        ("style", style.as_str().into()),
        ("id", link.id.0.into()),
        ("workspace_id", link.workspace.0.into()),
        ("created_by", link.created_by.0.into()),
        ("created_at", time(link.created_at)),
        ("updated_at", time(link.updated_at)),
    ]
}

/// The columns that an edit rewrites and the sweep empties.
pub(crate) fn content(link: &Link, words: &[String]) -> ColumnValues {
    let LinkOptions {
        url,
        title,
        tags,
        expires_at,
        active_from,
        fallback_url,
        redirect_status,
        cache_seconds,
        forward_query,
        tracking,
        interstitial,
        guards,
        routing,
        aliases,
        presentation,
        annotations,
    } = &link.options;
    // An expired link with a fallback still takes visitors somewhere, so it stays. One that was
    // deleted as well gets its full time to be restored, and so does one that was imported or
    // edited after its expiry.
    let idle_since = expires_at.filter(|_| fallback_url.is_none() && link.deleted_at.is_none());

    vec![
        ("url", url.as_str().into()),
        ("title", title.clone().into()),
        ("tags", sparse_json(tags)),
        ("expires_at", time(*expires_at)),
        ("active_from", time(*active_from)),
        (
            "fallback_url",
            fallback_url.as_ref().map(Destination::to_string).into(),
        ),
        ("redirect_status", i64::from(redirect_status.get()).into()),
        ("cache_seconds", cache_seconds.map(i64::from).into()),
        ("forward_query", flag(*forward_query)),
        ("tracking", tracking.as_str().into()),
        ("author", link.author.0.into()),
        ("interstitial", flag(*interstitial)),
        ("guards", sparse_json(guards)),
        ("routing", sparse_json(routing)),
        ("aliases", sparse_json(aliases)),
        ("presentation", sparse_json(presentation)),
        ("annotations", sparse_json(annotations)),
        ("inspection", sparse_json(&link.inspection)),
        ("version", (link.version as i64).into()),
        ("deleted_at", time(link.deleted_at)),
        (
            "idle_since",
            time(idle_since.map(|expiry| expiry.max(link.updated_at))),
        ),
        ("reuse_digest", key_of(link).into()),
        ("words", words_column(link, words).into()),
    ]
}

/// Each word follows a space, so that `LIKE '% prefix%'` matches at its start.
pub(crate) fn words_column(link: &Link, words: &[String]) -> String {
    let tag_words: Vec<_> = link
        .options
        .folded_tags()
        .iter()
        .map(|tag| tag_word(tag))
        .collect();
    words
        .iter()
        .chain(&tag_words)
        .flat_map(|word| [" ", word])
        .collect()
}

pub(crate) fn key_of(link: &Link) -> i64 {
    destination_key(
        link.workspace,
        &link.options.url,
        link.reuse_digest().as_ref(),
    )
}

/// `destinations.rs` describes this key. It is stored format.
pub(crate) fn destination_key(
    workspace: WorkspaceId,
    url: &Destination,
    digest: Option<&[u8; 32]>,
) -> i64 {
    let first_bytes =
        |hash: &[u8; 32]| i64::from(u32::from_le_bytes(std::array::from_fn(|index| hash[index])));
    let hash = blake3::Hasher::new()
        .update(&workspace.0.to_le_bytes())
        .update(url.as_str().as_bytes())
        .finalize();
    first_bytes(hash.as_bytes()) << 32 | digest.map_or(0, first_bytes)
}

/// Stands for a folded tag among a link's words, so that a list by tag needs no join, which Citus
/// could not do. It is stored format.
pub(crate) fn tag_word(tag: &str) -> String {
    format!("#{}", &blake3::hash(tag.as_bytes()).to_hex()[..16])
}
