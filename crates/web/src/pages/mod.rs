//! The page frame and forms. A page with one thing to say or ask needs no template of its own.

mod fields;
mod form;
mod frame;
mod page;
mod posted;
mod repeats;

pub use self::fields::{Fields, with_query};
pub use self::form::{Field, Form, FormError};
pub use self::frame::{FORM_ID, Frame, PageContext};
pub use self::page::{BASE_STYLE, Page, draw_page};
pub use self::repeats::answer_once;
