//! Promise 4 with default settings, behind an nginx that has nothing but `proxy_pass`.

use std::cell::Cell;
use std::time::Duration;

use futures_util::future::join_all;
use serde_json::json;
use tokio::time::sleep;

use super::rig::Nginx;
use crate::support::{CHROME, Client, IPHONE, Installation, PASSWORD, Server, URL};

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

/// Sixteen scanners guess until they are refused. They go on while people open links that are not cached.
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

    // Seventy guesses a second go on for eight seconds, and a visitor comes in each of the last five.
    let scan = join_all((0..560).map(async |number| {
        sleep(Duration::from_secs(1) * number / 70).await;
        guess(10_000 + number).await
    }));
    let visits = join_all((3..8).map(async |second| {
        let code = site.create(json!({"url": URL})).await;
        sleep(Duration::from_secs(second)).await;
        site.visit_with(&format!("/{code}"), &[("User-Agent", IPHONE)])
            .await
            .status
    }));
    let (guesses, visits) = tokio::join!(scan, visits);
    assert!(guesses.contains(&429));
    assert_eq!(visits, [302; 5]);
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

#[tokio::test]
#[ignore = "needs nginx"]
async fn wrong_passwords_leave_the_owner_a_way_in() {
    let proxied = Proxied::start().await;
    let site = &proxied.nginx.client;
    proxied
        .installation
        .output(&["user", "create", "ada@example.com"]);
    let reset_link = proxied
        .installation
        .output(&["user", "reset", "ada@example.com"]);
    let (_, token) = reset_link.trim().rsplit_once("token=").unwrap();
    site.post(
        "/api/password-resets",
        json!({"token": token, "password": PASSWORD}),
    )
    .await
    .expect(201);
    let sign_in = async |password: &str, agent: &str| {
        site.submit(
            "/-/sign-in",
            &format!("email=ada@example.com&password={password}"),
            &[("User-Agent", agent)],
        )
        .await
    };
    for _ in 0..10 {
        sign_in("wrong", CHROME).await.expect(401);
    }
    sign_in(PASSWORD, CHROME).await.expect(429);
    sign_in(PASSWORD, IPHONE).await.expect(303);
}
