//! Offers inside an expression. It is unfinished, so this goes by the text before the cursor and not by a parse.

use aicc_compiler::check::{Symbol, Wanted};
use aicc_compiler::model::{Place, Type};
use aicc_compiler::vocabulary::Kind;
use gen_lsp_types::CompletionItemKind;

use super::item::{Offer, Rank};
use super::{Request, last_word, unfilled};
use crate::expected::{Expected, Slot};

/// A bracket that is open at the cursor.
struct OpenCall<'a> {
    /// Empty if the bracket only groups.
    name: &'a str,
    /// The text of each argument. The cursor is in the last.
    arguments: Vec<&'a str>,
}

impl Request<'_> {
    pub(super) fn in_expression(&self, typed: &str) -> Vec<Offer> {
        let is_in_text = typed.matches('\'').count() % 2 == 1;
        if is_in_text || matches!(self.context.expected, Expected::Value(Some(Type::Text))) {
            return Vec::new();
        }
        let (expected, fields) =
            open_call(typed).map_or((self.context.expected.clone(), Vec::new()), |it| self.argument(&it));
        let path = last_path(typed);
        let before = typed[..typed.len() - path.len()].trim_end();
        let mut offers = match (path.rsplit_once('.'), &expected) {
            _ if path.starts_with(|c: char| c.is_ascii_digit()) => return Vec::new(),
            _ if matches!(expected.kind(), Some(Kind::State)) => self.states(&expected, path),
            (Some((owner, _)), _) => return self.members(owner).into_iter().map(|it| it.in_place_of(path)).collect(),
            _ if ends_with_operand(before) => {
                return ["and", "or"].map(|word| Offer::new(word, CompletionItemKind::Operator, Rank::Word)).into();
            }
            (None, Expected::Value(wanted)) => self.operands(self.compared_type(before).or(wanted.clone())),
            (None, _) => self.names(&expected),
        };
        if before.ends_with(['(', ',']) {
            offers.extend(fields.iter().map(Offer::field));
        }
        offers
    }

    /// What the last argument of a call must be, and the names that it could be given.
    fn argument(&self, call: &OpenCall) -> (Expected, Vec<Slot>) {
        let slots = Expected::Value(None).slots(call.name, self.symbols);
        let names: Vec<Option<&str>> = call.arguments.iter().map(|it| Some(it.split_once(':')?.0.trim())).collect();
        let position = names.len() - 1;
        let expected = Slot::filled_by(&slots, names[position], position).map_or(Expected::Value(None), Slot::expected);
        let earlier = names[..position].iter().flatten().copied();
        match (names[position], earlier.clone().count()) {
            (None, 1..) => (Expected::Anything, unfilled(slots, earlier)),
            (None, 0) if position == 0 && matches!(slots[..], [Slot::Declared(_), ..]) => (expected, slots),
            _ => (expected, Vec::new()),
        }
    }

    fn operands(&self, wanted: Option<Type>) -> Vec<Offer> {
        // An argument for a `Text` can be a name here, unlike a string that is the text itself.
        let mut offers = self.names(&Expected::Value(wanted.filter(|ty| *ty != Type::Text)));
        let owners = self.symbols.iter().filter(|symbol| self.can_use(symbol) && !members_of(symbol).is_empty());
        offers.extend(owners.map(|owner| Offer::symbol(owner, Rank::Prefix)));
        offers.push(Offer::new("not", CompletionItemKind::Operator, Rank::Word));
        offers
    }

    /// What can follow a path and a dot.
    fn members(&self, path: &str) -> Vec<Offer> {
        let axes = match self.type_of(path) {
            Some(Type::Vec2) => &["x", "y"][..],
            Some(Type::Vec3) => &["x", "y", "z"],
            _ => &[],
        };
        let axes = axes.iter().map(|&axis| Offer::new(axis, CompletionItemKind::Field, Rank::Fitting));
        self.owners(path).flat_map(members_of).map(|member| Offer::symbol(&member, Rank::Fitting)).chain(axes).collect()
    }

    fn owners(&self, name: &str) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(move |symbol| symbol.name() == name && Wanted::Owner.admits(symbol))
    }

    /// The type of `name` or `owner.member`.
    fn type_of(&self, path: &str) -> Option<Type> {
        match path.split_once('.') {
            Some((owner, name)) => {
                self.owners(owner).flat_map(members_of).find(|it| [name, path].contains(&it.name()))?.ty()
            }
            None => self.owners(path).find_map(Symbol::ty),
        }
    }

    /// The type of the left side, if the text ends with a comparison.
    fn compared_type(&self, before: &str) -> Option<Type> {
        let left = ["==", "!=", "<=", ">=", "<", ">"].iter().find_map(|operator| before.strip_suffix(operator))?;
        self.type_of(last_path(left.trim_end()))
    }
}

fn members_of(owner: &Symbol) -> Vec<Symbol> {
    match owner {
        Symbol::Enum(it) => (0..it.variants.len()).map(|at| Symbol::Variant(it.clone(), at)).collect(),
        Symbol::Event(it) => (0..it.fields.len()).map(|at| Symbol::EventField(it.clone(), at)).collect(),
        Symbol::Group(it) => it.vars.iter().map(|it| Symbol::Variable(Place::Group(it.clone()))).collect(),
        _ => Vec::new(),
    }
}

/// The names and dots at the end of the text.
fn last_path(text: &str) -> &str {
    let mut rest = text;
    loop {
        rest = &rest[..rest.len() - last_word(rest).len()];
        match rest.strip_suffix('.') {
            Some(owner) => rest = owner,
            None => return &text[rest.len()..],
        }
    }
}

fn ends_with_operand(text: &str) -> bool {
    text.ends_with([')', '\'']) || !matches!(last_word(text), "" | "and" | "or" | "not")
}

/// The innermost bracket that the text leaves open.
fn open_call(text: &str) -> Option<OpenCall<'_>> {
    let (mut depth, mut is_in_text, mut end, mut arguments) = (0_usize, false, text.len(), Vec::new());
    for (offset, character) in text.char_indices().rev() {
        match character {
            '\'' => is_in_text = !is_in_text,
            _ if is_in_text => {}
            ')' => depth += 1,
            '(' if depth > 0 => depth -= 1,
            '(' | ',' if depth == 0 => {
                arguments.push(&text[offset + 1..end]);
                end = offset;
                if character == '(' {
                    arguments.reverse();
                    return Some(OpenCall { name: last_word(text[..offset].trim_end()), arguments });
                }
            }
            _ => {}
        }
    }
    None
}
