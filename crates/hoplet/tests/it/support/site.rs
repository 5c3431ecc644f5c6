//! A web server on loopback, for webhooks and destinations.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri};
use tokio::net::TcpListener;

#[derive(Clone)]
pub(crate) struct Site {
    pub url: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    answers: HashMap<String, (u16, String)>,
    requests: Vec<Received>,
}

#[derive(Clone)]
pub(crate) struct Received {
    pub path: String,
    pub headers: HeaderMap,
    pub body: String,
}

impl Site {
    pub(crate) async fn start() -> Self {
        Self::at("127.0.0.1:0").await
    }

    pub(crate) async fn at(address: &str) -> Self {
        let listener = TcpListener::bind(address).await.unwrap();
        let site = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        let state = site.state.clone();
        let answer = async move |uri: Uri, headers: HeaderMap, body: String| {
            let mut state = state.lock().unwrap();
            state.requests.push(Received {
                path: uri.path().into(),
                headers,
                body,
            });
            let (status, text) = state
                .answers
                .get(uri.path())
                .cloned()
                .unwrap_or((200, String::new()));
            let header = match status {
                302 => ("location", text.clone()),
                429 => ("retry-after", text.clone()),
                _ => ("content-type", "text/html".into()),
            };
            (StatusCode::from_u16(status).unwrap(), [header], text)
        };
        tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
        site
    }

    /// With 302, `text` is where to, and with 429 when to try again. Returns the page's URL.
    pub(crate) fn answer(&self, path: &str, status: u16, text: &str) -> String {
        self.state
            .lock()
            .unwrap()
            .answers
            .insert(path.into(), (status, text.into()));
        format!("{}{path}", self.url)
    }

    /// Those since the last call.
    pub(crate) fn take_requests(&self) -> Vec<Received> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}
