//! Rules as nested blocks. Every block is drawn from the table of verbs, and edits the JSON that it was read from.

mod block;
mod drag;
mod fields;
mod flags;
mod menu;
mod picker;
mod preview;

use dungeon_content::rules::{Address, ListAddress};
use dungeon_content::{Source, Subject, Traits};
use egui::{Align, Layout, RichText, Ui, vec2};
use serde_json::Value as Json;

pub(crate) use flags::FlagList;
pub(crate) use menu::take_pasted_block;

use crate::theme::{self, GRID, ROW_HEIGHT};
use crate::widgets::counted;
use crate::workbench::{Request, Workbench};
use drag::drop_ui;

/// One block, and where it is.
#[derive(Clone, Copy)]
struct Block<'a> {
    subject: &'a Subject,
    address: &'a Address,
    json: &'a Json,
}

pub(crate) fn rules_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subjects: &[Subject],
    traits: &Traits<'_>,
) {
    let [subject] = subjects else {
        ui.weak("Select one to edit its rules. To share rules, put them on a Granter.");
        return;
    };
    let own = traits
        .rule_lists()
        .find(|(source, _)| *source == Source::Own);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(GRID / 2.0, GRID / 2.0);
        list_ui(
            ui,
            bench,
            subject,
            &ListAddress::default(),
            own.map(|(_, rules)| rules),
        );
    });
    for (source, rules) in traits.rule_lists() {
        let (name, owner) = match source {
            Source::Granter(name) => (name, bench.content.actor_named(name).map(Subject::Actor)),
            Source::Type(name) => (name, Some(Subject::Type(name.to_owned()))),
            Source::Own | Source::Default => continue,
        };
        let text = format!(
            "Then {} from {name}",
            counted(rules.as_array().map_or(0, Vec::len), "rule")
        );
        if ui
            .link(RichText::new(text).size(theme::SMALL_SIZE + 1.0))
            .on_hover_text("Go there to change them")
            .clicked()
            && let Some(owner) = owner
        {
            bench.requests.push(Request::Reveal(owner));
        }
    }
}

fn list_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subject: &Subject,
    list: &ListAddress,
    blocks: Option<&Json>,
) {
    let blocks = blocks
        .and_then(Json::as_array)
        .map_or(&[][..], Vec::as_slice);
    let mut tops = Vec::new();
    for (index, json) in blocks.iter().enumerate() {
        let block = Block {
            subject,
            address: &list.at(index),
            json,
        };
        tops.push(
            ui.push_id(index, |ui| block.ui(ui, bench, blocks.len()))
                .response
                .rect,
        );
    }
    let end = ui
        .horizontal(|ui| menu::add_ui(ui, bench, subject, &list.at(blocks.len())))
        .response
        .rect;
    tops.push(end.with_max_x(ui.max_rect().right()));
    drop_ui(ui, bench, subject, list, &tops);
}

/// A row that is filled from the right, so that its buttons keep their place however long the rest is.
fn row_ui(ui: &mut Ui, add: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW_HEIGHT),
        Layout::right_to_left(Align::Min),
        add,
    );
}
