//! Released types that cannot grow, kept as views of the ones that can. Nothing else of Dungeon uses them.
#![allow(deprecated)]

use serde_json::Value as Json;

use crate::rules::{Block, BlockKind, Fault, Field, Level};

macro_rules! released_verbs {
    ($($verb:ident)*) => {
        /// What a block of format 1 does. It is the key that the block starts with.
        #[deprecated = "it has only the blocks of format 1"]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Verb {
            $($verb,)*
        }

        impl Verb {
            const ALL: &[Self] = &[$(Self::$verb,)*];

            fn kind(self) -> BlockKind {
                [$(BlockKind::$verb,)*][self as usize]
            }
        }
    };
}

released_verbs! {
    When Text Say Ask Bubble Toast Banner Objective Set If While Stop Win Lose Give Take Earn Pay
    Heal Hurt Open Close Remove Spawn Become Teleport Checkpoint Wait Camera Fade Move Face Voice Sound Shake
}

impl Verb {
    fn of_kind(kind: BlockKind) -> Option<Self> {
        Self::ALL.iter().copied().find(|verb| verb.kind() == kind)
    }

    /// A later block, which a program of this release cannot carry out, reads as the end of its rule.
    pub(crate) fn standing_for(kind: BlockKind) -> Self {
        Self::of_kind(kind).unwrap_or(Self::Stop)
    }

    /// The verb of a block in a list of this level.
    pub fn of(json: &Json, level: Level) -> Result<Self, String> {
        let kind = BlockKind::of(json, level)?;
        Self::of_kind(kind).ok_or_else(|| format!("{} is not an action of format 1", kind.name()))
    }

    /// Those that a list of this level may hold.
    pub fn all(level: Level) -> &'static [Self] {
        match level {
            Level::Rules => &[Self::When],
            Level::Choices => &[Self::Text],
            Level::Actions => &Self::ALL[2..],
        }
    }

    pub fn name(self) -> &'static str {
        self.kind().name()
    }

    /// The first has the verb's name.
    pub fn fields(self) -> &'static [Field] {
        self.kind().fields()
    }

    pub fn group(self) -> &'static str {
        self.kind().group()
    }

    pub fn help(self) -> &'static str {
        self.kind().help()
    }

    pub fn faults(self, json: &Json) -> Vec<Fault> {
        self.kind().faults(json, crate::Format::One)
    }

    /// A new block, with whatever can be filled in for it.
    pub fn blank(self) -> Json {
        self.kind().blank()
    }
}

impl Block {
    /// Whether it, or any block inside it, has one of these verbs.
    pub fn holds(&self, verbs: &[Verb]) -> bool {
        let is_listed = |block: &&Self| verbs.iter().any(|verb| verb.kind() == block.kind);
        self.with_inner_blocks().iter().any(is_listed)
    }
}
