//! Pictures of behaviours, and the debugger.
//!
//! A behaviour becomes a [`Diagram`], which says what there is to draw. `picture` lays that out as SVG, `chart` leaves
//! the layout to Graphviz or Mermaid, and `page` wraps pictures in HTML, with what the `debugger` saw of a run.

pub mod chart;
pub mod debugger;
mod diagram;
pub mod page;
pub mod picture;

pub use diagram::Diagram;
