//! The rows of a draft: what the game did to an agent before it had a behaviour.

use super::{Name, Raw, TypeKind};

tags! {
    ChangeKind {
        Set,
        Tune,
        Untune,
        Send,
        /// Of the latest `Send`.
        Field,
        Stop,
        /// The save was given with `Actions::Restart`.
        RestartActions,
    }
}

records! {
    ChangeRow {
        kind: ChangeKind,
        name: Name,
        ty: TypeKind,
        /// For an enum, the [`Name`] of the variant.
        value: Raw,
    }
}
