//! An action's fields, worked out in a running game.

use std::borrow::Cow;

use super::Owner;
use super::scene::Speech;
use crate::evaluate::NO_SELF;
use crate::phrases::Phrase;
use crate::world::MapIndex;
use crate::{ActorId, Game};
use dungeon_content::expression::{Datum, Piece};
use dungeon_content::property::Key;
use dungeon_content::rules::{Block, Field, LEADER, NOBODY, PARTY, SELF, Spot, field};
use dungeon_content::{Amount, Area, Format};

/// An action, and whose rule it is part of.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub(super) block: &'a Block,
    pub(super) owner: Owner,
}

impl<'a> Operands<'a> {
    pub(super) fn name(&self, game: &Game, field: &Field) -> Result<Cow<'a, str>, String> {
        Ok(match self.block.worked_out(field) {
            Some(line) => game
                .scope(self.owner.actor())
                .text(line)?
                .trim()
                .to_owned()
                .into(),
            None => self
                .block
                .name(field)
                .map_or(field.default, String::as_str)
                .into(),
        })
    }

    /// Whether the block has a name there.
    pub(super) fn names(&self, field: &Field) -> bool {
        self.block.name(field).is_some() || self.block.worked_out(field).is_some()
    }

    pub(super) fn actor(&self, game: &Game, field: &Field) -> Result<ActorId, String> {
        self.actor_named(game, &self.name(game, field)?)
    }

    /// `None` if the field is left out.
    pub(super) fn named_actor(
        &self,
        game: &Game,
        field: &Field,
    ) -> Result<Option<ActorId>, String> {
        self.names(field)
            .then(|| self.actor(game, field))
            .transpose()
    }

    /// One actor, or with `party` every member.
    pub(super) fn actors(&self, game: &Game, field: &Field) -> Result<Vec<ActorId>, String> {
        let name = self.name(game, field)?;
        match self.actor_named(game, &name) {
            Err(_) if name == PARTY && game.world.format == Format::Two => {
                Ok(game.party().to_vec())
            }
            actor => Ok(vec![actor?]),
        }
    }

    pub(super) fn actor_named(&self, game: &Game, name: &str) -> Result<ActorId, String> {
        match name {
            SELF => self.owner.actor().ok_or_else(|| NO_SELF.to_owned()),
            LEADER => Ok(game.leader()),
            _ => game
                .actor_named(name)
                .ok_or_else(|| format!("there is no actor named \"{name}\"")),
        }
    }

    /// The game remembers what the text was made from, unless it is just as it was written.
    pub(super) fn text(&self, game: &mut Game, field: &Field) -> Result<String, String> {
        let (mut text, mut values) = (String::new(), Vec::new());
        for piece in self.block.line(field).iter().flat_map(|line| &line.0) {
            match piece {
                Piece::Text(own) => text += own,
                Piece::Value(value) => {
                    let value = game.scope(self.owner.actor()).shown_value(value)?;
                    text += &value;
                    values.push(value);
                }
            }
        }
        if let Some(source) = self.block.written_line(field).filter(|own| *own != text) {
            game.remember(Phrase {
                text: text.clone(),
                source: source.to_owned(),
                values,
            });
        }
        Ok(text)
    }

    /// 1 if the field is left out.
    pub(super) fn value(&self, game: &Game, field: &Field) -> Result<Datum, String> {
        self.block
            .expression(field)
            .map_or(Ok(true.into()), |value| {
                game.scope(self.owner.actor()).evaluate(value)
            })
    }

    pub(super) fn amount(&self, game: &Game, field: &Field) -> Result<Amount, String> {
        match self.value(game, field)? {
            Datum::Number(number) => Amount::try_from(number).map_err(|error| error.to_string()),
            text => Err(format!("{text} is not an amount")),
        }
    }

    pub(super) fn whole(&self, game: &Game, field: &Field) -> Result<i32, String> {
        let value = self.value(game, field)?;
        match &value {
            Datum::Number(number) => number.to_whole(),
            Datum::Text(_) => None,
        }
        .ok_or_else(|| format!("{value} is not a whole number"))
    }

    pub(super) fn ticks(&self, game: &Game, default: &Key<i32>) -> u32 {
        self.block
            .ticks(&field::TICKS)
            .copied()
            .unwrap_or_else(|| game.count(default))
    }

    /// Without one, where the rule's actor or tile is, or else the leader. An actor that is gone stands for the cell
    /// where it last was.
    pub(super) fn spot(&self, game: &Game, field: &Field) -> Result<(MapIndex, Area), String> {
        let of = |actor| {
            (
                game.actor(actor).map.unwrap_or(game.state.map),
                game.area(actor),
            )
        };
        let worked_out = self
            .names(field)
            .then(|| self.name(game, field))
            .transpose()?;
        let worked_out = worked_out.map(|name| Spot::Actor(name.into_owned()));
        let (map, area) = match (worked_out.as_ref().or(self.block.spot(field)), self.owner) {
            (Some(Spot::Cell(None, at)), _) => (game.state.map, Area::between(*at, *at)),
            (Some(Spot::Cell(Some(map), at)), _) => (
                game.world
                    .map_named(map)
                    .ok_or_else(|| format!("there is no map named \"{map}\""))?,
                Area::between(*at, *at),
            ),
            (Some(Spot::Actor(name)), Owner::Tile(map, _, at)) if name == SELF => {
                (map, Area::between(at, at))
            }
            (Some(Spot::Actor(name)), _) => match self.actor_named(game, name)? {
                actor if game.actor(actor).map.is_some() || game.actor(actor).is_removed => {
                    of(actor)
                }
                _ => return Err(format!("{name} stands on no map")),
            },
            (None, Owner::Tile(map, _, at)) => (map, Area::between(at, at)),
            (None, owner) => of(owner.actor().unwrap_or(game.leader())),
        };
        let play_map = game.play_map(map);
        match play_map.map.size().contains(area.origin) {
            true => Ok((map, area)),
            false => Err(format!("{} is outside {}", area.origin, play_map.name)),
        }
    }

    /// Fails unless the spot is on the party's map, where the player can watch it.
    pub(super) fn spot_here(&self, game: &Game, field: &Field) -> Result<Area, String> {
        let (map, area) = self.spot(game, field)?;
        (map == game.state.map).then_some(area).ok_or_else(|| {
            format!(
                "that is on {}, and the party is not",
                game.play_map(map).name
            )
        })
    }

    pub(super) fn speech(&self, game: &mut Game, text: &Field) -> Result<Speech, String> {
        let text = self.text(game, text)?;
        let name = &*self.name(game, &field::SPEAKER)?;
        let actor = self.actor_named(game, name).ok().filter(|_| name != NOBODY);
        let own = actor.map(|actor| {
            let portrait = &game.role(actor).portrait;
            let view = game.view(actor);
            if portrait.is_empty() && !view.is_hidden {
                view.animation
            } else {
                portrait
            }
        });
        // A hidden trigger has no name for players, unless it is given as the Speaker.
        let is_unnamed = actor.is_some_and(|actor| name == SELF && game.role(actor).is_hidden);
        let speaker = match actor {
            Some(actor) if !is_unnamed => game.display_name(actor),
            _ if [SELF, NOBODY].contains(&name) => "",
            _ => name,
        };
        Ok(Speech {
            speaker: speaker.to_owned(),
            text,
            picture: None,
            portrait: self
                .block
                .animation(&field::PORTRAIT)
                .or(own)
                .cloned()
                .unwrap_or_default(),
        })
    }
}
