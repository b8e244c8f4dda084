//! Errors and help for a name that is not declared, or is not the kind of thing that its place takes.

use std::sync::Arc;

use super::scope::Space;
use super::{NameResolver, UsedVariables, Wanted};
use crate::base::{CONDITIONAL, Code, Problem, a, abridged, idiom, listed, quoted, snake_case};
use crate::check::read::{NameRef, is_capitalised, variants};
use crate::check::{Meaning, Symbol};
use crate::model::{Place, Type};
use crate::syntax::is_identifier;
use crate::vocabulary::{Builtin, Kind, NodeKind, StepWord, Word, Words};

impl NameResolver<'_> {
    /// Reports a name that is not what is wanted, and gives the one that was probably meant.
    pub fn unknown(&mut self, name: NameRef<'_>, wanted: Wanted) -> Option<String> {
        if self.scope.being_declared.contains(name.text) && matches!(wanted, Wanted::Value | Wanted::Owner) {
            if self.scope.is_in_def {
                let message =
                    format!("a def can read only the defs above it, and {} is not one of them", quoted(name.text));
                let help = "move it up; no def can depend on itself, so keep an earlier value in one of the `vars`";
                return self.file.fail(Code::OutOfPlace, name.span, message, help);
            }
            let message = format!("{} has no fixed value yet", quoted(name.text));
            let help = "this can use numbers, operators and the `consts` above it, but no variable, parameter or def";
            return self.file.fail(Code::OutOfPlace, name.span, message, help);
        }
        let is_ours = is_capitalised(name.text) && matches!(wanted, Wanted::Node | Wanted::Hook | Wanted::Trigger);
        if !is_ours && wanted.spaces().iter().any(|&space| self.scope.is_partial(space)) {
            return None;
        }
        if let Some(whole) = self.with_its_group(name.text, wanted) {
            let message = format!("{} belongs to a group, so it needs the group's name before it", quoted(name.text));
            let help = format!("write {}, inside quotes", quoted(&whole));
            let fix = self.file.is_quoted(name).then_some(whole);
            return self.file.refuse(Problem::new(wanted.code(), name.span, message, help).with_fix_if(fix));
        }
        let owner = if wanted == Wanted::Value { self.event_with_field(name.text) } else { None };
        // Another library's node is no slip for one of ours, though the game may have an action of that name.
        let is_idiom = wanted == Wanted::Node && idiom(name.text).is_some();
        // Nor is `rest` one for `Best`: it would have both the wrong letter and the wrong case.
        let starts_apart = |meant: &str| {
            let first = |text: &str| text.chars().next().map(|letter| letter.to_ascii_lowercase());
            !is_capitalised(name.text) && first(meant) != first(name.text)
        };
        let is_likely =
            |meant: &String| owner.is_none() && !(is_capitalised(meant) && (is_idiom || starts_apart(meant)));
        let meant = self.guess(name.text, wanted).filter(is_likely);
        // A difference in case alone is likelier than the wrong kind of name.
        if !meant.as_ref().is_some_and(|meant| meant.eq_ignore_ascii_case(name.text)) && self.other_kind(name, wanted) {
            return None;
        }
        if meant.as_ref().and_then(|meant| self.peek(meant, wanted)).is_some_and(is_misdeclared) {
            return None;
        }
        if meant.is_none() && !is_ours && self.scope.lacks_schema {
            self.scope.first_need_of_schema.get_or_insert(name.span);
            return None;
        }
        let noun = if wanted == Wanted::Node && !is_ours { "action or condition" } else { wanted.noun() };
        let message = match wanted {
            Wanted::Value | Wanted::Owner => format!("nothing here is called {}", quoted(name.text)),
            _ => format!("there is no {noun} {}", quoted(name.text)),
        };
        let problem = match (&meant, owner) {
            (Some(meant), _) => name.suggest(wanted.code(), message, meant),
            (None, Some(event)) => {
                let help = format!(
                    "an event's data needs the event's name before it: write `{event}.{}`, inside quotes",
                    name.text
                );
                Problem::new(wanted.code(), name.span, message, help)
            }
            (None, None) => Problem::new(wanted.code(), name.span, message, self.advice(name.text, wanted)),
        };
        self.file.report(problem);
        meant
    }

    pub fn guess(&self, name: &str, wanted: Wanted) -> Option<String> {
        self.file.speller.spend(self.scope.count())?;
        let declared = self.scope.symbols().filter(|(space, it)| wanted.spaces().contains(space) && wanted.accepts(it));
        let declared = declared.map(|(_, symbol)| symbol.name());
        let used = self.scope.used_variables.iter().filter(|_| matches!(wanted, Wanted::Value | Wanted::Variable));
        let declared = declared.chain(used.flat_map(|used| used.names()));
        self.file.speller.nearest(name, declared.chain(wanted.words().map(|word| -> &str { word }))).map(String::from)
    }

    /// The whole name of a group's variable or token, if this is the end of one.
    fn with_its_group(&self, name: &str, wanted: Wanted) -> Option<String> {
        let schema = &self.scope.schema.as_ref()?.model;
        self.file.speller.spend(schema.groups.len())?;
        let mut names = schema.groups.iter().map(|group| format!("{}.{name}", group.declaration.name));
        names.find(|whole| self.peek(whole, wanted).is_some())
    }

    fn event_with_field(&self, field: &str) -> Option<String> {
        self.file.speller.spend(self.scope.count())?;
        self.scope.symbols().find_map(|(_, symbol)| match symbol {
            Symbol::Event(event) if event.fields.iter().any(|it| it.declaration.name == field) => {
                Some(event.declaration.name.clone())
            }
            _ => None,
        })
    }

    fn advice(&self, name: &str, wanted: Wanted) -> String {
        if wanted == Wanted::Value && !self.scope.being_declared.is_empty() && !self.scope.is_in_def {
            return format!("a string here is an expression; for the text itself write `\"'{}'\"`", abridged(name));
        }
        if self.scope.is_blob {
            return "a blob keeps only the names that it needs, and no `consts` or `defs`; run its source to use the others"
                .into();
        }
        if wanted == Wanted::Value && self.scope.is_scenario {
            return "write a value such as `10` or `true`, or a name that the behaviour or its schema declares".into();
        }
        if let Some(advice) = idiom(name).filter(|_| wanted == Wanted::Node) {
            let or_own = if is_capitalised(name) { "" } else { "; if it is the game's own, declare it in the schema" };
            return format!("{advice}{or_own}");
        }
        if wanted == Wanted::Function && matches!(name, "iif" | "if_else" | "select") {
            return CONDITIONAL.into();
        }
        if wanted == Wanted::Node && is_capitalised(name) {
            let name = quoted(&snake_case(name));
            return format!(
                "only built-in nodes start with a capital; the game's own would be {name}, declared in the schema"
            );
        }
        if wanted == Wanted::Function {
            let takes_numbers =
                |word: &&Word| word.fields.iter().any(|it| matches!(it.kind, Kind::Number | Kind::Vector));
            let known = listed(Builtin::WORDS.iter().filter(takes_numbers).map(|word| word.name), "or");
            return format!("use {known}, or {}", wanted.advice());
        }
        if matches!(wanted, Wanted::Value | Wanted::Owner | Wanted::Variable | Wanted::Hook)
            || self.file.speller.is_spent()
        {
            return wanted.advice().into();
        }
        let declared = self.scope.symbols().filter(|(space, it)| wanted.spaces().contains(space) && wanted.accepts(it));
        // The built-in nodes would crowd out the game's, and none of them is in lower case.
        let words = wanted.words().filter(|_| wanted != Wanted::Node).map(|word| -> &str { word });
        match listed(declared.map(|(_, symbol)| symbol.name()).chain(words), "or") {
            known if known.is_empty() => wanted.advice().into(),
            known if wanted == Wanted::Type => format!("write {known}, or declare it under `enums` in the schema"),
            known => format!("write {known}, or {}", wanted.advice()),
        }
    }

    /// If the name is that of another kind of thing, says which.
    fn other_kind(&self, name: NameRef<'_>, wanted: Wanted) -> bool {
        let spaces = wanted.spaces().iter().chain(&Space::ALL);
        let state = || self.scope.states.as_ref().and_then(|states| states.any_named(name.text));
        let symbol = spaces.filter_map(|&space| self.scope.get(space, name.text)).next().cloned().or_else(state);
        let noun = match &symbol {
            Some(Symbol::Broken(_)) => return true,
            Some(symbol) => symbol.noun(),
            None if NodeKind::find(name.text).is_some() => "node",
            None if Builtin::find(name.text).is_some_and(|(_, word)| word.fields.is_empty()) => "built-in value",
            None if Builtin::find(name.text).is_some() => "built-in function",
            None if wanted == Wanted::Node && StepWord::find(name.text).is_some() => "step of a scenario",
            None => return false,
        };
        if let Some(symbol) = &symbol {
            self.file.refer(name.span, || Meaning::Declared(symbol.clone()));
        }
        let code = match wanted {
            Wanted::Hook => Code::NotAHook,
            Wanted::Variable => Code::NotAVariable,
            _ => Code::OutOfPlace,
        };
        let noun = if noun == "action" { "lasting action" } else { noun };
        let message = format!("{} is {}, not {}", quoted(name.text), a(noun), a(wanted.noun()));
        let help = match (wanted, &symbol) {
            (Wanted::Variable, Some(Symbol::Parameter(..))) if self.scope.is_scenario => {
                format!("write `Tune({}, ..)`", abridged(name.text))
            }
            _ => remedy(&abridged(name.text), symbol.as_ref(), wanted),
        };
        self.file.error(code, name.span, message, help);
        true
    }

    /// Whether the subject is a blob without this name. The name may well be in its schema, so that is no error,
    /// but one that looks like a slip of the keyboard gets a warning.
    pub fn is_absent_from_blob(&self, name: NameRef<'_>, wanted: Wanted) -> bool {
        let is_used = |used: &Arc<UsedVariables>| wanted == Wanted::Variable && !used.find(&[], name.text).is_empty();
        if !self.scope.is_blob
            || self.peek(name.text, wanted).is_some()
            || self.scope.used_variables.iter().any(is_used)
        {
            return false;
        }
        if let Some(meant) = self.guess(name.text, wanted) {
            let message = format!("the blob does not use {}, so this has no effect on it", quoted(name.text));
            self.file.report(name.suggest(Code::NotInBlob, message, &meant));
        }
        true
    }
}

