//! Another project's server, on loopback.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;

use super::eventually;

/// It ends when dropped.
pub(crate) struct Program {
    pub port: u16,
    command: Command,
    child: Child,
    log: NamedTempFile,
    ending: Signal,
}

impl Program {
    /// `ending` is the signal that ends it at once, with all its processes.
    pub(crate) async fn start(mut command: Command, port: u16, ending: Signal) -> Self {
        let log = NamedTempFile::new().unwrap();
        let output = || File::options().append(true).open(&log).unwrap();
        let child = command
            .stdin(Stdio::null())
            .stdout(output())
            .stderr(output())
            .spawn();
        let child = child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let mut program = Self {
            port,
            command,
            child,
            log,
            ending,
        };
        program.wait_until_it_listens().await;
        program
    }

    pub(crate) async fn restart(&mut self) {
        self.kill();
        self.child = self.command.spawn().unwrap();
        self.wait_until_it_listens().await;
    }

    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub(crate) fn kill(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            self.signal(self.ending);
            self.child.wait().unwrap();
        }
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    async fn wait_until_it_listens(&mut self) {
        eventually("the program listens", async || {
            assert_eq!(
                self.child.try_wait().unwrap(),
                None,
                "{:?}: {}",
                self.command,
                self.log()
            );
            TcpStream::connect(("127.0.0.1", self.port)).is_ok()
        })
        .await;
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.kill();
    }
}

/// From below the ports that the system hands out, so that no client takes it during a restart.
pub(crate) fn free_port() -> u16 {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| rand::random_range(10_000..30_000).into());
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Ordering::Relaxed));
    ports
        .find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())
        .unwrap()
}
