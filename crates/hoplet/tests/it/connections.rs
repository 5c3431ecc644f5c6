//! Plain visits and all other requests are read by different code, which must take turns without a
//! slip.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::{CHROME, Installation, TestApp, URL};

fn request(start: &str, rest: &str) -> String {
    format!("{start} HTTP/1.1\r\nHost: s.example.com\r\nUSER-AGENT: {CHROME}\r\n{rest}\r\n")
}

fn statuses(answers: &str) -> Vec<u16> {
    answers
        .split("HTTP/1.1 ")
        .skip(1)
        .map(|answer| answer[..3].parse().unwrap())
        .collect()
}

#[tokio::test]
async fn any_mix_of_requests_is_answered_in_order_and_counted_once() {
    let app = TestApp::with_link().await;
    app.create(json!({"alias": "far", "url": format!("{URL}?{}", "a".repeat(8_000))}))
        .await;
    // Each body looks like a visit, and must not be taken for one.
    let inner = request("GET /x", "");
    let sized = format!("Content-Length: {}\r\n", inner.len());
    let chunk = format!("{:x}\r\n", inner.len());
    let kinds = [
        (request("GET /x", ""), 302, 1),
        (request("GET /x?a=b", "Connection: Keep-Alive\r\n"), 302, 1),
        (request("GET /x", "Cookie: a=b\r\n"), 302, 1),
        (request("GET /far", ""), 302, 0),
        (
            request("GET /far", "Cookie: hoplet_session=ended\r\n"),
            302,
            0,
        ),
        (
            request("GET /x", "Cookie: hoplet_session=ended\r\n"),
            302,
            1,
        ),
        (request("GET /x", &"X-More: 1\r\n".repeat(40)), 302, 1),
        (request("GET http://s.example.com/x", ""), 302, 1),
        (request("GET /nothing", ""), 404, 0),
        (request("GET /healthz", ""), 200, 0),
        (request("POST /x", &sized) + &inner, 303, 1),
        (
            request("POST /x", "Transfer-Encoding: chunked\r\n")
                + &chunk
                + &inner
                + "\r\n0\r\n\r\n",
            303,
            1,
        ),
    ];
    let mut random = StdRng::seed_from_u64(1);
    let mut clicks = 0;
    for longest_piece in [7, 300, 5_000, 1_000_000] {
        let count = if longest_piece < 10 { 40 } else { 1_500 };
        let chosen =
            Vec::from_iter((0..count).map(|_| &kinds[random.random_range(0..kinds.len())]));
        let last = request("GET /healthz", "Connection: close\r\n");
        let sent: String = chosen
            .iter()
            .map(|(text, ..)| text.as_str())
            .chain([last.as_str()])
            .collect();
        let (mut reader, mut writer) = app.connect(b"").await.into_split();
        let write = async {
            let mut rest = sent.as_bytes();
            while !rest.is_empty() {
                let piece;
                (piece, rest) =
                    rest.split_at(random.random_range(1..=longest_piece).min(rest.len()));
                writer.write_all(piece).await.unwrap();
                tokio::task::yield_now().await;
            }
        };
        // In small reads, so that the server's answers back up.
        let read = async {
            let mut answers = Vec::new();
            let mut piece = [0; 200];
            while let bytes @ 1.. = reader.read(&mut piece).await.unwrap() {
                answers.extend_from_slice(&piece[..bytes]);
            }
            String::from_utf8(answers).unwrap()
        };
        let ((), answers) = tokio::join!(write, read);
        assert_eq!(
            statuses(&answers),
            Vec::from_iter(chosen.iter().map(|(_, status, _)| *status).chain([200]))
        );
        clicks += chosen.iter().map(|(.., clicks)| clicks).sum::<u64>();
        assert_eq!(app.clicks_and_bots("x").await, (clicks, 0));
    }
}

/// Sends the bytes in pieces of random length, and returns the answers without their dates.
async fn exchange_in_pieces(
    app: &TestApp,
    sent: &str,
    longest_piece: usize,
    random: &mut StdRng,
) -> String {
    let stream = app.connect(b"").await;
    stream.set_nodelay(true).unwrap();
    let (mut reader, mut writer) = stream.into_split();
    let write = async {
        let mut rest = sent.as_bytes();
        while !rest.is_empty() {
            let length = random.random_range(1..=longest_piece).min(rest.len());
            writer.write_all(&rest[..length]).await.unwrap();
            rest = &rest[length..];
            tokio::task::yield_now().await;
        }
    };
    let mut answers = String::new();
    let ((), read) = tokio::join!(write, reader.read_to_string(&mut answers));
    read.unwrap();
    answers
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("date: "))
        .collect()
}

