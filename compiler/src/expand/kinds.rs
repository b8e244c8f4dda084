//! What the passes need to know of each kind of node, whatever its children are.

use aicc_runtime::format::NodeKind;

use crate::model::{CooldownStart, Decorator, Form, Node};

#[derive(Clone, Copy)]
pub struct Properties {
    pub family: Family,
    /// It is a test if all its children are.
    pub may_be_test: bool,
    /// It can give `Running` when no child does.
    pub runs_itself: bool,
    /// It ticks earlier children while a later one runs.
    pub preempts: bool,
    pub cleanup: Option<Cleanup>,
}

/// Kinds of nodes that are drawn alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Composite,
    Decorator,
    Subtree,
    Test,
    Action,
    Hook,
}

/// What a node does however it ends, even if it is halted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cleanup {
    RunHooks,
    StartTimer,
    ReleaseToken,
}

impl Properties {
    pub(super) fn of(node: &Node) -> Properties {
        let properties = Properties::of_kind(node.kind());
        match node.form {
            Form::Decorated(Decorator::Cooldown(_, CooldownStart::OnAnyEnd), _) => {
                Properties { cleanup: Some(Cleanup::StartTimer), ..properties }
            }
            _ => properties,
        }
    }

    /// As far as they do not depend on a node's fields.
    pub fn of_kind(kind: NodeKind) -> Properties {
        use NodeKind::*;
        let plain =
            |family| Properties { family, may_be_test: false, runs_itself: false, preempts: false, cleanup: None };
        let (composite, decorator) = (plain(Family::Composite), plain(Family::Decorator));
        match kind {
            Sequence => Properties { may_be_test: true, ..composite },
            Selector => Properties { may_be_test: true, preempts: true, ..composite },
            Steps | Resume | TryInOrder | Shuffle | Cycle | Parallel | Any | Race | Random | Utility => composite,
            Not => Properties { may_be_test: true, ..decorator },
            Repeat | Retry | ForEach | Forever | UntilSuccess | UntilFailure => {
                Properties { runs_itself: true, ..decorator }
            }
            WithToken => Properties { cleanup: Some(Cleanup::ReleaseToken), ..decorator },
            Finally => Properties { cleanup: Some(Cleanup::RunHooks), ..decorator },
            AlwaysSucceed | AlwaysFail | Timeout | Cooldown | MaxSuccesses | Commit | Every => decorator,
            Named | Use => Properties { may_be_test: true, ..plain(Family::Subtree) },
            If => Properties { may_be_test: true, ..plain(Family::Test) },
            Got | Chance => plain(Family::Test),
            Action | Wait | WaitUntil | Hold => Properties { runs_itself: true, ..plain(Family::Action) },
            Instant | Set | Best | Raise | When | Succeed | Fail => plain(Family::Hook),
        }
    }

    pub(crate) fn is_loop(self) -> bool {
        self.family == Family::Decorator && self.runs_itself
    }
}

impl Family {
    pub fn name(self) -> &'static str {
        ["composite", "decorator", "subtree", "test", "action", "hook"][self as usize]
    }
}
