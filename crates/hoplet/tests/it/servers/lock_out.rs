//! Promise 4 with default settings, behind an nginx that has nothing but `proxy_pass`.

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::rig::Nginx;
use crate::support::{CHROME, Client, IPHONE, Installation, PASSWORD, Reply, Server, URL};

/// Dropped from top to bottom.
struct Proxied {
    nginx: Nginx,
    _server: Server,
    installation: Installation,
}

impl Proxied {
    async fn start() -> Self {
        let installation = Installation::new().await;
        let server = installation.serve(&[]).await;
        Self {
            nginx: Nginx::plain(&server).await,
            _server: server,
            installation,
        }
    }
}

/// Sixteen scanners guess until they are refused. They go on while people open links that are not
/// cached.
async fn scan_beside_visitors(site: &Client, headers_of_guess: fn(u32) -> (String, String)) {
    let mut codes = Vec::new();
    for _ in 0..10 {
        codes.push(site.create(json!({"url": URL})).await);
    }
    let guesses = Cell::new(0);
    let guess = async || {
        let number = guesses.replace(guesses.get() + 1);
        assert!(number < 50_000, "the scan is never throttled");
        let (name, value) = headers_of_guess(number);
        site.visit_with(&format!("/guess-{number}"), &[(&name, &value)])
            .await
            .status
    };
    join_all((0..16).map(async |_| while guess().await != 429 {})).await;

    let have_visitors_left = Cell::new(false);
    let scanners = join_all((0..16).map(async |_| {
        while !have_visitors_left.get() {
            guess().await;
        }
    }));
    let visitors = async {
        for code in codes {
            site.visit_with(&format!("/{code}"), &[("User-Agent", IPHONE)])
                .await
                .expect(302);
        }
        have_visitors_left.set(true);
    };
    tokio::join!(scanners, visitors);
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn a_scanner_is_throttled_and_turns_nobody_away() {
    let proxied = Proxied::start().await;
    scan_beside_visitors(&proxied.nginx.client, |_| {
        ("User-Agent".into(), CHROME.into())
    })
    .await;
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn so_is_one_that_varies_its_user_agent() {
    let proxied = Proxied::start().await;
    scan_beside_visitors(&proxied.nginx.client, |number| {
        ("User-Agent".into(), format!("{CHROME} {number}"))
    })
    .await;
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn so_is_one_that_makes_up_its_address() {
    let proxied = Proxied::start().await;
    let address = |number: u32| ("X-Forwarded-For".into(), format!("2001:db8:{number:x}::1"));
    scan_beside_visitors(&proxied.nginx.client, address).await;
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn so_is_one_that_varies_its_headers_and_does_not_wait_for_answers() {
    let proxied = Proxied::start().await;
    let site = &proxied.nginx.client;
    let guess = async |number: u32| {
        let agent = format!("{CHROME} {number}");
        site.visit_with(&format!("/guess-{number}"), &[("User-Agent", &agent)])
            .await
            .status
    };
    for first in (0..1_700).step_by(100) {
        join_all((first..first + 100).map(guess)).await;
    }

    // Seventy guesses a second go on for eight seconds, and five visitors come in each of the last
    // five.
    let scan = join_all((0..560).map(async |number| {
        sleep(Duration::from_secs(1) * number / 70).await;
        guess(10_000 + number).await
    }));
    let visits = join_all((0..25).map(async |number| {
        let code = site.create(json!({"url": URL})).await;
        sleep(Duration::from_secs(3) + Duration::from_secs(1) * number / 5).await;
        site.visit_with(&format!("/{code}"), &[("User-Agent", IPHONE)])
            .await
            .status
    }));
    let (guesses, visits) = tokio::join!(scan, visits);
    assert!(guesses.contains(&429));
    assert_eq!(visits, [302; 25]);
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn a_popular_link_and_a_popular_misprint_turn_nobody_away() {
    let proxied = Proxied::start().await;
    let site = &proxied.nginx.client;
    site.create_alias("popular", URL).await;
    for _ in 0..400 {
        let replies = join_all((0..20).map(|_| site.visit("/popular"))).await;
        assert!(replies.iter().all(|reply| reply.status == 302));
        site.visit("/misprint").await.expect(404);
    }
    site.create_alias("new", URL).await;
    site.visit("/new").await.expect(302);
}

/// The account and the link `/guarded` have the same password.
async fn proxied_with_passwords() -> Proxied {
    let proxied = Proxied::start().await;
    let site = &proxied.nginx.client;
    let installation = &proxied.installation;
    installation.output(&["user", "create", "ada@example.com"]);
    let reset_link = installation.output(&["user", "reset", "ada@example.com"]);
    let (_, token) = reset_link.trim().rsplit_once("token=").unwrap();
    let reset = json!({"token": token, "password": PASSWORD});
    site.post("/api/password-resets", reset).await.expect(201);
    site.create(json!({"alias": "guarded", "url": URL, "password": PASSWORD}))
        .await;
    proxied
}

async fn try_password(site: &Client, path: &str, password: &str, agent: &str) -> Reply {
    let form = format!("email=ada@example.com&password={password}");
    site.submit(path, &form, &[("User-Agent", agent)]).await
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn wrong_passwords_leave_the_owner_a_way_in() {
    let proxied = proxied_with_passwords().await;
    let site = &proxied.nginx.client;
    for _ in 0..10 {
        try_password(site, "/-/sign-in", "wrong", CHROME)
            .await
            .expect(401);
    }
    try_password(site, "/-/sign-in", PASSWORD, CHROME)
        .await
        .expect(429);
    try_password(site, "/-/sign-in", PASSWORD, IPHONE)
        .await
        .expect(303);
}

/// The guesser uses up its address's allowance, and then sends twenty guesses a second, each with
/// new headers. It hangs up on each after `patience`. Returns the statuses of the owner's tries
/// meanwhile.
async fn try_beside_a_guesser(path: &str, patience: Duration) -> Vec<u16> {
    let proxied = proxied_with_passwords().await;
    let site = &proxied.nginx.client;
    let guess = async |number: u32| try_password(site, path, "wrong", &number.to_string()).await;
    for number in 0..100 {
        guess(number).await;
    }
    let guesser = join_all((0..1_200).map(async |number| {
        sleep(Duration::from_secs(1) * number / 20).await;
        let _ = timeout(patience, guess(100 + number)).await;
    }));
    let owner = async {
        sleep(Duration::from_secs(4)).await;
        let mut statuses = Vec::new();
        while statuses.len() < 2 && statuses.last() != Some(&303) {
            statuses.push(try_password(site, path, PASSWORD, IPHONE).await.status);
        }
        statuses
    };
    tokio::select! {
        _ = guesser => panic!("the owner is still waiting"),
        statuses = owner => statuses,
    }
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn a_guesser_that_varies_its_headers_only_makes_the_owner_wait() {
    let tries = ["/-/sign-in", "/guarded"]
        .map(|path| try_beside_a_guesser(path, Duration::from_millis(500)));
    assert_eq!(join_all(tries).await, [[303], [303]]);
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn one_that_holds_every_place_open_makes_the_owner_try_twice_at_most() {
    let tries =
        ["/-/sign-in", "/guarded"].map(|path| try_beside_a_guesser(path, Duration::from_mins(1)));
    for statuses in join_all(tries).await {
        assert_eq!(statuses.last(), Some(&303), "{statuses:?}");
    }
}
