//! Scrolling lists, their headings, and the words for an empty panel.

use std::ops::Range;

use dungeon_content::assets::Asset;
use dungeon_content::{Subject, fold};
use egui::{Align2, Rect, RichText, Sense, Ui, vec2};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

use crate::theme::{self, GRID, ROW_HEIGHT, tokens};

/// The heading of a part of a list, as high as a row.
pub(crate) fn heading_ui(ui: &mut Ui, text: &str) {
    let (rect, _) = ui.allocate_exact_size(
        vec2(ui.available_width(), theme::ROW_HEIGHT),
        Sense::hover(),
    );
    let at = rect.left_center() + vec2(GRID, GRID / 2.0);
    ui.painter().text(
        at,
        Align2::LEFT_CENTER,
        text,
        dungeon_stage::bold(theme::SMALL_SIZE),
        tokens(ui).quiet,
    );
}

/// Says what to do next, in the middle of a panel that has nothing to show. `actions` adds buttons below.
pub(crate) fn empty_ui(ui: &mut Ui, icon: MaterialIcon, text: &str, actions: impl FnOnce(&mut Ui)) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() / 2.0 - 14.0 * GRID).max(0.0));
        ui.label(
            icon.rich_text()
                .size(1.6 * theme::ICON_SIZE)
                .color(tokens(ui).quiet),
        );
        ui.label(RichText::new(text).color(tokens(ui).quiet));
        ui.add_space(GRID);
        actions(ui);
    });
}

/// The words of other editors, each with the start of ours for the same thing.
const USUAL_WORDS: [(&str, &str); 4] = [
    ("dark", "light theme"),
    ("templates", "granter"),
    ("settings", "condition"),
    ("items", "abilit"),
];

/// Whether every word of `search` is in `text`, or is the usual word for something that is.
pub(crate) fn matches_search(text: &str, search: &str) -> bool {
    if search.is_empty() {
        return true;
    }
    let text = fold(text);
    let stands_for_ours = |word: &str| {
        word.len() > 3
            && USUAL_WORDS
                .iter()
                .any(|(usual, ours)| usual.starts_with(word) && text.contains(ours))
    };
    fold(search)
        .split_whitespace()
        .all(|word| text.contains(word) || stands_for_ours(word))
}

pub(crate) fn asset_icon(kind: Asset) -> MaterialIcon {
    match kind {
        Asset::Picture => ICON_IMAGE,
        Asset::Font => ICON_TEXT_FIELDS,
    }
}

pub(crate) fn subject_icon(subject: &Subject) -> MaterialIcon {
    match subject {
        Subject::Actor(_) => ICON_PERSON,
        Subject::Ability(_) => ICON_SWORDS,
        Subject::Tile(_) => ICON_GRID_VIEW,
        Subject::Map(_) => ICON_MAP,
        Subject::Layer(..) => ICON_LAYERS,
        Subject::Type(_) => ICON_CATEGORY,
        Subject::Conditions(_) => ICON_TUNE,
        Subject::Settings => ICON_CASTLE,
        Subject::File(path) if path.as_str().to_lowercase().starts_with("sounds/") => {
            ICON_MUSIC_NOTE
        }
        Subject::File(path) if let Some((kind, _)) = Asset::at(path) => asset_icon(kind),
        Subject::File(_) => ICON_DESCRIPTION,
    }
}

/// An icon, and text that wraps beside it.
pub(crate) fn line_ui(
    ui: &mut Ui,
    icon: MaterialIcon,
    color: egui::Color32,
    text: impl Into<egui::WidgetText>,
) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = GRID;
        ui.label(icon.rich_text().size(theme::ICON_SIZE - 1.0).color(color));
        ui.add(egui::Label::new(text).wrap());
    });
}

/// A scrolling list of `count` rows, of which only those in view are made.
pub(crate) fn rows_ui(ui: &mut Ui, count: usize, row_ui: impl FnMut(&mut Ui, usize)) {
    following_rows_ui(ui, count, None, row_ui);
}

/// Works like [`rows_ui`]. Whenever `followed` becomes other rows, or the list is resized, it scrolls to as many of them as fit.
pub(crate) fn following_rows_ui(
    ui: &mut Ui,
    count: usize,
    followed: Option<Range<usize>>,
    mut row_ui: impl FnMut(&mut Ui, usize),
) {
    let (id, height) = (ui.make_persistent_id("followed row"), ui.available_height());
    let first = followed.as_ref().map(|rows| (rows.start, height as u32));
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, None), first));
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            if let Some(followed) = followed.filter(|_| before != first) {
                let down = (followed.start as f32 - rows.start as f32) * ROW_HEIGHT;
                let size = vec2(1.0, (followed.len() as f32 * ROW_HEIGHT).min(height));
                let place = Rect::from_min_size(ui.max_rect().min + vec2(0.0, down), size);
                let align = (!ui.clip_rect().intersects(place)).then_some(egui::Align::Center);
                ui.scroll_to_rect_animation(place, align, egui::style::ScrollAnimation::none());
            }
            for index in rows {
                ui.push_id(index, |ui| row_ui(ui, index));
            }
        });
}
