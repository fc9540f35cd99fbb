//! The rows of the Languages panel. They are those of an updated catalogue, whether or not its file is up to date.

use dungeon_content::language::{LanguageCode, Message, Progress, SourceText, Status};
use dungeon_content::{Content, Problem};
use egui::{Align, Button, Label, Layout, Rect, RichText, ScrollArea, Sense, Shape, Ui, vec2};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::{ICON_ARROW_FORWARD, ICON_CHECK, ICON_DONE_ALL, ICON_SEARCH};

use crate::theme::{self, GRID, ROW_HEIGHT, tokens};
use crate::widgets::{empty_ui, matches_search, shortened};
use crate::workbench::{TextField, Workbench};

/// A text or a translation, with a small line below it.
const TALL_ROW: f32 = ROW_HEIGHT + 5.0 * GRID;

#[derive(Default)]
pub(super) struct Table {
    /// What the rest was read from.
    known: Option<(Content, LanguageCode)>,
    rows: Vec<Row>,
    pub(super) progress: Progress,
    pub(super) is_file_behind: bool,
    pub(super) problem: Option<Box<Problem>>,
    /// The rows that this filter and search found. One stays listed when it has just been translated.
    found: Option<(Option<Status>, String, Vec<usize>)>,
}

struct Row {
    source: SourceText,
    message: Message,
}

impl Table {
    pub(super) fn follow(&mut self, content: &Content, code: &LanguageCode) {
        let known = self.known.as_ref().filter(|(_, known)| known == code);
        if known.is_some_and(|(known, _)| known.plays_like(content)) {
            return;
        }
        let mut new = Self {
            known: Some((content.clone(), code.clone())),
            ..Self::default()
        };
        match content.updated_catalogue(code) {
            Ok(catalogue) => {
                let file = content
                    .catalogue_path(code)
                    .and_then(|path| content.catalogue(path)?.ok());
                new.is_file_behind =
                    file.is_some_and(|file| file.to_bytes() != catalogue.to_bytes());
                new.progress = catalogue.progress();
                let pairs = content
                    .source_texts(code)
                    .into_iter()
                    .zip(catalogue.messages().cloned());
                new.rows = pairs
                    .map(|(source, message)| Row { source, message })
                    .collect();
            }
            Err(problem) => new.problem = Some(problem),
        }
        let [old_texts, texts] =
            [&*self, &new].map(|table| table.rows.iter().map(|row| &row.source.text));
        if known.is_some() && old_texts.eq(texts) {
            new.found = self.found.take();
        }
        *self = new;
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        code: &LanguageCode,
        filter: Option<Status>,
        search: &str,
    ) {
        self.found
            .take_if(|found| (found.0, found.1.as_str()) != (filter, search));
        let (.., found) = self.found.get_or_insert_with(|| {
            let found =
                (0..self.rows.len()).filter(|index| self.rows[*index].is_found(filter, search));
            (filter, search.to_owned(), found.collect())
        });
        if found.is_empty() {
            let (icon, text) = match filter.filter(|_| search.is_empty()) {
                Some(Status::Changed) => (
                    ICON_DONE_ALL,
                    "No text has changed since it was translated.",
                ),
                Some(_) => (ICON_DONE_ALL, "Every text has a translation."),
                None => (
                    ICON_SEARCH,
                    "No text, translation or place has those words. Try fewer.",
                ),
            };
            return empty_ui(ui, icon, text, |_| {});
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical().id_salt((filter.map(|own| own as u8), search));
        scroll
            .auto_shrink(false)
            .show_rows(ui, TALL_ROW, found.len(), |ui, shown| {
                let top = ui.cursor().top();
                // One more, so that Tab has a field to go on to.
                for (index, row) in found
                    .iter()
                    .enumerate()
                    .take(shown.end + 1)
                    .skip(shown.start)
                {
                    let row = &self.rows[*row];
                    let stripe = ui.painter().add(Shape::Noop);
                    let id = (code.as_str(), &row.source.text);
                    let drawn =
                        ui.push_id(id, |ui| ui.horizontal_top(|ui| row.ui(ui, bench, code)));
                    // The row that had the keyboard may still be tall, so this one is not yet where it will be.
                    if drawn.inner.inner {
                        let y = top + (index - shown.start) as f32 * TALL_ROW;
                        let place = Rect::from_x_y_ranges(
                            ui.max_rect().x_range(),
                            y - TALL_ROW..=y + 2.0 * TALL_ROW,
                        );
                        ui.scroll_to_rect(place, None);
                    }
                    if index % 2 == 1 {
                        let fill = ui.visuals().faint_bg_color;
                        (ui.painter()).set(
                            stripe,
                            Shape::rect_filled(drawn.response.rect, theme::RADIUS, fill),
                        );
                    }
                }
            });
    }
}

impl Row {
    fn is_found(&self, filter: Option<Status>, search: &str) -> bool {
        let texts = || [&self.source.text, self.message.translation(), &self.place()].join(" ");
        filter.is_none_or(|status| status == self.message.status())
            && (search.is_empty() || matches_search(&texts(), search))
    }

