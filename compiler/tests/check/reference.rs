//! Holds the language's reference pages to the checker's own tables.

use std::fs;

use aicc_compiler::base::limits;
use aicc_compiler::model::History;
use aicc_compiler::vocabulary::*;
use aicc_compiler::{Compiler, Overlay};
use aicc_runtime::limits as runtime;

use crate::Nothing;

const PAGES: [&str; 5] = [
    concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/language.md"),
    concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/trees.md"),
    concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/graphs.md"),
    concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reuse.md"),
    concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/squads.md"),
];

/// The file that each of their examples is, in order.
const EXAMPLES: &[&str] = &[
    "schemas/sentry.ron",
    "choosing.ron",
    "tree.ron",
    "handler.ron",
    "errand.ron",
    "blow.ron",
    "graph.ron",
    "wounded.ron",
    "watchman.ron",
    "veteran.ron",
    "fighter.ron",
    "captain.ron",
    "cornered.ron",
    "wolf.ron",
    "wolf.test.ron",
];

const LIMITS: &[(&str, usize)] = &[
    ("Bytes in a file", limits::FILE_BYTES),
    ("Levels of brackets in a file", limits::FILE_BRACKETS),
    ("Bytes in a name, or in a state's path", limits::NAME_BYTES),
    ("Nodes in a behaviour", runtime::NODES),
    ("Levels of nodes, of states, and of graphs that use graphs", runtime::DEPTH),
    ("Operands and operators in a behaviour", limits::OPERATIONS),
    ("Variables, renames, phases and triggers in a behaviour that uses other files", limits::NAMES_IN_PLACE),
    ("Levels of brackets in an expression", limits::EXPRESSION_BRACKETS),
    ("Levels of operators and calls in an expression", limits::EXPRESSION_LEVELS),
    ("Values that an expression holds at once", runtime::REGISTERS),
    ("States in a graph, itself included", runtime::STATES),
    ("Transitions in a graph", runtime::TRANSITIONS),
    ("Leaf states active at once", runtime::ACTIVE_LEAVES),
    ("Names in a schema, with parameters and variants", runtime::ENTRIES),
    ("Events in a schema", runtime::EVENTS),
    ("Parameters of a function or a behaviour, and fields of an event", limits::PARAMETERS),
    ("Items in a list", aicc_runtime::limits::LIST_ITEMS),
    ("Levels of `include`", limits::INCLUDE_LEVELS),
    ("Instructions in a blob", runtime::INSTRUCTIONS),
    ("Bytes in an agent, and bytes of text in a blob", runtime::BYTES),
    ("Errors shown for one file", limits::ERRORS),
];

fn words(heading: &str, words: &[Word], spell: fn(&Word) -> String) -> String {
    let rows: String = words.iter().map(|word| format!("| `{}` | {} |\n", spell(word), word.doc)).collect();
    format!("| {heading} | Meaning |\n|---|---|\n{rows}")
}

fn fields(word: &Word) -> String {
    let row = |field: &Field| {
        let presence = match field.presence {
            Presence::Required => " (required)".into(),
            Presence::Optional => String::new(),
            Presence::Default(default) => format!(" (default `{default}`)"),
        };
        format!("| `{}` | {}{presence} | {} |\n", field.name, field.kind.description(), field.doc)
    };
    format!("| Field | Holds | Meaning |\n|---|---|---|\n{}", word.fields.iter().map(row).collect::<String>())
}

fn with_commas(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}

fn table(name: &str) -> String {
    match name {
        "files" => words("File", FileKind::WORDS, |word| format!("{}(..)", word.name)),
        "types" => words("Type", TypeWord::WORDS, Word::signature),
        "functions" => words("Built in", Builtin::WORDS, Word::signature),
        "nodes" => words("Node", NodeKind::WORDS, Word::signature),
        "triggers" => words("Trigger", TriggerWord::WORDS, Word::signature),
        "history" => words("History", History::WORDS, Word::signature),
        "limits" => {
            let rows: String =
                LIMITS.iter().map(|(what, most)| format!("| {what} | {} |\n", with_commas(*most))).collect();
            format!("| What | At most |\n|---|--:|\n{rows}")
        }
        _ => fields(FileKind::WORDS.iter().chain(Record::WORDS).find(|word| word.name == name).unwrap()),
    }
}

fn page(path: &str) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn with_fresh_tables(page: &str) -> String {
    const OPENER: &str = "<!-- table: ";
    let mut parts = page.split(OPENER);
    let mut fresh = parts.next().unwrap().to_owned();
    for part in parts {
        let (name, rest) = (part.split_once(" -->").unwrap().0, part.split_once("<!-- end -->").unwrap().1);
        fresh += &format!("{OPENER}{name} -->\n{}<!-- end -->{rest}", table(name));
    }
    fresh
}

#[test]
fn the_tables_are_fresh() {
    for path in PAGES {
        let fresh = with_fresh_tables(&page(path));
        if std::env::var_os("AICC_BLESS").is_some() {
            fs::write(path, &fresh).unwrap();
        }
        assert!(page(path) == fresh, "{path}: run `AICC_BLESS=1 cargo test -p aicc-compiler --test check reference`");
    }
}

#[test]
fn the_examples_have_no_errors_or_warnings() {
    let (pages, paths) = (PAGES.map(page).concat(), EXAMPLES);
    let examples: Vec<&str> = pages.split("```ron").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert_eq!(examples.len(), paths.len());
    let files = paths.iter().zip(examples).fold(Overlay::new(Nothing), |files, (path, text)| files.with(path, text));
    let mut compiler = Compiler::new(files);
    for path in paths {
        let diagnostics: Vec<String> = compiler.compile(path).diagnostics.iter().map(ToString::to_string).collect();
        assert_eq!(diagnostics, [""; 0], "{path}");
    }
}
