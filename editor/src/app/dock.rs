//! How the docked panels and their tabs are drawn.

use egui::style::ScrollAnimation;
use egui::{
    Align2, Color32, CornerRadius, FontId, Id, Rect, Response, Role, Sense, Stroke, Style, Ui,
    UiBuilder, Visuals, WidgetInfo, WidgetText, vec2,
};
use egui_material_icons::icons::{ICON_CLOSE, ICON_CLOSE_FULLSCREEN, ICON_OPEN_IN_FULL};
use egui_tiles::{
    Behavior, EditAction, ResizeState, SimplificationOptions, TabState, TileId, Tiles, UiResponse,
};

use super::features::{Badge, Features};
use crate::theme::{self, GRID, Tokens, tokens};
use crate::widgets::icon_button;
use crate::workbench::{DockLayout, Pane, PaneStyle, Workbench};

/// The side of the cross that closes a tab.
const CROSS: f32 = 4.0 * GRID;
/// The room on either side of a title. With more, the bottom tabs would not fit a window 1280 wide.
const PADDING: f32 = 2.25 * GRID;

struct Dock<'a, 'b> {
    tokens: &'static Tokens,
    features: &'a mut Features,
    bench: &'a mut Workbench<'b>,
    enlarged: &'a mut Option<Pane>,
    has_changed: &'a mut bool,
    /// The pane whose cross was clicked.
    closed: Option<Pane>,
}

impl Dock<'_, '_> {
    fn toggle_enlarged(&mut self, pane: Option<Pane>) {
        *self.enlarged = pane.filter(|_| self.enlarged.is_none());
    }

    fn cross_ui(&mut self, ui: &Ui, tab: &Response, pane: Pane) {
        let centre = tab.rect.right_center() - vec2(GRID + CROSS / 2.0, 0.0);
        let rect = Rect::from_center_size(centre, vec2(CROSS, CROSS));
        let label = format!("Close the {pane:?} tab");
        let response = ui.interact(rect, tab.id.with("close"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        if response.hovered() || response.has_focus() {
            ui.painter()
                .rect_filled(rect, theme::RADIUS, self.tokens.hovered);
        }
        ui.painter().text(
            centre,
            Align2::CENTER_CENTER,
            ICON_CLOSE.codepoint,
            FontId::new(theme::BODY_SIZE, ICON_CLOSE.font_family()),
            self.tokens.quiet,
        );
        if response.on_hover_text(label).clicked() || tab.middle_clicked() {
            self.closed = Some(pane);
        }
    }
}

impl Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _tile: TileId, pane: &mut Pane) -> UiResponse {
        let rounding = CornerRadius {
            nw: 0,
            ..CornerRadius::same(theme::RADIUS)
        };
        ui.shrink_clip_rect(ui.max_rect());
        // Only its ends are round, and the rest is filled in the cheaper way.
        let (painter, whole) = (ui.painter(), ui.max_rect());
        let radius = f32::from(theme::RADIUS);
        let end = (2.0 * radius + 2.0).min(whole.height());
        for end in [
            whole.with_max_y(whole.top() + end),
            whole.with_min_y(whole.bottom() - end),
        ] {
            painter.rect_filled(end, rounding, self.tokens.panel);
        }
        let middle = whole.shrink2(vec2(0.0, radius));
        painter.add(dungeon_stage::fills::solid(
            painter,
            middle,
            self.tokens.panel,
        ));
        let margin = if pane.row().style == PaneStyle::Canvas {
            0.0
        } else {
            GRID
        };
        ui.scope_builder(
            UiBuilder::new()
                .id_salt(*pane)
                .max_rect(ui.max_rect().shrink(margin)),
            |ui| {
                self.features.pane_ui(*pane, ui, self.bench);
            },
        );
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        format!("{pane:?}").into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let tokens = self.tokens;
        let title = self.tab_title_for_tile(tiles, tile).text().to_owned();
        let pane = tiles.get_pane(&tile).copied();
        let Badge {
            count: badge_count,
            is_error,
        } = pane
            .map(|pane| self.features.badge(pane, self.bench))
            .unwrap_or_default();
        let galley = ui.painter().layout_no_wrap(
            title.clone(),
            FontId::proportional(theme::BODY_SIZE),
            Color32::PLACEHOLDER,
        );
        let count = ui.painter().layout_no_wrap(
            badge_count.to_string(),
            dungeon_stage::bold(theme::SMALL_SIZE),
            tokens.panel,
        );
        let badge = vec2(count.size().x + 2.5 * GRID, 4.0 * GRID);
        let closable = pane.filter(|pane| pane.is_on_demand());
        let width = galley.size().x
            + closable.map_or(0.0, |_| CROSS)
            + 2.0 * PADDING
            + if badge_count == 0 {
                0.0
            } else {
                badge.x + GRID
            };
        let (_, rect) = ui.allocate_space(vec2(width, ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::selected(Role::Tab, true, state.active, format!("{title} panel"))
        });
        // It comes into view when it is chosen, and again when its bar changes width.
        let now = state.active.then(|| ui.clip_rect().width());
        let before = ui
            .data_mut(|data| std::mem::replace(data.get_temp_mut_or(id.with("active"), None), now));
        if state.active && now != before {
            // With room for the arrows, which lie over the ends of the bar.
            let wanted = rect.expand2(vec2(6.0 * GRID, 0.0));
            ui.scroll_to_rect_animation(wanted, None, ScrollAnimation::none());
        }
        if response.double_clicked() {
            self.toggle_enlarged(pane);
        }
        if state.is_being_dragged {
            return response;
        }