#[tokio::test]
async fn split_and_pipelined_requests_get_the_same_answers_on_both_paths() {
    let app = TestApp::with_link().await;
    app.create(json!({"alias": "kept", "url": URL, "redirectStatus": 308, "cacheSeconds": 60}))
        .await;
    app.create(json!({"alias": "far", "url": format!("{URL}?{}", "a".repeat(8_000))}))
        .await;
    let starts = [
        "GET /x",
        "GET /x?a=%20b",
        "GET /X.",
        "GET /kept",
        "GET /far",
        "HEAD /x",
        "GET /nothing",
        "GET /healthz",
    ];
    let last = request("HEAD /healthz", "Connection: close\r\n");
    for (seed, longest_piece) in [(1, 9), (2, 150), (3, 2_000), (4, 1_000_000)] {
        let mut random = StdRng::seed_from_u64(seed);
        let mut on_either_path = String::new();
        let mut on_hyper_alone = String::new();
        for _ in 0..100 {
            let start = starts[random.random_range(0..starts.len())];
            on_either_path.push_str(&request(start, ""));
            // The plain path takes no request with this header, and hyper keeps the connection
            // after one.
            on_hyper_alone.push_str(&request(start, "Content-Length: 0\r\n"));
        }
        let expected =
            exchange_in_pieces(&app, &(on_hyper_alone + &last), longest_piece, &mut random).await;
        let answers =
            exchange_in_pieces(&app, &(on_either_path + &last), longest_piece, &mut random).await;
        assert_eq!(statuses(&expected).len(), 101);
        assert!(
            answers == expected,
            "the answers differ with the seed {seed}"
        );
    }
}

#[tokio::test]
async fn both_send_the_same_redirect() {
    let app = TestApp::with_link().await;
    app.create(json!({"alias": "kept", "url": URL, "redirectStatus": 308, "cacheSeconds": 60}))
        .await;
    for path in ["/x?a=%20b", "/kept", "/X."] {
        let [plain, other] = ["", "Cookie: hoplet_session=ended\r\n"]
            .map(|headers| request(&format!("GET {path}"), headers));
        let last = request("HEAD /healthz", "Connection: close\r\n");
        let answers = app.exchange([plain, other, last].concat().as_bytes()).await;
        let lines = |head: &str| {
            Vec::from_iter(head.lines().map(|line| {
                line.strip_prefix("date: ")
                    .map_or(line, |_| "date")
                    .to_owned()
            }))
        };
        let heads = Vec::from_iter(answers.split("\r\n\r\n").map(lines));
        assert!(heads[0].len() >= 5);
        assert_eq!(heads[0], heads[1]);
    }
}

#[tokio::test]
async fn a_visitor_who_leaves_while_the_link_loads_is_not_counted() {
    let app = TestApp::with_link().await;
    // The server shares this thread, so it finds the request and its end together.
    let mut stream = app.connect(b"").await.into_std().unwrap();
    std::io::Write::write_all(&mut stream, request("GET /x", "").as_bytes()).unwrap();
    drop(stream);
    app.visit("/x").await.expect(302);
    assert_eq!(app.clicks_and_bots("x").await, (1, 0));
}

#[tokio::test]
async fn an_answer_that_leaves_the_body_unread_announces_the_close() {
    let app = TestApp::with_link().await;
    let key = format!("X-Api-Key: {}\r\n", app.key);
    for (start, headers, status) in [
        ("POST /api/links", "Content-Length: 900\r\n".to_owned(), 401),
        (
            "POST /api/links",
            "Transfer-Encoding: chunked\r\n".to_owned(),
            401,
        ),
        (
            "POST /api/links",
            format!("{key}Content-Length: 9000000\r\n"),
            413,
        ),
        ("GET /x", "Content-Length: 900\r\n".to_owned(), 302),
        ("PUT /x", "Content-Length: 900\r\n".to_owned(), 405),
    ] {
        let answer = app.exchange(request(start, &headers).as_bytes()).await;
        assert_eq!(statuses(&answer), [status]);
        assert!(answer.contains("connection: close"), "{answer}");
    }

    let read = request("POST /api/links", &format!("{key}Content-Length: 2\r\n")) + "{}";
    let last = request("GET /x", "Connection: close\r\n");
    assert_eq!(
        statuses(&app.exchange((read + &last).as_bytes()).await),
        [422, 302]
    );
}

#[tokio::test]
async fn a_head_within_its_size_may_have_any_number_of_headers() {
    let app = TestApp::with_link().await;
    for count in [101, 7_000] {
        let headers: String = (0..count)
            .map(|number| format!("h{number}:1\r\n"))
            .collect();
        let sent = request("GET /x", &(headers + "Connection: close\r\n"));
        assert_eq!(statuses(&app.exchange(sent.as_bytes()).await), [302]);
    }

    let headers: String = (0..1_000)
        .map(|number| format!("h{number}:1\r\n"))
        .collect();
    let sent =
        request("GET /healthz", "") + &request("GET /x", &(headers + "Connection: close\r\n"));
    assert_eq!(statuses(&app.exchange(sent.as_bytes()).await), [200, 302]);
}

#[tokio::test]
async fn idle_connections_make_room_for_a_visitor_when_files_run_out() {
    let installation = Installation::new().await;
    let server = installation.serve_with_limit("-n 160").await;
    server.create_alias("x", URL).await;
    let unfinished_body = request("POST /x", "Content-Length: 9\r\n");
    let mut idle = Vec::new();
    for sent in [
        "",
        "GET /x HTTP/1.1\r\nHo",
        &request("GET /healthz", ""),
        &unfinished_body,
    ] {
        for _ in 0..100 {
            idle.push(server.connect(sent.as_bytes()).await);
        }
    }

    // Without room being made, the visitor would wait for several rounds of the client timeout.
    let visit = request("GET /x", "Connection: close\r\n");
    let patience = std::time::Duration::from_secs(20);
    let answer = tokio::time::timeout(patience, server.exchange(visit.as_bytes()))
        .await
        .unwrap();
    assert_eq!(statuses(&answer), [302]);
}
