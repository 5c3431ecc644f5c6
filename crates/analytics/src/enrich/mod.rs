//! From hits to clicks. This runs off the request's path, a batch at a time.

mod bots;

use std::collections::HashMap;
use std::sync::Arc;

use hoplet_domain::limits;
use quick_cache::unsync::Cache;

use crate::Hit;
use crate::click::{Batch, BotReason, Click, Detail, DetailId};

pub(crate) struct Enricher {
    agents: Cache<Vec<u8>, Arc<Agent>>,
}

struct Agent {
    id: DetailId,
    text: Detail,
    bot: Option<BotReason>,
}

impl Enricher {
    pub(crate) fn new() -> Self {
        Self { agents: Cache::new(limits::MEMOISED_USER_AGENTS) }
    }

    pub(crate) fn enrich<'a>(&mut self, hits: impl Iterator<Item = Hit<'a>>) -> Batch {
        let mut details = HashMap::new();
        let mut clicks = Vec::new();
        for Hit { owner, at, visitor } in hits {
            let agent = self.agent(visitor.user_agent);
            details.entry(agent.id).or_insert_with(|| agent.text.clone());
            let referrer = Detail::Text(String::from_utf8_lossy(visitor.referrer).into_owned());
            let referrer_id = referrer.id();
            details.insert(referrer_id, referrer);
            let bot = match visitor {
                _ if visitor.is_prefetch => Some(BotReason::Prefetch),
                _ if visitor.is_head => Some(BotReason::Head),
                _ => agent.bot,
            };
            clicks.push((owner, Click { at, bot, user_agent: agent.id, referrer: referrer_id }));
        }
        Batch { clicks, details: details.into_iter().collect() }
    }

    fn agent(&mut self, header: &[u8]) -> Arc<Agent> {
        if let Some(known) = self.agents.get(header) {
            return known.clone();
        }
        let text = String::from_utf8_lossy(header).into_owned();
        let bot = bots::classify(&text);
        let text = Detail::Text(text);
        let agent = Arc::new(Agent { id: text.id(), text, bot });
        self.agents.insert(header.to_vec(), agent.clone());
        agent
    }
}
