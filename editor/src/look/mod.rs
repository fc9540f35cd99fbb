//! The Look tab: the game's pictures, font, colours, words and switches, beside previews that follow every edit.

mod assets;
mod presets;
mod previews;

use dungeon_content::Subject;
use dungeon_content::conditions::{look, words};
use dungeon_content::property::{Key, Kind, Meaning, Property, game, map};
use egui::{Align, Layout, ScrollArea, Ui, UiBuilder};

pub(crate) use assets::asset_ui;

use crate::sheet::rows_ui;
use crate::theme::GRID;
use crate::widgets::{group_ui, heading_ui};
use crate::workbench::Workbench;

/// The least and the most that the form takes.
const FORM_WIDTHS: (f32, f32) = (70.0 * GRID, 90.0 * GRID);

#[derive(Default)]
pub(crate) struct LookPanel {
    previews: previews::Previews,
}

impl LookPanel {
    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        "Look: what players see round the game. The arrow beside a value resets it, and its name has a tooltip."
            .clone_into(&mut bench.status.hint);
        let whole = ui.available_rect_before_wrap();
        let width = (whole.width() * 0.3).clamp(FORM_WIDTHS.0, FORM_WIDTHS.1);
        let (form, rest) = whole.split_left_right_at_x(whole.left() + width.min(whole.width()));
        let part = |name, rect| {
            let builder = UiBuilder::new().id_salt(name).max_rect(rect);
            builder.layout(Layout::top_down(Align::Min))
        };
        ScrollArea::vertical().auto_shrink(false).show(
            &mut ui.new_child(part("form", form)),
            |ui| {
                ui.set_max_width(ui.available_width() - GRID);
                form_ui(ui, bench);
            },
        );
        let rest = rest.with_min_x(rest.left() + 2.0 * GRID);
        if rest.width() > 30.0 * GRID {
            self.previews
                .ui(&mut ui.new_child(part("previews", rest)), bench);
        }
    }
}

fn row(key: &'static Key<String>) -> &'static Property {
    key
}

fn is_color(property: &Property) -> bool {
    matches!(property.meaning(), Some(Meaning::Color(_)))
}

fn form_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let own = Subject::Conditions(look::FRAME.group.to_owned());
    presets::ui(ui, bench);
    group_ui(ui, "Title", true, |ui| {
        let keys = [
            &game::TITLE,
            &game::TITLE_PICTURE,
            &game::ICON,
            &game::AUTHOR,
            &game::VERSION,
            &game::CREDITS,
        ];
        rows_ui(ui, bench, &Subject::Settings, keys.map(row));
        rows_ui(ui, bench, &own, [row(&look::TITLE_MENU), &look::SHOW_TITLE]);
    });
    group_ui(ui, "Font and panels", true, |ui| {
        rows_ui(ui, bench, &Subject::Settings, [row(&game::FONT)]);
        rows_ui(ui, bench, &own, [row(&look::FRAME), &look::ROUNDNESS]);
    });
    group_ui(ui, "Colours", false, |ui| {
        rows_ui(
            ui,
            bench,
            &own,
            look::ALL.iter().filter(|own| is_color(own)),
        );
    });
    group_ui(ui, "Battles", false, |ui| {
        rows_ui(ui, bench, &own, [row(&look::BATTLE_PICTURE)]);
        if let Some(name) = bench.selection.map.clone() {
            heading_ui(ui, &format!("Only on {name}"));
            rows_ui(ui, bench, &Subject::Map(name), [row(&map::BATTLE_PICTURE)]);
        }
    });
    group_ui(ui, "Words", false, |ui| {
        let subject = Subject::Conditions(words::CURRENCY.group.to_owned());
        rows_ui(ui, bench, &subject, words::ALL);
    });
    group_ui(ui, "Parts of the HUD", false, |ui| {
        let is_part = |own: &&Property| {
            matches!(own.kind, Kind::Flag(_)) && own.name != look::SHOW_TITLE.name
        };
        rows_ui(ui, bench, &own, look::ALL.iter().filter(is_part));
    });
    group_ui(ui, "Pictures and fonts", false, |ui| {
        assets::list_ui(ui, bench)
    });
}
