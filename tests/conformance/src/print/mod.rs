//! Writes a scenario, and the files that it needs, as RON.

mod expr;
mod graph;
mod ron;
mod schema;
mod split;
mod tree;

use crate::Files;
use crate::ast::{Behaviour, Body, Declarations, Replacement, Scenario, Step, Style, Subtree};
use graph::Surroundings;
use ron::{Fields, Ron, Whim};
use split::Split;

pub fn files(scenario: &Scenario) -> Files {
    let mut printer = Printer {
        whim: Whim::new(Style::Plain),
        files: Vec::new(),
        subtrees: Vec::new(),
        defs: Vec::new(),
        surroundings: None,
        split: None,
    };
    let fields = [
        ("behaviour", printer.behaviour(&scenario.behaviour, scenario.style)),
        ("dt", Ron::Atom(format!("{:?}", scenario.dt))),
        ("seed", Ron::atom(scenario.seed)),
        ("steps", Ron::list(scenario.steps.iter().map(|step| printer.step(step, scenario)))),
    ];
    let mut files = vec![("scenario.test.ron".to_string(), Ron::named("Scenario", fields).to_text(&mut printer.whim))];
    files.append(&mut printer.files);
    files.push((format!("schemas/{}.ron", crate::schema::NAME), schema::schema().to_text(&mut printer.whim)));
    files
}

struct Printer<'a> {
    whim: Whim,
    files: Files,
    /// The subtrees that have a file already, with its path.
    subtrees: Vec<(&'a Subtree, String)>,
    /// Those that were made up for the file being printed.
    defs: Vec<(String, String)>,
    surroundings: Option<Surroundings<'a>>,
    /// While a behaviour is printed in that style.
    split: Option<Split<'a>>,
}

impl<'a> Printer<'a> {
    fn step(&mut self, step: &'a Step, scenario: &'a Scenario) -> Ron {
        match step {
            Step::Tick(1) => Ron::atom("Tick"),
            Step::Tick(count) => Ron::positional("Tick", [Ron::atom(count)]),
            Step::Phase(phase) => Ron::positional("Phase", [Ron::atom(phase)]),
            Step::Stop => Ron::atom("Stop"),
            Step::ResetClock => Ron::atom("ResetClock"),
            Step::Send(event) => Ron::positional("Send", [self.named_call(event)]),
            Step::Set(variable, value) => Ron::positional("Set", [Ron::name(variable), Ron::atom(value)]),
            Step::Tune(param, value) => Ron::positional("Tune", [Ron::atom(param), Ron::atom(value)]),
            Step::Untune(param) => Ron::positional("Untune", [Ron::atom(param)]),
            Step::Answer(pattern, value) => Ron::positional("Answer", [self.call(pattern), Ron::atom(value)]),
            Step::AnswerList(pattern, items) => {
                Ron::positional("Answer", [self.call(pattern), Ron::list(items.iter().map(Ron::atom))])
            }
            Step::Script(action, results) => {
                Ron::positional("Script", [Ron::atom(action), Ron::list(results.iter().map(Ron::variant))])
            }
            Step::Reload(new) => Ron::positional("Reload", [self.replacement(new, scenario)]),
            Step::SaveAndRestore(None) => Ron::atom("SaveAndRestore"),
            Step::SaveAndRestore(Some(new)) => Ron::positional("SaveAndRestore", [self.replacement(new, scenario)]),
            Step::Expect(lines) => Ron::positional("Expect", [Ron::list(lines.iter().map(|line| Ron::quoted(line)))]),
            Step::Assert(claim) => Ron::positional("Assert", [self.value(claim)]),
        }
    }

    fn replacement(&mut self, replacement: &'a Replacement, scenario: &'a Scenario) -> Ron {
        match replacement {
            Replacement::Same(style) => self.behaviour(&scenario.behaviour, *style),
            Replacement::Edited(behaviour) => self.behaviour(behaviour, Style::Plain),
        }
    }

    /// A plain behaviour stands inline, and any other in a file of its own.
    fn behaviour(&mut self, behaviour: &'a Behaviour, style: Style) -> Ron {
        self.whim = Whim::new(style);
        self.split = Split::new(style, behaviour);
        let (kind, body) = match &behaviour.body {
            Body::Tree(root) => ("Tree", vec![("root", self.node(root))]),
            Body::Graph(graph) => ("Graph", self.graph(graph)),
        };
        let declarations = self.split.take().map_or_else(|| behaviour.declarations.clone(), Split::remaining);
        let mut printed = self.file_value(kind, &declarations, body);
        if style != Style::Plain {
            printed = Ron::quoted(&self.add_file("behaviour", &printed));
        }
        self.whim = Whim::new(Style::Plain);
        printed
    }

    fn subtree_path(&mut self, subtree: &'a Subtree) -> String {
        if let Some((_, path)) = self.subtrees.iter().find(|(known, _)| *known == subtree) {
            return path.clone();
        }
        // Its names are its own, so it stays in one piece.
        let split = self.split.take();
        let defs_of_user = std::mem::take(&mut self.defs);
        let body = vec![("root", self.node(&subtree.root))];
        self.split = split;
        let printed = self.file_value("Tree", &subtree.declarations, body);
        self.defs = defs_of_user;
        let path = self.add_file("part", &printed);
        self.subtrees.push((subtree, path.clone()));
        path
    }

    fn file_value(&mut self, kind: &str, declarations: &Declarations, body: Fields) -> Ron {
        let mut fields = vec![("schema", Ron::quoted(crate::schema::NAME))];
        fields.extend(schema::declarations(declarations));
        fields
            .extend((!self.defs.is_empty()).then(|| {
                ("defs", Ron::map(self.defs.iter().map(|(name, value)| (name.as_str(), Ron::quoted(value)))))
            }));
        self.defs.clear();
        fields.extend(body);
        Ron::named(kind, self.whim.shuffled(fields))
    }

    fn add_file(&mut self, stem: &str, contents: &Ron) -> String {
        let path = format!("{stem}{}.ron", self.files.len());
        self.files.push((path.clone(), contents.to_text(&mut self.whim)));
        path
    }

    /// A node or a call whose fields are a prefix of those it could have, and so may go without their names.
    fn with_fields(&mut self, name: &str, fields: Fields) -> Ron {
        if fields.is_empty() && !self.whim.one_in(4) {
            Ron::atom(name)
        } else if self.whim.one_in(2) {
            Ron::named(name, fields)
        } else {
            Ron::positional(name, fields.into_iter().map(|(_, value)| value))
        }
    }
}
