//! Every route, as every kind of caller.

use crate::support::logo;
use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Client, PASSWORD, TestApp, URL};

const CALLERS: [&str; 6] = [
    "anonymous",
    "another workspace",
    "viewer",
    "editor",
    "a stats:read key",
    "owner",
];

/// The status for each of the callers, in that order. All act on the default workspace's things,
/// except that the owner of another workspace reaches their own on a route without an id.
const EXPECTED: &str = "
    GET    /api/links                     401 200 200 200 403 200
    POST   /api/links                     401 201 403 201 403 201
    POST   /api/batch/links               401 200 403 200 403 200
    GET    /api/links/{code}              401 404 200 200 403 200
    PATCH  /api/links/{code}              401 404 403 200 403 200
    DELETE /api/links/{code}              401 404 403 204 403 204
    POST   /api/links/{code}/purge        401 404 403 403 403 204
    POST   /api/batch/links/move          401 403 403 403 403 422
    POST   /api/links/{code}/restore      401 404 403 200 403 200
    PATCH  /api/batch/links               401 200 403 200 403 200
    POST   /api/batch/links/delete        401 200 403 200 403 200
    POST   /api/batch/links/restore       401 200 403 200 403 200
    GET    /api/links/{code}/history      401 404 200 200 403 200
    POST   /api/links/{code}/revert       401 404 403 200 403 200
    POST   /api/links/{code}/revert-preview  401 404 403 200 403 200
    GET    /api/external-links/{externalId}  401 404 200 200 403 200
    DELETE /api/external-links/{externalId}  401 404 403 204 403 204
    PUT    /api/external-links/{externalId}  401 201 403 200 403 200
    POST   /api/links/{code}/explain      401 404 200 200 403 200
    GET    /api/links/{code}/qr           401 404 200 200 403 200
    GET    /api/links/{code}/buttons      401 404 409 409 403 409
    GET    /api/qr-style                  401 200 200 200 403 200
    PUT    /api/qr-style                  401 200 403 200 403 200
    GET    /api/misprints                 401 200 403 200 403 200
    POST   /api/images                    401 422 403 422 403 422
    DELETE /api/images/{name}             401 404 403 204 403 204
    GET    /api/images                    401 200 200 200 403 200
    PUT    /api/channels/{name}           401 200 403 200 403 200
    DELETE /api/channels/{name}           401 404 403 204 403 204
    POST   /api/campaigns                 401 422 403 200 403 200
    GET    /api/channels                  401 200 200 200 403 200
    GET    /api/utm-values                401 200 200 200 403 200
    GET    /api/campaigns/{name}/csv      401 404 200 200 403 200
    GET    /api/campaigns/{name}/qr       401 404 200 200 403 200
    POST   /api/import                    401 200 403 200 403 200
    GET    /api/export                    401 200 403 403 403 200
    GET    /api/tags                      401 200 200 200 403 200
    PATCH  /api/tags/{tag}                401 404 403 200 403 200
    DELETE /api/tags/{tag}                401 404 403 200 403 200
    GET    /api/webhooks                  401 200 403 403 403 200
    POST   /api/webhooks                  401 201 403 403 403 201
    PATCH  /api/webhooks/{id}             401 404 403 403 403 200
    DELETE /api/webhooks/{id}             401 404 403 403 403 204
    POST   /api/webhooks/{id}/rotate-secret  401 404 403 403 403 200
    GET    /api/webhooks/{id}/deliveries  401 404 403 403 403 200
    GET    /api/webhooks/{id}/deliveries/{delivery}         401 404 403 403 403 200
    POST   /api/webhooks/{id}/deliveries/{delivery}/replay  401 404 403 403 403 202
    GET    /api/links/{code}/stats        401 404 200 200 200 200
    GET    /api/links/{code}/clicks       401 404 200 200 200 200
    DELETE /api/links/{code}/clicks       401 404 403 403 403 204
    GET    /api/links/{code}/live         401 404 200 200 200 200
    GET    /api/stats                     401 200 200 200 200 200
    GET    /api/clicks                    401 200 200 200 200 200
    GET    /api/live                      401 200 200 200 200 200
    POST   /api/conversions               401 200 403 200 403 200
    POST   /api/batch/conversions         401 200 403 200 403 200
    GET    /api/conversions               401 200 200 200 200 200
    DELETE /api/conversions/{id}          401 404 403 204 403 204
    DELETE /api/customers/{customerId}    401 404 403 204 403 204
    GET    /api/links/{code}/experiment   401 404 409 409 409 409
    GET    /api/stripe                    401 200 403 403 403 200
    PUT    /api/stripe                    401 200 403 403 403 200
    POST   /api/stripe/{id}/events        404 404 404 404 404 404
    DELETE /api/stripe                    401 204 403 403 403 204
    GET    /api/missing-codes             401 403 403 403 403 403
    POST   /api/sessions                  201 201 201 201 201 201
    POST   /api/users                     403 403 403 403 403 403
    POST   /api/password-resets           410 410 410 410 410 410
    POST   /api/password-reset-requests   409 409 409 409 409 409
    POST   /api/me/address/request-confirmation  401 403 409 409 403 409
    POST   /api/me/address/confirm        401 403 204 204 403 204
    PATCH  /api/me/mail                   401 403 409 409 403 409
    POST   /api/reports                   204 204 204 204 204 204
    GET    /api/me                        401 200 200 200 200 200
    GET    /api/keys                      401 200 200 200 403 200
    POST   /api/keys                      401 201 201 201 403 201
    DELETE /api/keys/{id}                 401 404 404 404 403 204
    GET    /api/keys/{id}/changes         401 404 403 403 403 200
    POST   /api/keys/{id}/undo            401 404 403 403 403 200
    GET    /api/workspaces                401 200 200 200 403 200
    POST   /api/workspaces                401 403 201 201 403 201
    PATCH  /api/workspace                 401 200 403 403 403 200
    GET    /api/members                   401 200 200 200 403 200
    DELETE /api/workspace                 401 403 403 403 403 409
    GET    /api/members/{id}/belongings   401 404 403 403 403 200
    PATCH  /api/members/{id}              401 404 403 403 403 200
    DELETE /api/members/{id}              401 404 403 403 403 204
    GET    /api/invitations               401 200 403 403 403 200
    POST   /api/invitations               401 409 403 403 403 201
    DELETE /api/invitations/{id}          401 404 403 403 403 204
    POST   /api/invitations/accept        401 403 410 410 403 410
    GET    /api/audit                     401 200 403 403 403 200
    GET    /api/domains                   401 200 200 200 403 200
    GET    /api/admin/workspaces          401 403 403 403 403 403
    GET    /api/admin/users               401 403 403 403 403 403
    POST   /api/admin/users               401 403 403 403 403 403
    PATCH  /api/admin/users/{id}          401 403 403 403 403 403
    POST   /api/admin/users/{id}/reset    401 403 403 403 403 403
    DELETE /api/admin/users/{id}          401 403 403 403 403 403
    GET    /api/admin/quotas              401 403 403 403 403 403
    PUT    /api/admin/quotas              401 403 403 403 403 403
    GET    /api/admin/reports             401 403 403 403 403 403
    PATCH  /api/admin/reports/{id}        401 403 403 403 403 403
    GET    /api/admin/blocks              401 403 403 403 403 403
    POST   /api/admin/blocks              401 403 403 403 403 403
    DELETE /api/admin/blocks/{id}         401 403 403 403 403 403
    GET    /api/admin/domains             401 403 403 403 403 403
    POST   /api/admin/domains             401 403 403 403 403 403
    PATCH  /api/admin/domains/{domain}    401 403 403 403 403 403
    GET    /api/admin/audit               401 403 403 403 403 403
    DELETE /api/admin/users/{id}/two-factor  401 403 403 403 403 403
    GET    /api/sessions                  401 403 200 200 403 200
    DELETE /api/sessions/{id}             401 403 404 404 403 404
    POST   /api/me/two-factor/confirm     401 403 409 409 403 409
    POST   /api/me/two-factor             401 403 201 201 403 201
    POST   /api/me/two-factor/recovery-codes  401 403 409 409 403 409
    POST   /api/me/two-factor/remove      401 403 409 409 403 409
    POST   /api/me/password               401 403 204 204 403 204
    DELETE /api/sessions/current          401 403 204 204 403 204
