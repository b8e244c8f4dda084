//! Good files, damaged a little. No damage may panic, or leave a file with neither errors nor a model.

use std::ops::Range;

use aicc_compiler::Compiler;

use crate::{errors, project, reported, table_lines, whole_file};

const GUARD: &str = r#"Graph(
    schema: "game",
    consts: { pace: 2.5 },
    vars: { combo: Int(1), since: Timer },
    states: {
        Idle: (
            enter: [play("Idle"), Set(combo, 0)],
            transitions: [
                (on: [jump, land], to: Fight),
                (when: "since > pace", after: 0.5, to: Hide, history: Deep),
            ],
        ),
        Fight: (
            tree: Selector([
                Sequence([in_range(2), Cooldown(3, attack)]),
                Random([(1, move_to(speed: pace)), (2, Use("melee.ron", (reach: 1)))]),
            ]),
            transitions: [(on: Success, to: Idle)],
        ),
        Hide: (states: { Duck: (), Peek: (final: true) }, transitions: [(on: Done, to: Previous)]),
    },
    interrupts: [(on: hit, do: [Set(since, 0)], to: Duck)],
)
"#;

/// Words, strings and single marks.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    for (at, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
        match tokens.last_mut().filter(|last| last.end == at && is_word(c) && text[..at].ends_with(is_word)) {
            Some(last) => last.end += c.len_utf8(),
            None => tokens.push(at..at + c.len_utf8()),
        }
    }
    tokens
}

#[test]
fn a_lost_mark_adds_no_error_to_those_of_the_syntax() {
    let mut faults = Vec::new();
    for (path, text) in [("main.ron", GUARD), ("schemas/game.ron", crate::SCHEMA)] {
        for token in tokens(text).into_iter().filter(|token| "()[]{},:".contains(&text[token.clone()])) {
            let damaged = [&text[..token.start], &text[token.end..]].concat();
            let syntax_errors = aicc_compiler::syntax::parse(&damaged).problems.len();
            let compiled = Compiler::new(project().with("main.ron", GUARD).with(path, damaged)).compile("main.ron");
            if errors(&compiled).len() > syntax_errors.max(1) {
                let line = text[..token.start].rsplit('\n').next().unwrap().trim_start();
                faults.push(format!("{line}«{}» {:#?}", &text[token], reported(&compiled)));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn shuffled_tokens_give_errors_or_a_model() {
    let mut files: Vec<String> = table_lines(include_str!("accepted.txt")).map(whole_file).collect();
    files.extend([GUARD, crate::SCHEMA].repeat(10).into_iter().map(String::from));
    let seeds = std::env::var("AICC_SEEDS").map_or(1500, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut text = rng.choice(&files).unwrap().clone();
        for _ in 0..rng.usize(1..4) {
            let donor = rng.choice(&files).unwrap();
            let (target, graft) = (rng.choice(tokens(&text)).unwrap_or(0..0), rng.choice(tokens(donor)).unwrap());
            text.replace_range(target, if rng.u8(..5) == 0 { "" } else { &donor[graft] });
        }
        let mut compiler = Compiler::new(project().with("main.ron", &*text));
        let compiled = compiler.compile("main.ron");
        assert_eq!(
            compiled.model.is_some(),
            compiled.diagnostics.iter().all(|it| it.severity() != aicc_compiler::Severity::Error),
            "{text}"
        );
        for error in errors(&compiled) {
            assert!(error.source().text().get(error.span().range()).is_some() && !error.help().is_empty(), "{text}");
        }
        assert!(compiler.index("main.ron").unwrap().references.iter().all(|it| text.get(it.span.range()).is_some()));
    }
}
