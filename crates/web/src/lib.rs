//! The HTTP toolkit: state, problems, bodies, callers, cookies, the page frame and forms.
//!
//! It has no routes. The API, the dashboard and the server stand on it, and never on one another.

pub mod cookies;

mod body;
mod brand;
mod caller;
mod downloads;
mod form_answers;
mod language;
mod pages;
mod problem;
mod responses;
mod sender;
mod state;

pub use body::{Body, Sent, read_fields, read_object};
pub use brand::Brand;
pub use caller::{ActingAs, AllowanceSlot, Anyone, Caller, StreamCaller};
pub use downloads::{download_clicks, download_conversions, download_links, write_json_lines};
pub use pages::{
    BASE_STYLE, FORM_ID, Field, Fields, Form, FormError, Frame, LINK_PAGE_STYLE, LinkPageView,
    Page, PageContext, answer_once, draw_page, policy_for_style, with_query,
};
pub use problem::{PROBLEM_JSON, Problem, add_rate_headers};
pub use responses::{NO_STORE, attachment, see_other};
pub use sender::{SentBy, bearer_token, sign_in_client};
pub use state::{AppState, SharedState, WebConfig};
