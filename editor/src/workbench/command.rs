//! The one table of commands, behind the menus, the buttons, the shortcuts and the manual's key list.

use dungeon_slots::Release;
use egui::{Key, KeyboardShortcut, Modifiers};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

use super::overlay::Overlay;
use super::tool::{ClickMode, Tool};
use Command::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    NewSlot,
    Save,
    SaveAs,
    DuplicateSlot,
    RenameSlot,
    DeleteSlot,
    Import,
    Export,
    ExportGame,
    Migrate,
    ShowHistory,
    Publish,
    Promote,
    RollBack(Release),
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
    NewLayer,
    NewTile,
    NewActor,
    NewAbility,
    NewTerrain,
    NewType,
    AddSound,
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
    Use(Tool),
    ZoomIn,
    ZoomOut,
    ZoomToFit,
    Toggle(Overlay),
    ToggleTheme,
    ResetLayout,
    Play,
    PlayFromPointer,
    PlayFrom,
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
    Solve,
    Shortcuts,
}

pub(crate) struct CommandEntry {
    pub(crate) command: Command,
    pub(crate) label: &'static str,
    pub(crate) icon: MaterialIcon,
    /// The first is the one that is shown, except that a Mac is shown one that needs no F row.
    pub(crate) keys: &'static [KeyboardShortcut],
}

/// A menu, in sections.
pub(crate) struct Menu {
    pub(crate) title: &'static str,
    pub(crate) sections: &'static [&'static [CommandEntry]],
}

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! section {
    ($($command:expr, $label:literal, $icon:ident $(, $modifiers:ident + $key:ident)*;)*) => {
        &[$(CommandEntry { command: $command, label: $label, icon: $icon, keys: &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] }),*]
    };
}

/// What can be done to the thing that the Properties panel shows. Its context menu lists those that apply.
pub(crate) const SUBJECT_COMMANDS: &[CommandEntry] = section! {
    Rename, "Rename…", ICON_EDIT, NONE + F2;
    DuplicateSubject, "Make a copy", ICON_LIBRARY_ADD;
    FindUses, "Find uses…", ICON_MANAGE_SEARCH, SHIFT + F12;
    ResizeSubject, "Resize…", ICON_ASPECT_RATIO;
    MakeGranter, "Make a Granter from this…", ICON_AUTO_AWESOME;
    ReassignImage, "Reassign its image…", ICON_IMAGE;
    ReplaceTile, "Replace it on every map…", ICON_FIND_REPLACE;
    RaiseLayer, "Move the layer up", ICON_ARROW_UPWARD;
    LowerLayer, "Move the layer down", ICON_ARROW_DOWNWARD;
    DeleteSubject, "Delete from the game", ICON_DELETE;
};

