//! The Dialogue panel: every line that players are shown, to search and to edit.

use dungeon_content::rules::{LineSource, WrittenLine};
use dungeon_content::{Content, EditError, Subject, Transaction, Value};
use egui::{Align, Label, Layout, RichText, ScrollArea, Shape, Ui, vec2};
use egui_material_icons::icons::{ICON_ARROW_FORWARD, ICON_CHAT, ICON_SEARCH};
use serde_json::json;

use super::fields::Setter;
use super::name_of;
use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{counted, empty_ui, icon_button, labelled_button, matches_search, search_ui};
use crate::workbench::{Command, Pane, TextField, Workbench};

/// A column before the text.
struct Column {
    title: &'static str,
    /// Its share of the table's width, and the least and the most that it takes.
    share: f32,
    widths: (f32, f32),
    /// A narrower table leaves it out.
    narrowest_table: f32,
}

const fn column(title: &'static str, share: f32, widths: (f32, f32), table: f32) -> Column {
    Column {
        title,
        share,
        widths: (widths.0 * GRID, widths.1 * GRID),
        narrowest_table: table * GRID,
    }
}

const COLUMNS: [Column; 4] = [
    column("Owner", 0.13, (20.0, 40.0), 0.0),
    column("Place", 0.15, (24.0, 60.0), 150.0),
    column("Block", 0.07, (16.0, 20.0), 110.0),
    column("Speaker", 0.11, (18.0, 36.0), 130.0),
];

#[derive(Default)]
pub(crate) struct DialogueTable {
    search: String,
    /// What `rows` were read from.
    known: Option<Content>,
    rows: Vec<Row>,
    /// The indices of the rows that this search finds.
    found: Option<(String, Vec<usize>)>,
}

struct Row {
    line: WrittenLine,
    /// One for each of [`COLUMNS`].
    cells: [String; 4],
}

impl Row {
    fn new(content: &Content, line: WrittenLine) -> Self {
        let owner = match line.subject {
            Subject::Conditions(_) => content.describe(&Subject::Settings),
            _ => content.describe(&line.subject),
        };
        let kind = match line.source {
            LineSource::Block { kind, .. } => name_of(kind),
            LineSource::Property => "Own value",
        };
        let speaker = line.speaker.clone().unwrap_or_default();
        Self {
            cells: [owner, line.place.clone(), kind.to_owned(), speaker],
            line,
        }
    }

    fn ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, width: f32) {
        let (line, [owner, place, ..]) = (&self.line, &self.cells);
        let tokens = tokens(ui);
        cells_ui(ui, width, |index| {
            let color = if index == 0 {
                tokens.text
            } else {
                tokens.quiet
            };
            RichText::new(self.cells[index].replace('\n', " "))
                .size(theme::BODY_SIZE - 1.0)
                .color(color)
        });
        let noun = match line.source {
            LineSource::Block { kind, field, .. } if field.name != kind.name() => field.name,
            LineSource::Block { .. } | LineSource::Property => "Line",
        };
        let (label, edited) = (format!("{noun} of {owner}, {place}"), line.clone());
        let size = vec2(
            (ui.available_width() - ROW_HEIGHT - GRID).max(GRID),
            ROW_HEIGHT,
        );
        ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
            ui.add_space(1.0);
            let field = TextField::new(&label, &line.text)
                .hint("No text")
                .brief_prose();
            let response = field.ui(ui, bench, move |text, transaction, _| {
                set_text(transaction, edited, text)
            });
            if !response.has_focus() && !line.text.is_empty() {
                response.on_hover_text(&line.text);
            }
        });
        if icon_button(
            ui,
            ICON_ARROW_FORWARD,
            &format!("Go to {owner}, {place}"),
            false,
        )
        .clicked()
        {
            bench.reveal_at(&line.subject, &line.place);
        }
    }
}

fn set_text(
    transaction: &mut Transaction<'_>,
    line: WrittenLine,
    text: &str,
) -> Result<(), EditError> {
    match line.source {
        LineSource::Block { address, field, .. } => Setter {
            subject: line.subject,
            address,
            field,
        }
        .apply(transaction, json!(text)),
        LineSource::Property => {
            transaction.set_property(&line.subject, &line.place, Some(Value::Raw(json!(text))))
        }
    }
}

