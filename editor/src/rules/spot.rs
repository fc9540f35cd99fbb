//! The control for a place: an actor, or a cell that is picked on the map or typed.

use dungeon_content::Position;
use dungeon_content::property::Referent;
use dungeon_content::rules::{Field, Need, Spot, field_of};
use egui::Ui;
use egui_material_icons::icons::ICON_MY_LOCATION;
use serde_json::{Value as Json, json};

use super::field_rows::caption_ui;
use super::fields::{self, LEADER_WORD, SELF_WORD, Setter};
use super::{Block, row_ui};
use crate::pickers::Picker;
use crate::sheet::reference_button;
use crate::theme::GRID;
use crate::widgets::icon_button;
use crate::workbench::{ClickMode, Command, Pane, PendingPick, Request, TextField, Workbench};

const CELL_WORD: (&str, &str) = ("a cell", "to type its X and Y");

pub(super) fn cell_of(block: Block<'_>, field: &Field) -> Option<(Option<String>, Position)> {
    match Spot::read(field_of(block.json, field.name)?).ok()? {
        Spot::Cell(map, at) => Some((map, at)),
        Spot::Actor(_) => None,
    }
}

/// `shown` is its text unless it is a cell.
pub(super) fn ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    block: Block<'_>,
    field: &'static Field,
    shown: &str,
) {
    let cell = cell_of(block, field);
    row_ui(ui, |ui| {
        pick_ui(ui, bench, block, field);
        if let Some((_, at)) = cell {
            axis_ui(ui, bench, block, field, ("Y", at.y));
            axis_ui(ui, bench, block, field, ("X", at.x));
        }
        let shown = match &cell {
            Some((map, _)) => map.as_deref().unwrap_or("the leader's map"),
            None => shown,
        };
        let tone = fields::tone(bench, block, field);
        if reference_button(ui, bench, &block.label(field), shown, None, tone).clicked() {
            choose(bench, block, field, cell.is_some());
        }
    });
}

fn pick_ui(ui: &mut Ui, bench: &mut Workbench<'_>, block: Block<'_>, field: &'static Field) {
    let is_waiting = matches!(
        &bench.selection.pending_pick,
        Some(PendingPick::RuleCell(pick))
            if (&pick.subject, &pick.address, pick.field) == (block.subject, block.address, field)
    );
    let label = format!("Pick a cell for {}", block.label(field));
    if !icon_button(ui, ICON_MY_LOCATION, &label, is_waiting).clicked() {
        return;
    }
    if is_waiting {
        return bench.requests.push(Request::Command(Command::Cancel));
    }
    let target = (block.subject.clone(), block.address.clone(), field);
    let now = cell_of(block, field);
    let mut panes = [Pane::Rules, Pane::Conditions].into_iter();
    let back = panes.find(|pane| bench.is_shown(*pane));
    // During Play, the click would go to the game.
    let edit = Command::SetClickMode(ClickMode::Edit);
    bench.requests.push(Request::Command(edit));
    bench.later(move |session| session.start_cell_pick(target, now, back));
}

fn axis_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    block: Block<'_>,
    field: &'static Field,
    (axis, value): (&'static str, i32),
) {
    let setter = Setter::new(block, field);
    let mut cell = field_of(block.json, field.name)
        .cloned()
        .unwrap_or_default();
    let label = format!("{axis} of {}", block.label(field));
    TextField::new(&label, &value.to_string())
        .width(9.0 * GRID)
        .ui(ui, bench, move |text, transaction, _| {
            let number: u16 = text
                .trim()
                .parse()
                .map_err(|_| "a cell's X and Y are whole numbers from 0".to_owned())?;
            let keys = cell.as_object_mut().into_iter().flatten();
            for (_, old) in keys.filter(|(key, _)| key.trim().eq_ignore_ascii_case(axis)) {
                *old = Json::from(number);
            }
            setter.apply(transaction, cell)
        });
    caption_ui(ui, axis, 4.5 * GRID);
}

fn choose(bench: &mut Workbench<'_>, block: Block<'_>, field: &'static Field, is_cell: bool) {
    let setter = Setter::new(block, field);
    let current = match is_cell {
        true => CELL_WORD.0.to_owned(),
        false => fields::text(block, field),
    };
    let picker = Picker::new(
        bench.content,
        Referent::Actor,
        &current,
        move |name, bench| {
            if name != CELL_WORD.0 {
                setter.set(bench, json!(name));
            } else if !is_cell {
                let map = bench.selection.map.as_deref().unwrap_or_default();
                let cell = json!({"Map": map, "X": 0, "Y": 0});
                setter.set(bench, cell);
            }
        },
    );
    let picker = picker.with_words(&[SELF_WORD, LEADER_WORD, CELL_WORD]);
    bench.open(match field.need {
        Need::Required => picker,
        Need::Usual | Need::Optional => picker.or_none(),
    });
}
