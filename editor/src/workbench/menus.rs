//! The one table of commands, behind the menus, the buttons, the shortcuts and the manual's key list.

use dungeon_slots::Release;
use egui::{Key, KeyboardShortcut, Modifiers};
use egui_material_icons::icons::*;

use super::command::{Command, CommandEntry, Menu};
use super::overlay::Overlay;
use super::pane::Pane;
use super::tool::{ClickMode, Tool};
use Command::*;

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

/// What can be done to the thing that the Properties panel shows. Menus list only those that apply.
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
                OpenFolder, "Open a folder…", ICON_FOLDER_OPEN, CTRL + O;
                SaveToFolder, "Save to a folder…", ICON_DRIVE_FILE_MOVE;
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
            section! {
                Show(Pane::Rules), "Edit the rules", ICON_ACCOUNT_TREE, CTRL + L;
                RulesBesideMap, "Rules beside the map", ICON_VERTICAL_SPLIT;
                Show(Pane::Dialogue), "Edit the dialogue", ICON_CHAT, CTRL_SHIFT + D;
            },
            section! { Palette, "Find anything…", ICON_SEARCH, CTRL + K, CTRL_SHIFT + P; },
        ],
    },
    Menu {
        title: "Game",
        sections: &[
            section! {
                NewMap, "New map…", ICON_ADD;
                Generate, "Generate a dungeon…", ICON_CASTLE;
                NewLayer, "New layer…", ICON_ADD;
                NewTile, "New tile…", ICON_ADD;
                NewTerrain, "New terrain…", ICON_ADD;
                NewPatternSet, "New pattern set…", ICON_ADD;
                NewActor, "New actor", ICON_PERSON_ADD;
                NewGranter, "New Granter…", ICON_ADD;
                ReadyGranters, "Ready Granters…", ICON_AUTO_AWESOME;
                NewAbility, "New ability", ICON_ADD;
                NewType, "New Type…", ICON_ADD;
                NewSound, "New sound…", ICON_ADD;
                AddSound, "Add a sound file…", ICON_ADD;
                FullSoundSet, "Add a full set of sounds", ICON_LIBRARY_MUSIC;
            },
            section! {
                GameSettings, "Game settings", ICON_SETTINGS;
                Show(Pane::Look), "Look", ICON_PALETTE;
                Show(Pane::Languages), "Languages", ICON_TRANSLATE;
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
                Use(Tool::Block), "Block or free", ICON_BLOCK, NONE + X;
                Use(Tool::Door), "Door tool", ICON_DOOR_FRONT, NONE + P;
            },
            section! { ToggleScatter, "Scatter at random", ICON_CASINO, NONE + D; },
            section! {
                SaveStamp, "Save the selection as a stamp…", ICON_APPROVAL;
                LearnPatterns, "Learn patterns from the selection…", ICON_SCHOOL;
                HandBack, "Hand the selection back to the patterns", ICON_AUTO_MODE;
            },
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
                Toggle(Overlay::Plan), "The plan, and cells painted by hand", ICON_PATTERN;
                Toggle(Overlay::Neighbours), "Maps that touch this one", ICON_DASHBOARD_CUSTOMIZE;
                Toggle(Overlay::HiddenActors), "Hidden actors", ICON_VISIBILITY_OFF;
                Toggle(Overlay::MusicRanges), "BGM ranges", ICON_MUSIC_NOTE;
                Toggle(Overlay::Paths), "Patrol paths", ICON_ROUTE;
                Toggle(Overlay::PortalLinks), "Portal links", ICON_DOOR_OPEN;
                Toggle(Overlay::Heat), "Where playtests and testers walked and died", ICON_LOCAL_FIRE_DEPARTMENT;
                Toggle(Overlay::Findings), "What the solver found", ICON_TROUBLESHOOT;
                Toggle(Overlay::Reports), "Pins of open reports", ICON_BUG_REPORT;
                Toggle(Overlay::FloorOrder), "The order in which the floor is reached", ICON_FORMAT_LIST_NUMBERED;
                Toggle(Overlay::DimmedLayers), "Dim the other layers", ICON_CONTRAST, NONE + H;
                Toggle(Overlay::Minimap), "Minimap, when zoomed in", ICON_PICTURE_IN_PICTURE_ALT;
            },
            section! {
                Show(Pane::Balance), "The balance, as last measured", ICON_BALANCE;
                Show(Pane::Feel), "The feel, as last measured", ICON_VIBRATION;
                FoldFrames, "Fold the frames of animations away", ICON_UNFOLD_LESS;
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
                Report, "Report a problem…", ICON_BUG_REPORT, NONE + F4, CTRL_SHIFT + B;
                Solve, "Solve", ICON_TROUBLESHOOT, CTRL_SHIFT + R;
                SolveFromHere, "Solve from here", ICON_ROUTE, SHIFT + F7, CTRL_SHIFT + Y;
                Balance, "Measure the balance", ICON_BALANCE, CTRL_SHIFT + M;
                Feel, "Measure the feel", ICON_VIBRATION, CTRL_SHIFT + J;
            },
        ],
    },
    Menu {
        title: "Team",
        sections: &[
            section! {
                Update(Release::Alpha), "Update from alpha…", ICON_MERGE;
                Update(Release::Official), "Update from official…", ICON_MERGE;
            },
            section! {
                Offer, "Offer…", ICON_OUTBOX;
                ShowOffers, "Offers…", ICON_INBOX;
                Share, "Share…", ICON_SHARE;
            },
            section! { OpenReport, "Open a report's file…", ICON_FILE_OPEN; },
            section! { Storage, "Storage and backups…", ICON_STORAGE; },
        ],
    },
    Menu {
        title: "Help",
        sections: &[
            section! { Shortcuts, "Keys and mouse", ICON_KEYBOARD, NONE + F1;
            ChangeKeys, "Change keys…", ICON_KEYBOARD_ALT; },
        ],
    },
];