    fn place(&self) -> String {
        let speaker = self
            .source
            .speakers
            .first()
            .map(|name| format!("Said by {name}"));
        let parts: Vec<_> = speaker
            .iter()
            .chain(self.source.places.first())
            .cloned()
            .collect();
        parts.join("  ·  ")
    }

    /// Says whether its field has just gained the keyboard.
    fn ui(&self, ui: &mut Ui, bench: &mut Workbench<'_>, code: &LanguageCode) -> bool {
        let mut is_entered = false;
        let (text, message, tokens) = (&self.source.text, &self.message, tokens(ui));
        let brief = shortened(&text.replace('\n', " "), 40);
        let size = vec2(
            (ui.available_width() / 2.0 - ROW_HEIGHT - 3.0 * GRID).max(GRID),
            TALL_ROW,
        );
        let field_id = ui.make_persistent_id("has the keyboard");
        let note_ui = |ui: &mut Ui, note: String, color| {
            ui.add(Label::new(RichText::new(note).size(theme::SMALL_SIZE).color(color)).truncate());
        };
        let translate = |code: LanguageCode, source: String| {
            move |own: &str, transaction: &mut dungeon_content::Transaction<'_>| {
                transaction.update_catalogue(&code, |catalogue| catalogue.translate(&source, own))
            }
        };
        ui.add_space(GRID);
        ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
            ui.set_min_size(size);
            ui.add_space(1.5 * GRID);
            // All of the text shows while it is being translated.
            let is_open = ui.data(|data| data.get_temp(field_id)) == Some(true);
            let label = Label::new(text.replace('\n', if is_open { "\n" } else { " ↵ " }));
            ui.add(if is_open {
                label.wrap()
            } else {
                label.truncate()
            });
            note_ui(ui, self.place(), tokens.quiet);
        });
        ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
            ui.set_min_size(size);
            ui.add_space(GRID);
            let (label, fault) = (format!("Translation of {brief}"), message.fault());
            let field = TextField::new(&label, message.translation()).hint("Not translated");
            let field = field
                .marked_wrong(fault.is_some())
                .dimmed(message.status() == Status::Changed);
            let translate = translate(code.clone(), text.clone());
            let response = (field.brief_prose()).ui(ui, bench, move |own, transaction, _| {
                translate(own, transaction)
            });
            is_entered = response.gained_focus();
            let has_focus = response.has_focus();
            ui.data_mut(|data| data.insert_temp(field_id, has_focus));
            if let Some(fault) = fault {
                note_ui(ui, format!("It {fault}"), tokens.danger);
            } else if message.status() == Status::Changed {
                let was = message
                    .earlier_source()
                    .map(|text| format!(". It was: {text}"));
                note_ui(
                    ui,
                    format!("The text has changed{}", was.unwrap_or_default()),
                    tokens.accent_text,
                );
            }
        });
        // These take no focus, so that Tab goes from one translation to the next.
        let button_ui = |ui: &mut Ui, icon: MaterialIcon, label: String| {
            let button = Button::selectable(false, icon.rich_text().size(theme::ICON_SIZE));
            let response = ui.add(button.sense(Sense::CLICK).small());
            response
                .accessible_name(&label)
                .on_hover_text(&label)
                .clicked()
        };
        if let Some((subject, place)) = &self.source.origin
            && button_ui(ui, ICON_ARROW_FORWARD, format!("Go to {brief}"))
        {
            bench.reveal_at(subject, place);
        }
        if message.status() == Status::Changed
            && button_ui(ui, ICON_CHECK, format!("Keep the translation of {brief}"))
        {
            let (translate, own) = (
                translate(code.clone(), text.clone()),
                message.translation().to_owned(),
            );
            bench.edit("Keep a translation", move |transaction, _| {
                translate(&own, transaction)
            });
        }
        ui.allocate_space(vec2(ui.available_width().max(0.0), 0.0));
        is_entered
    }
}
