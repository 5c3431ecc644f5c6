//! Clicks by way of Kafka: librdkafka's own broker, or those in `HOPLET_TEST_KAFKA_BROKERS`.

use std::fs;
use std::time::Duration;

use rdkafka::admin::{AdminClient, AdminOptions, NewTopic, TopicReplication};
use rdkafka::consumer::{Consumer, StreamConsumer};
use rdkafka::mocking::MockCluster;
use rdkafka::producer::{DefaultProducerContext, FutureProducer, FutureRecord};
use rdkafka::types::{RDKafkaApiKey, RDKafkaRespErr};
use rdkafka::{ClientConfig, Message};
use rustix::process::Signal;
use serde_json::Value;
use tokio::time::timeout;

use super::rig::Drill;
use crate::support::{Installation, Server, TestDatabase, URL, eventually};

struct Topic {
    name: String,
    brokers: String,
    options: String,
    mock: Option<MockCluster<'static, DefaultProducerContext>>,
}

impl Topic {
    async fn new() -> Self {
        let Ok(brokers) = std::env::var("HOPLET_TEST_KAFKA_BROKERS") else {
            return Self::mock();
        };
        let topic = Self {
            name: format!("hoplet.test.{:x}", rand::random::<u64>()),
            brokers,
            options: String::new(),
            mock: None,
        };
        let admin: AdminClient<_> = topic.config().create().unwrap();
        let new = NewTopic::new(&topic.name, 3, TopicReplication::Fixed(1));
        admin
            .create_topics([&new], &AdminOptions::new())
            .await
            .unwrap()
            .remove(0)
            .unwrap();
        topic
    }

    fn mock() -> Self {
        let name = "hoplet.clicks";
        let mock = MockCluster::new(1).unwrap();
        mock.create_topic(name, 3, 1).unwrap();
        Self {
            name: name.into(),
            brokers: mock.bootstrap_servers(),
            options: String::new(),
            mock: Some(mock),
        }
    }

    fn config(&self) -> ClientConfig {
        ClientConfig::new()
            .set("bootstrap.servers", &self.brokers)
            .clone()
    }

    async fn serve(&self, installation: &Installation, role: &str) -> Server {
        let options = format!("group.id={},{}", self.name, self.options);
        let kafka = [
            "--kafka-brokers",
            &self.brokers,
            "--kafka-topic",
            &self.name,
            "--kafka-options",
            &options,
        ];
        installation
            .serve(&[&kafka[..], &["--role", role]].concat())
            .await
    }

    /// As another consumer would.
    async fn read(&self, count: usize) -> Vec<Value> {
        let mut config = self.config();
        config
            .set("group.id", format!("other-{}", self.name))
            .set("auto.offset.reset", "earliest");
        let consumer: StreamConsumer = config.create().unwrap();
        let mut events = Vec::new();
        consumer.subscribe(&[&self.name]).unwrap();
        while events.len() < count {
            let message = timeout(Duration::from_secs(60), consumer.recv())
                .await
                .unwrap()
                .unwrap();
            events.push(serde_json::from_slice(message.payload().unwrap()).unwrap());
        }
        events
    }

    async fn send(&self, key: &str, messages: impl IntoIterator<Item = String>) {
        let producer: FutureProducer = self.config().create().unwrap();
        for message in messages {
            producer
                .send(
                    FutureRecord::to(&self.name).key(key).payload(&message),
                    None,
                )
                .await
                .unwrap();
        }
    }
}

async fn clicks(server: &Server) -> Value {
    server.get("/api/links/x/stats").await.json["clicks"].take()
}

