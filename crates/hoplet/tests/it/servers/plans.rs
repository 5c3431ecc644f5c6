//! How PostgreSQL runs Hoplet's queries before it has analysed the tables.

use crate::support::{Installation, eventually};

const ROWS: u64 = 3_000;

#[tokio::test]
#[ignore = "needs PostgreSQL in HOPLET_TEST_DATABASE_URL"]
async fn an_import_into_a_new_database_scans_no_links() {
    let installation = Installation::migrated().await;
    let database = &installation.database;
    let mut file = String::from("url,alias\n");
    for number in 0..ROWS {
        let alias = if number % 2 == 0 {
            format!("name-{number}")
        } else {
            String::new()
        };
        file.push_str(&format!("https://example.com/{number},{alias}\n"));
    }
    let path = database.folder().join("links.csv");
    std::fs::write(&path, file).unwrap();
    installation.output(&["import", path.to_str().unwrap()]);

    let partitions = "FROM pg_stat_user_tables WHERE relname ~ '^links_[0-9]+$'";
    let counted =
        format!("CREATE VIEW counted AS SELECT 1 {partitions} HAVING sum(n_tup_ins) = {ROWS}");
    let scanned = format!("CREATE VIEW scanned AS SELECT 1 {partitions} AND seq_tup_read > 0");
    database.execute(&counted).await;
    database.execute(&scanned).await;
    eventually("the server has counted the import", async || {
        database.count("counted").await == 1
    })
    .await;
    assert_eq!(database.count("scanned").await, 0);
}
