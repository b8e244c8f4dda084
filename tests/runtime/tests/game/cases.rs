//! Runs the files in `tests/cases`.
//!
//! A scenario must pass. A file in `errors` or `warnings` must give just what its first lines list, such as
//! `// error at 7:35 mentions jump`: the word stands in the message or the help. It and the column are optional.

use std::fs;
use std::path::{Path, PathBuf};

use aicc_compiler::driver::discover;
use aicc_compiler::lower::Detail;
use aicc_compiler::{Compiler, Diagnostic, Disk, Format};
use aicc_simulator::content_hash;

use crate::playing::trace;

fn files(folder: &str) -> Vec<PathBuf> {
    discover(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases").join(folder)).unwrap()
}

fn assert_all(paths: Vec<PathBuf>, check: impl Fn(&Path) -> Result<(), String>) {
    assert!(!paths.is_empty());
    let describe = |path: &PathBuf| check(path).err().map(|why| format!("--- {}\n{why}\n\n", path.display()));
    let report: String = paths.iter().filter_map(describe).collect();
    assert!(report.is_empty(), "\n{report}");
}

fn scenarios_pass(folder: &str) {
    let mut paths = files(folder);
    paths.retain(|path| path.to_string_lossy().ends_with(".test.ron"));
    assert_all(paths, |path| {
        [Detail::Stripped, Detail::Probes].into_iter().try_for_each(|detail| trace(Disk, path, detail).map(drop))
    });
}

fn gives_what_it_lists(path: &Path) -> Result<(), String> {
    let text = fs::read_to_string(path).unwrap();
    let is_listing = |line: &&str| line.starts_with("error at ") || line.starts_with("warning at ");
    let listings = text.lines().map_while(|line| line.strip_prefix("// ")).filter(is_listing);
    let listed: Vec<_> = listings.map(|line| line.split_once(" mentions ").unwrap_or((line, ""))).collect();
    let found = Compiler::new(Disk).compile(path).diagnostics;
    let fits = |(&(what, word), found): (&(&str, &str), &Diagnostic)| {
        let line = format!("{:?} at {}", found.severity(), found.start().line).to_lowercase();
        let is_there = what == line || what == format!("{line}:{}", found.start().column);
        is_there && (found.message().contains(word) || found.help().contains(word))
    };
    if !listed.is_empty() && listed.len() == found.len() && listed.iter().zip(&found).all(fits) {
        return Ok(());
    }
    Err(format!("listed {listed:?}\n{}", found.iter().map(|it| it.render(Format::Concise)).collect::<String>()))
}

#[test]
fn trees() {
    scenarios_pass("trees");
}

#[test]
fn graphs() {
    scenarios_pass("graphs");
}

#[test]
fn reload() {
    scenarios_pass("reload");
}

#[test]
fn edits() {
    scenarios_pass("edits");
}

#[test]
fn lists() {
    scenarios_pass("lists");
}

#[test]
fn values() {
    scenarios_pass("values");
}

#[test]
fn tuning() {
    scenarios_pass("tuning");
}

#[test]
fn rules() {
    scenarios_pass("rules");
}

#[test]
fn reuse() {
    scenarios_pass("reuse");
}

#[test]
fn squads() {
    scenarios_pass("squads");
}

#[test]
fn scenarios() {
    scenarios_pass("scenarios");
}

#[test]
fn errors() {
    assert_all(files("errors"), gives_what_it_lists);
}

#[test]
fn warnings() {
    assert_all(files("warnings"), gives_what_it_lists);
}

/// Saves, recordings and behaviours as Rust all know a blob by that hash.
#[test]
fn stripping_keeps_the_content_hash() {
    let hash = |blob: Vec<u8>| content_hash(&blob).unwrap();
    assert_all(files("../../trees"), |path| {
        let [stripped, whole] =
            [true, false].map(|strip| Compiler::new(Disk).strip(strip).compile(path).blob.map(hash));
        if stripped == whole { Ok(()) } else { Err("it differs".into()) }
    });
}
