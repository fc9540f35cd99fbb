//! The table of panels.

use serde::Serialize;
use strum::{EnumString, VariantArray};

use super::command::Command;
use super::overlay::Overlay;

/// A group of tabs in the default layout.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TabGroup {
    TopLeft,
    MiddleLeft,
    BottomLeft,
    Centre,
    Bottom,
    Right,
}

/// How a pane uses its room.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PaneStyle {
    /// Its tab bar is too narrow or too full for the button that enlarges it. A double click on its tab still does.
    Compact,
    Wide,
    /// It is wide and full of text fields, so a letter that misses its field does not choose a tool.
    Writing,
    /// It is wide, and reaches the edges with no margin.
    Canvas,
}

/// When a pane has a tab.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Presence {
    Always,
    /// From when it is first shown until its tab is closed. It needs a command that shows it.
    OnDemand,
}

pub(crate) struct PaneRow {
    pub(crate) presence: Presence,
    pub(crate) group: TabGroup,
    pub(crate) style: PaneStyle,
    /// The commands at the right end of its tab bar, from the right.
    pub(crate) buttons: &'static [Command],
}

macro_rules! panes {
    ($($pane:ident $(($presence:ident))?, $group:ident, $style:ident $(, $button:expr)*;)*) => {
        /// A panel of the dock. Its name is the title of its tab, and is what a stored layout calls it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, EnumString, VariantArray)]
        pub(crate) enum Pane { $($pane),* }

        impl Pane {
            pub(crate) fn row(self) -> PaneRow {
                match self {
                    $(Self::$pane => PaneRow {
                        presence: [$(Presence::$presence,)? Presence::Always][0],
                        group: TabGroup::$group,
                        style: PaneStyle::$style,
                        buttons: &[$($button),*],
                    }),*
                }
            }
        }
    };
}

// The tabs of a group are in the order of their rows.
panes! {
    Maps, TopLeft, Compact, Command::NewMap;
    Layers, MiddleLeft, Compact, Command::NewLayer, Command::Toggle(Overlay::DimmedLayers);
    Actors, BottomLeft, Compact, Command::NewActor, Command::ReadyGranters;
    Map, Centre, Canvas;
    Tile, Centre, Canvas;
    Terrains, Centre, Wide;
    Patterns, Centre, Wide;
    Abilities, Centre, Wide;
    Conditions, Centre, Wide;
    World, Centre, Canvas;
    Outline, Centre, Wide;
    Rules(OnDemand), Centre, Writing, Command::RulesBesideMap;
    Dialogue(OnDemand), Centre, Writing;
    Balance(OnDemand), Centre, Wide;
    Feel(OnDemand), Centre, Wide;
    Look(OnDemand), Centre, Writing;
    Languages(OnDemand), Centre, Writing;
    Tiles, Bottom, Compact, Command::NewTile, Command::FoldFrames;
    Palette, Bottom, Wide;
    Sounds, Bottom, Wide, Command::NewSound;
    Flags, Bottom, Wide;
    Problems, Bottom, Wide;
    Playtests, Bottom, Wide, Command::Record, Command::Toggle(Overlay::Heat);
    Reports, Bottom, Wide, Command::OpenReport;
    Solver, Bottom, Wide;
    History, Bottom, Wide;
    Properties, Right, Compact, Command::GameSettings;
    Live, Right, Compact;
    Log, Right, Compact;
    Undo, Right, Compact;
}

impl Pane {
    pub(crate) fn is_on_demand(self) -> bool {
        self.row().presence == Presence::OnDemand
    }
}

impl TabGroup {
    /// Those that it has from the start.
    pub(crate) fn panes(self) -> impl Iterator<Item = Pane> {
        Pane::VARIANTS
            .iter()
            .copied()
            .filter(move |pane| pane.row().group == self && !pane.is_on_demand())
    }
}