";

/// Nothing of another workspace may show this.
const MARK: &str = "ours-alone";
const SINCE: &str = "2026-01-10T00:00:00Z";

/// One that the route would take from a caller who may use it.
fn body(method: &Method, path: &str) -> Value {
    match path {
        "/api/batch/links" if method == Method::PATCH => json!({"links": ["plain"], "changes": {}}),
        "/api/batch/links/delete" | "/api/batch/links/restore" => json!({"links": ["plain"]}),
        "/api/links/{code}/revert" | "/api/links/{code}/revert-preview" => json!({"version": 1}),
        "/api/keys/{id}/undo" => json!({"since": SINCE}),
        "/api/conversions" => json!({"customerId": "nobody", "event": "signup"}),
        "/api/batch/conversions" => {
            json!({"conversions": [{"customerId": MARK, "event": "signup"}]})
        }
        "/api/channels/{name}" => json!({"utm": {"source": "any"}}),
        "/api/campaigns" => json!({"name": MARK, "urls": [URL], "channels": [MARK]}),
        "/api/stripe" => json!({"secret": "whsec_unused"}),
        "/api/webhooks" => json!({"url": "http://localhost/unused"}),
        "/api/links" | "/api/links/{code}" | "/api/external-links/{externalId}" | "/api/import" => {
            json!({"url": URL})
        }
        "/api/batch/links" => json!({"links": [{"url": URL}]}),
        "/api/sessions" | "/api/users" => {
            json!({"email": "viewer@example.com", "password": PASSWORD})
        }
        "/api/password-resets" => json!({"token": "unknown", "password": PASSWORD}),
        "/api/me/password" => json!({"currentPassword": PASSWORD, "password": PASSWORD}),
        "/api/me/two-factor" => json!({"password": PASSWORD}),
        "/api/me/two-factor/confirm" => json!({"code": "000000"}),
        "/api/me/two-factor/recovery-codes" | "/api/me/two-factor/remove" => {
            json!({"password": PASSWORD, "code": "000000"})
        }
        "/api/reports" => json!({"link": MARK, "reason": "spam"}),
        "/api/tags/{tag}" | "/api/keys" | "/api/workspaces" | "/api/workspace" => {
            json!({"name": "New"})
        }
        "/api/members/{id}" | "/api/invitations" => json!({"role": "editor"}),
        "/api/batch/links/move" => json!({"links": ["plain"], "workspaceId": "1"}),
        "/api/admin/quotas" => json!({"kind": "workspace", "target": "1", "linksPerMonth": 0}),
        "/api/invitations/accept" | "/api/me/address/confirm" => json!({"token": "unknown"}),
        "/api/admin/users" | "/api/password-reset-requests" => json!({"email": "new@example.com"}),
        "/api/admin/reports/{id}" => json!({"status": "dismissed"}),
        "/api/admin/blocks" => json!({"kind": "domain", "target": "bad.example"}),
        "/api/admin/domains" => json!({"domain": "go.example"}),
        _ => json!({}),
    }
}

