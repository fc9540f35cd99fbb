//! A block in one line, for where it is folded or is only listed.

use dungeon_content::Subject;
use dungeon_content::rules::{BlockKind, Field, Level, ListAddress, Need, Spot, Takes, field_of};
use egui::Ui;
use egui_material_icons::icons::{ICON_BLOCK, ICON_BOLT};
use serde_json::Value as Json;

use super::as_list;
use crate::widgets::shortened;
use crate::workbench::{ListRow, RowIcon, Workbench};

const LONGEST_VALUE: usize = 32;
/// No row has room for more.
const MOST_BLOCKS: usize = 12;

fn value(block: &Json, field: &Field) -> Option<String> {
    let json = field_of(block, field.name).filter(|json| *json != "")?;
    let text = match (field.takes, json) {
        (Takes::Line | Takes::Remark, Json::String(text)) => {
            format!("“{}”", shortened(text, LONGEST_VALUE))
        }
        (_, Json::String(text)) => text.clone(),
        (_, Json::Number(number)) => number.to_string(),
        (Takes::Spot, _) if let Ok(Spot::Cell(map, at)) = Spot::read(json) => {
            format!("{} {at}", map.unwrap_or_default())
        }
        _ => return None,
    };
    Some(text.trim().replace('\n', " "))
}

/// Its name and its first field, such as `Give Jam`. A choice is only its text.
fn of_head(block: &Json, level: Level) -> String {
    let Ok(verb) = BlockKind::of(block, level) else {
        return "?".to_owned();
    };
    match value(block, &verb.fields()[0]) {
        Some(value) if level == Level::Choices => value,
        Some(value) => format!("{} {value}", verb.name()),
        None => super::name_of(verb).to_owned(),
    }
}

/// All but its first field, such as `if fed: Take Jam, Open Gate`.
pub(super) fn of_rest(block: &Json, verb: BlockKind) -> String {
    let (mut values, mut lists) = (Vec::new(), Vec::new());
    for field in &verb.fields()[1..] {
        let name = field.name.to_lowercase();
        let Takes::List(level) = field.takes else {
            values.extend(value(block, field).map(|value| format!("{name} {value}")));
            continue;
        };
        let inner = as_list(field_of(block, field.name))
            .iter()
            .take(MOST_BLOCKS);
        let heads: Vec<_> = inner.map(|inner| of_head(inner, level)).collect();
        match (heads.is_empty(), field.need) {
            (true, Need::Optional) => {}
            (true, _) => lists.push(format!("no {}s", level.noun())),
            (false, Need::Optional) => lists.push(format!("{name} {}", heads.join(", "))),
            (false, _) => lists.push(heads.join(", ")),
        }
    }
    let mut parts = vec![values.join(", "), lists.join("; ")];
    parts.retain(|part| !part.is_empty());
    parts.join(": ")
}

/// Draws one of the subject's rules as a row, which goes to it. `never` says that it does not run, and why.
pub(super) fn rule_row_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    subject: &Subject,
    (index, rule): (usize, &Json),
    never: Option<&str>,
) {
    let (head, rest) = (of_head(rule, Level::Rules), of_rest(rule, BlockKind::When));
    let place = ListAddress::default().at(index).to_string();
    let row = ListRow {
        leading: RowIcon::Icon(never.map_or(ICON_BOLT, |_| ICON_BLOCK)),
        label: &format!("{head} · {rest}"),
        detail: never.unwrap_or_default(),
        is_selected: false,
    };
    let response = ui.push_id((subject, index), |ui| {
        ui.multiply_opacity(never.map_or(1.0, |_| 0.7));
        row.ui(ui, bench)
    });
    let name = format!("Go to {place} of {}", bench.content.describe(subject));
    if response.inner.accessible_name(name).clicked() {
        bench.reveal_at(subject, &place);
    }
}
