//! An HTTP client that follows no redirect.

use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

pub(crate) const CHROME: &str = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) \
    Chrome/140.0.0.0 Safari/537.36";
pub(crate) const FIREFOX: &str =
    "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";

pub(crate) const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 \
    (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1";

#[derive(Clone)]
pub(crate) struct Client {
    pub base: String,
    pub key: String,
    workspace: Option<String>,
    http: reqwest::Client,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub status: u16,
    pub text: String,
    /// Null if the body is not JSON.
    pub json: Value,
    headers: HeaderMap,
}

impl Client {
    pub(crate) fn new(base: String, key: String) -> Self {
        hoplet_service::prepare_tls();
        let http = reqwest::Client::builder()
            .tls_certs_only([])
            .no_proxy()
            .redirect(Policy::none())
            .user_agent(CHROME);
        Self {
            base,
            key,
            workspace: None,
            http: http.build().unwrap(),
        }
    }

    pub(crate) fn with_key(&self, key: &str) -> Self {
        Self {
            key: key.into(),
            workspace: None,
            ..self.clone()
        }
    }

    pub(crate) fn in_workspace(&self, id: &str) -> Self {
        Self {
            workspace: Some(id.into()),
            ..self.clone()
        }
    }

    /// The same key or session, at another node.
    pub(crate) fn at(&self, node: &Self) -> Self {
        Self {
            base: node.base.clone(),
            ..self.clone()
        }
    }

    pub(crate) async fn new_key(&self, mut key: Value) -> Self {
        key["name"] = "tests".into();
        self.with_key(&self.post("/api/keys", key).await.expect(201).token())
    }

    pub(crate) async fn me(&self) -> Value {
        self.get("/api/me").await.expect(200).json
    }

    pub(crate) async fn user_id(&self) -> String {
        self.me().await["user"]["id"].as_str().unwrap().into()
    }

    /// A request from Chrome, without the key.
    pub(crate) fn anonymous(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.base))
    }

    pub(crate) fn signed(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.anonymous(method, path).bearer_auth(&self.key);
        self.workspace.iter().fold(request, |request, id| {
            request.header("Hoplet-Workspace", id)
        })
    }

    pub(crate) async fn visit(&self, path: &str) -> Reply {
        self.visit_with(path, &[]).await
    }

    pub(crate) async fn visit_with(&self, path: &str, headers: &[(&str, &str)]) -> Reply {
        let request = self.anonymous(Method::GET, path);
        Reply::to(headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        }))
        .await
    }

    pub(crate) async fn get(&self, path: &str) -> Reply {
        Reply::to(self.signed(Method::GET, path)).await
    }

    /// Follows the cursors of a list. `path` must have a query.
    pub(crate) async fn all_pages(&self, path: &str, field: &str) -> Vec<Value> {
        let mut entries = Vec::new();
        let mut cursor = String::new();
        loop {
            let page = self
                .get(&format!("{path}&cursor={cursor}"))
                .await
                .expect(200)
                .json;
            entries.extend(page[field].as_array().unwrap().iter().cloned());
            let Some(next) = page["nextCursor"].as_str() else {
                return entries;
            };
            cursor = next.into();
        }
    }

    pub(crate) async fn post(&self, path: &str, body: impl ToString) -> Reply {
        Reply::to(self.signed(Method::POST, path).body(body.to_string())).await
    }

    pub(crate) async fn post_once(&self, path: &str, key: &str, body: impl ToString) -> Reply {
        Reply::to(
            self.signed(Method::POST, path)
                .header("Idempotency-Key", key)
                .body(body.to_string()),
        )
        .await
    }

    /// Sends a form, without the key.
    pub(crate) async fn submit(&self, path: &str, form: &str, headers: &[(&str, &str)]) -> Reply {
        let request = self.anonymous(Method::POST, path).body(form.to_owned());
        Reply::to(headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        }))
        .await
    }

    pub(crate) async fn patch(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.signed(Method::PATCH, path).body(body.to_string())).await
    }

    pub(crate) async fn put(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.signed(Method::PUT, path).body(body.to_string())).await
    }

    /// Visits a link that measures engagement, and returns the id that its destination gets.
    pub(crate) async fn click_id(&self, path: &str) -> String {
        self.visit(path).await.click_id()
    }

    pub(crate) async fn convert(&self, conversion: Value) -> Reply {
        self.post("/api/conversions", conversion).await
    }

    pub(crate) async fn remove(&self, path: &str) -> Reply {
        Reply::to(self.signed(Method::DELETE, path)).await
    }

    pub(crate) async fn edit(&self, code: &str, body: Value) -> Reply {
        self.patch(&format!("/api/links/{code}"), body).await
    }

    pub(crate) async fn delete(&self, code: &str) -> Reply {
        self.remove(&format!("/api/links/{code}")).await
    }

    pub(crate) async fn try_create(&self, link: Value) -> Reply {
        self.post("/api/links", link).await
    }

    /// Returns the new link's code.
    pub(crate) async fn create(&self, link: Value) -> String {
        self.try_create(link).await.expect(201).code()
    }

    pub(crate) async fn create_alias(&self, alias: &str, url: &str) {
        self.create(json!({"alias": alias, "url": url})).await;
    }

    pub(crate) async fn listed(&self, query: &str) -> Vec<String> {
        let page = self.get(&format!("/api/links?{query}")).await.expect(200);
        page.json["links"]
            .as_array()
            .unwrap()
            .iter()
            .map(|link| link["code"].as_str().unwrap().into())
            .collect()
    }

    /// For requests that no HTTP library would send.
    pub(crate) async fn connect(&self, first_bytes: &[u8]) -> TcpStream {
        let address = self
            .base
            .trim_start_matches("http://")
            .split('/')
            .next()
            .unwrap();
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(first_bytes).await.unwrap();
        stream
    }

    /// Returns all that the server says until it closes the connection.
    pub(crate) async fn exchange(&self, request: &[u8]) -> String {
        let mut answer = String::new();
        self.connect(request)
            .await
            .read_to_string(&mut answer)
            .await
            .unwrap();
        answer
    }
}

