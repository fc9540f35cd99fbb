//! Questions and pickers that take over the window until they are answered. Esc closes any of them.

mod ask;
mod block;
mod cell;
mod changes;
mod compare;
mod export;
mod export_game;
mod gallery;
mod help;
mod import;
mod palette;
mod path;
mod picker;
mod play_from;
mod player_build;
mod preview;
mod prompt;
mod publish;
mod published;
mod resize;
mod sign_in;
mod slots;
mod sound;
mod uses;

use egui::{Align, Id, Key, Layout, Modal, Modifiers, RichText, Ui};

pub(crate) use ask::Question;
pub(crate) use block::BlockPicker;
pub(crate) use cell::CellPicker;
pub(crate) use changes::describe_difference;
pub(crate) use compare::CompareDialog;
pub(crate) use export::ExportDialog;
pub(crate) use export_game::ExportGameDialog;
pub(crate) use gallery::SpriteGallery;
pub(crate) use help::ShortcutsDialog;
pub(crate) use import::ImportDialog;
pub(crate) use palette::PaletteDialog;
use path::PathInput;
pub(crate) use picker::Picker;
pub(crate) use play_from::PlayFromDialog;
pub(crate) use preview::PreviewDialog;
use prompt::NameInput;
pub(crate) use prompt::Prompt;
pub(crate) use publish::PublishDialog;
pub(crate) use published::PublishedDialog;
pub(crate) use resize::ResizeDialog;
pub(crate) use sign_in::SignInDialog;
pub(crate) use slots::NewSlotDialog;
pub(crate) use sound::AddSoundDialog;
pub(crate) use uses::UsesDialog;

use crate::requests::Workbench;
use crate::theme::{GRID, tokens};
use crate::widgets::primary_button;

pub(crate) trait Dialog {
    fn title(&self) -> &str;

    fn width(&self) -> f32 {
        100.0 * GRID
    }

    /// Calls `ui.close()` when it is done.
    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>);
}

/// The dialogs that are open, the topmost last.
#[derive(Default)]
pub(crate) struct Dialogs {
    open: Vec<(Id, Box<dyn Dialog>)>,
    opened: u64,
}

impl Dialogs {
    pub(crate) fn open(&mut self, dialog: Box<dyn Dialog>) {
        self.opened += 1;
        self.open
            .push((Id::unique(("dialog", self.opened)), dialog));
    }

    pub(crate) fn is_any_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Shows the topmost. Those below it wait unseen.
    pub(crate) fn show(&mut self, context: &egui::Context, bench: &mut Workbench<'_>) {
        let Some((id, dialog)) = self.open.last_mut() else {
            return;
        };
        let frame = egui::Frame::window(&context.global_style());
        let response = Modal::new(*id).frame(frame).show(context, |ui| {
            ui.set_width(
                dialog
                    .width()
                    .min(context.content_rect().width() - 16.0 * GRID),
            );
            ui.spacing_mut().item_spacing.y = 2.0 * GRID;
            ui.heading(dialog.title());
            dialog.ui(ui, bench);
        });
        if response.should_close() {
            self.open.pop();
            context.request_repaint();
        }
    }
}

/// A sunken area of a fixed size.
fn inset_ui(ui: &mut Ui, size: egui::Vec2, add: impl FnOnce(&mut Ui)) {
    let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    ui.painter()
        .rect_filled(rect, crate::theme::RADIUS, tokens(ui).sunken);
    let builder = egui::UiBuilder::new()
        .max_rect(rect.shrink(2.0 * GRID))
        .layout(Layout::top_down(Align::Min));
    let mut inside = ui.new_child(builder.id_salt(ui.next_auto_id()));
    inside.shrink_clip_rect(rect);
    inside.spacing_mut().item_spacing.y = GRID;
    add(&mut inside);
}

/// The row of buttons at the foot of a dialog, laid out from the right.
fn buttons_ui<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(GRID);
    let row = egui::vec2(ui.available_width(), 7.0 * GRID);
    let add = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0 * GRID;
        ui.spacing_mut().button_padding = egui::vec2(3.0 * GRID, GRID);
        add(ui)
    };
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), add)
        .inner
}

/// Cancel and the dialog's main button, which Enter presses too. Says whether that was pressed.
fn confirm_ui(ui: &mut Ui, label: &str, is_ready: bool) -> bool {
    buttons_ui(ui, |ui| {
        let is_clicked = ui
            .add_enabled_ui(is_ready, |ui| primary_button(ui, None, label))
            .inner
            .clicked();
        let is_cancelled = ui.button("Cancel").clicked();
        let is_confirmed = is_clicked || is_ready && !is_cancelled && takes_enter(ui);
        if is_confirmed || is_cancelled {
            ui.close();
        }
        is_confirmed
    })
}

/// Opens a folder in the system's file manager.
fn show_folder_ui(ui: &mut Ui, bench: &mut Workbench<'_>, folder: &std::path::Path) {
    if ui.button("Show the folder").clicked()
        && let Err(cause) = open::that_detached(folder)
    {
        bench.refuse(format!("could not show {}: {cause}", folder.display()));
    }
}

/// An address or a path, which can be selected.
fn place_ui(ui: &mut Ui, place: &str) {
    let frame = egui::Frame::new()
        .fill(tokens(ui).sunken)
        .corner_radius(crate::theme::RADIUS);
    frame.inner_margin(2.0 * GRID).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(egui::Label::new(place).selectable(true).wrap());
    });
}

fn takes_enter(ui: &Ui) -> bool {
    !ui.is_sizing_pass() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter))
}

/// Why a dialog cannot be confirmed as it stands.
fn error_ui(ui: &mut Ui, cause: &dyn std::fmt::Display) {
    ui.label(RichText::new(sentence(cause)).color(tokens(ui).danger));
}

/// An error's text as a sentence. One that starts with a file's name keeps its spelling.
pub(crate) fn sentence(cause: &dyn std::fmt::Display) -> String {
    let mut text = cause.to_string();
    let first_word = text.split(' ').next().unwrap_or_default();
    if [
        "a",
        "an",
        "the",
        "there",
        "could",
        "it",
        "this",
        "something",
    ]
    .contains(&first_word)
    {
        text[..1].make_ascii_uppercase();
    }
    if text.ends_with(['.', '?', '!']) {
        text
    } else {
        text + "."
    }
}
