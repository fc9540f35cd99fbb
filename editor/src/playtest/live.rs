//! The running game from inside: what was asked about, its flags, and expressions to watch.

use dungeon_content::{Position, Subject, same_name};
use dungeon_sim::{ActorId, Game};
use dungeon_stage::Textures;
use egui::{Align, Key, Label, Layout, RichText, ScrollArea, TextEdit, Ui};
use egui_material_icons::icons::{
    ICON_BLOCK, ICON_CHECK_CIRCLE, ICON_CLOSE, ICON_EDIT, ICON_HELP, ICON_RADIO_BUTTON_UNCHECKED,
    ICON_TOUCH_APP,
};

use super::playing::{AskWhyTarget, Playing};
use crate::theme::{GRID, tokens};
use crate::widgets::{ability_ui, empty_ui, heading_ui, icon_button, line_ui};
use crate::workbench::{Request, Workbench};

#[derive(Default)]
pub(crate) struct LiveValues {
    /// The flags that the game's rules mention, with the document's change count.
    flags: Option<(u64, Vec<String>)>,
    /// The flag whose value is being typed, and the text.
    draft: Option<(String, String)>,
    watches: Vec<String>,
    new_watch: String,
}

/// A name on the left, and whatever `add` adds on the right.
fn pair_ui(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let width = 0.4 * ui.available_width();
        ui.allocate_ui_with_layout(egui::vec2(width, 0.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(width);
            ui.add(Label::new(RichText::new(name).weak()).truncate());
        });
        add(ui);
    });
}

impl LiveValues {
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        playing: Option<&mut Playing>,
    ) {
        let Some(playing) = playing else {
            return empty_ui(
                ui,
                ICON_HELP,
                "Press F5, choose Ask why, and click anything to see its live values.",
                |_| {},
            );
        };
        self.flags.take_if(|(count, _)| {
            *count != bench.document.change_count() && !bench.document.is_in_gesture()
        });
        let known = &self
            .flags
            .get_or_insert_with(|| {
                (
                    bench.document.change_count(),
                    bench
                        .content
                        .flags()
                        .into_iter()
                        .map(|flag| flag.name)
                        // An actor's own values show with that actor.
                        .filter(|name| bench.content.own_value(name).is_none())
                        .collect(),
                )
            })
            .1;
        let others = playing
            .stage
            .game()
            .flags()
            .map(|(name, _)| name)
            .filter(|name| !known.iter().any(|other| same_name(other, name)));
        let flags: Vec<_> = known
            .iter()
            .map(String::as_str)
            .chain(others)
            .map(str::to_owned)
            .collect();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 4.5 * GRID;
            let game = playing.stage.game();
            match &mut playing.asked {
                Some(AskWhyTarget::Fighter(name)) => match game.find_actor(name) {
                    Some(actor) => actor_ui(ui, game, actor, bench.requests, bench.textures),
                    None => _ = ui.weak(format!("{name} is no longer in the game.")),
                },
                Some(AskWhyTarget::Cell(at, actor)) => {
                    cell_ui(ui, game, *at, actor, bench.requests, bench.textures)
                }
                None => _ = ui.weak("Choose Ask why above the game, and click anything in it."),
            }
            self.watches_ui(ui, game);
            heading_ui(
                ui,
                if flags.is_empty() {
                    "No flags"
                } else {
                    "Flags"
                },
            );
            for flag in &flags {
                if let Some(text) = self.flag_ui(ui, playing.stage.game(), flag)
                    && let Err(cause) = playing.stage.set_flag(flag, &text)
                {
                    bench.refuse(format!("{flag} is unchanged: {cause}"));
                }
            }
        });
    }

    /// Gives what was typed, once that is finished.
    fn flag_ui(&mut self, ui: &mut Ui, game: &Game, flag: &str) -> Option<String> {
        let mut finished = None;
        pair_ui(ui, flag, |ui| {
            let draft = self
                .draft
                .as_ref()
                .filter(|(name, _)| name == flag)
                .map(|(_, text)| text.clone());
            let mut text = draft.unwrap_or_else(|| {
                game.evaluate(flag)
                    .map(|value| value.to_string())
                    .unwrap_or_default()
            });
            let field = ui
                .add(
                    TextEdit::singleline(&mut text)
                        .id_salt(flag)
                        .desired_width(f32::INFINITY),
                )
                .accessible_name(format!("Value of {flag}"));
            if field.changed() {
                self.draft = Some((flag.to_owned(), text));
            } else if !field.has_focus() {
                finished = self
                    .draft
                    .take_if(|(name, _)| name == flag)
                    .filter(|_| !ui.input(|input| input.key_pressed(Key::Escape)))
                    .map(|(_, text)| text);
            }
        });
        finished
    }

    fn watches_ui(&mut self, ui: &mut Ui, game: &Game) {
        heading_ui(ui, "Watch");
        self.watches.retain(|watch| {
            let mut stays = true;
            pair_ui(ui, watch, |ui| {
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                    stays = !icon_button(ui, ICON_CLOSE, &format!("Stop watching {watch}"), false)
                        .clicked();
                    let value = game.evaluate(watch).map_or_else(
                        |cause| RichText::new(cause).color(tokens(ui).danger),
                        |value| RichText::new(value.to_string()),
                    );
                    ui.vertical(|ui| ui.add(Label::new(value).wrap()));
                });
            });
            stays
        });
        let field = TextEdit::singleline(&mut self.new_watch)
            .hint_text("An expression, such as amount(\"Potion\")")
            .desired_width(f32::INFINITY);
        if ui.add(field).accessible_name("New watch").lost_focus()
            && !self.new_watch.trim().is_empty()
        {
            let watch = std::mem::take(&mut self.new_watch).trim().to_owned();
            if !self.watches.contains(&watch) {
                self.watches.push(watch);
            }
        }
    }
}