/// Its declaration is already reported, and may be where the slip is.
fn is_misdeclared(symbol: &Symbol) -> bool {
    match symbol {
        Symbol::Broken(_) => true,
        Symbol::Enum(_) | Symbol::Variant(..) | Symbol::Variable(Place::Group(_)) | Symbol::Token(_) => false,
        _ => is_capitalised(symbol.name()) || !is_identifier(symbol.name()),
    }
}

/// What to write for a name of the wrong kind.
fn remedy(name: &str, symbol: Option<&Symbol>, wanted: Wanted) -> String {
    let ty = symbol.and_then(Symbol::ty);
    let is_truth = ty == Some(Type::Bool);
    match (wanted, symbol) {
        (_, Some(Symbol::Function(function))) if function.item_type().is_some() => match wanted {
            Wanted::Variable | Wanted::Action => {
                format!("the game fills it; only a scenario decides how with `Answer({name}, [..])`")
            }
            _ => format!("write `count({name})` for its length, or give it to a `Best` or a `ForEach` as `among`"),
        },
        (_, Some(Symbol::NodeParameter(..))) => {
            "it stands for a branch, so write it where a node goes: in a tree, or as a state's `tree`".into()
        }
        (Wanted::Token | Wanted::Value | Wanted::Variable, Some(Symbol::Group(group))) => {
            let tokens = group.tokens.iter().filter(|_| wanted == Wanted::Token).map(|it| &*it.declaration.name);
            let vars = group.vars.iter().filter(|_| wanted != Wanted::Token).map(|it| &*it.declaration.name);
            match listed(tokens.chain(vars), "or") {
                items if items.is_empty() => wanted.advice().into(),
                items => format!("write {items}, inside quotes"),
            }
        }
        (_, Some(Symbol::Token(_))) => format!("only a node can use it: `WithToken(\"{name}\", ..)`"),
        (Wanted::Node, _) if is_truth => format!("test it with `If({name})`"),
        (Wanted::Node, _) if ty.is_some() => format!("compare it with something, as in `If(\"{name} == ..\")`"),
        (Wanted::Node, Some(Symbol::Event(_))) => format!("write `Got({name})` to look for it, or `Raise({name})`"),
        (Wanted::Node | Wanted::Hook, Some(Symbol::State(..))) => {
            format!("a transition leads there: `(on: .., to: {name})`")
        }
        (Wanted::Hook, Some(Symbol::Event(_))) => format!("write `Raise({name})`"),
        (Wanted::Hook, None) if name == "If" => "to run hooks only sometimes, write `When(test, [..])`".into(),
        (Wanted::Value | Wanted::Function, None) if matches!(name, "If" | "When") => CONDITIONAL.into(),
        (Wanted::Hook, None) if name == "if" => {
            "it chooses a value; to choose hooks, write `When(test, [..], [..])`".into()
        }
        (Wanted::Hook, Some(Symbol::Function(_)) | None) => {
            "a hook is over at once: an instant action, a `Set`, a `Raise` or a `When`; put this in a state's `tree`, \
             or among a tree's nodes"
                .into()
        }
        (Wanted::Value, Some(Symbol::Event(event))) => match event.fields.first() {
            Some(field) => {
                format!("read its data as `{name}.{}`, or look for it with `on` or `Got`", field.declaration.name)
            }
            None => format!("wait for it with `on: {name}` in a transition, or with the node `Got({name})`"),
        },
        (Wanted::Value, Some(Symbol::State(..))) => format!("write `in({name})` to ask whether it is active"),
        (Wanted::Value, Some(Symbol::Enum(enumeration))) => format!("write {}", variants(enumeration)),
        (Wanted::Value | Wanted::Function, Some(Symbol::Function(_))) => {
            format!("run it as a node of its own; only a scenario's `Assert` can ask `running({name})`")
        }
        (Wanted::Value | Wanted::Function, None) => {
            "a value is a number, a name or an expression, such as `\"!near && sees\"`".into()
        }
        (Wanted::Function, _) if ty.is_some() => format!("write `{name}` without brackets"),
        (Wanted::Variable, Some(Symbol::Def(_))) => {
            "a def is computed, and holds nothing; change what it reads, or declare it under `vars` instead".into()
        }
        (Wanted::Variable, Some(Symbol::Const(_))) => {
            "a constant never changes; declare it under `vars` instead".into()
        }
        (Wanted::Variable, Some(Symbol::Parameter(_, parameter))) => {
            format!("declare it as `Out({})` to let the tree change its user's variable", parameter.ty)
        }
        (Wanted::Variable | Wanted::Action, Some(Symbol::Function(_))) if ty.is_some() => {
            format!("the game answers it; only a scenario decides how with `Answer({name}, ..)`")
        }
        (Wanted::Action, Some(Symbol::Function(_))) => "it is over at once and always succeeds, so remove this".into(),
        (Wanted::Question, Some(Symbol::Function(_))) => {
            format!("give an action its results with `Script({name}, [..])`")
        }
        (Wanted::Parameter, Some(Symbol::Const(_))) => {
            "a constant is the same for every agent; declare it under `params` instead, like `Float(3)`".into()
        }
        (Wanted::Question | Wanted::Parameter, Some(Symbol::Variable(_))) if name.contains('.') => {
            format!("write `Set(\"{name}\", ..)`")
        }
        (Wanted::Question | Wanted::Parameter, Some(Symbol::Variable(_))) => format!("write `Set({name}, ..)`"),
        (Wanted::Trigger, _) if is_truth => format!("write `when: {name}` instead of `on`"),
        (Wanted::Event, _) if is_truth => format!("name an event; `If({name})` is how to test this"),
        (Wanted::Node, _) => format!("use a built-in node, or {}", wanted.advice()),
        _ => wanted.advice().into(),
    }
}
