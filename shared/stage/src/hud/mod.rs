//! What is drawn over the world: panels, cards, battles, messages, and the HUD's items above them all.

mod battle;
mod canvas;
mod cards;
mod dialogue;
mod effects;
mod field;
mod growth;
mod hints;
mod items;
mod lists;
mod options;
mod panels;
mod reading;
mod rows;
mod story;

use dungeon_content::Format;
use dungeon_content::conditions::{camera, hud};
use dungeon_sim::{Event, Game, Mode, Screen};
use egui::{Align2, Ui, vec2};

use crate::input::Controls;
use crate::play::{Feel, SavePictures, Viewport};
use crate::{Gpu, Profile, Textures};
pub(crate) use canvas::{AMBER, CORAL, GREEN, NIGHT, SKY, VIOLET};
use canvas::{CREAM, Canvas};

/// Below this share of the view's height, the dialogue box would cover the leader.
const LOW: f32 = 0.66;
/// In a view of fewer units across, the objective goes below the hearts.
const NARROW: f32 = 44.0;

#[derive(Default)]
pub(crate) struct Hud {
    /// Each message has the tick at which it was last said.
    messages: Vec<(String, u64)>,
    /// Files that could not be read or written. They stay until the player has been through a card.
    troubles: Vec<String>,
    entered_map: Option<u64>,
    entered_mode: Option<(Mode, u64)>,
    pub(crate) items: items::Items,
    pub(crate) story: story::Story,
    /// Empty outside a battle.
    pub(crate) fighter_places: Vec<(dungeon_sim::ActorId, egui::Rect)>,
    pub(crate) hint_uses: hints::HintUses,
    pub(crate) options: options::Options,
    effects: effects::Effects,
    spoils: growth::Spoils,
    save_pictures: SavePictures,
    textures: Textures,
}

/// What the HUD shows.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub(crate) game: &'a Game,
    pub(crate) feel: &'a Feel,
    pub(crate) profile: &'a Profile,
    pub(crate) viewport: &'a Viewport,
}

/// What one interaction has found. A game of format 1 gives each thing a line of its own.
fn findings(game: &Game, events: &[Event]) -> Vec<String> {
    let things = events.iter().filter_map(|event| match event {
        Event::Found { item, amount } if amount.shown() > 1 => {
            Some(format!("{item} ×{}", amount.shown()))
        }
        Event::Found { item, .. } => Some(item.to_string()),
        Event::FoundEss(ess) => Some(format!("{ess} Ess")),
        _ => None,
    });
    let things: Vec<_> = things.collect();
    match things.split_last() {
        Some((last, others)) if !others.is_empty() && game.content().format() == Format::Two => {
            vec![format!("Found {} and {last}", others.join(", "))]
        }
        _ => things
            .iter()
            .map(|thing| format!("Found {thing}"))
            .collect(),
    }
}

fn message(game: &Game, event: &Event) -> Option<String> {
    let name = |actor: &_| game.view(*actor).display_name;
    Some(match event {
        Event::KeyTurned {
            actor,
            key,
            lock_left,
        } if lock_left.is_zero() => format!("{key} turns in {actor}"),
        Event::KeyTurned { actor, key, .. } => format!("{key} wears out, and {actor} still holds"),
        Event::Joined(actor) => format!("{} joins the party", name(actor)),
        Event::Left(actor) => format!("{} leaves the party", name(actor)),
        Event::NoWay { .. } => "There is no way there".to_owned(),
        Event::Refusal(refusal) => refusal.to_string(),
        Event::Toast(text) => text.clone(),
        Event::Move(actor, None) => format!("{} attacks", name(actor)),
        Event::Move(actor, Some(ability)) => format!("{} uses {ability}", name(actor)),
        Event::Defeated(actor) if !game.is_real_time() => format!("{} falls", name(actor)),
        Event::Victory { .. } => "The fight is won".to_owned(),
        Event::Fled => "The party gets away".to_owned(),
        Event::Saved => "Saved".to_owned(),
        _ => return None,
    })
}

/// What is shown behind any dialogue or cutscene.
fn backdrop(game: &Game) -> Mode {
    match game.mode() {
        Mode::Dialogue | Mode::Cutscene if game.fighters().is_empty() => Mode::World,
        Mode::Dialogue | Mode::Cutscene => Mode::Battle,
        mode => mode,
    }
}

