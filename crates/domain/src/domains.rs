//! The domains that an installation serves, each with codes of its own.

use std::borrow::Cow;

use foldhash::HashMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::{
    Code, Destination, DomainId, Invalid, Name, Patch, PublicUrl, Refusal, Site, SitePatch,
    WorkspaceId, canonical_host, is_reserved, trim_invisible,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Domain {
    pub id: DomainId,
    pub url: PublicUrl,
    /// The workspaces that may make links on it. `None` stands for all of them.
    pub workspaces: Option<Vec<WorkspaceId>>,
    /// Every link on it shows its destination first.
    pub interstitial: bool,
    pub site: Site,
    pub created_at: Timestamp,
    /// A removed domain only keeps its codes taken, so that none comes to mean another link.
    pub is_removed: bool,
}

/// The unchecked new values of an edit.
#[derive(Clone, Debug, Default)]
pub struct DomainPatch {
    /// Clearing it opens the domain to every workspace.
    pub workspaces: Patch<Vec<WorkspaceId>>,
    pub interstitial: Patch<bool>,
    pub site: SitePatch,
}

impl Domain {
    pub fn new(
        id: DomainId,
        url: PublicUrl,
        workspace: WorkspaceId,
        created_at: Timestamp,
    ) -> Self {
        Self {
            id,
            url,
            workspaces: Some(vec![workspace]),
            interstitial: false,
            site: Site::default(),
            created_at,
            is_removed: false,
        }
    }

    pub fn is_open_to(&self, workspace: WorkspaceId) -> bool {
        self.workspaces
            .as_ref()
            .is_none_or(|workspaces| workspaces.contains(&workspace))
    }

    pub fn require_open_to(&self, workspace: WorkspaceId, field: &str) -> Result<(), Invalid> {
        let refusal = || {
            Invalid::new(
                field,
                Refusal::DomainNotGranted {
                    host: self.url.host().into(),
                },
            )
        };
        if self.is_open_to(workspace) {
            Ok(())
        } else {
            Err(refusal())
        }
    }
}

#[derive(Clone, Debug)]
pub struct Domains {
    default: Domain,
    others: HashMap<DomainId, Domain>,
    by_host: HashMap<String, DomainId>,
}

impl Domains {
    pub fn new(default: Domain, others: Vec<Domain>) -> Self {
        // The public URL may have been moved onto a registered host, and then it wins.
        let by_host = others
            .iter()
            .chain([&default])
            .map(|domain| (domain.url.host().into(), domain.id))
            .collect();
        Self {
            default,
            others: others
                .into_iter()
                .map(|domain| (domain.id, domain))
                .collect(),
            by_host,
        }
    }

    /// The default domain gets the public URL. There must be one among the rows.
    pub fn from_rows(mut rows: Vec<Domain>, public_url: &PublicUrl) -> Option<Self> {
        let position = rows
            .iter()
            .position(|domain| domain.id == DomainId::DEFAULT)?;
        let default = Domain {
            url: public_url.clone(),
            ..rows.swap_remove(position)
        };
        Some(Self::new(default, rows))
    }

    pub fn default_domain(&self) -> &Domain {
        &self.default
    }

    /// The default domain comes first.
    pub fn all(&self) -> Vec<&Domain> {
        let mut others: Vec<_> = self
            .others
            .values()
            .filter(|domain| !domain.is_removed)
            .collect();
        others.sort_unstable_by_key(|domain| domain.url.host());
        [vec![&self.default], others].concat()
    }

    pub fn get(&self, id: DomainId) -> &Domain {
        self.others.get(&id).unwrap_or(&self.default)
    }

    pub fn short_url(&self, name: &Name) -> String {
        self.get(name.domain).url.short_url(&name.code)
    }

    /// Writes an alias as the API shows it: a code on its link's domain, `home`, and else a short
    /// URL.
    pub fn alias_label<'a>(&self, home: DomainId, alias: &'a Name) -> Cow<'a, str> {
        if alias.domain == home {
            alias.code.as_str().into()
        } else {
            self.short_url(alias).into()
        }
    }

    /// This is the reverse of [`Self::alias_label`]. The code is not checked.
    pub fn split_label(&self, home: DomainId, label: &str) -> Result<(DomainId, String), Refusal> {
        if !label.contains("://") {
            return Ok((home, label.into()));
        }
        let url = Url::parse(label.trim())
            .ok()
            .filter(|url| url.query().is_none() && url.fragment().is_none());
        let url = url.ok_or(Refusal::NotAShortUrl)?;
        let domain = self
            .find(url.host_str())
            .map_err(|unknown| unknown.refusal)?;
        let path = domain
            .url
            .path_in(&url)
            .ok_or_else(|| Refusal::OutsideBasePath {
                base: domain.url.to_string(),
            })?;
        Ok((domain.id, path))
    }

    /// Whether `url` is the front page of one of these domains.
    pub fn is_root(&self, url: &Destination) -> bool {
        let Ok(mut url) = Url::parse(url.as_str()) else {
            return false;
        };
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        self.all()
            .iter()
            .any(|domain| domain.url.path_in(&url).is_some_and(|path| path.is_empty()))
    }

    /// It takes a host, with or without its port, or the domain's URL. No name means the default domain.
    pub fn find(&self, typed: Option<&str>) -> Result<&Domain, Invalid> {
        let Some(typed) = typed else {
            return Ok(&self.default);
        };
        let by_host = canonical_host(typed).and_then(|host| self.with_host(&host));
        let by_url = || {
            let (domain, path) =
                self.split_short_url(&format!("{}/", typed.trim().trim_end_matches('/')))?;
            path.is_empty().then_some(domain)
        };
        by_host.or_else(by_url).ok_or_else(|| {
            let default = self.default.url.host();
            Invalid::new(
                "domain",
                Refusal::UnknownDomain {
                    given: typed.into(),
                    default: default.into(),
                },
            )
        })
    }

    /// Takes a short URL as people type it, with or without its scheme. It returns the domain and the decoded path, which is not checked.
    pub fn split_short_url(&self, typed: &str) -> Option<(&Domain, String)> {
        let typed = trim_invisible(typed);
        let url = if typed.contains("://") {
            Url::parse(typed)
        } else {
            Url::parse(&format!("https://{typed}"))
        };
        let url = url
            .ok()
            .filter(|url| typed.contains('/') && url.username().is_empty())?;
        let domain = self.with_host(url.host_str()?.trim_end_matches('.'))?;
        Some((domain, domain.url.path_in(&url)?))
    }

    /// It works like [`Self::split_short_url`], but for the text of a new alias. There a bare word, such as the host `go`, is a segment.
    pub fn split_alias(&self, typed: &str) -> Option<(&Domain, String)> {
        let (authority, _) = typed.split_once('/')?;
        let is_url = authority.contains(['.', ':']) && !typed.contains(['?', '#']);
        self.split_short_url(typed).filter(|_| is_url)
    }

    /// The domain that a `Host` header names, or else the default one.
    pub fn serving(&self, header: &[u8]) -> &Domain {
        if self.others.is_empty() {
            return &self.default;
        }
        let header = str::from_utf8(header).unwrap_or_default();
        let host = header
            .rsplit_once(':')
            .filter(|(_, port)| !port.contains(']'))
            .map_or(header, |(host, _)| host);
        let domain = self
            .even_if_removed(host)
            .or_else(|| self.with_or_without_www(host));
        domain.unwrap_or(&self.default)
    }

    /// The domain and the code that a visit to `url` would ask for, if it has the form of a short
    /// URL from here.
    pub fn locate(&self, url: &Url) -> Option<(&Domain, Code)> {
        let domain = self.with_host(url.host_str()?.trim_end_matches('.'))?;
        let path = domain
            .url
            .path_in(url)
            .filter(|path| !is_reserved(path, domain.id))?;
        // A text that is too long for a code may still be one with a tail of punctuation.
        Some((
            domain,
            Code::parse(&path)
                .or_else(|| Code::parse(crate::without_trailing_punctuation(&path)))?,
        ))
    }

    /// Whether a visit to `url` may be sent on by this installation: it is a short URL, or one of
    /// our own pages.
    pub(crate) fn may_redirect(&self, url: &Url) -> bool {
        let is_page = self
            .default
            .url
            .path_in(url)
            .is_some_and(|path| path.starts_with("-/sign-") || path.starts_with("-/oidc"));
        is_page || self.locate(url).is_some()
    }

    pub fn locate_text(&self, url: &str) -> Option<(&Domain, Code)> {
        self.locate(&Url::parse(url).ok()?)
    }

    /// A host that was removed gets its earlier id in place of `id`, so that its codes stay taken.
    pub fn new_domain(
        &self,
        id: DomainId,
        url: PublicUrl,
        workspace: WorkspaceId,
        now: Timestamp,
    ) -> Domain {
        let id = self
            .even_if_removed(url.host())
            .map_or(id, |removed| removed.id);
        Domain::new(id, url, workspace, now)
    }

    /// People add and drop `www.` as they like, and must not reach the default domain's link by that.
    fn with_or_without_www(&self, host: &str) -> Option<&Domain> {
        let host = canonical_host(host)?;
        let other = host
            .strip_prefix("www.")
            .map_or_else(|| format!("www.{host}"), String::from);
        self.even_if_removed(&host)
            .or_else(|| self.even_if_removed(&other))
    }

    fn even_if_removed(&self, host: &str) -> Option<&Domain> {
        self.by_host.get(host).map(|id| self.get(*id))
    }

    fn with_host(&self, host: &str) -> Option<&Domain> {
        self.even_if_removed(host)
            .filter(|domain| !domain.is_removed)
    }
}
