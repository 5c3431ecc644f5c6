//! A user's address outside their own row.

use hoplet_db::Result;
use hoplet_domain::{Email, UserId};
use sea_query::{Expr, ExprTrait, Func, Query};
use serde_json::json;

use crate::columns::is;
use crate::links::row::{LINK, read_link, select_links};
use crate::outbox::mails;
use crate::statements::select;
use crate::{Store, Writer, audit};

/// A column that can have an address in it.
struct Place {
    table: &'static str,
    key: &'static [&'static str],
    column: &'static str,
    /// The address is a string within JSON, and not the whole value.
    is_json: bool,
}

const AUDIT_KEY: &[&str] = &["created_at", "id"];
const VERSION_KEY: &[&str] = &["link_id", "version"];
const PLACES: &[Place] = &[
    Place::json("links", &["id"], "guards"),
    Place::json("link_versions", VERSION_KEY, "options_before"),
    Place::json("link_versions", VERSION_KEY, "options_after"),
    Place::json("deliveries", &["id"], "body"),
    Place::json(audit::TABLE, AUDIT_KEY, "details"),
    Place::whole(audit::TABLE, AUDIT_KEY, "subject"),
    Place::whole("blocks", &["id"], "label"),
    Place::whole("reports", &["id"], "contact"),
];

pub struct AddressMention {
    place: &'static Place,
    key: Vec<i64>,
}

impl Place {
    const fn json(table: &'static str, key: &'static [&'static str], column: &'static str) -> Self {
        Self {
            table,
            key,
            column,
            is_json: true,
        }
    }

    const fn whole(
        table: &'static str,
        key: &'static [&'static str],
        column: &'static str,
    ) -> Self {
        Self {
            table,
            key,
            column,
            is_json: false,
        }
    }

    fn spell(&self, email: &Email) -> String {
        if self.is_json {
            json!(email).to_string()
        } else {
            email.to_string()
        }
    }
}

impl Store {
    pub async fn mentions_of(&self, email: &Email) -> Result<Vec<AddressMention>> {
        let mut mentions = Vec::new();
        for place in PLACES {
            let condition = if place.is_json {
                self.database
                    .dialect()
                    .contains(place.column, place.spell(email))
            } else {
                is(place.column, email.as_str())
            };
            let mut query = select(place.table, place.key);
            for row in self.database.fetch_all(query.and_where(condition)).await? {
                let key = place.key.iter().map(|column| row.get(column));
                mentions.push(AddressMention {
                    place,
                    key: key.collect::<Result<_>>()?,
                });
            }
        }
        Ok(mentions)
    }

    /// People name their keys after themselves and their machines. These are the audit entries with such names.
    pub async fn key_names_by(&self, user: UserId) -> Result<Vec<[i64; 2]>> {
        let mut query = select(audit::TABLE, AUDIT_KEY);
        query.and_where(is("user_id", user.0).and(Expr::col("action").like("key.%")));
        self.all(&query, |row| Ok([row.get("created_at")?, row.get("id")?]))
            .await
    }
}

impl Writer {
    pub async fn replace_mention(
        &mut self,
        mention: &AddressMention,
        from: &Email,
        to: &Email,
    ) -> Result<()> {
        let AddressMention { place, key } = mention;
        let replaced = Func::cust("REPLACE")
            .arg(Expr::col(place.column))
            .arg(place.spell(from))
            .arg(place.spell(to));
        let mut update = Query::update();
        update.table(place.table).value(place.column, replaced);
        for (column, value) in place.key.iter().zip(key) {
            update.and_where(is(column, *value));
        }
        self.connection.execute(&update).await?;
        if place.table == "links" {
            let mut query = select_links();
            query.and_where(is("id", key[0]).and(is("kind", LINK)));
            for row in self.connection.fetch_all(&query).await? {
                self.note_changes(&read_link(&row)?);
            }
        }
        Ok(())
    }

    pub async fn erase_audit_subject(&mut self, [created_at, id]: [i64; 2]) -> Result<()> {
        let is_meant = is("created_at", created_at).and(is("id", id));
        self.update(audit::TABLE, [("subject", "".into())], is_meant)
            .await?;
        Ok(())
    }

    /// Deletes the invitations and mails from the user and to them.
    pub async fn delete_correspondence(&mut self, user: UserId, email: &Email) -> Result<()> {
        self.delete(
            "invitations",
            is("created_by", user.0).or(is("email", email.as_str())),
        )
        .await?;
        self.delete(mails::TABLE, is("recipient", email.as_str()))
            .await?;
        let is_waiting = Expr::col("due_at").is_not_null();
        self.delete(mails::TABLE, is("asked_by", user.0).and(is_waiting))
            .await?;
        Ok(())
    }
}
