use std::sync::Arc;

use aicc_compiler::base::{Code, Diagnostic, Format, Problem, Source, Span};
use insta::assert_snapshot;

const PLAIN: Format = Format::Full { color: false };

fn span_of(text: &str, marked: &str) -> Span {
    let start = text.find(marked).unwrap();
    Span::from(start..start + marked.len())
}

fn diagnostic(text: &str, problem: Problem) -> Diagnostic {
    Diagnostic::new(Arc::new(Source::new("ai/goblin.ron", text)), problem)
}

fn misspelt(text: &str) -> Diagnostic {
    let problem = Problem::new(Code::UnknownNode, span_of(text, "atack"), "unknown node `atack`", "write `attack`");
    diagnostic(text, problem.with_fix("attack"))
}

fn syntax_errors(text: &str) -> String {
    aicc_compiler::syntax::parse(text)
        .problems
        .into_iter()
        .map(|problem| diagnostic(text, problem).render(PLAIN))
        .collect()
}

#[test]
fn each_format_places_an_error_after_tabs_and_wide_characters() {
    let error = misspelt("Tree(\n\troot: Steps([play(\"待机\"), atack]),\n)");
    assert_snapshot!([PLAIN, Format::Concise, Format::Json, Format::Github].map(|it| error.render(it)).concat());
}

#[test]
fn notes_are_shown_on_their_own_lines() {
    let text =
        "Tree(\n    root: Selector([\n        Cooldown(5, attack, starts: OnSuccess),\n\n\n\n\n\n\n        patrol,";
    assert_snapshot!(syntax_errors(text) + &syntax_errors(""));
}

#[test]
fn a_huge_line_is_shown_in_part() {
    let padding = "待, ".repeat(100_000);
    let shown = misspelt(&format!("[{padding}atack, {padding}]")).render(PLAIN);
    assert!(shown.len() < 1000 && shown.contains("goblin.ron:1:300002") && shown.contains(" ^^^^^\n"), "{shown}");
}

#[test]
fn text_from_a_file_stays_text() {
    let odd = "\x1b[2J\r\u{9b}\u{202E}\x7f\n::error::50%";
    let problem = Problem::new(Code::Unused, Span::from(1..odd.len()), odd, odd).with_fix(odd);
    let warning = Diagnostic::new(Arc::new(Source::new(odd, odd)), problem.with_note(Span::from(0..1), odd));
    for format in [PLAIN, Format::Concise, Format::Json, Format::Github] {
        let shown = warning.render(format);
        assert!(!shown.contains(['\x1b', '\r', '\u{9b}', '\u{202E}', '\x7f']) && !shown.contains("\n::"), "{shown}");
        assert!(format == PLAIN || shown.lines().count() == 1, "{shown}");
    }
    let json: serde_json::Value = serde_json::from_str(&warning.render(Format::Json)).unwrap();
    assert_eq!(json["fix"], odd);
    assert!(warning.render(Format::Github).contains("%0A%3A%3Aerror%3A%3A50%25,line=1,endLine=2,"));
}

#[test]
fn any_span_is_marked_with_and_without_color() {
    let text = "a\t待\u{301}\r\n\n\x1bb\n";
    for (start, end) in (0..text.len() + 2).flat_map(|start| (0..text.len() + 2).map(move |end| (start, end))) {
        let problem = Problem::new(Code::Syntax, Span::from(start..end), "message", "help");
        let error = diagnostic(text, problem.with_note(Span::from(end..end + 1), "note"));
        for color in [false, true] {
            let shown = error.render(Format::Full { color });
            assert!(shown.contains('^') && shown.contains("note") && shown.contains('\x1b') == color, "{shown}");
        }
    }
}
