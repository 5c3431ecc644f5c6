//! Mail through aiosmtpd, which demands STARTTLS and a password.

use std::fs;
use std::process::Command;

use rustix::process::Signal;

use super::rig::Authority;
use crate::support::{Installation, Program, ReceivedMail, eventually, free_port};

#[tokio::test]
#[ignore = "needs aiosmtpd"]
async fn mail_waits_out_a_server_that_is_down_and_a_kill_of_hoplet() {
    let authority = Authority::new();
    let port = free_port();
    let maildir = authority.folder.path().join("maildir");
    let installation = Installation::migrated().await;
    let url = format!("smtp://hoplet:p%40ss%2Fword@127.0.0.1:{port}?tls=required");
    let command = |arguments: &[&str]| {
        let mut command = installation.command(arguments);
        command.env("SSL_CERT_FILE", &authority.root);
        command.envs([
            ("HOPLET_SMTP_URL", &*url),
            ("HOPLET_MAIL_FROM", "Hoplet <links@example.com>"),
        ]);
        command
    };
    let listen = free_port();
    let mut node = Program::start(
        command(&["--listen", &format!("127.0.0.1:{listen}")]),
        listen,
        Signal::KILL,
    )
    .await;
    let recipients = ["ada@example.com", "bob@example.com", "cy@example.com"];
    for email in recipients {
        let invited =
            command(&["workspace", "invite", "--as", "editor", "--email", email]).output();
        assert!(invited.unwrap().status.success());
    }
    eventually("each has failed", async || {
        node.log().matches("a mail failed").count() == 3
    })
    .await;
    node.restart().await;

    let mut server = Command::new("/usr/bin/python3");
    server
        .arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../tests/servers/smtp.py"
        ))
        .arg(port.to_string());
    server
        .args([&authority.certificate, &authority.key])
        .arg("p@ss/word")
        .arg(&maildir);
    let _server = Program::start(server, port, Signal::KILL).await;
    let arrived = || {
        let files = fs::read_dir(maildir.join("new")).unwrap();
        let mails = files.map(|file| ReceivedMail::parse(&fs::read(file.unwrap().path()).unwrap()));
        let mut addresses = Vec::from_iter(mails.map(|mail| mail.to));
        addresses.sort();
        addresses
    };
    eventually("all have arrived", async || arrived().len() >= 3).await;
    assert_eq!(arrived(), recipients);

    let finding = |mut command: Command| {
        let output = command
            .env("HOPLET_LISTEN", "127.0.0.1:0")
            .output()
            .unwrap();
        let findings = String::from_utf8(output.stdout).unwrap();
        findings
            .lines()
            .find(|line| line.contains("HOPLET_SMTP_URL"))
            .unwrap()
            .to_owned()
    };
    assert!(finding(command(&["doctor"])).starts_with("fine"));
    let wrong_password = url.replace("word", "");
    assert!(finding(command(&["doctor", "--smtp-url", &wrong_password])).contains("535"));
    let mut without_the_root = command(&["doctor"]);
    without_the_root.env_remove("SSL_CERT_FILE");
    assert!(finding(without_the_root).contains("certificate"));
}
