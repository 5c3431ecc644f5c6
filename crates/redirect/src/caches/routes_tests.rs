use std::future::{pending, ready};

use hoplet_domain::{CodeStyle, LinkId, Name, WorkspaceId};
use tokio::sync::oneshot;

use super::*;

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn name(code: &str) -> Name {
    Name::new(
        DomainId::DEFAULT,
        Code::parse(code).unwrap(),
        CodeStyle::Custom,
    )
}

/// `version` tells one read of a name from another.
fn routes(name: &Name, version: i64) -> Result<Vec<Route>> {
    Ok(vec![Route {
        name: name.clone(),
        alias_of: None,
        forwards_path: false,
        link: LinkId(version),
        workspace: WorkspaceId::DEFAULT,
        target: None,
    }])
}

/// Starts a load whose read ends when the returned sender is used.
fn slow_load(cache: &Arc<RouteCache>, name: &Name, version: i64) -> (oneshot::Sender<()>, Loading) {
    let (finish, finished) = oneshot::channel();
    let read = routes(name, version);
    (
        finish,
        cache
            .load(&name.key(), &name.code, None, NOW, finished.map(|_| read))
            .unwrap(),
    )
}

fn cached_version(cache: &RouteCache, name: &Name) -> Option<i64> {
    Some(cache.entry(&name.key())?.route(&name.code)?.link.0)
}

#[tokio::test]
async fn visitors_share_one_load_even_if_the_first_leaves() {
    let cache = Arc::new(RouteCache::new(1 << 20));
    let name = name("a");
    let (finish, first) = slow_load(&cache, &name, 1);
    let (_never_read, second) = slow_load(&cache, &name, 2);
    drop(first);
    finish.send(()).unwrap();

    assert_eq!(second.await.unwrap().route(&name.code).unwrap().link.0, 1);
    assert_eq!(cached_version(&cache, &name), Some(1));
}

#[tokio::test]
async fn a_slow_load_never_brings_an_older_version_back() {
    let evictions: [fn(&RouteCache); 2] =
        [|cache| cache.evict(&[name("A").key()]), RouteCache::clear];
    for evict in evictions {
        let cache = Arc::new(RouteCache::new(1 << 20));
        let name = name("a");
        let (finish_old, old) = slow_load(&cache, &name, 1);
        evict(&cache);
        let (finish_new, new) = slow_load(&cache, &name, 2);

        finish_old.send(()).unwrap();
        old.await.unwrap();
        assert_eq!(cached_version(&cache, &name), None);
        finish_new.send(()).unwrap();
        new.await.unwrap();
        assert_eq!(cached_version(&cache, &name), Some(2));
    }
}

#[tokio::test]
async fn loads_past_the_cap_are_refused() {
    let cache = Arc::new(RouteCache::new(1 << 20));
    let start = |number: usize| {
        let name = name(&number.to_string());
        cache.load(&name.key(), &name.code, None, NOW, pending())
    };
    assert!((0..limits::CONCURRENT_LOADS).all(|number| start(number).is_ok()));
    assert!(matches!(start(usize::MAX), Err(Error::Overloaded)));
    assert!(start(0).is_ok(), "joining a load takes no slot");
}

#[tokio::test]
async fn entries_stay_within_their_bytes_and_get_different_lifetimes() {
    let cache = Arc::new(RouteCache::new(50_000));
    let mut lifetimes = HashSet::new();
    for name in (0..1_000).map(|number| name(&number.to_string())) {
        let entry = cache
            .load(&name.key(), &name.code, None, NOW, ready(routes(&name, 1)))
            .unwrap()
            .await
            .unwrap();
        lifetimes.insert(entry.refresh_at);
    }
    assert!((25_000..=50_000).contains(&cache.bytes()));
    assert!(lifetimes.len() > 900);
}

#[test]
fn an_entry_keeps_no_spare_room_that_its_weight_would_hide() {
    let mut roomy = routes(&name("a"), 1).unwrap();
    roomy.reserve(3);
    assert!(!Entry::new(roomy, NOW).routes.spilled());
}
