//! The table of diagnostic codes. Each has a file in `explanations`, whose examples the tests run.

use crate::base::Speller;

/// Whether a diagnostic stops a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The file cannot be compiled.
    Error,
    /// The file is legal, but probably not what was meant.
    Warning,
}

macro_rules! codes {
    ($($severity:ident $variant:ident $name:literal,)*) => {
        /// A kind of error or warning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            /// The name that is printed, and that `// allow(..)` takes.
            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// Whether checking a file gives it as an error or as a warning.
            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)* }
            }

            /// Markdown: a summary on one line, what it means, then a wrong and a right example.
            pub fn explanation(self) -> &'static str {
                match self { $(Code::$variant => include_str!(concat!("explanations/", $name, ".md")),)* }
            }
        }
    };
}

impl Code {
    /// The code with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.name() == name)
    }

    /// The code that a misspelt or shortened name may mean.
    #[doc(hidden)]
    pub fn nearest(name: &str) -> Option<Code> {
        Code::nearest_among(name, Code::ALL.iter().copied(), &mut Speller::default())
    }

    /// The one of `codes` that a misspelt or shortened name may mean.
    pub(crate) fn nearest_among(
        name: &str,
        codes: impl Iterator<Item = Code> + Clone,
        speller: &mut Speller,
    ) -> Option<Code> {
        let mut longer = codes.clone().filter(|code| name.len() > 3 && code.name().contains(name));
        let shortened = longer.next().filter(|_| longer.next().is_none());
        speller.nearest(name, codes.map(Code::name)).and_then(Code::named).or(shortened)
    }
}

codes! {
    Error UnreadableFile "unreadable_file",
    Error Encoding "encoding",
    Error MergeConflict "merge_conflict",
    Error Syntax "syntax",
    Error MixedFields "mixed_fields",
    Error ExpressionSyntax "expression_syntax",
    Error NumberOutOfRange "number_out_of_range",
    Error LimitExceeded "limit_exceeded",
    Error WrongForm "wrong_form",
    Error UnknownField "unknown_field",
    Error MissingField "missing_field",
    Error Duplicate "duplicate",
    Error InvalidName "invalid_name",
    Error UnknownNode "unknown_node",
    Error UnknownName "unknown_name",
    Error UnknownType "unknown_type",
    Error UnknownEvent "unknown_event",
    Error UnknownPhase "unknown_phase",
    Error UnknownState "unknown_state",
    Error AmbiguousState "ambiguous_state",
    Error AmbiguousVariant "ambiguous_variant",
    Error MissingFile "missing_file",
    Error FileCycle "file_cycle",
    Error WrongType "wrong_type",
    Error WrongArgument "wrong_argument",
    Error NotAHook "not_a_hook",
    Error NotAVariable "not_a_variable",
    Error OutOfPlace "out_of_place",
    Error EmptyList "empty_list",
    Error CountBelowOne "count_below_one",
    Error SchemaMismatch "schema_mismatch",
    Error InvalidState "invalid_state",
    Error InvalidTransition "invalid_transition",
    Error ImmediateCycle "immediate_cycle",
    Error FailedExpect "failed_expect",
    Error FailedAssert "failed_assert",
    Error UnexpectedFault "unexpected_fault",
    Warning UnreachableChild "unreachable_child",
    Warning StateNeverEntered "state_never_entered",
    Warning HiddenTransition "hidden_transition",
    Warning UnguardedBranch "unguarded_branch",
    Warning RestartsLowerBranch "restarts_lower_branch",
    Warning RestartsOtherLayers "restarts_other_layers",
    Warning RolledEveryTick "rolled_every_tick",
    Warning SharedOutVariable "shared_out_variable",
    Warning OverwrittenBeforeFinally "overwritten_before_finally",
    Warning SequenceHaltsItself "sequence_halts_itself",
    Warning RandomRechecked "random_rechecked",
    Warning UnhandledResult "unhandled_result",
    Warning ConstantCondition "constant_condition",
    Warning SetWithPlus "set_with_plus",
    Warning UnreachableResult "unreachable_result",
    Warning Unused "unused",
    Warning NameClash "name_clash",
    Warning NotInBlob "not_in_blob",
    Warning LostFromSaves "lost_from_saves",
    Warning UnknownAllow "unknown_allow",
}
