//! Adding blocks, and the menu of what can be done to one.

use dungeon_content::Subject;
use dungeon_content::rules::{Address, BlockKind, Level, Need, Takes, field_of, place_for_rule};
use egui::{Button, Id, Popup, RichText, Ui};
use egui_material_icons::MaterialIcon;
use egui_material_icons::icons::*;
use serde_json::{Value as Json, json};

use super::picker::BlockPicker;
use super::preview::PreviewDialog;
use super::{Block, as_list};
use crate::theme::{self, GRID, tokens};
use crate::widgets::icon_button;
use crate::workbench::{BlockAction, ChosenBlock, Command, Workbench, own_rules};

/// The block that was last copied. It outlives a change of actor or of slot.
#[derive(Clone)]
struct CopiedBlock(Level, Json);

fn copied(ui: &Ui, level: Level) -> Option<Json> {
    ui.data(|data| data.get_temp::<CopiedBlock>(Id::NULL))
        .filter(|copied| copied.0 == level)
        .map(|copied| copied.1)
}

fn copy(ui: &Ui, block: Block<'_>) {
    ui.data_mut(|data| {
        data.insert_temp(
            Id::NULL,
            CopiedBlock(block.address.list.level(), block.json.clone()),
        )
    });
    ui.copy_text(block.json.to_string());
}

/// Says whether text from the system's clipboard is a block, which is then the one that Paste adds.
pub(crate) fn take_pasted_block(context: &egui::Context, text: &str) -> bool {
    let Ok(json) = serde_json::from_str::<Json>(text) else {
        return false;
    };
    // A block that was copied here keeps its level, even if it has a mistake.
    let own = context.data(|data| data.get_temp::<CopiedBlock>(Id::NULL));
    if own.is_some_and(|own| own.1 == json) {
        return true;
    }
    let mut levels = [Level::Rules, Level::Choices, Level::Actions].into_iter();
    let Some(level) = levels.find(|level| {
        BlockKind::of(&json, *level).is_ok_and(|verb| field_of(&json, verb.name()).is_some())
    }) else {
        return false;
    };
    context.data_mut(|data| data.insert_temp(Id::NULL, CopiedBlock(level, json)));
    true
}

fn delete(bench: &mut Workbench<'_>, block: Block<'_>) {
    let (subject, address) = (block.subject.clone(), block.address.clone());
    // It stays chosen, so that a second Delete never reaches the actor.
    bench.edit(
        format!("Delete {}", address.list.level().noun()),
        move |transaction, _| transaction.remove_block(&subject, &address),
    );
}

/// Puts it before the block of its own list that is at `to`, where it is chosen and does `action`.
pub(super) fn move_block(
    bench: &mut Workbench<'_>,
    block: Block<'_>,
    to: Address,
    action: Option<BlockAction>,
) {
    let (subject, from) = (block.subject.clone(), block.address.clone());
    let label = format!("Move {}", from.list.level().noun());
    bench.edit(label, move |transaction, selection| {
        let landing = to.list.at(to.index - usize::from(to.index > from.index));
        selection.block = Some(ChosenBlock::new(&subject, &landing, action));
        transaction.move_block(&subject, &from, &to)
    });
}

/// Carries out the command of the Edit menu that waits for the chosen block.
pub(super) fn run_pending_command(ui: &Ui, bench: &mut Workbench<'_>, block: Block<'_>) {
    let subject = block.subject;
    let after = block.address.list.at(block.address.index + 1);
    match Command::BLOCK_COMMANDS
        .into_iter()
        .find(|command| block.take_action(bench, BlockAction::Run(*command)))
    {
        Some(Command::Copy) => copy(ui, block),
        Some(Command::Cut) => {
            copy(ui, block);
            delete(bench, block);
        }
        Some(Command::Paste) => match copied(ui, after.list.level()) {
            Some(pasted) => insert(bench, "Paste", subject, &after, pasted),
            None => bench.refuse(format!(
                "the clipboard holds no {} to put after this one",
                after.list.level().noun()
            )),
        },
        Some(Command::Duplicate) => insert(bench, "Duplicate", subject, &after, block.json.clone()),
        Some(_) => delete(bench, block),
        None => {}
    }
}

fn insert(bench: &mut Workbench<'_>, word: &str, subject: &Subject, at: &Address, block: Json) {
    let action = match word == "Add" && at.list.level() != Level::Rules {
        true => BlockAction::TakeKeyboard,
        false => BlockAction::ComeIntoView,
    };
    insert_and(bench, word, (subject.clone(), at.clone()), block, action);
}

/// The block becomes the chosen one, and then does `action`.
fn insert_and(
    bench: &mut Workbench<'_>,
    word: &str,
    (subject, at): (Subject, Address),
    block: Json,
    action: BlockAction,
) {
    let label = format!("{word} {}", at.list.level().noun());
    bench.edit(label, move |transaction, selection| {
        selection.block = Some(ChosenBlock::new(&subject, &at, Some(action)));
        transaction.insert_block(&subject, &at, block)
    });
}

fn add(bench: &mut Workbench<'_>, subject: &Subject, at: &Address) {
    let (subject, at) = (subject.clone(), at.clone());
    match at.list.level() {
        Level::Choices => insert(bench, "Add", &subject, &at, BlockKind::Text.blank()),
        level => bench.open(BlockPicker::new(level, move |block, bench| {
            insert(bench, "Add", &subject, &at, block)
        })),
    }
}

