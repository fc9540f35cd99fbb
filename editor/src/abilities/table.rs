//! The table of `abilities.csv`. Sorting and filtering change only what is shown, not the file.

use dungeon_content::{AbilityTable, Column, Decimal, Subject, fold};
use egui::{Align, Button, FontId, Layout, Sense, Ui, Vec2};
use egui_extras::{Column as TableColumn, TableBuilder, TableRow};
use egui_material_icons::icons::*;

use super::form;
use crate::theme::{self, GRID, tokens};
use crate::widgets::{empty_ui, matches_search, primary_button, search_ui};
use crate::workbench::{Command, Workbench, paint_animation};

const ROW_HEIGHT: f32 = theme::ROW_HEIGHT + GRID;

/// What most rows fill comes first, since a small window does not show them all.
const COLUMNS: [Column; Column::ALL.len()] = [
    Column::Name,
    Column::Kind,
    Column::Description,
    Column::BattleStats,
    Column::Value,
    Column::Target,
    Column::Opens,
    Column::Stack,
    Column::Depletion,
    Column::Cooldown,
];

#[derive(Clone, Copy, PartialEq)]
struct Sort {
    column: Column,
    is_descending: bool,
}

#[derive(Default)]
pub(crate) struct AbilityList {
    filter: String,
    /// `None` is the order of the file.
    sort: Option<Sort>,
    rows: Vec<usize>,
    /// How many rows the table had then.
    row_count: usize,
    /// What the rows were listed from: the document's change count, the filter and the sort.
    source: Option<(u64, String, Option<Sort>)>,
    /// The selected row as of the last frame. When something else selects another, the table scrolls to it.
    selected: Option<usize>,
}

/// The most that a column takes before it is dragged wider.
const WIDEST: f32 = 150.0 * GRID;

/// Each column fits its heading and its longest text. Those of free text share whatever room is left over.
fn widths(ui: &Ui, table: &AbilityTable) -> Vec<f32> {
    let measure = |text: &str, font| {
        ui.painter()
            .layout_no_wrap(text.to_owned(), font, tokens(ui).text)
            .size()
            .x
    };
    let width = |column: Column| {
        let texts = table.rows.iter().map(|row| row.cell(column));
        let longest = texts.max_by_key(|text| text.len()).unwrap_or_default();
        let (least, beside) = match column {
            Column::Name => (30.0, 13.0),
            Column::Kind | Column::Target | Column::Opens => (24.0, 12.0),
            Column::Description | Column::BattleStats => (30.0, 7.0),
            Column::Value | Column::Stack | Column::Depletion | Column::Cooldown => (0.0, 5.0),
        };
        let text = measure(longest, FontId::proportional(theme::BODY_SIZE)) + beside * GRID;
        // With room for the arrow of a sort.
        let heading = measure(column.header(), heading_font()) + 8.0 * GRID;
        text.max(heading).clamp(least * GRID, WIDEST).ceil()
    };
    let further = table.further_columns.iter().map(|_| 30.0 * GRID);
    let mut widths: Vec<_> = COLUMNS.map(width).into_iter().chain(further).collect();
    let used: f32 = widths.iter().map(|width| width + GRID).sum();
    let spare = (ui.available_width() - used - 4.0 * GRID).max(0.0);
    for (width, column) in widths.iter_mut().zip(COLUMNS) {
        if matches!(column, Column::Description | Column::BattleStats) {
            *width += (spare / 2.0).floor();
        }
    }
    widths
}

fn heading_font() -> FontId {
    dungeon_stage::bold(theme::SMALL_SIZE + 1.0)
}

impl AbilityList {
    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let table = bench.content.abilities();
        bench.status.hint = "Abilities: click a heading to sort. Ctrl+V pastes rows from a spreadsheet; those with a known Name are updated.".to_owned();
        if table.rows.is_empty() {
            let text = "Items, keys, locks and abilities are listed here. Add one, or paste rows from a spreadsheet.";
            return empty_ui(ui, ICON_SWORDS, text, |ui| {
                bench.command_ui(ui, Command::NewAbility, |ui| {
                    primary_button(ui, Some(ICON_ADD), "Add an ability")
                })
            });
        }
        let selected = if let [Subject::Ability(row)] = bench.selection.subjects()[..] {
            Some(row)
        } else {
            None
        };
        ui.horizontal(|ui| {
            search_ui(ui, &mut self.filter, "Filter abilities", 50.0 * GRID);
            for command in [Command::NewAbility, Command::Paste] {
                bench.command_icon_ui(ui, command);
            }
            ui.add_enabled_ui(selected.is_some(), |ui| {
                for command in [Command::DuplicateSubject, Command::DeleteSubject] {
                    bench.command_icon_ui(ui, command);
                }
            });
            ui.weak(format!("{} of {}", self.rows.len(), table.rows.len()));
        });
        let is_newly_selected = std::mem::replace(&mut self.selected, selected) != selected;
        self.list(table, bench.document.change_count());
        if is_newly_selected && selected.is_some_and(|row| !self.rows.contains(&row)) {
            self.filter.clear();
            self.list(table, bench.document.change_count());
        }