/// Draws the columns for which a table of this width has room.
fn cells_ui(ui: &mut Ui, width: f32, text: impl Fn(usize) -> RichText) {
    ui.add_space(GRID);
    let columns = COLUMNS.iter().enumerate();
    for (index, column) in columns.filter(|(_, column)| width >= column.narrowest_table) {
        let width = (width * column.share).clamp(column.widths.0, column.widths.1);
        cell_ui(ui, width.round(), text(index));
    }
}

fn cell_ui(ui: &mut Ui, width: f32, text: RichText) {
    let size = vec2(width, ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(text).truncate());
    });
}

impl DialogueTable {
    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        self.update(bench.content);
        if self.rows.is_empty() {
            let text = "No dialogue yet. Give an actor a rule with a Say or an Ask, and its lines are listed here.";
            return empty_ui(ui, ICON_CHAT, text, |ui| {
                let command = Command::Show(Pane::Rules);
                bench.command_ui(ui, command, |ui| {
                    labelled_button(ui, command.entry().icon, "Open the Rules tab")
                });
            });
        }
        if bench.status.hint.is_empty() {
            "Click a line to edit it. Enter keeps the change, Shift+Enter breaks the line, and Esc drops it."
                .clone_into(&mut bench.status.hint);
        }
        ui.horizontal(|ui| {
            let width = (ui.available_width() / 2.0).min(80.0 * GRID);
            search_ui(ui, &mut self.search, "Search the dialogue", width);
            let (count, all) = (self.find(), counted(self.rows.len(), "line"));
            ui.add_space(GRID);
            ui.weak(match self.search.trim() {
                "" => all,
                _ => format!("{count} of {all}"),
            });
        });
        let found = self.found.as_ref().map_or(&[][..], |(_, found)| found);
        if found.is_empty() {
            let text = "No line, owner or speaker has those words. Try fewer.";
            return empty_ui(ui, ICON_SEARCH, text, |_| {});
        }
        let (width, quiet) = (ui.available_width(), tokens(ui).quiet);
        let title = |text| {
            let font = dungeon_stage::bold(theme::SMALL_SIZE);
            RichText::new(text).font(font).color(quiet)
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.horizontal_top(|ui| {
            cells_ui(ui, width, |index| title(COLUMNS[index].title));
            cell_ui(ui, 10.0 * GRID, title("Text"));
        });
        let scroll = ScrollArea::vertical()
            .id_salt(&self.search)
            .auto_shrink(false);
        scroll.show_rows(ui, ROW_HEIGHT, found.len(), |ui, shown| {
            for index in shown {
                let row = &self.rows[found[index]];
                let stripe = ui.painter().add(Shape::Noop);
                let id = (&row.line.subject, found[index]);
                let drawn = ui.push_id(id, |ui| ui.horizontal_top(|ui| row.ui(ui, bench, width)));
                if index % 2 == 1 {
                    let fill = ui.visuals().faint_bg_color;
                    let shape = Shape::rect_filled(drawn.response.rect, theme::RADIUS, fill);
                    ui.painter().set(stripe, shape);
                }
            }
        });
    }

    fn update(&mut self, content: &Content) {
        if (self.known.as_ref()).is_some_and(|known| known.shares_traits_with(content)) {
            return;
        }
        self.known = Some(content.clone());
        let lines = content.lines().into_iter();
        let rows: Vec<_> = lines.map(|line| Row::new(content, line)).collect();
        // A line stays listed while it is reworded, even if the search would no longer find it.
        let old = self.rows.iter().map(|row| &row.cells);
        if !rows.iter().map(|row| &row.cells).eq(old) {
            self.found = None;
        }
        self.rows = rows;
    }

    /// Gives how many rows the search finds.
    fn find(&mut self) -> usize {
        self.found.take_if(|(search, _)| *search != self.search);
        let (_, found) = self.found.get_or_insert_with(|| {
            let is_found = |index: &usize| {
                let Row { line, cells } = &self.rows[*index];
                self.search.is_empty()
                    || matches_search(&format!("{} {}", cells.join(" "), line.text), &self.search)
            };
            let found = (0..self.rows.len()).filter(is_found).collect();
            (self.search.clone(), found)
        });
        found.len()
    }
}