pub(crate) const MENUS: &[Menu] = &[
    Menu {
        title: "File",
        sections: &[
            section! {
                NewSlot, "New slot…", ICON_ADD, CTRL + N;
                Save, "Save", ICON_SAVE, CTRL + S;
                SaveAs, "Save as…", ICON_SAVE_AS, CTRL_SHIFT + S;
                DuplicateSlot, "Duplicate slot…", ICON_CONTENT_COPY;
                RenameSlot, "Rename slot…", ICON_EDIT;
                DeleteSlot, "Delete slot…", ICON_DELETE;
            },
            section! {
                Import, "Import…", ICON_FILE_OPEN, CTRL + I;
                Export, "Export…", ICON_FILE_EXPORT, CTRL + E;
                ExportGame, "Export the game…", ICON_ROCKET_LAUNCH, CTRL_SHIFT + E;
                Migrate, "Migrate a legacy game…", ICON_UPDATE;
            },
            section! {
                ShowHistory, "History", ICON_HISTORY, CTRL_SHIFT + H;
                Reload, "Reload as saved", ICON_REFRESH;
            },
            section! {
                Publish, "Publish…", ICON_PUBLISH;
                Promote, "Promote alpha to official…", ICON_UPGRADE;
                RollBack(Release::Alpha), "Roll back alpha…", ICON_SETTINGS_BACKUP_RESTORE;
                RollBack(Release::Official), "Roll back official…", ICON_SETTINGS_BACKUP_RESTORE;
            },
            section! {
                SignIn, "Sign in to a server…", ICON_CLOUD;
                SignOut, "Sign out", ICON_CLOUD_OFF;
                WorkLocally, "Work on this computer", ICON_COMPUTER;
            },
            section! { Quit, "Quit", ICON_LOGOUT, CTRL + Q; },
        ],
    },
    Menu {
        title: "Edit",
        sections: &[
            section! {
                Undo, "Undo", ICON_UNDO, CTRL + Z;
                Redo, "Redo", ICON_REDO, CTRL + Y, CTRL_SHIFT + Z;
            },
            section! {
                Cut, "Cut", ICON_CONTENT_CUT, CTRL + X;
                Copy, "Copy", ICON_CONTENT_COPY, CTRL + C;
                Paste, "Paste", ICON_CONTENT_PASTE, CTRL + V;
                Duplicate, "Duplicate", ICON_LIBRARY_ADD, CTRL + D;
                SelectAll, "Select all", ICON_SELECT_ALL, CTRL + A;
                Delete, "Delete", ICON_DELETE, NONE + Delete, NONE + Backspace;
                Cancel, "Cancel or deselect", ICON_DESELECT, NONE + Escape;
            },
            section! {
                FlipHorizontally, "Flip horizontally", ICON_SWAP_HORIZ, SHIFT + H;
                FlipVertically, "Flip vertically", ICON_SWAP_VERT, SHIFT + V;
                Turn, "Turn", ICON_ROTATE_90_DEGREES_CW, NONE + Z;
                RollLeft, "Roll left", ICON_KEYBOARD_DOUBLE_ARROW_LEFT, ALT + ArrowLeft;
                RollRight, "Roll right", ICON_KEYBOARD_DOUBLE_ARROW_RIGHT, ALT + ArrowRight;
                RollUp, "Roll up", ICON_KEYBOARD_DOUBLE_ARROW_UP, ALT + ArrowUp;
                RollDown, "Roll down", ICON_KEYBOARD_DOUBLE_ARROW_DOWN, ALT + ArrowDown;
            },
            section! { Palette, "Find anything…", ICON_SEARCH, CTRL + K, CTRL_SHIFT + P; },
        ],
    },
    Menu {
        title: "Game",
        sections: &[
            section! {
                NewMap, "New map…", ICON_ADD;
                NewLayer, "New layer…", ICON_ADD;
                NewTile, "New tile…", ICON_ADD;
                NewTerrain, "New terrain…", ICON_ADD;
                NewActor, "New actor", ICON_PERSON_ADD;
                NewAbility, "New ability", ICON_ADD;
                NewType, "New Type…", ICON_ADD;
                AddSound, "Add a sound…", ICON_ADD;
                GameSettings, "Game settings", ICON_SETTINGS;
            },
            SUBJECT_COMMANDS,
        ],
    },
    Menu {
        title: "Tools",
        sections: &[
            section! {
                Use(Tool::Actors), "Actor tool", ICON_DIRECTIONS_WALK, NONE + A;
                Use(Tool::Brush), "Brush", ICON_BRUSH, NONE + B;
                Use(Tool::Eraser), "Eraser", ICON_INK_ERASER, NONE + E;
                Use(Tool::Fill), "Fill", ICON_FORMAT_COLOR_FILL, NONE + F, NONE + G;
                Use(Tool::Replace), "Replace", ICON_FIND_REPLACE, NONE + R;
                Use(Tool::Line), "Line", ICON_PEN_SIZE_2, NONE + L;
                Use(Tool::Rectangle), "Rectangle", ICON_CROP_SQUARE, NONE + U;
                Use(Tool::Ellipse), "Ellipse", ICON_RADIO_BUTTON_UNCHECKED, NONE + O;
                Use(Tool::Select), "Select", ICON_SELECT, NONE + M;
                Use(Tool::Wand), "Wand", ICON_AUTO_FIX_HIGH, NONE + W;
                Use(Tool::Picker), "Picker", ICON_COLORIZE, NONE + I;
            },
            section! { ToggleScatter, "Scatter at random", ICON_CASINO, NONE + D; },
        ],
    },
    Menu {
        title: "View",
        sections: &[
            section! {
                ZoomIn, "Zoom in", ICON_ZOOM_IN, CTRL + Equals, CTRL + Plus;
                ZoomOut, "Zoom out", ICON_ZOOM_OUT, CTRL + Minus;
                ZoomToFit, "Zoom to fit", ICON_FIT_SCREEN, CTRL + Num0;
            },
            section! {
                Toggle(Overlay::Grid), "Grid", ICON_GRID_4X4, CTRL + G;
                Toggle(Overlay::Blocking), "What blocks", ICON_BLOCK, CTRL + B;
                Toggle(Overlay::HiddenActors), "Hidden actors", ICON_VISIBILITY_OFF;
                Toggle(Overlay::MusicRanges), "BGM ranges", ICON_MUSIC_NOTE;
                Toggle(Overlay::Paths), "Patrol paths", ICON_ROUTE;
                Toggle(Overlay::PortalLinks), "Portal links", ICON_DOOR_OPEN;
                Toggle(Overlay::Heat), "Where playtests walked and died", ICON_LOCAL_FIRE_DEPARTMENT;
                Toggle(Overlay::Findings), "What the solver found", ICON_TROUBLESHOOT;
                Toggle(Overlay::DimmedLayers), "Dim the other layers", ICON_CONTRAST, NONE + H;
                Toggle(Overlay::Minimap), "Minimap, when zoomed in", ICON_PICTURE_IN_PICTURE_ALT;
            },
            section! {
                ToggleTheme, "Light theme", ICON_LIGHT_MODE;
                ResetLayout, "Reset the layout", ICON_DASHBOARD;
            },
        ],
    },
    Menu {
        title: "Play",
        sections: &[
            section! {
                Play, "Play or stop", ICON_PLAY_ARROW, NONE + F5, CTRL + P;
                PlayFromPointer, "Play from the pointer", ICON_MY_LOCATION, SHIFT + F5, CTRL + Enter;
                PlayFrom, "Play from here…", ICON_TUNE, CTRL + F5, CTRL_SHIFT + Enter;
                Enlarge, "Hide the panels in play", ICON_FULLSCREEN, NONE + F11, CTRL_SHIFT + F;
            },
            section! {
                SetClickMode(ClickMode::Play), "Clicks play", ICON_SPORTS_ESPORTS, CTRL + Num1;
                SetClickMode(ClickMode::AskWhy), "Clicks ask why", ICON_HELP, CTRL + Num2;
                SetClickMode(ClickMode::Edit), "Clicks edit", ICON_BRUSH, CTRL + Num3;
            },
            section! {
                Freeze, "Pause", ICON_PAUSE, NONE + F9, CTRL + T;
                StepTick, "One tick", ICON_SKIP_NEXT, NONE + F10, CTRL + ArrowRight;
                StepBack, "One tick back", ICON_SKIP_PREVIOUS, SHIFT + F10, CTRL + ArrowLeft;
                Rewind, "Rewind five seconds", ICON_REPLAY_5, SHIFT + F9, CTRL_SHIFT + ArrowLeft;
                Slower, "Slower", ICON_REMOVE, NONE + F7, CTRL + ArrowDown;
                Faster, "Faster", ICON_ADD, NONE + F8, CTRL + ArrowUp;
                TakeOver, "Take over", ICON_BACK_HAND, NONE + F6, CTRL_SHIFT + T;
                Replay, "Replay on the edited level", ICON_REPLAY, SHIFT + F6, CTRL_SHIFT + L;
            },
            section! {
                Record, "Save as a playtest", ICON_RADIO_BUTTON_CHECKED, CTRL + R;
                Solve, "Solve", ICON_TROUBLESHOOT, CTRL_SHIFT + R;
            },
        ],
    },
    Menu {
        title: "Help",
        sections: &[section! { Shortcuts, "Keys and mouse", ICON_KEYBOARD, NONE + F1; }],
    },
];

