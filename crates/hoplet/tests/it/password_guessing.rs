//! Guessing stays slow, and shuts nobody else out.

use futures_util::future::{join_all, select_all};
use serde_json::json;

use crate::support::{FIREFOX, PASSWORD, Reply, TestApp, URL};

const ADA: &str = "ada@example.com";

/// A client gets two wrong passwords, and an account or a link twenty.
async fn app_with_targets() -> TestApp {
    let app = TestApp::with(|settings| settings.app.kernel.rate_limits.password_attempts = 2).await;
    app.user(ADA).await;
    app.create(json!({"alias": "x", "url": URL, "password": PASSWORD}))
        .await;
    app
}

async fn try_password(
    app: &TestApp,
    path: &str,
    password: &str,
    headers: &[(&str, &str)],
) -> Reply {
    app.submit(path, &format!("email={ADA}&password={password}"), headers)
        .await
}

/// Sends one guess at the link for each of these headers' values, all at once. The rest are
/// dropped.
async fn first_answer_to_guesses(app: &TestApp, header: &str, values: &[String]) -> Reply {
    let guess = async |value| try_password(app, "/x", "wrong", &[(header, value)]).await;
    let guesses = values.iter().map(|value| Box::pin(guess(value)));
    select_all(guesses).await.0
}

#[tokio::test]
async fn guesses_from_many_addresses_stay_slow_and_leave_the_way_open() {
    let app = app_with_targets().await;
    for path in ["/-/sign-in", "/x"] {
        let mut checked = 0;
        for host in 1..=13 {
            for _ in 0..2 {
                let guess = try_password(
                    &app,
                    path,
                    "wrong",
                    &[("X-Forwarded-For", &format!("192.0.2.{host}"))],
                )
                .await;
                checked += usize::from(guess.status != 429);
            }
        }
        assert_eq!(
            checked, 23,
            "past the target's twenty, each new address gets one"
        );
        try_password(&app, path, PASSWORD, &[("X-Forwarded-For", "198.51.100.1")])
            .await
            .expect(303);
    }
}

#[tokio::test]
async fn another_browser_at_the_guessers_address_gets_in() {
    let app = app_with_targets().await;
    for path in ["/-/sign-in", "/x"] {
        join_all((0..3).map(|_| try_password(&app, path, "wrong", &[]))).await;
        try_password(&app, path, PASSWORD, &[]).await.expect(429);
        try_password(&app, path, PASSWORD, &[("User-Agent", FIREFOX)])
            .await
            .expect(303);
    }
}

#[tokio::test]
async fn varied_headers_gain_little_and_a_browser_that_has_signed_in_before_is_not_held_up() {
    let app = app_with_targets().await;
    let signed_in = try_password(&app, "/-/sign-in", PASSWORD, &[])
        .await
        .expect(303);
    let cookie = signed_in.cookie("hoplet_browser");
    let mut checked = 0;
    for agent in 0..20 {
        let guess = try_password(
            &app,
            "/-/sign-in",
            "wrong",
            &[("User-Agent", &agent.to_string())],
        )
        .await;
        checked += usize::from(guess.status == 401);
    }
    assert_eq!(checked, 20);

    let forged = format!("hoplet_browser={}", "0".repeat(64));
    try_password(
        &app,
        "/-/sign-in",
        PASSWORD,
        &[("User-Agent", "0"), ("Cookie", &forged)],
    )
    .await
    .expect(429);
    try_password(
        &app,
        "/-/sign-in",
        PASSWORD,
        &[("User-Agent", "0"), ("Cookie", &cookie)],
    )
    .await
    .expect(303);
}

#[tokio::test]
async fn a_new_password_starts_with_a_clean_count() {
    let app = app_with_targets().await;
    join_all((0..3).map(|_| try_password(&app, "/x", "wrong", &[]))).await;
    app.edit("x", json!({"password": "new"})).await.expect(200);
    try_password(&app, "/x", "new", &[]).await.expect(303);
}

#[tokio::test]
async fn guesses_at_one_link_hold_up_no_other_password_at_that_address() {
    let app = app_with_targets().await;
    for agent in 0..20 {
        try_password(&app, "/x", "wrong", &[("User-Agent", &agent.to_string())])
            .await
            .expect(403);
    }
    // The line has one place and the waiting room has eight, so one of these finds none.
    let agents: Vec<_> = (20..30).map(|agent| agent.to_string()).collect();
    first_answer_to_guesses(&app, "User-Agent", &agents)
        .await
        .expect(429);
    try_password(&app, "/-/sign-in", PASSWORD, &[])
        .await
        .expect(303);
}

#[tokio::test]
async fn the_networks_of_one_ipv6_site_are_not_so_many_new_addresses() {
    let app = app_with_targets().await;
    for network in 0..20 {
        let address = format!("2001:db8:1:{network}::1");
        try_password(&app, "/x", "wrong", &[("X-Forwarded-For", &address)])
            .await
            .expect(403);
    }
    // The line has one place and the waiting room has eight, so one of these finds none.
    let addresses: Vec<_> = (20..30)
        .map(|network| format!("2001:db8:1:{network}::1"))
        .collect();
    first_answer_to_guesses(&app, "X-Forwarded-For", &addresses)
        .await
        .expect(429);
    try_password(
        &app,
        "/x",
        PASSWORD,
        &[("X-Forwarded-For", "2001:db8:2::1")],
    )
    .await
    .expect(303);
}

#[tokio::test]
async fn someone_who_mistyped_beside_a_guesser_gets_in_by_trying_again() {
    for path in ["/-/sign-in", "/x"] {
        let app = app_with_targets().await;
        let owner = [("User-Agent", FIREFOX)];
        try_password(&app, path, "mistyped", &owner).await;
        for agent in 0..19 {
            let agent = agent.to_string();
            let guess = [("User-Agent", agent.as_str())];
            try_password(&app, path, "wrong", &guess).await;
        }
        let refusal = try_password(&app, path, PASSWORD, &owner).await.expect(429);
        assert!(refusal.text.contains(r#"name="password""#));
        try_password(&app, path, PASSWORD, &owner).await.expect(303);
    }
}

#[tokio::test]
async fn trying_again_gives_a_guesser_one_more_clients_worth() {
    let app = app_with_targets().await;
    let mut checked = 0;
    for _round in 0..3 {
        for agent in 0..20 {
            let agent = agent.to_string();
            let guess = [("User-Agent", agent.as_str())];
            let answer = try_password(&app, "/x", "wrong", &guess).await;
            checked += usize::from(answer.status == 403);
        }
    }
    assert_eq!(checked, 22);
}