impl Hud {
    pub(crate) fn tick(
        &mut self,
        game: &Game,
        feel: &Feel,
        events: &[Event],
        troubles: &mut Vec<String>,
    ) {
        let mode = backdrop(game);
        if self.entered_mode.is_none_or(|(entered, _)| entered != mode) {
            self.entered_mode = Some((mode, feel.now));
            self.messages.clear();
            self.troubles.clear();
        }
        self.troubles.append(troubles);
        self.troubles.dedup();
        self.effects.tick(game, feel, events);
        self.spoils
            .tick(game, feel, events, game.mode() == Mode::World);
        let said = events.iter().filter_map(|event| message(game, event));
        for text in said.chain(findings(game, events)) {
            self.messages.retain(|(other, _)| *other != text);
            self.messages.push((text, feel.now));
        }
        for event in events {
            if let Event::RuleStopped(why) = event {
                self.troubles.retain(|other| other != why);
                self.troubles.push(why.clone());
            } else if let Event::EnteredMap | Event::Restarted = event {
                self.entered_map = Some(feel.now);
            }
        }
        self.messages
            .retain(|(_, since)| feel.progress(game, *since, &hud::MESSAGE_TIME) < 1.0);
        self.messages.drain(
            ..self.messages.len().saturating_sub(if mode == Mode::World {
                game.content().conditions().count(&hud::MOST_MESSAGES) as usize
            } else {
                1
            }),
        );
    }

    /// Call it after a jump in time, when what was showing belongs to another moment.
    pub(crate) fn forget(&mut self, game: &Game) {
        (
            self.messages,
            self.troubles,
            self.entered_map,
            self.entered_mode,
            self.story,
            self.effects,
            self.spoils,
            self.save_pictures,
        ) = Default::default();
        self.story.settle(game);
    }

    pub(crate) fn ui(&mut self, ui: &Ui, shown: Shown<'_>, controls: &mut Controls, gpu: &mut Gpu) {
        let Shown {
            game,
            feel,
            viewport,
            ..
        } = shown;
        let since =
            |start: Option<u64>, span| start.map_or(1.0, |start| feel.progress(game, start, span));
        let entrance = since(self.entered_mode.map(|(_, since)| since), &hud::CARD_FADE);
        let mut canvas = Canvas::new(
            ui,
            shown,
            controls,
            &mut self.textures,
            self.items.shows_overlay,
        );
        let menus = game.menus();
        let is_in_scene = backdrop(game) != game.mode();
        let mut objective_bottom = None;
        self.fighter_places.clear();
        if game.card().is_none() {
            self.save_pictures = SavePictures::default();
        }
        canvas.fireflies(viewport);
        canvas.veil((1.0 - since(self.entered_map, &camera::FADE)).max(self.story.darkness));
        match (backdrop(game), menus.last().filter(|_| !is_in_scene)) {
            (Mode::Battle, menu) => {
                self.fighter_places = canvas.battle(menu, &self.effects, entrance)
            }
            (Mode::Party, _) => canvas.party_panel(&menus, entrance),
            (Mode::Shop, Some(menu)) => canvas.shop_panel(menu, entrance),
            (_, Some(menu)) => match game.card() {
                Some(card) => {
                    for place in canvas.list_card(card, menu) {
                        self.save_pictures.paint(gpu, &canvas.painter, game, place);
                    }
                }
                None => canvas.card(menu, &mut self.options, entrance),
            },
            (_, None) => {
                canvas.field_marks(viewport);
                canvas.floating_texts(|actor| Some(viewport.place_of(&game.view(actor))));
                objective_bottom = self.story.world_ui(&mut canvas, viewport);
                self.spoils.ui(&mut canvas);
            }
        }
        let is_leader_low = game.scene().camera().is_none()
            && viewport.place_of(&game.view(game.leader())).bottom()
                > viewport.rect.lerp_inside([0.0, LOW]).y;
        let covered = self.story.scene_ui(
            &mut canvas,
            menus.last().filter(|_| is_in_scene),
            is_leader_low,
        );
        if backdrop(game) == Mode::World {
            self.story.banner_ui(&mut canvas, covered);
        }
        canvas.hints(&self.hint_uses);

        let mut top = canvas.view.center_top() + vec2(0.0, 3.2 * canvas.unit);
        top.y = objective_bottom.map_or(top.y, |bottom| bottom + 0.6 * canvas.unit);
        if let Some(covered) = covered.filter(|_| is_leader_low) {
            top.y = covered.bottom() + 0.6 * canvas.unit;
        }
        let fading = self.messages.iter().map(|(text, start)| {
            (
                text,
                CREAM,
                ((1.0 - since(Some(*start), &hud::MESSAGE_TIME)) * 6.0).min(1.0),
            )
        });
        for (text, color, opacity) in self
            .troubles
            .iter()
            .map(|text| (text, CORAL, 1.0))
            .chain(fading)
        {
            canvas.painter.set_opacity(opacity);
            top.y = canvas
                .message(top, Align2::CENTER_TOP, text, color)
                .bottom()
                + canvas.unit / 4.0;
        }
        canvas.painter.set_opacity(1.0);
        self.items.ui(
            &mut canvas,
            !is_in_scene
                && menus
                    .first()
                    .is_none_or(|menu| menu.screen != Screen::Title),
        );
    }
}
