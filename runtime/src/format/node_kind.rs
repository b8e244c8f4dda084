//! The kinds of node, and what each keeps in an agent.

named_tags! {
    /// What a node is. Reloads match only nodes of one kind.
    NodeKind {
        Sequence = "Sequence",
        Steps = "Steps",
        Selector = "Selector",
        TryInOrder = "TryInOrder",
        Parallel = "Parallel",
        Any = "Any",
        Race = "Race",
        Random = "Random",
        Utility = "Utility",
        Not = "Not",
        AlwaysSucceed = "AlwaysSucceed",
        AlwaysFail = "AlwaysFail",
        Repeat = "Repeat",
        Retry = "Retry",
        Forever = "Forever",
        UntilSuccess = "UntilSuccess",
        UntilFailure = "UntilFailure",
        Timeout = "Timeout",
        Cooldown = "Cooldown",
        MaxSuccesses = "MaxSuccesses",
        Commit = "Commit",
        Finally = "Finally",
        Every = "Every",
        Named = "Named",
        Use = "Use",
        If = "If",
        Got = "Got",
        Chance = "Chance",
        Wait = "Wait",
        WaitUntil = "WaitUntil",
        Set = "Set",
        Raise = "Raise",
        Succeed = "Succeed",
        Fail = "Fail",
        Hold = "Hold",
        Action = "Action",
        Instant = "Instant",
        Best = "Best",
        ForEach = "ForEach",
        WithToken = "WithToken",
        When = "When",
        Resume = "Resume",
        Shuffle = "Shuffle",
        Cycle = "Cycle",
    }
}

/// What a node keeps in an agent.
enum NodeMemory {
    Nothing,
    /// A lane for each child.
    Lanes,
    /// A [`Bookmark`](super::Bookmark).
    Bookmark,
    /// A [`Tally`](super::Tally), which is a count or else a stamp.
    Tally {
        counts: bool,
        outlives_run: bool,
    },
}

impl NodeKind {
    #[inline(always)]
    fn memory(self) -> NodeMemory {
        use NodeKind::*;
        match self {
            Parallel | Any | Race => NodeMemory::Lanes,
            WithToken => NodeMemory::Nothing,
            Resume | Shuffle | Cycle => NodeMemory::Bookmark,
            Wait | Timeout | Every => NodeMemory::Tally { counts: false, outlives_run: false },
            Repeat | Retry | ForEach => NodeMemory::Tally { counts: true, outlives_run: false },
            Cooldown => NodeMemory::Tally { counts: false, outlives_run: true },
            MaxSuccesses => NodeMemory::Tally { counts: true, outlives_run: true },
            Sequence | Steps | Selector | TryInOrder | Random | Utility | Not | AlwaysSucceed | AlwaysFail
            | Forever | UntilSuccess | UntilFailure | Commit | Finally | Named | Use | If | Got | Chance
            | WaitUntil | Set | Raise | When | Succeed | Fail | Hold | Action | Instant | Best => NodeMemory::Nothing,
        }
    }

    /// Whether each child has a lane of its own.
    pub fn is_parallel(self) -> bool {
        matches!(self.memory(), NodeMemory::Lanes)
    }

    pub fn has_tally(self) -> bool {
        matches!(self.memory(), NodeMemory::Tally { .. })
    }

    pub fn has_bookmark(self) -> bool {
        matches!(self.memory(), NodeMemory::Bookmark)
    }

    /// Whether it runs one child after another for as long as they succeed.
    pub fn is_steps(self) -> bool {
        matches!(self, NodeKind::Sequence | NodeKind::Steps | NodeKind::Resume)
    }

    /// Whether it goes through its children in turn, and keeps its place among them.
    pub fn is_ordered(self) -> bool {
        self.is_steps() || self == NodeKind::TryInOrder
    }

    /// Whether its [`Tally`](super::Tally) is a count rather than a stamp.
    pub fn counts(self) -> bool {
        matches!(self.memory(), NodeMemory::Tally { counts: true, .. })
    }

    /// Whether its [`Tally`](super::Tally) outlives a run of the node.
    pub fn remembers(self) -> bool {
        matches!(self.memory(), NodeMemory::Tally { outlives_run: true, .. })
    }
}
