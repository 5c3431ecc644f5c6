//! What exists once per database: its secrets and the built-in rows.

use hoplet_db::{Error, Result, Row};
use hoplet_domain::{DomainId, MailPreferences, Role, User, UserId, Workspace, WorkspaceId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Store;
use crate::accounts::users::user_row;
use crate::accounts::workspaces::{member_row, workspace_row};
use crate::columns::time;
use crate::statements::select;

/// The secrets are made once and never change.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Secrets {
    /// Keys the permutation from numbers to codes.
    pub code_key: [u8; 32],
    /// Every other key is derived from this one.
    pub secret: [u8; 32],
}

impl Secrets {
    /// Derives a key that only this installation has. `purpose` keeps its uses apart, and is stored
    /// format.
    pub fn key_for(&self, purpose: &str) -> [u8; 32] {
        blake3::derive_key(purpose, &self.secret)
    }

    pub fn keyed_hash(&self, purpose: &str, data: &[u8]) -> [u8; 32] {
        blake3::keyed_hash(&self.key_for(purpose), data).into()
    }
}

impl Store {
    /// `None` in a new database.
    pub async fn secrets(&self) -> Result<Option<Secrets>> {
        let read = |row: &Row| {
            let key =
                |column| <[u8; 32]>::try_from(row.get::<&[u8]>(column)?).map_err(Error::unreadable);
            Ok(Secrets {
                code_key: key("code_key")?,
                secret: key("secret")?,
            })
        };
        self.one(&select("installation", &["code_key", "secret"]), read)
            .await
    }

    /// Reads the secrets. In a new database it first makes them, with the built-in rows.
    pub async fn install(&self, now: Timestamp) -> Result<Secrets> {
        loop {
            if let Some(secrets) = self.secrets().await? {
                return Ok(secrets);
            }
            match self.insert_installation(now).await {
                // Another node was first, and its secrets are the ones to use.
                Err(error)
                    if error.is_duplicate() && self.installation_row(&["id"]).await.is_ok() => {}
                outcome => outcome?,
            }
        }
    }

    pub(crate) async fn installation_row(&self, columns: &[&'static str]) -> Result<Row> {
        let row = self
            .database
            .fetch_optional(&select("installation", columns))
            .await?;
        row.ok_or_else(|| Error::unreadable("no installation row"))
    }

    async fn insert_installation(&self, now: Timestamp) -> Result<()> {
        let random_key = || rand::random::<[u8; 32]>().to_vec().into();
        let created = || ("created_at", time(now));
        let installation = [
            ("id", 1.into()),
            ("code_key", random_key()),
            ("secret", random_key()),
            ("next_code_number", 0.into()),
            ("last_change", 0.into()),
            ("last_stamp", rand::random::<i64>().into()),
            ("last_audit_id", 0.into()),
            ("policy_version", 0.into()),
            ("access_version", 0.into()),
            ("has_had_keys", 0.into()),
            created(),
        ];
        let workspace = Workspace {
            id: WorkspaceId::DEFAULT,
            name: "Default".into(),
            is_personal: false,
            created_at: now,
        };
        let user = User {
            id: UserId::ADMINISTRATOR,
            email: None,
            home: workspace.id,
            password: None,
            is_email_verified: false,
            is_administrator: true,
            is_trusted: true,
            is_disabled: false,
            requires_second_factor: false,
            second_factor: None,
            mail_preferences: MailPreferences::default(),
            digest_due_at: None,
            is_deleted: false,
            created_at: now,
        };
        let domain = [
            ("id", DomainId::DEFAULT.0.into()),
            ("host", "".into()),
            ("url", "".into()),
            ("interstitial", 0.into()),
            created(),
        ];

        let mut transaction = self.database.begin().await?;
        transaction
            .insert("installation", vec![installation])
            .await?;
        transaction
            .insert("workspaces", vec![workspace_row(&workspace)])
            .await?;
        transaction.insert("users", vec![user_row(&user)]).await?;
        transaction
            .insert(
                "members",
                vec![member_row(workspace.id, user.id, Role::Owner, now)],
            )
            .await?;
        transaction.insert("domains", vec![domain]).await?;
        transaction.commit().await
    }
}