#[tokio::test]
#[ignore = "needs the feature 'kafka'"]
async fn others_can_read_the_events_and_neither_repeats_nor_poison_change_the_count() {
    let topic = Topic::new().await;
    let installation = Installation::new().await;
    let node = topic.serve(&installation, "api,redirect").await;
    let id = node
        .try_create(serde_json::json!({"alias": "x", "url": URL}))
        .await
        .id();
    for _ in 0..6 {
        node.visit("/x").await;
    }
    let events = topic.read(6).await;
    assert!(events.iter().all(|event| event["version"] == 1
        && event["linkId"] == id
        && event["browser"] == "Chrome"));
    assert_eq!(clicks(&node).await, 0, "nothing is stored without a worker");

    let repeats = [&events[..2], &events[3..], &events[..], &events[1..4]].concat();
    let poison = ["not JSON", r#"{"version": 1}"#].map(String::from);
    topic
        .send(
            events[0]["producer"].as_str().unwrap(),
            repeats.iter().map(Value::to_string).chain(poison),
        )
        .await;
    node.visit("/x").await;
    let worker = topic.serve(&installation, "worker").await;
    eventually("the poison is met", async || {
        worker.metric("hoplet_kafka_poison_total").await == 2.0
    })
    .await;
    eventually("the last click is there", async || {
        clicks(&node).await.as_u64() >= Some(7)
    })
    .await;

    assert_eq!(clicks(&node).await, 7);
    let kept = fs::read_dir(installation.database.folder().join("kafka-poison")).unwrap();
    assert!(
        kept.map(|file| fs::read(file.unwrap().path()).unwrap())
            .any(|bytes| bytes == b"not JSON")
    );
}

#[tokio::test]
#[ignore = "needs the feature 'kafka'"]
async fn what_a_killed_worker_had_read_and_not_stored_is_read_again() {
    let topic = Topic::new().await;
    let installation = Installation::new().await;
    let node = topic.serve(&installation, "api,redirect").await;
    node.create_alias("x", URL).await;
    let mut worker = topic.serve(&installation, "worker").await;
    node.visit("/x").await;
    eventually("the first is stored", async || clicks(&node).await == 1).await;

    installation.database.hide("click_sources").await;
    node.visit("/x").await;
    let failures = r#"hoplet_job_failures_total{task="consume clicks"}"#;
    eventually("offsets have had time to be committed", async || {
        worker.metric(failures).await >= 3.0
    })
    .await;
    worker.stop(Signal::KILL).await;
    installation.database.show("click_sources").await;

    let _worker = topic.serve(&installation, "worker").await;
    eventually("the second is stored", async || clicks(&node).await == 2).await;
}

#[tokio::test]
#[ignore = "needs HAProxy and the feature 'kafka'"]
async fn drill_kafka_refuses_and_then_is_down_for_a_while() {
    let topic = Topic::mock();
    let mock = topic.mock.as_ref().unwrap();
    let mut drill = Drill::start(
        TestDatabase::new().await,
        // While it is down, the test broker leaves requests unanswered, which by default time out after a minute.
        &[
            "--kafka-brokers",
            &topic.brokers,
            "--kafka-options=socket.timeout.ms=8000",
        ],
    )
    .await;
    let refusals = [
        RDKafkaRespErr::RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS,
        RDKafkaRespErr::RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED,
    ];
    mock.request_errors(RDKafkaApiKey::Produce, &refusals);
    let sent = drill.ledger().redirects();
    eventually("clicks arrive", async || {
        drill.stored_clicks().await > sent + 300
    })
    .await;

    mock.broker_down(1).unwrap();
    eventually("clicks wait", async || {
        drill.metric("hoplet_click_lag_seconds").await > 6.0
    })
    .await;
    drill.restart(2, Signal::TERM).await;
    mock.broker_up(1).unwrap();
    assert_eq!(drill.finish("Kafka down", 0).await.failures(), [0; 3]);
}

#[tokio::test]
#[ignore = "needs the feature 'kafka'"]
async fn a_conversion_finds_its_click_once_a_worker_has_caught_up() {
    let topic = Topic::new().await;
    let installation = Installation::new().await;
    let api = topic.serve(&installation, "api").await;
    let redirects = topic.serve(&installation, "redirect").await;
    api.create(serde_json::json!({"alias": "x", "url": URL, "tracking": "engagement"}))
        .await;
    let id = redirects.click_id("/x?utm_source=poster").await;
    assert_eq!(
        api.convert(serde_json::json!({"clickId": id, "event": "signup"}))
            .await
            .expect(201)
            .code(),
        "x"
    );
    let _worker = topic.serve(&installation, "worker").await;
    let from_poster =
        async || api.get("/api/stats?utmSource=poster").await.json["conversions"] == 1;
    eventually("the conversion has its click's dimensions", from_poster).await;
}

#[tokio::test]
#[ignore = "needs the feature 'kafka'"]
async fn batches_that_arrive_out_of_order_over_two_partitions_count_once_each() {
    let topic = Topic::new().await;
    let installation = Installation::new().await;
    let node = topic.serve(&installation, "api,redirect").await;
    node.create_alias("x", URL).await;
    node.visit("/x").await;
    let event = topic.read(1).await.remove(0);
    let worker = topic.serve(&installation, "worker").await;
    let producer: FutureProducer = topic.config().create().unwrap();
    let send = async |partition, batches: &[u32]| {
        for batch in batches {
            let mut event = event.clone();
            event["producer"] = "77".into();
            event["batch"] = (*batch).into();
            event["nonce"] = (*batch).into();
            let message = event.to_string();
            let record = FutureRecord::to(&topic.name).key("77").payload(&message);
            producer
                .send(record.partition(partition), None)
                .await
                .unwrap();
        }
    };

    send(1, &[5, 6]).await;
    eventually("the later ones are stored", async || {
        clicks(&node).await == 3
    })
    .await;
    send(0, &[1, 2, 4, 3]).await;
    eventually("the backlog is stored", async || clicks(&node).await == 7).await;
    send(2, &[3, 6, 1]).await;
    eventually("the replays are counted", async || {
        worker.metric("hoplet_clicks_replayed_total").await == 3.0
    })
    .await;
    assert_eq!(clicks(&node).await, 7);
}

#[tokio::test]
#[ignore = "needs the feature 'kafka'"]
async fn each_compression_works_and_so_does_the_new_group_protocol() {
    let mut topic = Topic::new().await;
    let installation = Installation::new().await;
    topic.options = "group.protocol=consumer,debug=topic,msg".into();
    let worker = topic.serve(&installation, "api,worker").await;
    worker.create_alias("x", URL).await;
    for (count, codec) in (1..).zip(["gzip", "zstd"]) {
        topic.options = format!("compression.type={codec}");
        let node = topic.serve(&installation, "redirect").await;
        node.visit("/x").await.expect(302);
        eventually(codec, async || clicks(&worker).await == count).await;
    }
}

#[tokio::test]
#[ignore = "needs the feature 'kafka'"]
async fn a_forbidden_topic_and_a_failed_sign_in_are_told() {
    let mut topic = Topic::mock();
    let installation = Installation::migrated().await;
    let doctor = |topic: &Topic| {
        let output = installation.run(&[
            "doctor",
            "--kafka-brokers",
            &topic.brokers,
            "--kafka-options",
            &topic.options,
        ]);
        assert!(!output.status.success());
        String::from_utf8(output.stdout).unwrap()
    };
    for (error, cause) in [
        (
            RDKafkaRespErr::RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED,
            "authorization failed",
        ),
        (
            RDKafkaRespErr::RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART,
            "Unknown topic",
        ),
    ] {
        topic
            .mock
            .as_ref()
            .unwrap()
            .topic_error(&topic.name, error)
            .unwrap();
        let findings = doctor(&topic);
        assert!(findings.contains(cause), "{findings}");
    }

    // The test broker speaks neither, so this shows that the build has both, and that the failure is told.
    for (protocol, cause) in [("sasl_plaintext", "SASL"), ("sasl_ssl", "SSL")] {
        topic.options = format!(
            "security.protocol={protocol},sasl.mechanism=SCRAM-SHA-512,sasl.username=ada,sasl.password=open,sesame"
        );
        let findings = doctor(&topic);
        assert!(
            findings.contains(cause) && findings.contains(&topic.brokers),
            "{findings}"
        );
        let node = topic.serve(&installation, "api").await;
        eventually("the log has it", async || {
            node.logged("Kafka reports a problem").is_some()
        })
        .await;
        assert!(!node.log().contains("sesame"));
    }
}
