//! A campaign from the command line.

use serde_json::{Value, json};

use crate::support::Installation;

#[tokio::test]
async fn a_campaign_is_made_tried_changed_and_taken_back() {
    let hoplet = Installation::migrated().await;
    let run = |line: &str| hoplet.output(&Vec::from_iter(line.split(" | ")));
    let json =
        |line: &str| serde_json::from_str::<Value>(&run(&format!("{line} | --json"))).unwrap();
    let file = hoplet.database.folder().join("assetlinks.json");
    std::fs::write(&file, "\u{FEFF}[{\"a\": 1}]\r\n").unwrap();
    let domain = json(&format!(
        "domain | add | go.example | --root-url | example.com | --asset-links | {}",
        file.display()
    ));
    assert_eq!(
        [&domain["rootUrl"], &domain["assetLinks"]],
        [&json!("https://example.com"), &json!([{"a": 1}])]
    );
    assert_eq!(
        json("domain | edit | go.example | --root-url=")["rootUrl"],
        Value::Null
    );

    run("shorten | example.com/other | --alias=other | --tag=fall");
    run(
        "shorten | example.com/sale | --alias=sale | --also=http://go.example/s | --utm=source=print | --tag=Fall \
        | --rule | browser=Samsung Internet&country=DE,AT&query.src=tv example.com/de | --variant | new=80% example.com/a",
    );
    assert_eq!(
        run("explain | http://go.example/s | country=AT | query=src=tv"),
        "rules[0] does not match on browser.\nNo rule matches, and this address and user agent get the variant new.\n\
         https://example.com/a?utm_source=print&src=tv\n"
    );

    let edited = json(
        "edit | sale | other | --title=Sale | --tag=2026 | --utm=medium=sms | --clear=variants,rules",
    );
    assert_eq!(
        [
            &edited["links"][0]["variants"],
            &edited["links"][0]["utm"]["source"]
        ],
        [&json!([]), &json!("print")]
    );
    assert_eq!(
        json("edit | sale | --also=sms | --also=mail")["aliases"],
        json!(["http://go.example/s", "sms", "mail"])
    );
    assert_eq!(
        json("edit | sale | --remove-alias=SMS")["aliases"],
        json!(["http://go.example/s", "mail"])
    );
    assert_eq!(run("tag | rename | fall | autumn"), "Links changed: 2\n");
    assert!(run("history | sale").contains("title: null -> \"Sale\""));
    assert_eq!(json("revert | sale | 1")["variants"][0]["name"], "new");

    let partly = hoplet.run(&["delete", "sale", "unknown"]);
    assert!(
        !partly.status.success()
            && String::from_utf8_lossy(&partly.stderr).contains("1 of 2 links")
    );
    assert_eq!(json("undelete | sale")["state"], "active");
    for (arguments, cause) in [
        (
            &["edit", "sale", "--clear=colour"][..],
            "is not one of title",
        ),
        (&["edit", "sale", "--remove-alias=typo"], "is not an alias"),
        (
            &["edit", "sale", "--clear=title", "--title=T"],
            "also given a value",
        ),
        (
            &["edit", "sale", "--rule=os=iOS&os=Android example.com"],
            "os is given twice",
        ),
        (
            &["explain", "sale", "planet=Mars"],
            "unknown field `planet`",
        ),
    ] {
        assert!(
            String::from_utf8_lossy(&hoplet.run(arguments).stderr).contains(cause),
            "{arguments:?}"
        );
    }
}
