//! What belongs at each place in a file, going by the vocabulary's tables. Completion and the outline walk with it.

use aicc_compiler::check::{Index, Symbol, Wanted};
use aicc_compiler::model::{Passing, Place, Type};
use aicc_compiler::vocabulary::{
    Builtin, Field, FileKind, Kind, LineKind, Record, StepWord, Target, TypeWord, Word, Words,
};
use aicc_runtime::Status;

#[derive(Clone)]
pub enum Expected {
    /// The file's one value.
    File,
    /// What this field of the language holds.
    Field(&'static Field),
    /// One of the declared names and words that the checker takes here.
    Name(Wanted),
    /// One of these words.
    Word(&'static [Word]),
    /// A value, perhaps of a known type.
    Value(Option<Type>),
    /// A variable for an `Out` parameter.
    Out(Type),
    /// Named fields in round brackets.
    Record(Record),
    /// A weight or a score, and a node.
    Pair,
    /// A new name, perhaps with typed fields.
    Declaration,
    /// The list of an enum's new variants.
    Variants,
    /// The present name of a state, a variable, an enum or a variant.
    Renamed,
    /// Something that cannot be guessed.
    Anything,
}

/// A field or a parameter that a call takes.
#[derive(Clone)]
pub enum Slot {
    Field(&'static Field),
    Declared(Symbol),
}

impl Expected {
    /// What a field holds, as plainly as it can be said.
    pub fn of(field: &'static Field) -> Expected {
        match field.kind {
            Kind::Node => Expected::Name(Wanted::Node),
            Kind::Variable => Expected::Name(Wanted::Variable),
            Kind::Event | Kind::Message => Expected::Name(Wanted::Event),
            Kind::Trigger => Expected::Name(Wanted::Trigger),
            Kind::Token => Expected::Name(Wanted::Token),
            Kind::Phase => Expected::Name(Wanted::Phase),
            Kind::Action | Kind::ActionCall => Expected::Name(Wanted::Action),
            Kind::Question => Expected::Name(Wanted::Question),
            Kind::Parameter => Expected::Name(Wanted::Parameter),
            Kind::List => Expected::Name(Wanted::List),
            Kind::Type => Expected::Name(Wanted::Type),
            Kind::Choice(words) => Expected::Word(words),
            Kind::Seconds | Kind::Number => Expected::Value(Some(Type::Float)),
            Kind::Count => Expected::Value(Some(Type::Int)),
            Kind::Truth => Expected::Value(Some(Type::Bool)),
            Kind::Value | Kind::Vector | Kind::NumberOrVector => Expected::Value(None),
            _ => Expected::Field(field),
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        if let Expected::Field(field) = self { Some(field.kind) } else { None }
    }

    /// What a list here holds.
    pub fn item(&self) -> Expected {
        match (self, self.kind()) {
            (Expected::Name(Wanted::Trigger), _) => Expected::Name(Wanted::Event),
            (Expected::Variants, _) | (_, Some(Kind::Names | Kind::Events)) => Expected::Declaration,
            (_, Some(Kind::Nodes)) => Expected::Name(Wanted::Node),
            (_, Some(Kind::Hooks | Kind::PhaseHooks)) => Expected::Name(Wanted::Hook),
            (_, Some(Kind::Options)) => Expected::Pair,
            (_, Some(Kind::Transitions)) => Expected::Record(Record::Transition),
            (_, Some(Kind::Steps)) => Expected::Word(StepWord::WORDS),
            (_, Some(Kind::Results)) => Expected::Word(Status::WORDS),
            // A `Script` may hold a list of results for each start.
            (Expected::Word(_), _) => self.clone(),
            (_, Some(Kind::LineKinds)) => Expected::Word(LineKind::WORDS),
            (_, Some(Kind::Schemas)) => self.clone(),
            _ => Expected::Anything,
        }
    }

    /// The keys and the values of a map here.
    pub fn entry(&self) -> (Expected, Expected) {
        let Expected::Field(field) = self else { return (Expected::Anything, Expected::Anything) };
        let value = match (field.kind, field.name) {
            (Kind::PhaseHooks, _) => return (Expected::Name(Wanted::Phase), self.clone()),
            (Kind::Renames, _) => return (Expected::Anything, Expected::Renamed),
            (Kind::States, _) => Expected::Record(Record::State),
            (Kind::Functions, "conditions") => Expected::Record(Record::Condition),
            (Kind::Functions, "queries") => Expected::Record(Record::Query),
            (Kind::Functions, _) => Expected::Record(Record::Action),
            (Kind::Variables | Kind::Parameters, _) => Expected::Name(Wanted::Type),
            (Kind::Agents, _) => Expected::of(&FileKind::Scenario.word().fields[0]),
            (Kind::Groups, _) => Expected::Record(Record::Group),
            (Kind::Tokens, _) => Expected::Value(Some(Type::Int)),
            (Kind::Constants | Kind::Defs, _) => Expected::Value(None),
            (Kind::Enums, _) => Expected::Variants,
            _ => Expected::Anything,
        };
        (Expected::Declaration, value)
    }

    /// The words of the language that can stand here.
    pub fn words(&self) -> Vec<&'static Word> {
        match (self, self.kind()) {
            (Expected::File, _) => FileKind::WORDS.iter().collect(),
            (Expected::Name(wanted), _) => wanted.vocabulary().collect(),
            (Expected::Word(words), _) => words.iter().collect(),
            (Expected::Value(_), _) => Builtin::WORDS.iter().collect(),
            (Expected::Field(Field { name: "to", .. }), _) => Target::WORDS.iter().collect(),
            (_, Some(Kind::Schema)) => vec![FileKind::Schema.word()],
            (_, Some(Kind::Behaviour)) => vec![FileKind::Tree.word(), FileKind::Graph.word()],
            _ => Vec::new(),
        }
    }

    /// Whether a declared name can stand here.
    pub fn admits(&self, symbol: &Symbol) -> bool {
        match self {
            Expected::Name(wanted) => wanted.admits(symbol),
            Expected::Value(_) => Wanted::Value.admits(symbol),
            Expected::Renamed => matches!(
                symbol,
                Symbol::Variable(Place::Own(..) | Place::Blackboard(_) | Place::Group(_))
                    | Symbol::Parameter(..)
                    | Symbol::Group(_)
                    | Symbol::Token(_)
                    | Symbol::Enum(_)
                    | Symbol::Variant(..)
            ),
            Expected::Out(ty) => Wanted::Variable.admits(symbol) && symbol.ty().as_ref() == Some(ty),
            _ => false,
        }
    }

    /// What a call of this name takes here. A declared name wins over a word.
    pub fn slots(&self, name: &str, symbols: &[Symbol]) -> Vec<Slot> {
        let declared = symbols.iter().filter(|symbol| symbol.name() == name && self.admits(symbol));
        if let Some(slots) = declared.filter_map(Slot::of_symbol).next() {
            return slots;
        }
        let word = match self {
            Expected::Record(record) => Some(record.word()),
            _ => self.words().into_iter().find(|word| word.name == name),
        };
        word.map_or(Vec::new(), Slot::of_word)
    }

    /// What the brackets of a call hold at a position, if the call has no slots.
    pub fn inside(&self, name: &str, position: usize, symbols: &[Symbol]) -> Expected {
        match self {
            Expected::Pair if position == 0 => Expected::Value(Some(Type::Float)),
            Expected::Pair => Expected::Name(Wanted::Node),
            Expected::Name(Wanted::Type)
                if matches!(TypeWord::find(name), Some((TypeWord::Out | TypeWord::List, _))) =>
            {
                self.clone()
            }
            Expected::Name(Wanted::Type) if is_node_type(name, symbols) => Expected::Name(Wanted::Node),
            Expected::Name(Wanted::Type) => Expected::Value(symbols.iter().find_map(|symbol| match symbol {
                Symbol::Enum(enumeration) if symbol.name() == name => Some(Type::Enum(enumeration.clone())),
                _ => None,
            })),
            Expected::Declaration => Expected::Name(Wanted::Type),
            _ => Expected::Anything,
        }
    }
}

impl Slot {
    pub fn of_word(word: &'static Word) -> Vec<Slot> {
        word.fields.iter().map(Slot::Field).collect()
    }

    /// `None` if it cannot be called.
    pub fn of_symbol(symbol: &Symbol) -> Option<Vec<Slot>> {
        let symbols: Vec<Symbol> = match symbol {
            Symbol::Function(function) => {
                function.parameters.iter().enumerate().map(|(at, it)| Symbol::Parameter(at, it.clone())).collect()
            }
            Symbol::Event(event) => (0..event.fields.len()).map(|at| Symbol::EventField(event.clone(), at)).collect(),
            _ => return None,
        };
        Some(symbols.into_iter().map(Slot::Declared).collect())
    }

    /// The slot that a field fills: that of its name, or else the one at its position.
    pub fn filled_by<'s>(slots: &'s [Slot], name: Option<&str>, position: usize) -> Option<&'s Slot> {
        name.map_or(slots.get(position), |name| slots.iter().find(|slot| slot.name() == name))
    }

    pub fn name(&self) -> &str {
        match self {
            Slot::Field(field) => field.name,
            Slot::Declared(symbol) => symbol.name(),
        }
    }

    pub fn expected(&self) -> Expected {
        match self {
            Slot::Field(field) => Expected::of(field),
            Slot::Declared(Symbol::Parameter(_, it)) if matches!(it.passing, Passing::Out) => {
                Expected::Out(it.ty.clone())
            }
            Slot::Declared(Symbol::NodeParameter(..)) => Expected::Name(Wanted::Node),
            Slot::Declared(symbol) => Expected::Value(symbol.ty()),
        }
    }
}

/// A schema's enum hides the word.
fn is_node_type(name: &str, symbols: &[Symbol]) -> bool {
    name == TypeWord::Node.word().name && !symbols.iter().any(|it| matches!(it, Symbol::Enum(_)) && it.name() == name)
}

/// The parameters of the behaviour in a file, in their order.
pub fn parameters_of(index: &Index) -> Vec<Symbol> {
    let parameter = |symbol: &Symbol| match symbol {
        Symbol::Parameter(at, it) | Symbol::Variable(Place::Out(at, it)) => Some(Symbol::Parameter(*at, it.clone())),
        Symbol::NodeParameter(..) => Some(symbol.clone()),
        _ => None,
    };
    let widest = index.regions.iter().max_by_key(|region| region.span.range().len());
    let mut parameters: Vec<_> = widest.into_iter().flat_map(|region| &region.symbols).filter_map(parameter).collect();
    parameters.sort_by_key(|parameter| parameter.declaration().site.span);
    parameters
}