        let widths = widths(ui, table);
        egui::ScrollArea::horizontal()
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let mut builder = TableBuilder::new(ui)
                    // Widths that were dragged last until the room to spare changes.
                    .id_salt(widths.iter().sum::<f32>() as u32)
                    .resizable(true)
                    .sense(Sense::click())
                    .auto_shrink(false)
                    .cell_layout(Layout::left_to_right(Align::Center));
                for width in widths {
                    builder = builder
                        .column(TableColumn::initial(width).at_least(12.0 * GRID).clip(true));
                }
                if let Some(place) = self
                    .rows
                    .iter()
                    .position(|row| is_newly_selected && Some(*row) == selected)
                {
                    builder = builder.scroll_to_row(place, None);
                }
                let rows = self.rows.clone();
                builder
                    .header(ROW_HEIGHT, |header| self.header_ui(header, table))
                    .body(|body| {
                        body.rows(ROW_HEIGHT, rows.len(), |mut line| {
                            let row = rows[line.index()];
                            line.set_selected(Some(row) == selected);
                            row_ui(&mut line, bench, row);
                        });
                    });
            });
    }

    fn header_ui(&mut self, mut header: TableRow<'_, '_>, table: &AbilityTable) {
        for column in COLUMNS {
            header.col(|ui| {
                let is_descending = self
                    .sort
                    .filter(|sort| sort.column == column)
                    .map(|sort| sort.is_descending);
                let arrow = is_descending.map_or(egui::RichText::new(""), |is_descending| {
                    if is_descending {
                        ICON_ARROW_DOWNWARD
                    } else {
                        ICON_ARROW_UPWARD
                    }
                    .rich_text()
                });
                let text = egui::RichText::new(column.header())
                    .font(heading_font())
                    .color(tokens(ui).quiet);
                if ui
                    .add(
                        Button::new((text, arrow))
                            .gap(0.0)
                            .frame_when_inactive(false),
                    )
                    .accessible_name(format!("Sort by {}", column.header()))
                    .clicked()
                {
                    // Up, then down, then as in the file.
                    self.sort = match is_descending {
                        None => Some(Sort {
                            column,
                            is_descending: false,
                        }),
                        Some(false) => Some(Sort {
                            column,
                            is_descending: true,
                        }),
                        Some(true) => None,
                    };
                }
            });
        }
        for name in &table.further_columns {
            header.col(|ui| _ = ui.weak(name));
        }
    }

    fn list(&mut self, table: &AbilityTable, change_count: u64) {
        let source = Some((change_count, self.filter.clone(), self.sort));
        if self.source == source {
            return;
        }
        let matches = |row: &usize| {
            self.filter.is_empty()
                || matches_search(
                    &format!(
                        "{} {}",
                        COLUMNS
                            .map(|column| table.rows[*row].cell(column))
                            .join(" "),
                        table.rows[*row].kind().name()
                    ),
                    &self.filter,
                )
        };
        // Rows that have just been added or pasted must not hide behind an old filter.
        let known = std::mem::replace(&mut self.row_count, table.rows.len());
        if (known..table.rows.len()).all(|row| matches(&row)) {
            self.rows = (0..table.rows.len()).filter(matches).collect();
        } else {
            self.filter.clear();
            self.rows = (0..table.rows.len()).collect();
        }
        self.source = source;
        if let Some(Sort {
            column,
            is_descending,
        }) = self.sort
        {
            let cell = |row: usize| {
                if column == Column::Kind {
                    table.rows[row].kind().name()
                } else {
                    table.rows[row].cell(column)
                }
            };
            self.rows.sort_by_cached_key(|row| {
                (
                    cell(*row)
                        .parse::<Decimal>()
                        .ok()
                        .filter(|_| column.is_number()),
                    fold(cell(*row)),
                )
            });
            if is_descending {
                self.rows.reverse();
            }
        }
    }
}

fn row_ui(line: &mut TableRow<'_, '_>, bench: &mut Workbench<'_>, row: usize) {
    let (table, subject) = (bench.content.abilities(), Subject::Ability(row));
    let (entry, mut is_touched) = (&table.rows[row], false);
    let mut cell = |line: &mut TableRow<'_, '_>, add: &mut dyn FnMut(&mut Ui)| {
        line.col(|ui| {
            ui.visuals_mut().override_text_color = None;
            is_touched |= ui.rect_contains_pointer(ui.max_rect())
                && ui.input(|input| input.pointer.any_pressed());
            ui.push_id(row, add);
        });
    };
    for column in COLUMNS {
        cell(line, &mut |ui| {
            if column == Column::Name {
                let (rect, response) =
                    ui.allocate_exact_size(Vec2::splat(theme::ROW_HEIGHT), Sense::click());
                paint_animation(ui, bench, entry.frames(), rect);
                let response = response
                    .accessible_name(format!("Sprite of {}", entry.name()))
                    .on_hover_text("Double-click to choose its sprite");
                if response.double_clicked() {
                    form::choose_sprite(bench, row);
                }
                bench.subject_menu(&response, &subject);
            }
            form::cell_ui(
                ui,
                bench,
                row,
                column,
                &format!("{} of {}", column.header(), entry.name()),
                false,
            );
        });
    }
    for (index, header) in table.further_columns.iter().enumerate() {
        cell(line, &mut |ui| {
            form::further_cell_ui(
                ui,
                bench,
                row,
                index,
                &format!("{header} of {}", entry.name()),
            )
        });
    }
    if is_touched {
        bench.selection.inspect(subject);
    }
}
