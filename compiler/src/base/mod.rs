//! What every stage needs: sources and spans, diagnostics, spelling suggestions and limits.

mod diagnostic;
mod foreign;
pub mod limits;
pub mod save_text;
mod source;
mod suggest;
pub mod text;
mod wording;

pub(crate) use diagnostic::is_unprintable;
pub use diagnostic::{Code, Diagnostic, Format, Problem, Severity, printable};
pub(crate) use foreign::{CONDITIONAL, idiom};
pub use source::{Position, Source, Span};
pub use suggest::Speller;
pub(crate) use suggest::{are_counterparts, snake_case};
pub use wording::listed;
pub use wording::spell_call;
pub(crate) use wording::{a, abridged, joined, quoted};
