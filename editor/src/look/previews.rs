//! The title, a dialogue, a shop and a battle, each a still of the real game.

use dungeon_content::conditions::field;
use dungeon_content::property::{Key, actor, game};
use dungeon_content::rules::{BlockKind, LineSource};
use dungeon_content::{
    Amount, Content, Document, EditError, Name, Resolver, Size, Stack, Subject, Transaction, Value,
};
use dungeon_sim::{Game, Screen, TICKS_PER_SECOND};
use dungeon_stage::Stage;
use egui::{Rect, Ui, UiBuilder, Vec2, vec2};
use egui_material_icons::icons::ICON_PLAY_DISABLED;
use serde_json::{Value as Json, json};
use strum::VariantArray;

use crate::theme::GRID;
use crate::widgets::{empty_ui, sentence};
use crate::workbench::Workbench;

/// In less room, one preview is shown at a time.
const ROOM_FOR_ALL: Vec2 = vec2(220.0 * GRID, 125.0 * GRID);
const SAMPLE_LINE: &str = "This is how a line of dialogue looks. It may have [b]emphasis[/b] and [color=green]colour[/color].";
/// What the actor is called that a game with no shop or no enemy is shown with.
const STAND_IN: &str = "Stranger";
const STAND_IN_MAP: &str = "Somewhere";
const STAND_IN_LEADER: &str = "Hero";

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
enum Scene {
    Title,
    Dialogue,
    Shop,
    Battle,
}

#[derive(Default)]
pub(super) struct Previews {
    /// What `stages` show, and the map that was selected.
    known: Option<(Content, Option<Name>)>,
    /// By [`Scene`], once each has been looked at.
    stages: [Option<Result<Stage, String>>; 4],
    /// `None` shows all, or the title where there is no room for that.
    chosen: Option<Scene>,
    is_portrait: bool,
}

impl Previews {
    pub(super) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let (content, map) = (bench.content, bench.selection.map.clone());
        if !(self.known.as_ref()).is_some_and(|known| known.0.plays_like(content) && known.1 == map)
        {
            (self.known, self.stages) = (Some((content.clone(), map.clone())), Default::default());
        }
        let room = ui.available_size();
        let has_room = room.x >= ROOM_FOR_ALL.x && room.y >= ROOM_FOR_ALL.y;
        let chosen = self.chosen.or((!has_room).then_some(Scene::Title));
        let shown = chosen.map_or(Scene::VARIANTS.to_vec(), |scene| vec![scene]);
        for scene in &shown {
            self.stages[*scene as usize].get_or_insert_with(|| {
                let mut stage = Stage::still(scene.game(content, map.as_deref())?);
                stage.set_hands_off(true);
                Ok(stage)
            });
        }
        ui.horizontal_wrapped(|ui| self.bar_ui(ui, bench, chosen, has_room));

        let (shape, columns) = match (self.is_portrait, shown.len()) {
            (true, count) => (vec2(9.0, 16.0), count),
            (false, count) => (vec2(16.0, 9.0), count.min(2)),
        };
        let room = ui.available_rect_before_wrap();
        let cell = room.size() / vec2(columns as f32, (shown.len() / columns) as f32);
        let size = (shape * ((cell - Vec2::splat(GRID)) / shape).min_elem())
            .max(Vec2::ZERO)
            .floor();
        for (index, scene) in shown.into_iter().enumerate() {
            let steps = vec2((index % columns) as f32, (index / columns) as f32);
            let place = Rect::from_min_size(room.min + steps * (size + Vec2::splat(GRID)), size);
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(scene as usize).max_rect(place));
            match &mut self.stages[scene as usize] {
                Some(Ok(stage)) => {
                    stage.set_language(&bench.play_language());
                    stage.ui(ui, bench.gpu);
                }
                Some(Err(cause)) => empty_ui(ui, ICON_PLAY_DISABLED, &sentence(cause), |_| {}),
                None => {}
            }
        }
    }

    fn bar_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        chosen: Option<Scene>,
        has_room: bool,
    ) {
        let all = has_room.then_some(None).into_iter();
        for scene in all.chain(Scene::VARIANTS.iter().copied().map(Some)) {
            let name = scene.map_or("All".to_owned(), |scene| format!("{scene:?}"));
            let response = ui.selectable_label(scene == chosen, &name);
            if response
                .accessible_name(format!("Preview {name}"))
                .clicked()
            {
                self.chosen = scene;
            }
        }
        ui.separator();
        ui.toggle_value(&mut self.is_portrait, "Portrait")
            .on_hover_text("As on a phone that is held upright");
        if let Some(stage) = self.stages.iter().flatten().flatten().next() {
            bench.language_ui(ui, stage);
        }
    }
}