/// The path with a real thing of the default workspace in it.
async fn fill(app: &TestApp, method: &Method, path: &str, bystander: &str) -> String {
    if path == "/api/images/{name}" {
        return path.replace(
            "{name}",
            app.try_upload(logo()).await.json["name"].as_str().unwrap(),
        );
    }
    if path.starts_with("/api/channels/") && method == Method::PUT {
        return path.replace("{name}", "new");
    }
    if path.starts_with("/api/channels/") || path == "/api/campaigns" {
        app.put(
            &format!("/api/channels/{MARK}"),
            json!({"utm": {"source": MARK}}),
        )
        .await
        .expect(200);
    }
    if path.ends_with("/purge") {
        return path.replace("{code}", &app.create(json!({"url": URL})).await);
    }
    if path.contains("{externalId}") {
        let path = path.replace("{externalId}", "order-1");
        app.put(&path, json!({"url": URL, "title": MARK})).await;
        return path;
    }
    let id = match path {
        _ if path.starts_with("/api/keys/") => app.post("/api/keys", json!({"name": MARK})).await.id(),
        "/api/invitations/{id}" => app.post("/api/invitations", json!({"role": "viewer"})).await.id(),
        _ if path.contains("/conversions") || path.contains("/customers") => {
app.convert(json!({"clickId": app.click_id("/plain").await, "customerId": MARK, "event": "signup"})).await.expect(201).id()
}
_ if path.starts_with("/api/webhooks/") => {
            app.database.execute("DELETE FROM webhooks").await;
            app.post("/api/webhooks", json!({"url": format!("http://localhost/{MARK}")})).await.id()
        }
        _ => bystander.into(),
    };
    if path.contains("{delivery}") {
        app.create(json!({"url": URL})).await;
        let log = app
            .get(&format!("/api/webhooks/{id}/deliveries"))
            .await
            .json;
        return path
            .replace("{id}", &id)
            .replace("{delivery}", log["deliveries"][0]["id"].as_str().unwrap());
    }
    if path.contains("tag") {
        app.edit(MARK, json!({"tags": [MARK]})).await.expect(200);
    }
    if path.contains("{code}") {
        app.post(&format!("/api/links/{MARK}/restore"), "")
            .await
            .expect(200);
    }
    path.replace("{id}", &id)
        .replace("{code}", MARK)
        .replace("{tag}", MARK)
        .replace("{name}", MARK)
        .replace("{customerId}", MARK)
        .replace("{domain}", "s.example.com")
        .replace("/changes", &format!("/changes?since={SINCE}"))
}

fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    EXPECTED
        .trim()
        .lines()
        .map(|line| line.split_whitespace().collect())
}

#[tokio::test]
async fn every_route_has_an_expected_answer() {
    let document = TestApp::new().await.get("/api/openapi.json").await.json;
    let paths = document["paths"].as_object().unwrap();
    let offered: BTreeSet<_> = paths
        .iter()
        .flat_map(|(path, item)| {
            item.as_object()
                .unwrap()
                .keys()
                .map(move |method| format!("{} {path}", method.to_uppercase()))
        })
        .collect();
    assert_eq!(offered, rows().map(|row| row[..2].join(" ")).collect());
}

#[tokio::test]
async fn every_route_answers_every_caller_as_expected() {
    let app = TestApp::new().await;
    app.create_alias(MARK, URL).await;
    app.create(json!({"alias": "plain", "url": URL, "title": MARK, "tracking": "engagement"}))
        .await;
    app.visit(&format!("/{MARK}")).await;
    app.roll_up().await;
    let bystander = app
        .member(&format!("{MARK}@example.com"), "viewer")
        .await
        .me()
        .await["user"]["id"]
        .take();
    let callers: [Option<Client>; 6] = [
        None,
        Some(app.stranger().await),
        Some(app.member("viewer@example.com", "viewer").await),
        Some(app.member("editor@example.com", "editor").await),
        Some(app.new_key(json!({"scopes": ["stats:read"]})).await),
        Some(app.member("owner@example.com", "owner").await),
    ];
    for row in rows() {
        let method = row[0].parse::<Method>().unwrap();
        let path = row[1];
        assert_eq!(row.len(), 2 + CALLERS.len());
        for ((name, caller), expected) in CALLERS.iter().zip(&callers).zip(&row[2..]) {
            let filled = fill(&app, &method, path, bystander.as_str().unwrap()).await;
            let request = match caller {
                Some(caller) => caller.signed(method.clone(), &filled),
                None => app.anonymous(method.clone(), &filled),
            };
            let request = if method == Method::GET {
                request
            } else {
                request.body(body(&method, path).to_string())
            };
            let response = request.send().await.unwrap();
            assert_eq!(
                response.status().as_str(),
                *expected,
                "{method} {path} as {name}"
            );
            if *name == "another workspace"
                && response.status().is_success()
                && !path.ends_with("/live")
            {
                assert!(
                    !response.text().await.unwrap().contains(MARK),
                    "{method} {path}"
                );
            }
        }
    }
}

#[tokio::test]
async fn a_key_cannot_be_pointed_at_another_workspace_of_its_user() {
    let app = TestApp::with_link().await;
    let owner = app.member("owner@example.com", "owner").await;
    let personal = owner.with_key(&owner.key).new_key(json!({})).await;
    personal.get("/api/links/x").await.expect(404);
    personal
        .in_workspace("1")
        .get("/api/links/x")
        .await
        .expect_problem(403, "key_of_other_workspace");
    assert_eq!(
        personal.get("/api/workspaces").await.json["workspaces"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    app.user("outsider@example.com")
        .await
        .in_workspace("1")
        .get("/api/links")
        .await
        .expect_problem(403, "not_a_member");
    owner
        .in_workspace("first")
        .get("/api/links")
        .await
        .expect_problem(422, "Hoplet-Workspace: not_a_workspace_id");
}
