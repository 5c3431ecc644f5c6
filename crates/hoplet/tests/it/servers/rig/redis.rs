//! Redis in each of its three shapes. `HOPLET_TEST_REDIS` can name another program, such as
//! `valkey-server`.

use std::fs;
use std::process::Command;

use rustix::process::Signal;
use tempfile::TempDir;

use super::Authority;
use crate::support::{Program, eventually, free_port};

const PASSWORD: &str = "p@ss/word";
const PASSWORD_IN_A_URL: &str = "p%40ss%2Fword";

#[derive(Clone, Copy, Debug)]
pub(crate) enum Topology {
    Single,
    Sentinel,
    Cluster,
}

pub(crate) struct Redis {
    pub url: String,
    /// With Sentinel: the master, its replica and the sentinel.
    pub servers: Vec<Program>,
    folder: TempDir,
}

impl Redis {
    pub(crate) async fn start(topology: Topology) -> Self {
        let mut redis = Self {
            url: String::new(),
            servers: Vec::new(),
            folder: tempfile::tempdir().unwrap(),
        };
        let guarded = format!(
            "requirepass {PASSWORD}\nmasterauth {PASSWORD}\nsave ''\nrepl-diskless-sync-delay 0\n"
        );
        match topology {
            Topology::Single => {
                redis.url = format!(
                    "redis://:{PASSWORD_IN_A_URL}@{}/0",
                    redis.add(&guarded, &[]).await
                )
            }
            Topology::Sentinel => {
                let master = redis.add(&guarded, &[]).await.replace(':', " ");
                redis
                    .add(&format!("{guarded}replicaof {master}"), &[])
                    .await;
                eventually("the replica follows", async || {
                    redis.ask(0, "INFO").contains("state=online")
                })
                .await;
                let watch = format!(
                    "sentinel monitor main {master} 1\nsentinel auth-pass main {PASSWORD}\n\
                     sentinel down-after-milliseconds main 2000\nsentinel failover-timeout main 5000\n\
                     requirepass sentinel@{PASSWORD}"
                );
                let sentinel = redis.add(&watch, &["--sentinel"]).await;
                eventually("the sentinel knows it", async || {
                    redis.servers[2].log().contains("+slave")
                })
                .await;
                // The first sentinel does not exist.
                redis.url = format!(
                    "redis+sentinel://:{PASSWORD_IN_A_URL}@127.0.0.1:{},{sentinel}/main?sentinel_password=sentinel%40{PASSWORD_IN_A_URL}",
                    free_port()
                );
            }
            Topology::Cluster => {
                let mut nodes = Vec::new();
                for _ in 0..3 {
                    let config =
                        format!("{guarded}cluster-enabled yes\ncluster-port {}", free_port());
                    nodes.push(redis.add(&config, &[]).await);
                }
                redis.ask(
                    0,
                    &format!("--cluster create {} --cluster-yes", nodes.join(" ")),
                );
                let is_ok = |node| redis.ask(node, "CLUSTER INFO").contains("cluster_state:ok");
                eventually("the cluster has formed", async || (0..3).all(is_ok)).await;
                redis.url = format!("redis+cluster://:{PASSWORD_IN_A_URL}@{}", nodes.join(","));
            }
        }
        redis
    }

    /// Starts a single server whose URL names its port for TLS.
    pub(crate) async fn with_tls(authority: &Authority) -> Self {
        let mut redis = Self::start(Topology::Single).await;
        let port = free_port();
        let settings = format!(
            "CONFIG SET tls-cert-file {} tls-key-file {} tls-auth-clients no tls-port {port}",
            authority.certificate.display(),
            authority.key.display()
        );
        assert_eq!(redis.ask(0, &settings), "OK\n");
        redis.url = format!("rediss://:{PASSWORD_IN_A_URL}@localhost:{port}");
        redis
    }

    pub(crate) fn ask(&self, server: usize, command: &str) -> String {
        let mut client = Command::new("redis-cli");
        client
            .env("REDISCLI_AUTH", PASSWORD)
            .args(["-p", &self.servers[server].port.to_string()]);
        String::from_utf8_lossy(&client.args(command.split(' ')).output().unwrap().stdout).into()
    }

    /// Returns the server's address.
    async fn add(&mut self, config: &str, arguments: &[&str]) -> String {
        let port = free_port();
        let folder = self.folder.path().join(port.to_string());
        fs::create_dir(&folder).unwrap();
        fs::write(
            folder.join("conf"),
            format!("bind 127.0.0.1\nport {port}\n{config}\n"),
        )
        .unwrap();
        let mut command =
            Command::new(std::env::var("HOPLET_TEST_REDIS").unwrap_or("redis-server".into()));
        command.arg("conf").args(arguments).current_dir(folder);
        self.servers
            .push(Program::start(command, port, Signal::KILL).await);
        format!("127.0.0.1:{port}")
    }
}
