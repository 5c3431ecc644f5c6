//! The menus, and what a page is called.

use hoplet_domain::{Email, Role, Workspace};

use crate::context::Context;
use crate::href::Href;

/// A cursor leads only forward, so a page's address also has those of the pages before it.
const EARLIER: &str = "earlier";
/// Going back further than this leads to the first page.
const REMEMBERED_PAGES: usize = 25;

pub(crate) struct Entry {
    pub label: String,
    pub href: Href,
    pub is_current: bool,
}

impl Context {
    /// Each section comes with its icon.
    pub(crate) fn sections(&self) -> Vec<(&'static str, Entry)> {
        let current = if self.page == "stats" && self.query.has("code") {
            "links"
        } else {
            self.section()
        };
        let sections = [
            ("links", "links", true),
            ("stats", "stats", true),
            ("live", "live", true),
            ("settings", "settings/workspace", true),
            ("admin", "admin/users", self.is_administrator()),
        ];
        let entry = |(name, page, _)| {
            (
                name,
                Entry {
                    label: self.locale.name("section", name),
                    href: self.to(page),
                    is_current: name == current,
                },
            )
        };
        sections
            .into_iter()
            .filter(|(.., is_offered)| *is_offered)
            .map(entry)
            .collect()
    }

    /// Returns the tabs of the settings or the administration.
    pub(crate) fn tabs(&self) -> Vec<Entry> {
        let pages = [
            ("settings/workspace", true),
            ("settings/members", true),
            ("settings/keys", true),
            ("settings/domains", true),
            ("settings/tags", true),
            ("settings/channels", true),
            ("settings/images", true),
            ("settings/shares", self.is_editor()),
            ("settings/conversions", self.is_editor()),
            ("settings/import", self.is_editor()),
            ("settings/webhooks", self.is_owner()),
            ("settings/audit", self.is_owner()),
            ("admin/users", true),
            ("admin/workspaces", true),
            ("admin/quotas", true),
            ("admin/reports", true),
            ("admin/blocks", true),
            ("admin/audit", true),
            ("admin/health", true),
        ];
        let offered = pages
            .into_iter()
            .filter(|(page, is_offered)| *is_offered && page.starts_with(self.section()));
        let entry = |(page, _)| Entry {
            label: self.locale.name("page", page),
            href: self.to(page),
            is_current: self.page.starts_with(page),
        };
        offered.map(entry).collect()
    }

    pub(crate) fn section(&self) -> &str {
        self.page.split('/').next().unwrap_or_default()
    }

    pub(crate) fn title(&self) -> String {
        self.locale.name("page", &self.page)
    }

    pub(crate) fn introduction(&self) -> Option<String> {
        self.locale
            .optional(&format!("page-{}.text", self.page.replace('/', "-")))
    }

    pub(crate) fn workspace_entries(&self) -> Vec<Entry> {
        let entry = |(workspace, _): &(Workspace, _)| Entry {
            label: self.workspace_name(workspace),
            href: Href::new(format!("{}/app/{}/links", self.frame.base, workspace.id.0)),
            is_current: workspace.id == self.me.workspace.id,
        };
        self.workspaces.iter().map(entry).collect()
    }

    /// Lists the workspaces to which the user can move links from this one.
    pub(crate) fn move_targets(&self) -> Vec<&Workspace> {
        let is_open = |(workspace, role): &&(Workspace, Role)| {
            self.is_owner() && *role >= Role::Editor && workspace.id != self.me.workspace.id
        };
        self.workspaces
            .iter()
            .filter(is_open)
            .map(|(workspace, _)| workspace)
            .collect()
    }

    pub(crate) fn workspace_name(&self, workspace: &Workspace) -> String {
        self.locale.workspace_name(&workspace.name)
    }

    /// Returns the tag that a destination's pages need for their visits to be measured.
    pub(crate) fn engagement_script(&self) -> String {
        let site = self.app().public_url();
        format!(r#"<script src="{site}/-/hoplet.js" defer></script>"#)
    }

    pub(crate) fn who(&self, email: Option<&Email>) -> String {
        email.map_or_else(|| self.locale.t("built-in-administrator"), Email::to_string)
    }

    /// Links to the first, the previous and the next page of a list, as far as there are any.
    pub(crate) fn turning(&self, next_cursor: Option<&String>) -> Vec<(String, Href)> {
        let page = |cursor: &str, earlier: &[&str]| {
            let kept = &earlier[earlier.len().saturating_sub(REMEMBERED_PAGES)..];
            kept.iter()
                .fold(self.first_page().with("cursor", cursor), |href, earlier| {
                    href.and(EARLIER, earlier)
                })
        };
        let mut earlier = self.query.all(EARLIER);
        let mut links = Vec::new();
        if self.query.has("cursor") {
            if let Some((previous, rest)) = earlier.split_last() {
                links.push((self.locale.t("first-page"), self.first_page()));
                links.push((self.locale.t("previous-page"), page(previous, rest)));
            } else {
                links.push((self.locale.t("previous-page"), self.first_page()));
            }
            earlier.push(self.query.get("cursor"));
        }
        links.extend(next_cursor.map(|next| (self.locale.t("next-page"), page(next, &earlier))));
        links
    }

    pub(crate) fn first_page(&self) -> Href {
        self.here().without(&["cursor", EARLIER])
    }
}