/// Adds a block at `end`, except for a rule that would never run there.
pub(super) fn add_last(bench: &mut Workbench<'_>, subject: &Subject, end: &Address) {
    if end.list.level() != Level::Rules {
        return add(bench, subject, end);
    }
    let (subject, list) = (subject.clone(), end.list.clone());
    bench.open(BlockPicker::new(Level::Rules, move |rule, bench| {
        let rules = as_list(own_rules(bench.content, &subject));
        let index = place_for_rule(rules, &rule);
        // Until it has an If, it hides the rule that it went before.
        let action = match index < rules.len() {
            true => BlockAction::TakeKeyboard,
            false => BlockAction::ComeIntoView,
        };
        insert_and(bench, "Add", (subject, list.at(index)), rule, action);
    }));
}

/// Draws the buttons at the end of a list.
pub(super) fn add_ui(ui: &mut Ui, bench: &mut Workbench<'_>, subject: &Subject, at: &Address) {
    let (level, quiet) = (at.list.level(), tokens(ui).quiet);
    let button = |icon: MaterialIcon, text: &str| {
        let text = RichText::new(text)
            .size(theme::BODY_SIZE - 1.0)
            .color(quiet);
        Button::new((icon.rich_text().size(theme::BODY_SIZE).color(quiet), text))
            .frame_when_inactive(false)
    };
    ui.spacing_mut().button_padding.x = GRID;
    if ui
        .add(button(ICON_ADD, &format!("Add {}", level.noun())))
        .accessible_name(format!("Add {at}"))
        .clicked()
    {
        add_last(bench, subject, at);
    }
    if let Some(block) = copied(ui, level)
        && ui
            .add(button(ICON_CONTENT_PASTE, "Paste"))
            .accessible_name(format!("Paste {at}"))
            .clicked()
    {
        insert(bench, "Paste", subject, at, block);
    }
}

pub(super) fn block_menu_ui(
    ui: &mut Ui,
    bench: &mut Workbench<'_>,
    block: Block<'_>,
    verb: Option<BlockKind>,
    siblings: usize,
) {
    let Block {
        subject,
        address,
        json,
        ..
    } = block;
    let (level, after) = (address.list.level(), address.list.at(address.index + 1));
    Popup::menu(&icon_button(
        ui,
        ICON_MORE_VERT,
        &format!("Menu of {address}"),
        false,
    ))
    .width(48.0 * GRID)
    .show(|ui| {
        let item = |ui: &mut Ui, icon: MaterialIcon, label: &str, is_enabled: bool| {
            let icon = icon
                .rich_text()
                .size(theme::ICON_SIZE - 1.0)
                .color(tokens(ui).quiet);
            ui.add_enabled(is_enabled, Button::new((icon, label)).gap(2.0 * GRID))
                .accessible_name(label)
                .clicked()
        };
        if level != Level::Choices && item(ui, ICON_PLAY_ARROW, "Preview", true) {
            let rule = if level == Level::Rules {
                json.clone()
            } else {
                json!({"When": "interact", "Do": [json]})
            };
            bench.open(PreviewDialog::new(subject.clone(), rule));
        }
        if level == Level::Actions {
            let is_set = bench.selection.marks.has_breakpoint(subject, address);
            if item(
                ui,
                ICON_PAUSE_CIRCLE,
                if is_set {
                    "Remove the breakpoint"
                } else {
                    "Pause Play here"
                },
                true,
            ) {
                bench
                    .selection
                    .marks
                    .toggle_breakpoint(subject, address, json);
            }
        }
        for field in verb
            .iter()
            .flat_map(|verb| verb.fields())
            .filter(|field| field.need == Need::Optional && level != Level::Rules)
        {
            let is_set = field_of(json, field.name).is_some();
            if item(
                ui,
                if is_set { ICON_REMOVE } else { ICON_ADD },
                &format!("{} {}", if is_set { "Remove" } else { "Add" }, field.name),
                true,
            ) {
                let empty = if matches!(field.takes, Takes::List(_)) {
                    json!([])
                } else if field.takes == Takes::Switch {
                    json!(true)
                } else {
                    json!("")
                };
                let (subject, address) = (subject.clone(), address.clone());
                bench.edit(format!("Set {}", field.name), move |transaction, _| {
                    transaction.set_field(&subject, &address, field, (!is_set).then_some(empty))
                });
            }
        }
        ui.separator();
        if item(ui, ICON_ADD, "Insert above…", true) {
            add(bench, subject, address);
        }
        let is_cut = item(ui, ICON_CONTENT_CUT, "Cut", true);
        if item(ui, ICON_CONTENT_COPY, "Copy", true) || is_cut {
            copy(ui, block);
        }
        let pasted = copied(ui, level);
        if item(ui, ICON_CONTENT_PASTE, "Paste below", pasted.is_some())
            && let Some(pasted) = pasted
        {
            insert(bench, "Paste", subject, &after, pasted);
        }
        if item(ui, ICON_LIBRARY_ADD, "Duplicate", true) {
            insert(bench, "Duplicate", subject, &after, json.clone());
        }
        let moves = [
            (ICON_ARROW_UPWARD, "Move up", address.index.checked_sub(1)),
            (
                ICON_ARROW_DOWNWARD,
                "Move down",
                Some(address.index + 2).filter(|index| *index <= siblings),
            ),
        ];
        for (icon, label, index) in moves {
            if item(ui, icon, label, index.is_some()) {
                move_block(
                    bench,
                    block,
                    address.list.at(index.unwrap_or_default()),
                    None,
                );
            }
        }
        if item(ui, ICON_DELETE, "Delete", true) || is_cut {
            delete(bench, block);
        }
    });
}