impl Reply {
    pub(crate) async fn to(request: RequestBuilder) -> Self {
        Self::try_to(request).await.unwrap()
    }

    pub(crate) async fn try_to(request: RequestBuilder) -> reqwest::Result<Self> {
        let response = request.send().await?;
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let text = response.text().await?;
        Ok(Self {
            status,
            json: serde_json::from_str(&text).unwrap_or_default(),
            text,
            headers,
        })
    }

    #[track_caller]
    pub(crate) fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    /// A problem with this status and cause, which is written as `field: reason (data)`. The field
    /// is optional. So is the data, such as a limit or a line, which the detail must name.
    #[track_caller]
    pub(crate) fn expect_problem(self, status: u16, cause: &str) -> Self {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.header("content-type"), "application/problem+json");
        let (cause, data) = cause.split_once(" (").unwrap_or((cause, ""));
        let mut reason = cause;
        if let Some((field, rest)) = cause.split_once(": ") {
            assert_eq!(self.json["field"], field, "{}", self.text);
            reason = rest;
        }
        assert_eq!(self.json["reason"], reason, "{}", self.text);
        let data = data.trim_end_matches(')');
        assert!(
            self.json["detail"].as_str().unwrap().contains(data),
            "{data:?} is not in {}",
            self.text
        );
        self
    }

    /// Empty if the header is absent.
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    /// The cookie of that name that the answer sets, as a request would send it.
    pub(crate) fn cookie(&self, name: &str) -> String {
        let mut cookies = self
            .headers
            .get_all("set-cookie")
            .iter()
            .map(|value| value.to_str().unwrap());
        let cookie = cookies.find(|cookie| cookie.starts_with(name)).unwrap();
        cookie.split(';').next().unwrap().into()
    }

    /// The value of the page's first hidden field of that name.
    pub(crate) fn hidden(&self, name: &str) -> &str {
        let (_, rest) = self
            .text
            .split_once(&format!(r#"name="{name}" value=""#))
            .unwrap();
        rest.split('"').next().unwrap()
    }

    pub(crate) fn location(&self) -> &str {
        self.header("location")
    }

    pub(crate) fn click_id(&self) -> String {
        self.location().split_once("hoplet_id=").unwrap().1[..40].into()
    }

    pub(crate) fn id(&self) -> String {
        self.json["id"].as_str().unwrap().into()
    }

    pub(crate) fn token(&self) -> String {
        self.json["token"].as_str().unwrap().into()
    }

    /// Whether the body or any header holds `text`.
    pub(crate) fn shows(&self, text: &str) -> bool {
        format!("{self:?}").contains(text)
    }

    /// A link's code, or a problem's.
    pub(crate) fn code(&self) -> String {
        self.json["code"].as_str().unwrap().into()
    }
}
