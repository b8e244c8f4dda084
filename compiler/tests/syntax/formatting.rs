//! The layout that `aicc fmt` gives a file.

use aicc_compiler::base::Code;
use aicc_compiler::base::limits::FILE_BRACKETS;
use aicc_compiler::syntax::{format, parse};
use fastrand::Rng;

use crate::generate::valid_file;
use crate::{nested_files, on_small_stack, outline};

#[test]
fn an_untidy_file() {
    let untidy = r#"

#![enable(implicit_some)] // A header.
/// A goblin.
Tree(schema:r"goblin",consts:{speed:3.50,mask:0xFF},vars:{

  combo:Int},


root:Cooldown(5,Selector([ // By priority.
Sequence([If( "health < 20" ),flee,]), // Run!


// allow(unguarded_branch)
chase(
3
), /* rarely */ taunt,
Finally(Steps([move_to(speed:1000000),move_to(speed:2000000),move_to(speed:3000000),move_to(speed:4000000)]),[ping]),
Use("melee.ron",(range: /* metres */ 2)),
Hold
// Nothing below.
]))) // The end."#;
    insta::assert_snapshot!(format(untidy).unwrap());
}

#[test]
fn a_line_may_be_exactly_120_columns() {
    let longest_line = |name_length| {
        let formatted = format(&format!("Tree(root: Steps([{}]))", "é".repeat(name_length))).unwrap();
        formatted.lines().map(|line| line.chars().count()).max()
    };
    assert_eq!([longest_line(100), longest_line(101)], [Some(120), Some(110)]);
}

#[test]
fn a_file_that_does_not_parse_is_refused() {
    assert_eq!(format("Tree(a b").unwrap_err(), parse("Tree(a b").problems);
}

#[test]
fn a_file_that_would_outgrow_the_limit_is_refused() {
    let text = format!("{}{}{}", "[".repeat(200), "a,".repeat(20_000), "]".repeat(200));
    assert_eq!(format(&text).unwrap_err()[0].code, Code::LimitExceeded);
}

#[test]
fn the_deepest_file_fits_a_small_stack() {
    on_small_stack(|| assert!(nested_files(FILE_BRACKETS).iter().all(|text| format(text).is_ok())));
}

/// The file without blanks and commas, which are all that formatting may change.
fn substance(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c == ',', "")
}

#[test]
fn formatting_keeps_the_values_and_the_comments_and_is_idempotent() {
    for seed in 0..1500 {
        let text = valid_file(&mut Rng::with_seed(seed));
        let formatted = format(&text).unwrap();
        assert_eq!(substance(&formatted), substance(&text));
        assert_eq!(outline(&parse(&formatted).root), outline(&parse(&text).root));
        assert_eq!(format(&formatted).as_ref(), Ok(&formatted), "{text}");
        assert!(!formatted.contains(" \n") && !formatted.contains("\n\n\n"), "{formatted}");
    }
}
