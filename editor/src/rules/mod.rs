//! Rules as nested blocks. Every block is drawn from the table of verbs, and edits the JSON that it was read from.

mod block;
mod compact;
mod dialogue;
mod drag;
mod field_rows;
mod fields;
mod flags;
mod folding;
mod marks;
mod menu;
mod owners;
mod pane;
mod picker;
mod preview;
mod spot;
mod summary;

use dungeon_content::Subject;
use dungeon_content::rules::{Address, BlockKind, Level, ListAddress, Unreachable};
use egui::{Align, Layout, Ui, vec2};
use serde_json::Value as Json;

pub(crate) use compact::rules_ui;
pub(crate) use dialogue::DialogueTable;
pub(crate) use flags::FlagList;
pub(crate) use menu::take_pasted_block;
pub(crate) use pane::RulesPanel;

use crate::theme::{GRID, ROW_HEIGHT};
use crate::workbench::{Workbench, own_rules};
use drag::drop_ui;
use folding::FoldAll;

/// From this width on, blocks are indented and lined up.
const WIDE: f32 = 100.0 * GRID;

/// One block, and where it is.
#[derive(Clone, Copy)]
struct Block<'a> {
    subject: &'a Subject,
    address: &'a Address,
    json: &'a Json,
    view: View,
}

/// How one panel draws a subject's blocks.
#[derive(Clone, Copy)]
struct View {
    is_wide: bool,
    /// With more rules than this, they start folded.
    most_unfolded: usize,
    fold_all: Option<FoldAll>,
}

fn as_list(blocks: Option<&Json>) -> &[Json] {
    blocks.and_then(Json::as_array).map_or(&[], Vec::as_slice)
}

/// What the editor calls a kind of block.
fn name_of(kind: BlockKind) -> &'static str {
    if kind == BlockKind::Text {
        "Choice"
    } else {
        kind.name()
    }
}

/// Draws a subject's own rules, to be edited.
fn own_rules_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subject: &Subject,
    most_unfolded: usize,
    fold_all: Option<FoldAll>,
) {
    let view = View {
        is_wide: ui.available_width() >= WIDE,
        most_unfolded,
        fold_all,
    };
    let rules = as_list(own_rules(bench.content, subject));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(GRID / 2.0, GRID / 2.0);
        list_ui(ui, bench, subject, &ListAddress::default(), rules, view);
    });
}

fn list_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subject: &Subject,
    list: &ListAddress,
    blocks: &[Json],
    view: View,
) {
    let unreachable = match list.level() {
        Level::Rules => Unreachable::among(subject, blocks, bench.content.format()),
        Level::Actions | Level::Choices => Vec::new(),
    };
    let keys = folding::lasting_keys(ui, bench.document.change_count(), blocks);
    let mut tops = Vec::new();
    for (index, (json, key)) in blocks.iter().zip(keys).enumerate() {
        let block = Block {
            subject,
            address: &list.at(index),
            json,
            view,
        };
        let unreachable = unreachable.get(index).copied().flatten();
        let drawn = ui.push_id(key, |ui| block.ui(ui, bench, blocks.len(), unreachable));
        tops.push(drawn.response.rect);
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
