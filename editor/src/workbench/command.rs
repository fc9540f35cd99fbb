//! The commands, and how a key or a row of the table leads to one.

use dungeon_slots::Release;
use egui::{Key, KeyboardShortcut};
use egui_material_icons::MaterialIcon;

use super::keymap::Keymap;
use super::menus::MENUS;
use super::overlay::Overlay;
use super::pane::Pane;
use super::tool::{ClickMode, Tool};
use Command::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub(crate) enum Command {
    NewSlot,
    Save,
    SaveAs,
    DuplicateSlot,
    RenameSlot,
    DeleteSlot,
    OpenFolder,
    SaveToFolder,
    Import,
    Export,
    ExportGame,
    Migrate,
    ShowHistory,
    Publish,
    Promote,
    #[cfg_attr(test, strum(disabled))]
    RollBack(Release),
    #[cfg_attr(test, strum(disabled))]
    Update(Release),
    Offer,
    ShowOffers,
    Share,
    OpenReport,
    Storage,
    SignIn,
    SignOut,
    WorkLocally,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    SelectAll,
    Delete,
    Cancel,
    Palette,
    Turn,
    FlipHorizontally,
    FlipVertically,
    RollLeft,
    RollRight,
    RollUp,
    RollDown,
    NewMap,
    Generate,
    NewPatternSet,
    LearnPatterns,
    HandBack,
    SaveStamp,
    FoldFrames,
    NewLayer,
    NewTile,
    NewActor,
    NewGranter,
    ReadyGranters,
    NewAbility,
    NewTerrain,
    NewType,
    NewSound,
    AddSound,
    FullSoundSet,
    GameSettings,
    Rename,
    DuplicateSubject,
    DeleteSubject,
    FindUses,
    ResizeSubject,
    MakeGranter,
    ReplaceTile,
    ReassignImage,
    RaiseLayer,
    LowerLayer,
    ToggleScatter,
    Reload,
    #[cfg_attr(test, strum(disabled))]
    Use(Tool),
    ZoomIn,
    ZoomOut,
    ZoomToFit,
    #[cfg_attr(test, strum(disabled))]
    Toggle(Overlay),
    /// For a pane that is there on demand.
    #[cfg_attr(test, strum(disabled))]
    Show(Pane),
    RulesBesideMap,
    ToggleTheme,
    ResetLayout,
    Play,
    PlayFromPointer,
    PlayFrom,
    #[cfg_attr(test, strum(disabled))]
    SetClickMode(ClickMode),
    Freeze,
    StepTick,
    StepBack,
    Rewind,
    Slower,
    Faster,
    TakeOver,
    Replay,
    Enlarge,
    Record,
    Report,
    Solve,
    Balance,
    Feel,
    SolveFromHere,
    ChangeKeys,
    Shortcuts,
}

pub(crate) struct CommandEntry {
    pub(crate) command: Command,
    pub(crate) label: &'static str,
    pub(crate) icon: MaterialIcon,
    /// Those that it has until the user chooses others.
    pub(crate) keys: &'static [KeyboardShortcut],
}

/// A menu, in sections.
pub(crate) struct Menu {
    pub(crate) title: &'static str,
    pub(crate) sections: &'static [&'static [CommandEntry]],
}

impl Menu {
    pub(crate) fn entries(&self) -> impl Iterator<Item = &'static CommandEntry> + use<> {
        self.sections.iter().copied().flatten()
    }
}

pub(crate) fn command_entries() -> impl Iterator<Item = &'static CommandEntry> {
    MENUS.iter().flat_map(Menu::entries)
}

impl Command {
    /// Whether only a publisher is offered it.
    pub(crate) fn is_for_publishers(self) -> bool {
        matches!(
            self,
            Self::Publish | Self::Promote | Self::RollBack(_) | Self::Storage
        )
    }

    /// These apply to the chosen block of a rule, while there is one.
    pub(crate) const BLOCK_COMMANDS: [Self; 5] = [Cut, Copy, Paste, Duplicate, Delete];

    pub(crate) fn entry(self) -> &'static CommandEntry {
        command_entries()
            .find(|entry| entry.command == self)
            .expect("every command has an entry, as a test shows")
    }

    /// Whether its keys can be changed. The system itself turns those of the clipboard into commands.
    pub(crate) fn has_free_keys(self) -> bool {
        !matches!(self, Cut | Copy | Paste | Cancel)
    }

    /// Whether its shortcut works while a text field has the keyboard.
    pub(crate) fn works_while_typing(self) -> bool {
        matches!(
            self,
            NewSlot | Save | SaveAs | Quit | Play | Freeze | SetClickMode(_) | Shortcuts | Palette
        )
    }

    /// Whether holding its key repeats it.
    pub(crate) fn repeats(self) -> bool {
        matches!(
            self,
            Undo | Redo
                | RollLeft
                | RollRight
                | RollUp
                | RollDown
                | ZoomIn
                | ZoomOut
                | StepTick
                | StepBack
                | Rewind
        )
    }
}

impl CommandEntry {
    /// The label without the dots that promise a dialog.
    pub(crate) fn name(&self) -> &'static str {
        self.label.trim_end_matches('…')
    }
}

pub(crate) fn is_in_f_row(key: Key) -> bool {
    (Key::F1..=Key::F12).contains(&key)
}

/// The manual's list of keys, as a Markdown table.
pub fn shortcut_table() -> String {
    let rows = MENUS
        .iter()
        .flat_map(|menu| menu.entries().map(move |entry| (menu.title, entry)))
        .filter(|(_, entry)| !entry.keys.is_empty());
    let rows = rows.map(|(menu, entry)| {
        format!(
            "| {menu} | {} | {} |\n",
            entry.name(),
            Keymap::default().all_shortcuts(entry.command, false)
        )
    });
    format!(
        "| Menu | Command | Keys |\n|---|---|---|\n{}",
        rows.collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use strum::{IntoEnumIterator, VariantArray};

    use super::*;

    #[test]
    fn every_shortcut_means_its_own_command() {
        for entry in command_entries() {
            assert_eq!(entry.command.entry().label, entry.label, "listed twice");
            for keys in entry.keys {
                assert_eq!(
                    Keymap::default().command_for(keys.logical_key, keys.modifiers),
                    Some(entry.command)
                );
            }
        }
    }

    #[test]
    fn every_play_command_has_a_key_that_needs_no_f_row() {
        let menu = MENUS.iter().find(|menu| menu.title == "Play").unwrap();
        for entry in menu.entries() {
            assert!(
                entry.keys.iter().any(|keys| !is_in_f_row(keys.logical_key)),
                "{}",
                entry.label
            );
        }
    }

    #[test]
    fn every_command_has_an_entry() {
        let plain = Command::iter();
        let all = plain
            .chain(Tool::VARIANTS.iter().copied().map(Use))
            .chain(Overlay::VARIANTS.iter().copied().map(Toggle))
            .chain(
                Pane::VARIANTS
                    .iter()
                    .copied()
                    .filter(|pane| pane.is_on_demand())
                    .map(Show),
            );
        for command in all {
            assert!(
                command_entries().any(|entry| entry.command == command),
                "{command:?}"
            );
        }
    }
}