impl Scene {
    /// It takes the game's own speakers, shops and enemies, from `map` if that has any.
    fn game(self, content: &Content, map: Option<&str>) -> Result<Game, String> {
        let mut document = Document::new(content.clone());
        let staged = document.edit("", |transaction| self.stage(transaction, map));
        let mut game = Game::new(document.content(), 0).map_err(|error| error.to_string())?;
        let Some((subject, action)) = staged.map_err(|error| error.to_string())? else {
            game.show_title();
            return Ok(game);
        };
        game.preview(&subject, &json!({"When": "interact", "Do": [action]}));
        game.tick(&[]);
        // Faster enemies have their turns first.
        for _ in 0..10 * TICKS_PER_SECOND {
            let has_turn = game
                .menus()
                .iter()
                .any(|menu| menu.screen == Screen::Actions);
            if self == Self::Battle && !has_turn {
                game.tick(&[]);
            }
        }
        Ok(game)
    }

    /// Adds what the game lacks for it. Gives the action that brings it about, and whose that is.
    fn stage(
        self,
        transaction: &mut Transaction<'_>,
        map: Option<&str>,
    ) -> Result<Option<(Subject, Json)>, EditError> {
        lend_a_leader(transaction)?;
        let (kind, flag) = match self {
            Self::Title => return Ok(None),
            Self::Dialogue => return Ok(Some(first_line(transaction)?)),
            Self::Shop => (BlockKind::Shop, &actor::TRADE),
            Self::Battle => (BlockKind::Battle, &actor::HOSTILE),
        };
        transaction.raise_format()?;
        let group = Subject::Conditions(field::COMBAT.group.to_owned());
        transaction.set_property(&group, field::COMBAT.name, None)?;
        let subject = actor_with(transaction, flag, map)?;
        Ok(Some((subject, json!({kind.name(): "self"}))))
    }
}

/// So that a look can be chosen before the game has anyone to play.
fn lend_a_leader(transaction: &mut Transaction<'_>) -> Result<(), EditError> {
    if Game::new(transaction.content(), 0).is_ok() {
        return Ok(());
    }
    let first = transaction.content().maps().iter().next();
    let map = match first.map(|(name, _)| name.clone()) {
        Some(map) => map,
        None => {
            let map = Name::new(STAND_IN_MAP)?;
            transaction.add_map(&map, Size::new(3, 3))?;
            map
        }
    };
    let mut own = dungeon_content::Properties::new(actor::ALL);
    own.set(
        actor::UNIQUE_NAME.name,
        Value::Text(STAND_IN_LEADER.to_owned()),
    );
    own.set(actor::MAP.name, Value::Text(map.to_string()));
    let key = transaction.add_actor(own)?;
    let name = transaction
        .content()
        .actor(key)
        .map(|own| own.unique_name().to_owned());
    transaction.set_property(
        &Subject::Settings,
        game::PARTY.name,
        Some(Value::Names(name.into_iter().collect())),
    )
}

fn first_line(transaction: &mut Transaction<'_>) -> Result<(Subject, Json), EditError> {
    let content = transaction.content();
    let is_said = |source: &LineSource| {
        matches!(
            source,
            LineSource::Block {
                kind: BlockKind::Say,
                ..
            }
        )
    };
    let mut lines = content.lines().into_iter();
    let line = lines.find(|line| {
        let is_placed =
            (content.properties(&line.subject)).is_some_and(|own| own.place().is_some());
        is_placed && is_said(&line.source) && !line.text.is_empty() && !line.text.contains('{')
    });
    if let Some(line) = line {
        return Ok((
            line.subject,
            json!({"Say": line.text, "Speaker": line.speaker}),
        ));
    }
    transaction.raise_format()?;
    Ok((
        Subject::Settings,
        json!({"Say": SAMPLE_LINE, "Speaker": "leader"}),
    ))
}

/// An actor on a map that has the flag, or else a new one in the leader's likeness.
fn actor_with(
    transaction: &mut Transaction<'_>,
    flag: &Key<bool>,
    map: Option<&str>,
) -> Result<Subject, EditError> {
    let content = transaction.content().clone();
    let resolver = Resolver::new(&content);
    let suited = content.actors().filter_map(|(key, own)| {
        let (own_map, _) = own.place()?;
        let traits = resolver.traits(own);
        (traits.get(flag) && !traits.get(&actor::PURGE)).then_some((Some(own_map) != map, key))
    });
    if let Some((_, key)) = suited.min() {
        return Ok(Subject::Actor(key));
    }
    let leader = content.leader().and_then(|key| content.actor(key));
    let mut own = leader
        .cloned()
        .unwrap_or(dungeon_content::Properties::new(actor::ALL));
    own.remove(actor::RULES.name);
    for name in [actor::UNIQUE_NAME.name, actor::DISPLAY_NAME.name] {
        own.set(name, Value::Text(STAND_IN.to_owned()));
    }
    own.set(flag.name, Value::Flag(true));
    let goods = content
        .abilities()
        .rows
        .iter()
        .take(6)
        .filter(|_| flag.name == actor::TRADE.name);
    let goods = goods.map(|ability| Stack::new(ability.name(), Amount::ONE));
    own.set(actor::INVENTORY.name, Value::Inventory(goods.collect()));
    transaction.add_actor(own).map(Subject::Actor)
}
