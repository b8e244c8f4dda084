//! Pictures of behaviours, and the debugger.
//!
//! A behaviour becomes a `Diagram`, which says what there is to draw. `picture` lays that out as SVG, `chart` leaves
//! the layout to Graphviz or Mermaid, and `page` wraps pictures in HTML, with what the `debugger` saw of a run.
//! The `server` sends the same to a page that stays open while the project changes, and while a game runs.
//!
//! This crate is a part of the `aicc` command, and none of it is stable.

mod chart;
mod debugger;
mod diagram;
mod page;
mod picture;
mod server;

use aicc_compiler::model::Subject;

use self::chart::Language;
pub use self::debugger::Debugger;
use self::diagram::Diagram;
pub use self::page::Page;
pub use self::server::{Editor, ProjectFile, Studio, rehearse};

/// What a behaviour can be drawn as.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Format {
    /// One page that needs nothing else; a debugger for a scenario or a recording
    Html,
    /// The picture alone
    Svg,
    /// For Graphviz
    Dot,
    /// A Mermaid flowchart, for Markdown
    Mermaid,
}

/// A file that shows a behaviour or a run.
pub struct Drawing {
    /// What the file holds.
    pub text: String,
    /// What its reader must know, such as that something was left out.
    pub notice: Option<String>,
}

impl From<String> for Drawing {
    fn from(text: String) -> Drawing {
        Drawing { text, notice: None }
    }
}

/// Draws a behaviour that is not running.
pub fn draw(behaviour: &Subject, format: Format) -> Drawing {
    let diagram = Diagram::of(behaviour);
    match format {
        Format::Html => Page::of_picture(&diagram).html(),
        Format::Svg => picture::file(&diagram).into(),
        Format::Dot => chart::write(&diagram, Language::Dot),
        Format::Mermaid => chart::write(&diagram, Language::Mermaid),
    }
}

/// Whether a file starts as one of the formats does here, and so as no file that a person wrote.
pub fn is_drawing(text: &str) -> bool {
    [page::OPENING, picture::OPENING].iter().any(|opening| text.starts_with(opening)) || chart::is_chart(text)
}
