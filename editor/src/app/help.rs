//! The list of keys and mouse gestures.

use egui::{Grid, ScrollArea, Ui};

use crate::theme::GRID;
use crate::widgets::{buttons_ui, heading_ui, primary_button};
use crate::workbench::{Command, Dialog, MENUS, Workbench};

const CANVAS: &[(&str, &str)] = &[
    ("Pan", "Middle drag, or Space and drag"),
    ("Pan with a trackpad", "Two fingers"),
    ("Zoom at the pointer", "Wheel, or pinch"),
    ("Pick a tile or a colour", "Right click or Alt+click"),
    ("Pick a stamp", "Right drag"),
    ("Take a saved stamp", "1 to 9"),
    ("Add a tile to the stamp", "Ctrl+click in Tiles"),
    ("Add to a selection, take from it", "Shift, Ctrl"),
    ("Draw a line from the last point", "Shift+click"),
];
const GAME: &[(&str, &str)] = &[
    ("Walk", "Arrows, WASD or a click"),
    ("Interact", "Enter or Space"),
    ("Party Panel", "Tab or I"),
    ("Field abilities", "J and K"),
    ("Pause card", "Esc or P"),
];

pub(crate) struct ShortcutsDialog;

impl Dialog for ShortcutsDialog {
    fn title(&self) -> &str {
        "Keys and mouse"
    }

    fn width(&self) -> f32 {
        220.0 * GRID
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let fixed = |rows: &[(&'static str, &str)]| {
            rows.iter()
                .map(|(what, keys)| (*what, (*keys).to_owned()))
                .collect::<Vec<_>>()
        };
        let mut sections = vec![("On a canvas", fixed(CANVAS)), ("In the game", fixed(GAME))];
        for menu in MENUS {
            let rows = menu.entries().map(|entry| {
                (
                    entry.name(),
                    bench
                        .keymap
                        .all_shortcuts(entry.command, cfg!(target_os = "macos")),
                )
            });
            sections.push((
                menu.title,
                rows.filter(|(_, keys)| !keys.is_empty()).collect(),
            ));
        }
        sections.retain(|(_, rows)| !rows.is_empty());
        ScrollArea::vertical()
            .max_height(ui.content_rect().height() - 50.0 * GRID)
            .min_scrolled_height(ui.content_rect().height() - 50.0 * GRID)
            .show(ui, |ui| {
                ui.columns_const(|columns: &mut [Ui; 2]| {
                    let lines = |rows: &Vec<_>| rows.len() + 2;
                    let mut left = sections.iter().map(|(_, rows)| lines(rows)).sum::<usize>() / 2;
                    for (title, rows) in sections {
                        let rest = left.checked_sub(lines(&rows));
                        left = rest.unwrap_or(left);
                        let ui = &mut columns[usize::from(rest.is_none())];
                        heading_ui(ui, title);
                        Grid::new(title)
                            .min_col_width(52.0 * GRID)
                            .min_row_height(4.0 * GRID)
                            .spacing([GRID, GRID / 2.0])
                            .show(ui, |ui| {
                                for (what, keys) in rows {
                                    ui.label(what);
                                    ui.weak(keys);
                                    ui.end_row();
                                }
                            });
                    }
                });
            });
        buttons_ui(ui, |ui| {
            if primary_button(ui, None, "Close").clicked() {
                ui.close();
            }
            bench.command_ui(ui, Command::ChangeKeys, |ui| ui.button("Change keys…"));
        });
    }
}