        let painter = ui.painter();
        if state.active {
            painter.rect_filled(
                rect,
                CornerRadius {
                    sw: 0,
                    se: 0,
                    ..CornerRadius::same(theme::RADIUS)
                },
                tokens.panel,
            );
        }
        let text = Align2::LEFT_CENTER
            .align_size_within_rect(galley.size(), rect.shrink2(vec2(PADDING, 0.0)));
        painter.galley(
            text.min,
            galley,
            if state.active || response.hovered() || response.has_focus() {
                tokens.text
            } else {
                tokens.quiet
            },
        );
        if badge_count > 0 {
            let badge = Rect::from_min_size(
                text.right_center() + vec2(1.5 * GRID, -badge.y / 2.0),
                badge,
            );
            painter.rect_filled(
                badge,
                badge.height() / 2.0,
                if is_error {
                    tokens.danger
                } else {
                    tokens.accent_text
                },
            );
            painter.galley(badge.center() - count.size() / 2.0, count, tokens.panel);
        }
        if let Some(pane) = closable {
            self.cross_ui(ui, &response, pane);
        }
        response
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _tile: TileId,
        tabs: &egui_tiles::Tabs,
        _scroll_offset: &mut f32,
    ) {
        if let Some(pane) = tabs.active.and_then(|active| tiles.get_pane(&active)) {
            let way = match self.enlarged {
                Some(_) => Some((ICON_CLOSE_FULLSCREEN, "Bring the other panels back")),
                None => (pane.row().style != PaneStyle::Compact)
                    .then_some((ICON_OPEN_IN_FULL, "Enlarge this panel")),
            };
            if let Some((icon, label)) = way
                && icon_button(ui, icon, label, false).clicked()
            {
                self.toggle_enlarged(Some(*pane));
            }
            self.features.tab_bar_ui(*pane, ui, self.bench);
        }
    }

    fn tab_bar_height(&self, _style: &Style) -> f32 {
        theme::TAB_HEIGHT
    }

    fn gap_width(&self, _style: &Style) -> f32 {
        GRID
    }

    fn min_size(&self) -> f32 {
        20.0 * GRID
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions {
            all_panes_must_have_tabs: true,
            ..Default::default()
        }
    }

    fn resize_stroke(&self, _style: &Style, state: ResizeState) -> Stroke {
        if state == ResizeState::Idle {
            Stroke::NONE
        } else {
            Stroke::new(2.0, self.tokens.accent)
        }
    }

    fn tab_bar_color(&self, _visuals: &Visuals) -> Color32 {
        self.tokens.frame
    }

    fn tab_bar_hline_stroke(&self, _visuals: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn cycle_tabs_with_keyboard(&self) -> bool {
        !self.features.playtest.is_playing()
    }

    fn on_edit(&mut self, _action: EditAction) {
        *self.has_changed = true;
    }
}

pub(super) fn dock_ui(
    layout: &mut DockLayout,
    ui: &mut Ui,
    features: &mut Features,
    bench: &mut Workbench<'_>,
) {
    // They are hidden only while it is drawn, since the tree is what is remembered.
    let aside = layout.set_aside();
    for tile in &aside {
        layout.tree.set_visible(*tile, false);
    }
    let mut dock = Dock {
        tokens: tokens(ui),
        features,
        bench,
        enlarged: &mut layout.enlarged,
        has_changed: &mut layout.has_changed,
        closed: None,
    };
    let rect = ui.max_rect().shrink2(vec2(GRID, 0.0));
    ui.scope_builder(UiBuilder::new().max_rect(rect), |ui| {
        ui.name_inputs("Resize panels", |ui| layout.tree.ui(&mut dock, ui))
    });
    let closed = dock.closed;
    for tile in aside {
        layout.tree.set_visible(tile, true);
    }
    if let Some(pane) = closed {
        layout.close(pane);
        ui.request_repaint();
    }
}
