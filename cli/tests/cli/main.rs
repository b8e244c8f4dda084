//! Tests of the `aicc` command and of its scenario runner.

mod cases;
mod conformance;
mod crowds;
mod playing;