impl Menu {
    pub(crate) fn entries(&self) -> impl Iterator<Item = &'static CommandEntry> + use<> {
        self.sections.iter().copied().flatten()
    }
}

pub(crate) fn command_entries() -> impl Iterator<Item = &'static CommandEntry> {
    MENUS.iter().flat_map(Menu::entries)
}

impl Command {
    /// Anyone else sees no sign of it.
    pub(crate) fn is_for_publishers(self) -> bool {
        matches!(self, Self::Publish | Self::Promote | Self::RollBack(_))
    }

    /// Those that apply to the chosen block of a rule, while there is one.
    pub(crate) const BLOCK_COMMANDS: [Self; 5] = [Cut, Copy, Paste, Duplicate, Delete];

    pub(crate) fn entry(self) -> &'static CommandEntry {
        command_entries()
            .find(|entry| entry.command == self)
            .expect("every command has an entry, as a test shows")
    }

    /// The command that a key press means. Modifiers must match exactly, so Ctrl+Shift+S is never Ctrl+S.
    pub(crate) fn for_key(key: Key, mut modifiers: Modifiers) -> Option<Self> {
        // On most layouts, Plus takes Shift.
        modifiers.shift &= key != Key::Plus;
        let matches = |shortcut: &KeyboardShortcut| {
            shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
        };
        command_entries()
            .find(|entry| entry.keys.iter().any(matches))
            .map(|entry| entry.command)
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

    pub(crate) fn shortcut(&self) -> String {
        let is_mac = cfg!(target_os = "macos");
        let keys = self
            .keys
            .iter()
            .min_by_key(|keys| is_mac && is_in_f_row(keys.logical_key));
        keys.map(|keys| key_text(keys, is_mac)).unwrap_or_default()
    }

    pub(crate) fn all_shortcuts(&self, is_mac: bool) -> String {
        self.keys
            .iter()
            .map(|keys| key_text(keys, is_mac))
            .collect::<Vec<_>>()
            .join(" or ")
    }
}

