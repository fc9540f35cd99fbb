//! What is drawn over the world: panels, cards, battles, messages, and the HUD's items above them all.

mod art;
mod backdrop;
mod battle;
mod canvas;
mod cards;
mod dialogue;
mod effects;
mod field;
mod growth;
mod help;
mod hints;
mod items;
mod lettering;
mod lists;
mod look;
mod messages;
mod options;
mod panels;
mod party;
mod presentation;
mod puzzle;
mod reading;
mod rows;
mod story;
mod title;

use dungeon_content::conditions::{camera, hud};
use dungeon_content::language::Wording;
use dungeon_sim::{Card, Event, Game, Mode, Screen};
use egui::{Align2, Ui, vec2};

use crate::input::Controls;
use crate::play::{Feel, SavePictures, Viewport};
use crate::{Gpu, Profile, Textures};
use canvas::Canvas;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use look::ADD;
pub(crate) use look::{AMBER, CORAL, GREEN, NIGHT, SKY, VIOLET};
pub(crate) use presentation::Presentation;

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
    /// The tick at which the card that is up was opened.
    entered_card: u64,
    pub(crate) items: items::Items,
    pub(crate) story: story::Story,
    /// Empty outside a battle.
    pub(crate) fighter_places: Vec<(dungeon_sim::ActorId, egui::Rect)>,
    pub(crate) hint_uses: hints::HintUses,
    pub(crate) options: options::Options,
    effects: effects::Effects,
    spoils: growth::Spoils,
    afterglow: puzzle::Afterglow,
    save_pictures: SavePictures,
    pub(crate) textures: Textures,
}

/// What the HUD shows.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub(crate) game: &'a Game,
    pub(crate) feel: &'a Feel,
    pub(crate) profile: &'a Profile,
    pub(crate) presentation: &'a Presentation,
    pub(crate) viewport: &'a Viewport,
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
        words: &Wording,
        events: &[Event],
        troubles: &mut Vec<String>,
    ) {
        let mode = backdrop(game);
        if self.entered_mode.is_none_or(|(entered, _)| entered != mode) {
            self.entered_mode = Some((mode, feel.now));
            self.messages.clear();
            self.troubles.clear();
        }
        if game.card().is_none() {
            self.entered_card = feel.now;
        }
        self.troubles.append(troubles);
        self.troubles.dedup();
        self.effects.tick(game, feel, events);
        self.afterglow.tick(feel, events);
        self.spoils
            .tick(game, feel, words, events, game.mode() == Mode::World);
        for text in messages::of(game, words, events) {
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

    /// Time has stopped, so a card that has just come up would never fade in.
    pub(crate) fn end_entrance(&mut self) {
        if let Some((_, since)) = &mut self.entered_mode {
            *since = 0;
        }
    }

    /// Drops what was worded in another language.
    pub(crate) fn forget_words(&mut self) {
        (self.messages, self.spoils) = Default::default();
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
            self.afterglow,
            self.save_pictures,
        ) = Default::default();
        self.story.settle(game);
    }

    /// With no `gpu`, saves are listed without their pictures.
    pub(crate) fn ui(
        &mut self,
        ui: &Ui,
        shown: Shown<'_>,
        controls: &mut Controls,
        mut gpu: Option<&mut Gpu>,
    ) {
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
        let is_at_title = (menus.first()).is_some_and(|menu| menu.screen == Screen::Title);
        if is_at_title {
            canvas.title_backdrop();
        }
        if game.puzzle().is_some() && !menus.is_empty() {
            // The card's own veil has yet to fade in.
            canvas.veil(puzzle::VEIL * (1.0 - entrance));
        }
        match (backdrop(game), menus.last().filter(|_| !is_in_scene)) {
            (Mode::Battle, menu) => {
                self.fighter_places = canvas.battle(menu, &self.effects, entrance)
            }
            (Mode::Puzzle, _) if let Some(puzzle) = game.puzzle() => {
                canvas.puzzle(puzzle, &self.afterglow, entrance)
            }
            (Mode::Party, _) => canvas.party_panel(&menus, entrance),
            (Mode::Shop, Some(menu)) => canvas.shop_panel(menu, entrance),
            (_, Some(menu)) => match game.card() {
                Some(Card::Credits) => canvas.credits(menu, self.entered_card),
                Some(card) => {
                    for place in canvas.list_card(card, menu) {
                        if let Some(gpu) = &mut gpu {
                            self.save_pictures.paint(gpu, &canvas.painter, game, place);
                        }
                    }
                }
                None if menu.screen == Screen::Title => canvas.title(menu, entrance),
                None => canvas.card(menu, &mut self.options, entrance),
            },
            (_, None) => {
                canvas.flashes(viewport);
                canvas.field_marks(viewport);
                canvas.floating_texts(|actor| Some(viewport.place_of(&game.view(actor))));
                objective_bottom = self.story.world_ui(&mut canvas, viewport);
                self.spoils.ui(&mut canvas);
                canvas.harvest(
                    &self.afterglow,
                    viewport.place_of(&game.view(game.leader())),
                );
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
        let look = canvas.look;

        let mut top = canvas.view.center_top() + vec2(0.0, 3.2 * canvas.unit);
        top.y = objective_bottom.map_or(top.y, |bottom| bottom + 0.6 * canvas.unit);
        if let Some(covered) = covered.filter(|_| is_leader_low) {
            top.y = covered.bottom() + 0.6 * canvas.unit;
        }
        let fading = self.messages.iter().map(|(text, start)| {
            (
                text,
                look.text,
                ((1.0 - since(Some(*start), &hud::MESSAGE_TIME)) * 6.0).min(1.0),
            )
        });
        for (text, color, opacity) in self
            .troubles
            .iter()
            .map(|text| (text, look.bad, 1.0))
            .chain(fading)
        {
            canvas.painter.set_opacity(opacity);
            top.y = canvas
                .message(top, Align2::CENTER_TOP, text, color)
                .bottom()
                + canvas.unit / 4.0;
        }
        canvas.painter.set_opacity(1.0);
        let is_covered = game.speech().is_some_and(|speech| speech.picture.is_some());
        let has_plates = !is_at_title && !is_covered && game.mode() != Mode::Cutscene;
        self.items.ui(&mut canvas, has_plates);
    }
}
