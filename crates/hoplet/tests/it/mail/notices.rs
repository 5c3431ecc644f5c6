//! Notices and the weekly digest.

use std::time::Duration;

use hoplet_service::BackupSchedule;
use serde_json::json;

use super::Mailing;
use crate::support::{Site, URL};

const HOUR: Duration = Duration::from_hours(1);

async fn reaching_loopback() -> (Mailing, Site) {
    let app = Mailing::with(|settings| {
        settings.app.links.inspection.check_interval = Some(HOUR);
        settings.app.kernel.reachable_networks = "127.0.0.1".parse().unwrap();
    });
    (app.await, Site::start().await)
}

#[tokio::test]
async fn many_broken_links_make_few_mails_for_their_maker() {
    let (app, site) = reaching_loopback().await;
    app.member("owner@example.com", "owner").await;
    let ada = app.member("ada@example.com", "editor").await;
    for number in 0..8 {
        ada.create_alias(&format!("dead{number}"), &site.answer("/gone", 404, ""))
            .await;
    }
    let mut mails = Vec::new();
    for _ in 0..6 {
        app.run_job("inspect links").await;
        mails.extend(app.mails().await);
        app.pass(HOUR);
    }
    assert!(
        mails.len() <= 2 && mails.iter().all(|mail| mail.to == "ada@example.com"),
        "{mails:?}"
    );
    let links: usize = mails
        .iter()
        .map(|mail| mail.text.matches("s.example.com/dead").count())
        .sum();
    assert_eq!(links, 8);
}

#[tokio::test]
async fn a_webhook_that_keeps_failing_is_told_to_its_owner_once_a_day() {
    let (app, site) = reaching_loopback().await;
    let ada = app.member("ada@example.com", "owner").await;
    ada.post(
        "/api/webhooks",
        json!({"url": site.answer("/secret-path", 500, "")}),
    )
    .await
    .expect(201);
    app.create_alias("x", URL).await;
    app.run_job("deliver webhooks").await;
    assert!(app.mails().await.is_empty());
    for _ in 0..3 {
        app.pass(HOUR);
        app.run_job("deliver webhooks").await;
    }
    let mail = app.one_mail("ada@example.com").await;
    assert_eq!(mail.text.matches("answered 500").count(), 1);
    assert!(!mail.text.contains("secret-path"));
}

#[tokio::test]
async fn administrators_hear_of_reports_and_failed_backups_unless_they_mute_notices() {
    let app = Mailing::with(|settings| {
        settings.app.operations.backups = Some(BackupSchedule {
            folder: "/dev/null/backups".into(),
            interval: 24 * HOUR,
            keep: 1,
        });
    })
    .await;
    app.administrator("ada@example.com").await;
    app.member("owner@example.com", "owner").await;
    let bob = app.administrator("bob@example.com").await;
    bob.patch("/api/me/mail", json!({"notices": false}))
        .await
        .expect(200);

    app.create_alias("x", URL).await;
    for _ in 0..3 {
        app.post(
            "/api/reports",
            json!({"link": "x", "reason": "spam", "details": "Buy now"}),
        )
        .await
        .expect(204);
    }
    let mail = app.one_mail("ada@example.com").await;
    assert!(mail.subject.contains("reported") && !mail.text.contains("Buy now"));

    app.node.jobs.run_once("make backups").await.unwrap_err();
    assert!(
        app.one_mail("ada@example.com")
            .await
            .text
            .contains("/dev/null/backups")
    );
}

#[tokio::test]
async fn the_digest_compares_a_week_with_the_one_before_in_the_readers_zone() {
    let app = Mailing::new().await;
    app.create(json!({"alias": "x", "url": URL, "tracking": "engagement"}))
        .await;
    app.member("bob@example.com", "viewer").await;
    let ada = app.member("ada@example.com", "viewer").await;
    let cookie = format!("hoplet_session={}; hoplet_zone=Asia/Tokyo", ada.key);
    ada.visit_with("/app/1/links", &[("Cookie", &cookie)])
        .await
        .expect(200);
    app.visit("/x").await;

    // In Tokyo it is Monday already.
    app.travel_to("2026-01-11T16:00:00Z").await;
    ada.patch("/api/me/mail", json!({"digest": true}))
        .await
        .expect(200);
    app.visit("/x").await;
    let sale = json!({"clickId": app.click_id("/x").await, "event": "sale", "amount": 4900, "currency": "EUR"});
    app.convert(sale).await.expect(201);
    app.report_conversions().await;

    app.travel_to("2026-01-18T21:59:00Z").await;
    app.run_job("write digests").await;
    assert!(app.mails().await.is_empty());
    app.travel_to("2026-01-18T22:00:00Z").await;
    for _ in 0..2 {
        app.run_job("write digests").await;
    }
    insta::assert_snapshot!("digest", app.one_mail("ada@example.com").await.text);
}
