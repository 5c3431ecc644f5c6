//! `shorten`, `edit`, `delete`, `undelete` and `purge`.

use anyhow::{Result, bail, ensure};
use axum::http::Method;
use hoplet_domain::{has_placeholders, with_scheme};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use super::LinkCommands;
use crate::cli::{EditArgs, LinksArgs, RequestFields, ShortenArgs};
use crate::client::{Answer, ApiError, Call};
use crate::commands::output::print_json_text;
use crate::commands::question::ask;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShownLink {
    short_url: String,
    url: String,
    #[serde(default)]
    template: bool,
}

#[derive(Deserialize)]
struct Batch {
    results: Vec<BatchResult>,
}

#[derive(Deserialize)]
struct BatchResult {
    link: Option<Box<RawValue>>,
    error: Option<ApiError>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct LinkList<'a> {
    links: &'a [Box<RawValue>],
    next_cursor: Option<&'a str>,
}

impl LinkCommands<'_> {
    pub(super) async fn shorten(&self, args: ShortenArgs) -> Result<()> {
        let mut fields = args.fields.to_request(&[])?;
        fields.add("url", args.url.as_deref().map(with_scheme))?;
        fields.add("alias", args.alias)?;
        fields.add("domain", args.domain)?;
        fields.add("codeStyle", args.code_style)?;
        fields.add("reuse", args.reuse.then_some(true))?;
        fields.add_list("tags", &args.fields.tags)?;
        fields.add_list("aliases", &args.fields.aliases)?;
        let answer = self
            .api
            .send(Call::post(&["links"]).with_json_text(fields.to_json()?))
            .await?;

        let link: ShownLink = answer.parse()?;
        if args.url.is_some_and(|url| with_scheme(&url) != url.trim()) {
            eprintln!("The destination is {}", link.url);
        }
        if !link.template && has_placeholders(&link.url) {
            eprintln!(
                "The braces are sent as they are. To fill them in, edit the link with --template."
            );
        }
        self.show(&answer, link.short_url)
    }

    pub(super) async fn edit(&self, args: EditArgs) -> Result<()> {
        let mut changes = args.fields.to_request(&args.clear)?;
        changes.add("url", args.url.as_deref().map(with_scheme))?;
        changes.add_list("addTags", &args.fields.tags)?;
        changes.add_list("removeTags", &args.remove_tags)?;
        changes.add_list("addAliases", &args.fields.aliases)?;
        changes.add_list("removeAliases", &args.remove_aliases)?;
        let codes = args.links.codes;
        if let [code] = &codes[..] {
            let call =
                Call::new(Method::PATCH, &["links", code]).with_json_text(changes.to_json()?);
            return self.show_link("Edited ", &self.api.send(call).await?);
        }

        let mut batch = RequestFields::default();
        batch.add("links", Some(&codes))?;
        batch.add("changes", Some(changes))?;
        let call = Call::new(Method::PATCH, &["batch", "links"]).with_json_text(batch.to_json()?);
        self.send_batch("Edited ", &codes, call).await
    }

    pub(super) async fn delete(&self, LinksArgs { codes }: LinksArgs) -> Result<()> {
        let call = Call::post(&["batch", "links", "delete"]).with_json(&json!({"links": codes}));
        self.send_batch("Deleted ", &codes, call).await
    }

    pub(super) async fn undelete(&self, LinksArgs { codes }: LinksArgs) -> Result<()> {
        let call = Call::post(&["batch", "links", "restore"]).with_json(&json!({"links": codes}));
        self.send_batch("Restored ", &codes, call).await
    }

    pub(super) async fn purge(&self, code: &str, is_confirmed: bool) -> Result<()> {
        if !is_confirmed {
            ask(&format!(
                "Erase the link {code} with its history and clicks? This cannot be undone."
            ))?;
        }
        self.api.send(Call::post(&["links", code, "purge"])).await?;
        self.show(&Answer("{}".into()), format!("Purged {code}"))
    }

    pub(super) fn show_link(&self, verb: &str, answer: &Answer) -> Result<()> {
        let link: ShownLink = answer.parse()?;
        self.show(answer, format!("{verb}{}", link.short_url))
    }

    /// With `--json`, one link is printed as itself, and several as a list.
    async fn send_batch(&self, verb: &str, codes: &[String], call: Call) -> Result<()> {
        let batch: Batch = self.api.send(call).await?.parse()?;
        let is_single = codes.len() == 1;
        let mut links = Vec::new();
        for (code, result) in codes.iter().zip(batch.results) {
            match result.error {
                Some(error) if is_single => bail!(error.detail),
                Some(error) => eprintln!("{code}: {}", error.detail),
                None => links.extend(result.link),
            }
        }

        if self.json && !is_single {
            print_json_text(&serde_json::to_vec(&LinkList {
                links: &links,
                next_cursor: None,
            })?)?;
        } else {
            for link in &links {
                self.show_link(verb, &Answer(link.to_string().into()))?;
            }
        }
        let failed = codes.len() - links.len();
        ensure!(
            failed == 0,
            "{failed} of {} links were left as they were",
            codes.len()
        );
        Ok(())
    }
}