pub(crate) fn is_in_f_row(key: Key) -> bool {
    (Key::F1..=Key::F12).contains(&key)
}

fn key_text(keys: &KeyboardShortcut, is_mac: bool) -> String {
    let words = [
        ("Equals", "="),
        ("Minus", "-"),
        ("Plus", "+"),
        ("Escape", "Esc"),
    ];
    words.into_iter().fold(
        keys.format(&egui::ModifierNames::NAMES, is_mac),
        |text, (word, sign)| text.replace(word, sign),
    )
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
            entry.all_shortcuts(false)
        )
    });
    format!(
        "| Menu | Command | Keys |\n|---|---|---|\n{}",
        rows.collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shortcut_means_its_own_command() {
        for entry in command_entries() {
            assert_eq!(entry.command.entry().label, entry.label, "listed twice");
            for keys in entry.keys {
                assert_eq!(
                    Command::for_key(keys.logical_key, keys.modifiers),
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
        let source = include_str!("command.rs");
        let variants = source
            .split("enum Command {")
            .nth(1)
            .and_then(|rest| rest.split('}').next())
            .unwrap();
        let listed: Vec<_> = command_entries()
            .map(|entry| format!("{:?}", entry.command))
            .collect();
        let plain = variants
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty() && !name.contains('('));
        for name in plain.map(str::to_owned).chain(
            Tool::ALL
                .map(Use)
                .into_iter()
                .chain(Overlay::ALL.map(Toggle))
                .map(|command| format!("{command:?}")),
        ) {
            assert!(listed.contains(&name), "{name}");
        }
    }
}
