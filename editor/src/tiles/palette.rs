//! The Palette panel: which palette is shown, the brushes that were used last, and the saved stamps beside them.

use dungeon_content::{Content, Name, Size, Stamp, numbered, same_name};
use egui::{Role, Sense, Ui, UiBuilder, Vec2, WidgetInfo};
use egui_material_icons::icons::*;

use super::palette_grid::{Mode, PaletteGrid};
use super::stamps;
use crate::theme::{self, GRID, tokens};
use crate::widgets::{
    CELL_SIZE, combo_box, empty_ui, fit_cells, icon_button, labelled_button, mode_button,
    paint_chequers, paint_stamp, primary_button,
};
use crate::workbench::{Command, Prompt, Workbench};

const STAMPS_WIDTH: f32 = 2.0 * CELL_SIZE.x + 3.0 * GRID;

#[derive(Default)]
pub(crate) struct PalettePanel {
    /// The palette as it was last read, with the game and the name that it was read by.
    read: Option<(Content, Name, Option<Stamp>)>,
    grid: PaletteGrid,
}

impl PalettePanel {
    pub(crate) fn drop_drag(&mut self) {
        self.grid.drop_drag();
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let room = ui.available_rect_before_wrap();
        let (own, side) = room.split_left_right_at_x(room.right() - STAMPS_WIDTH);
        ui.painter()
            .vline(side.left() - GRID, side.y_range(), (1.0, tokens(ui).line));
        ui.scope_builder(
            UiBuilder::new()
                .max_rect(own.with_max_x(own.right() - 2.0 * GRID))
                .id_salt("palette"),
            |ui| {
                ui.shrink_clip_rect(ui.max_rect().expand(GRID));
                self.palette_ui(ui, bench);
            },
        );
        ui.scope_builder(UiBuilder::new().max_rect(side).id_salt("stamps"), |ui| {
            stamps::ui(ui, bench)
        });
    }

    fn palette_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let content = bench.content;
        let chosen = content
            .palette_names()
            .find(|name| same_name(name, &bench.selection.palette));
        let Some(name) = chosen.or(content.palette_names().next()).map(Name::nearest) else {
            return empty_ui(
                ui,
                ICON_PALETTE,
                "A sheet that is cut into tiles keeps its layout here.",
                |ui| {
                    bench.command_ui(ui, Command::Import, |ui| {
                        primary_button(ui, Some(ICON_FILE_OPEN), "Import a sheet")
                    });
                    if labelled_button(ui, ICON_ADD, "Arrange your own").clicked() {
                        self.start_new(bench);
                    }
                },
            );
        };
        ui.horizontal(|ui| self.bar_ui(ui, bench, &name));
        self.read.take_if(|(known, known_name, _)| {
            !known.shares_brushes_with(content) || *known_name != name
        });
        match self
            .read
            .get_or_insert_with(|| (content.clone(), name.clone(), content.palette(&name)))
        {
            (.., Some(palette)) => {
                _ = ui.push_id(name.as_str(), |ui| self.grid.ui(ui, bench, &name, palette))
            }
            _ => empty_ui(
                ui,
                ICON_ERROR,
                "Its file cannot be read. Problems says why.",
                |_| {},
            ),
        }
    }

    /// A new palette starts with the brush, so that it is never blank.
    fn start_new(&mut self, bench: &mut Workbench<'_>) {
        self.grid.mode = Mode::Arrange;
        let name = numbered("Palette", |name| {
            bench
                .content
                .palette_names()
                .any(|other| same_name(other, name))
        });
        bench.open(Prompt::for_edit(
            "New palette",
            "Create",
            &name,
            |entered, transaction, selection| {
                let name = entered.name()?;
                selection.palette = name.to_string();
                transaction.add_palette(&name, selection.stamp.as_ref().clone())
            },
        ));
    }

    fn bar_ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, name: &Name) {
        let names = combo_box("palette")
            .selected_text(crate::widgets::shortened(name, 16))
            .show_ui(ui, |ui| {
                for other in bench.content.palette_names() {
                    if ui.selectable_label(other == name.as_str(), other).clicked() {
                        bench.selection.palette = other.to_owned();
                    }
                }
            });
        names.response.accessible_name("Palette to show");
        egui::Popup::menu(&icon_button(ui, ICON_MORE_VERT, "More for palettes", false)).show(
            |ui| {
                if labelled_button(ui, ICON_ADD, "New palette…").clicked() {
                    self.start_new(bench);
                }
                if labelled_button(ui, ICON_EDIT, "Rename the palette…").clicked() {
                    bench.open(rename_prompt(name));
                }
                if labelled_button(ui, ICON_DELETE, "Delete the palette, and keep its tiles")
                    .clicked()
                {
                    let name = name.clone();
                    bench.edit(format!("Delete {name}"), move |transaction, _| {
                        transaction.set_palette(&name, None)
                    });
                }
            },
        );
        ui.separator();
        let has_words = ui.available_width() > 130.0 * GRID;
        for (mode, icon, label) in [
            (Mode::Pick, ICON_HIGHLIGHT_ALT, "Pick"),
            (Mode::Arrange, ICON_DASHBOARD_CUSTOMIZE, "Arrange"),
            (Mode::Blocking, ICON_BLOCK, "Paint Blocking"),
        ] {
            let button = if has_words { mode_button } else { icon_button };
            if button(ui, icon, label, self.grid.mode == mode).clicked() {
                self.grid.mode = mode;
            }
        }
        ui.separator();
        for (icon, label, steps) in [
            (ICON_ZOOM_OUT, "Smaller tiles", -1),
            (ICON_ZOOM_IN, "Larger tiles", 1),
        ] {
            if icon_button(ui, icon, label, false).clicked() {
                self.grid.zoom_by(steps);
            }
        }
        recent_ui(ui, bench);
    }
}

fn rename_prompt(old: &Name) -> Prompt {
    let owned = old.clone();
    Prompt::for_edit(
        format!("Rename {old}"),
        "Rename",
        old,
        move |entered, transaction, selection| {
            let palette = transaction
                .content()
                .palette(&owned)
                .ok_or("its file cannot be read".to_owned())?;
            selection.palette = entered.text.clone();
            transaction.set_palette(&owned, None)?;
            transaction.add_palette(&entered.name()?, palette)
        },
    )
}

fn recent_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    if !bench.selection.recent.is_empty() {
        ui.separator();
        ui.weak("Recent");
    }
    for stamp in bench.selection.recent.clone() {
        if ui.available_width() < theme::ROW_HEIGHT {
            break;
        }
        let (rect, response) =
            ui.allocate_exact_size(Vec2::splat(theme::ROW_HEIGHT), Sense::click());
        let label = match stamp.tiles() {
            [tile] if stamp.size() == Size::ONE => format!("Recent {tile}"),
            _ => format!("Recent {} stamp", stamp.size()),
        };
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        paint_chequers(ui.painter(), rect, GRID);
        paint_stamp(
            ui.painter(),
            bench.textures,
            bench.content,
            &stamp,
            fit_cells(stamp.size(), rect),
        );
        if response.hovered() || bench.selection.paints_stamp() && stamp == bench.selection.stamp {
            ui.painter().rect_stroke(
                rect,
                0.0,
                (1.5, tokens(ui).accent),
                egui::StrokeKind::Outside,
            );
        }
        if response.on_hover_text(label).clicked() {
            bench.selection.choose_stamp(bench.content, stamp);
            bench.selection.switch_to_brush();
        }
    }
}