fn cell_ui(
    ui: &mut Ui,
    game: &Game,
    at: Position,
    chosen: &mut Option<String>,
    requests: &mut Vec<Request>,
    textures: &mut Textures,
) {
    let (report, tokens) = (game.inspect(at), tokens(ui));
    heading_ui(ui, &format!("Cell {at} of {}", game.map().0));
    let tiles: Vec<_> = report
        .tiles
        .iter()
        .map(|tile| format!("{} on {}", tile.tile, tile.layer))
        .collect();
    ui.weak(if tiles.is_empty() {
        "No tile".to_owned()
    } else {
        tiles.join(", ")
    });
    if report.blockers.is_empty() {
        line_ui(ui, ICON_CHECK_CIRCLE, tokens.good, "Nothing blocks it");
    }
    for why in &report.blockers {
        line_ui(ui, ICON_BLOCK, tokens.danger, why);
    }
    match &report.winner {
        Some((actor, why)) => line_ui(
            ui,
            ICON_TOUCH_APP,
            tokens.accent_text,
            format!("{} wins the click: {why}", game.name_of(*actor)),
        ),
        None if report
            .actors
            .iter()
            .any(|actor| !game.party().contains(actor)) =>
        {
            line_ui(
                ui,
                ICON_TOUCH_APP,
                tokens.quiet,
                "No actor here answers a click",
            )
        }
        None => {}
    }
    if !report.outcome.is_empty() {
        ui.weak(format!("What would happen. {}", report.outcome.join(". ")));
    }
    if report.actors.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            for name in report.actors.iter().map(|actor| game.name_of(*actor)) {
                if ui
                    .selectable_label(chosen.as_ref() == Some(&name), &name)
                    .accessible_name(format!("Ask about {name}"))
                    .clicked()
                {
                    *chosen = Some(name);
                }
            }
        });
    }
    if let Some(actor) = chosen.as_deref().and_then(|name| game.find_actor(name)) {
        actor_ui(ui, game, actor, requests, textures);
    }
}

fn actor_ui(
    ui: &mut Ui,
    game: &Game,
    actor: ActorId,
    requests: &mut Vec<Request>,
    textures: &mut Textures,
) {
    let (name, tokens) = (game.name_of(actor), tokens(ui));
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(key) = game.view(actor).key
                && icon_button(ui, ICON_EDIT, &format!("Edit {name}"), false).clicked()
            {
                requests.push(Request::Reveal(Subject::Actor(key)));
            }
            heading_ui(ui, &name);
        });
    });
    for value in game.live_values(actor) {
        let notes: Vec<_> = value
            .was
            .iter()
            .map(|was| format!("was {was}"))
            .chain(value.from.iter().map(|from| format!("from {from}")))
            .collect();
        pair_ui(ui, &value.name, |ui| {
            let slots = game.view(actor).inventory;
            if value.name == dungeon_content::property::actor::INVENTORY.name && !slots.is_empty() {
                ui.vertical(|ui| {
                    for slot in slots {
                        _ = ui.horizontal(|ui| {
                            ability_ui(
                                ui,
                                textures,
                                game.content(),
                                &slot.name,
                                &format!("{} ×{}", slot.name, slot.amount),
                            )
                        });
                    }
                    if !notes.is_empty() {
                        ui.weak(notes.join(", "));
                    }
                });
                return;
            }
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(
                    if value.was.is_some() {
                        tokens.accent_text
                    } else {
                        tokens.text
                    },
                    &value.value,
                );
                if !notes.is_empty() {
                    ui.weak(notes.join(", "));
                }
            });
        });
    }
    for rule in game.live_rules(actor) {
        let (icon, color) = if rule.holds {
            (ICON_CHECK_CIRCLE, tokens.good)
        } else {
            (ICON_RADIO_BUTTON_UNCHECKED, tokens.quiet)
        };
        let condition = rule
            .condition
            .map(|condition| format!(", if {condition}"))
            .unwrap_or_default();
        let because = if rule.because.is_empty() {
            String::new()
        } else {
            format!(" ({})", rule.because)
        };
        line_ui(
            ui,
            icon,
            color,
            format!(
                "On {}{condition}: {}{because}",
                rule.trigger.name(),
                rule.label
            ),
        );
    }
}
