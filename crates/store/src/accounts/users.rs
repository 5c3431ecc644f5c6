//! Users.

use std::collections::HashMap;

use hoplet_db::{Result, Row};
use hoplet_domain::{Email, PasswordHash, SecondFactor, User, UserId, WorkspaceId, limits};
use jiff::Timestamp;
use sea_query::{Expr, ExprTrait, SelectStatement, Value};

use crate::columns::{Columns, flag, is, json, sparse_json, time};
use crate::statements::select;
use crate::{PageWindow, Store, Writer};

const TABLE: &str = "users";

impl Store {
    pub async fn user(&self, id: UserId) -> Result<Option<User>> {
        self.one(select_users().and_where(is("id", id.0)), read_user)
            .await
    }

    pub async fn user_with_email(&self, email: &Email) -> Result<Option<User>> {
        self.one(
            select_users().and_where(is("email", email.as_str())),
            read_user,
        )
        .await
    }

    pub async fn user_with_identity(&self, identity: &[u8; 32]) -> Result<Option<User>> {
        self.one(
            select_users().and_where(is("identity", identity.to_vec())),
            read_user,
        )
        .await
    }

    pub async fn has_identity(&self, user: UserId) -> Result<bool> {
        Ok(self
            .count(
                TABLE,
                is("id", user.0).and(Expr::col("identity").is_not_null()),
            )
            .await?
            > 0)
    }

    /// Besides the built-in one, who cannot sign in.
    pub async fn has_administrator(&self) -> Result<bool> {
        Ok(self
            .count(
                TABLE,
                is("is_administrator", 1i64).and(Expr::col("email").is_not_null()),
            )
            .await?
            > 0)
    }

    pub async fn users(&self, window: PageWindow) -> Result<Vec<User>> {
        let mut query = select_users();
        self.newest(query.and_where(is("is_deleted", 0i64)), window, read_user)
            .await
    }

    pub async fn administrators(&self) -> Result<Vec<User>> {
        self.all(
            select_users().and_where(is("is_administrator", 1i64)),
            read_user,
        )
        .await
    }

    pub async fn users_with_due_digests(&self, now: Timestamp) -> Result<Vec<User>> {
        let mut query = select_users();
        query.and_where(Expr::col("digest_due_at").lte(time(now)));
        self.all(query.limit(limits::SWEEP_BATCH_ROWS as u64), read_user)
            .await
    }

    /// `ids` may hold at most a page of users.
    pub async fn users_by_id(&self, ids: impl Iterator<Item = UserId>) -> Result<Vec<User>> {
        self.all(
            select_users().and_where(Expr::col("id").is_in(ids.map(|id| id.0))),
            read_user,
        )
        .await
    }

    /// Returns those of the addresses that some user has, and whether each is verified.
    pub async fn known_emails(&self, emails: &[&Email]) -> Result<HashMap<Email, bool>> {
        let mut known = HashMap::new();
        for emails in emails.chunks(limits::PAGE_LINKS) {
            let mut query = select(TABLE, &["email", "is_email_verified"]);
            query.and_where(Expr::col("email").is_in(emails.iter().map(|email| email.as_str())));
            known.extend(
                self.all(&query, |row| {
                    Ok((
                        Email::trusted(row.get("email")?),
                        row.flag("is_email_verified")?,
                    ))
                })
                .await?,
            );
        }
        Ok(known)
    }

    pub async fn untrusted_users(&self) -> Result<Vec<UserId>> {
        self.all(
            select(TABLE, &["id"]).and_where(is("is_trusted", 0i64)),
            |row| row.get("id").map(UserId),
        )
        .await
    }
}

impl Writer {
    pub async fn insert_user(&mut self, user: &User) -> Result<()> {
        self.invalidations.policy |= !user.is_trusted;
        self.connection.insert(TABLE, vec![user_row(user)]).await
    }

    pub async fn update_user(&mut self, before: &User, after: &User) -> Result<()> {
        self.invalidations.access = true;
        self.invalidations.policy |= before.is_trusted != after.is_trusted;
        self.update(TABLE, user_row(after), is("id", after.id.0))
            .await?;
        Ok(())
    }

    /// Unlike [`Self::update_user`], it leaves cached credentials as they are.
    pub async fn set_mail_choices(&mut self, user: &User) -> Result<()> {
        let values = [
            ("mail_preferences", sparse_json(&user.mail_preferences)),
            ("digest_due_at", time(user.digest_due_at)),
        ];
        self.update(TABLE, values, is("id", user.id.0)).await?;
        Ok(())
    }

    /// No other statement writes this column, so none brings a used code back.
    pub async fn set_second_factor(
        &mut self,
        user: UserId,
        factor: Option<&SecondFactor>,
    ) -> Result<()> {
        let value = factor.map_or(Value::String(None), json);
        self.update(TABLE, [("second_factor", value)], is("id", user.0))
            .await?;
        Ok(())
    }

    pub async fn set_identity(&mut self, user: UserId, identity: Option<&[u8; 32]>) -> Result<()> {
        let identity = identity.map(|hash| hash.to_vec());
        self.update(TABLE, [("identity", identity.into())], is("id", user.0))
            .await?;
        Ok(())
    }
}

pub(crate) fn user_row(user: &User) -> Vec<(&'static str, Value)> {
    vec![
        ("id", user.id.0.into()),
        ("email", user.email.as_ref().map(Email::to_string).into()),
        ("home_workspace_id", user.home.0.into()),
        (
            "password_hash",
            user.password.clone().map(|hash| hash.0).into(),
        ),
        ("is_email_verified", flag(user.is_email_verified)),
        ("is_administrator", flag(user.is_administrator)),
        ("is_trusted", flag(user.is_trusted)),
        ("is_disabled", flag(user.is_disabled)),
        ("requires_second_factor", flag(user.requires_second_factor)),
        ("mail_preferences", sparse_json(&user.mail_preferences)),
        ("digest_due_at", time(user.digest_due_at)),
        ("is_deleted", flag(user.is_deleted)),
        ("created_at", time(user.created_at)),
    ]
}

pub(crate) fn select_users() -> SelectStatement {
    let identity = [
        "id",
        "email",
        "home_workspace_id",
        "password_hash",
        "second_factor",
        "mail_preferences",
        "digest_due_at",
        "created_at",
    ];
    let flags = [
        "is_email_verified",
        "is_administrator",
        "is_trusted",
        "is_disabled",
        "requires_second_factor",
        "is_deleted",
    ];
    select(TABLE, &[&identity[..], &flags].concat())
}

pub(crate) fn read_user(row: &Row) -> Result<User> {
    Ok(User {
        id: UserId(row.get("id")?),
        email: row.get::<Option<String>>("email")?.map(Email::trusted),
        home: WorkspaceId(row.get("home_workspace_id")?),
        password: row
            .get::<Option<String>>("password_hash")?
            .map(PasswordHash),
        is_email_verified: row.flag("is_email_verified")?,
        is_administrator: row.flag("is_administrator")?,
        is_trusted: row.flag("is_trusted")?,
        is_disabled: row.flag("is_disabled")?,
        requires_second_factor: row.flag("requires_second_factor")?,
        second_factor: row.json("second_factor")?,
        mail_preferences: row.json("mail_preferences")?.unwrap_or_default(),
        digest_due_at: row.optional_time("digest_due_at")?,
        is_deleted: row.flag("is_deleted")?,
        created_at: row.time("created_at")?,
    })
}
