//! API keys, and who is acting.

use hoplet_domain::{Invalid, KeyId, UserId, WorkspaceId, limits};
use hoplet_store::{NewApiKey, Writer};
use rand::distr::{Alphanumeric, SampleString};

use crate::{Error, Result, Service};

/// Lets people and secret scanners recognise a key.
const TOKEN_PREFIX: &str = "hop_";
const TOKEN_RANDOM_CHARS: usize = 40;
const HINT_CHARS: usize = TOKEN_PREFIX.len() + 4;

/// On whose behalf, and in which workspace, a use case runs.
#[derive(Clone, Copy, Debug)]
pub struct Actor {
    pub(crate) user: UserId,
    pub(crate) workspace: WorkspaceId,
    pub(crate) key: Option<KeyId>,
    is_administrator: bool,
}

impl Actor {
    pub const ADMINISTRATOR: Self = Self {
        user: UserId::ADMINISTRATOR,
        workspace: WorkspaceId::DEFAULT,
        key: None,
        is_administrator: true,
    };

    pub fn require_administrator(&self) -> Result<()> {
        if self.is_administrator { Ok(()) } else { Err(Error::Forbidden) }
    }
}

impl Service {
    pub async fn authenticate(&self, token: &str) -> Result<Actor> {
        let key = self.store.api_key(&token_hash(token)).await?.ok_or(Error::UnknownKey)?;
        Ok(Actor {
            user: key.user,
            workspace: key.workspace,
            key: Some(key.id),
            is_administrator: key.is_administrator,
        })
    }

    /// Returns the token, which cannot be shown again.
    pub async fn create_key(&self, actor: &Actor, name: &str) -> Result<String> {
        let name = name.trim();
        Invalid::check_text("name", name, limits::KEY_NAME_CHARS, &[])?;
        if name.is_empty() {
            return Err(Invalid::new("name", "is empty").into());
        }
        self.insert_key(self.store.write().await?, actor, name).await
    }

    /// Makes an administrator's key if the installation has none. Of nodes that start together, one gets it.
    pub async fn create_first_key(&self) -> Result<Option<String>> {
        if self.store.has_api_keys().await? {
            return Ok(None);
        }
        let mut writer = self.store.write().await?;
        if writer.has_api_keys().await? {
            return Ok(None);
        }
        self.insert_key(writer, &Actor::ADMINISTRATOR, "First key").await.map(Some)
    }

    async fn insert_key(&self, mut writer: Writer, actor: &Actor, name: &str) -> Result<String> {
        let token =
            TOKEN_PREFIX.to_owned() + &Alphanumeric.sample_string(&mut rand::rng(), TOKEN_RANDOM_CHARS);
        let key = NewApiKey {
            id: KeyId(rand::random_range(1..i64::MAX)),
            token_hash: token_hash(&token),
            hint: token[..HINT_CHARS].to_owned(),
            name: name.to_owned(),
            user: actor.user,
            workspace: actor.workspace,
            created_at: self.now(),
        };
        writer.insert_api_key(key).await?;
        writer.commit().await?;
        Ok(token)
    }
}

/// A fast hash is enough, as a token is far too random to guess.
fn token_hash(token: &str) -> [u8; 32] {
    blake3::hash(token.as_bytes()).into()
}
