//! One row of a list.

use dungeon_content::Animation;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, FontId, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use egui_material_icons::MaterialIcon;

use super::art::paint_animation;
use crate::theme::{self, GRID, tokens};
use crate::workbench::Workbench;

pub(crate) struct ListRow<'a> {
    pub(crate) leading: RowIcon<'a>,
    pub(crate) label: &'a str,
    /// This is drawn in a quieter colour, at the right.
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
