//! The declared names and the words of the language that fit a place.

use aicc_compiler::check::{Symbol, Wanted};
use aicc_compiler::model::Type;
use aicc_compiler::vocabulary::{Builtin, Kind, Word, Words};
use gen_lsp_types::CompletionItemKind;

use super::Request;
use super::context::Part;
use super::item::{Offer, Rank};
use crate::expected::Expected;

impl Request<'_> {
    pub(super) fn names(&self, expected: &Expected) -> Vec<Offer> {
        let wanted = if let Expected::Value(wanted) = expected { wanted.as_ref() } else { None };
        // Inside an expression, a value of any type may be the start of one of the right type.
        let is_whole = self.context.quoted.is_none();
        if wanted == Some(&Type::Text) && !is_whole {
            return Vec::new();
        }
        let fits = |ty: &Type| wanted.is_some_and(|it| it == ty || (it, ty) == (&Type::Float, &Type::Int));
        let may_stand = |ty: &Type| wanted.is_none() || !is_whole || fits(ty);

        let mut offers = Vec::new();
        for symbol in self.symbols.iter().filter(|symbol| expected.admits(symbol) && self.can_use(symbol)) {
            match symbol.ty() {
                Some(ty) if fits(&ty) => offers.push(Offer::symbol(symbol, Rank::Fitting)),
                Some(ty) if !may_stand(&ty) => {}
                _ => offers.push(Offer::symbol(symbol, Rank::Declared)),
            }
        }
        let is_hidden = |word: &Word| offers.iter().any(|offer| offer.label == word.name);
        let is_usable = |word: &&Word| match (expected, Builtin::find(word.name)) {
            (Expected::Value(_), Some((builtin, _))) => {
                self.knows(builtin) && wanted.is_none_or(|ty| !is_whole || builtin.can_give(ty))
            }
            _ => true,
        };
        let words: Vec<_> = expected.words().into_iter().filter(is_usable).filter(|word| !is_hidden(word)).collect();
        offers.extend(words.into_iter().map(Offer::word));
        if matches!(expected, Expected::Value(_)) && may_stand(&Type::Bool)
            || matches!(expected.kind(), Some(Kind::Flag))
        {
            offers.extend(["true", "false"].map(|truth| Offer::new(truth, CompletionItemKind::Keyword, Rank::Word)));
        }
        match expected {
            // Only the name is wanted, or the arguments may be left out.
            Expected::Name(Wanted::Action | Wanted::Question) => offers.into_iter().map(Offer::bare).collect(),
            _ => offers,
        }
    }

    /// What an entry of `renamed` can lead to. After a dot, that is what lies inside the state or the enum before it.
    pub(super) fn present_names(&self, quoted: Option<&str>) -> Vec<Offer> {
        let mut offers = self.states(&Expected::Renamed, quoted.unwrap_or_default());
        // An entry has no way to count from the top.
        offers.iter_mut().for_each(|offer| offer.label = offer.label.trim_start_matches('.').into());
        let owner = quoted.and_then(|typed| Some(typed.rsplit_once('.')?.0));
        let fits = |symbol: &&Symbol| match (owner, symbol) {
            (None, _) => Expected::Renamed.admits(symbol),
            (Some(owner), Symbol::Variant(of, _)) => of.declaration.name == owner,
            (Some(_), _) => false,
        };
        offers.extend(self.symbols.iter().filter(fits).map(|symbol| Offer::symbol(symbol, Rank::Declared)));
        if quoted.is_some() { offers } else { offers.into_iter().map(Offer::quoted_if_needed).collect() }
    }

    pub(super) fn can_use(&self, symbol: &Symbol) -> bool {
        self.context.part != Part::Declarations
            || matches!(symbol, Symbol::Const(_) | Symbol::Enum(_) | Symbol::Variant(..))
    }

    /// Some built-ins speak of a running agent, of its states or of a scenario.
    fn knows(&self, builtin: Builtin) -> bool {
        match builtin {
            Builtin::Random | Builtin::DeltaTime => self.context.part != Part::Declarations,
            Builtin::TimeInState | Builtin::In | Builtin::CameFrom => {
                self.context.part != Part::Declarations
                    && self.symbols.iter().any(|symbol| matches!(symbol, Symbol::State(..)))
            }
            Builtin::Running => self.context.part == Part::Steps,
            _ => true,
        }
    }
}
