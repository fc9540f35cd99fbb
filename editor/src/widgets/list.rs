//! Rows, headings and the words for an empty panel.

use dungeon_content::{Animation, Subject, fold};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, FontId, Rect, Response, RichText, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;

use super::paint_animation;
use crate::requests::Workbench;
use crate::theme::{self, GRID, tokens};

pub(crate) struct ListRow<'a> {
    pub(crate) leading: RowIcon<'a>,
    pub(crate) label: &'a str,
    /// Quieter, at the right.
    pub(crate) detail: &'a str,
    pub(crate) is_selected: bool,
}

/// What stands before a row's label.
pub(crate) enum RowIcon<'a> {
    None,
    Icon(MaterialIcon),
    Mark(MaterialIcon, egui::Color32),
    /// The whole row is then in the colour of danger.
    Alarm(MaterialIcon),
    Sprite(&'a Animation),
}

impl ListRow<'_> {
    /// Fills the width that is left, [`theme::ROW_HEIGHT`] high.
    pub(crate) fn ui(self, ui: &mut Ui, bench: &mut Workbench<'_>) -> Response {
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), theme::ROW_HEIGHT),
            Sense::click_and_drag(),
        );
        response.widget_info(|| {
            WidgetInfo::selected(Role::Button, ui.is_enabled(), self.is_selected, self.label)
        });
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let (tokens, painter) = (tokens(ui), ui.painter());
        if self.is_selected || response.hovered() || response.has_focus() {
            painter.rect_filled(
                rect,
                theme::RADIUS,
                if self.is_selected {
                    tokens.selected
                } else {
                    tokens.raised
                },
            );
        }
        let (color, detail_color) = match self.leading {
            RowIcon::Alarm(_) => (tokens.danger, tokens.danger),
            _ if self.is_selected => (tokens.accent_text, tokens.quiet),
            _ => (tokens.text, tokens.quiet),
        };
        let leading = Rect::from_center_size(
            rect.left_center() + vec2(3.5 * GRID, 0.0),
            Vec2::splat(5.0 * GRID),
        );
        let icon = |icon: MaterialIcon, color| {
            painter.text(
                leading.center(),
                Align2::CENTER_CENTER,
                icon.codepoint,
                FontId::new(theme::ICON_SIZE - 1.0, icon.font_family()),
                color,
            );
        };
        match self.leading {
            RowIcon::None => {}
            RowIcon::Mark(glyph, color) => icon(glyph, color),
            RowIcon::Alarm(glyph) => icon(glyph, color),
            RowIcon::Icon(glyph) => icon(
                glyph,
                if self.is_selected {
                    color
                } else {
                    tokens.quiet
                },
            ),
            RowIcon::Sprite(animation) => paint_animation(ui, bench, animation, leading),
        }
        let left = if matches!(self.leading, RowIcon::None) {
            rect.left() + 2.0 * GRID
        } else {
            leading.right() + 1.5 * GRID
        };
        let room = rect.right() - 2.0 * GRID - left;
        let line = |text: &str, size, color, width: f32| {
            let mut job = LayoutJob::simple_singleline(
                text.replace('\n', " "),
                FontId::proportional(size),
                color,
            );
            job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
            painter.layout_job(job)
        };
        let wanted = line(self.detail, theme::SMALL_SIZE, tokens.quiet, room)
            .size()
            .x;
        let label = line(
            self.label,
            theme::BODY_SIZE,
            color,
            room - wanted.min(room * 0.3),
        );
        let detail = line(
            self.detail,
            theme::SMALL_SIZE,
            detail_color,
            room - label.size().x - GRID,
        );
        let is_cut = label.elided || detail.elided;
        painter.galley(
            pos2(
                left + room - detail.size().x,
                rect.center().y - detail.size().y / 2.0,
            ),
            detail,
            tokens.quiet,
        );
        painter.galley(
            pos2(left, rect.center().y - label.size().y / 2.0),
            label,
            color,
        );
        if is_cut {
            response.on_hover_text(format!("{}\n{}", self.label, self.detail).trim_end())
        } else {
            response
        }
    }
}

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

/// Whether every word of `search` is in `text`.
pub(crate) fn matches_search(text: &str, search: &str) -> bool {
    search.is_empty() || {
        let text = fold(text);
        fold(search)
            .split_whitespace()
            .all(|word| text.contains(word))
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
