//! The property tables of actors, tiles, the game, maps and layers.

use crate::conditions::{battle, feel, growth, hud, look, puzzle, saves, sounds, story, words};

/// The rows that a game of format 1 does not have.
pub(super) fn format_2() -> impl Iterator<Item = &'static super::Property> {
    [FORMAT_2, look::ALL, words::ALL, puzzle::ALL]
        .into_iter()
        .flatten()
}

const FORMAT_2: &[super::Property] = &[
    game::ID.row(),
    game::AUTHOR.row(),
    game::VERSION.row(),
    game::CREDITS.row(),
    game::ICON.row(),
    game::TITLE_PICTURE.row(),
    game::FONT.row(),
    game::LANGUAGE.row(),
    map::BATTLE_PICTURE.row(),
    actor::KEEP_OFFSET.row(),
    actor::DISPLAY_NAME.row(),
    actor::MP.row(),
    actor::XP.row(),
    actor::WEAK.row(),
    actor::RESIST.row(),
    actor::DROPS.row(),
    actor::NO_ESCAPE.row(),
    actor::LEVEL.row(),
    actor::GROWTH.row(),
    actor::LEARNS.row(),
    map::DISPLAY_NAME.row(),
    map::WORLD.row(),
    map::BGM.row(),
    layer::BLOCKING.row(),
    layer::PASSABLE.row(),
    layer::EDITOR_ONLY.row(),
    battle::WEAK_RATE.row(),
    battle::RESIST_RATE.row(),
    battle::EMPTY_BAGS.row(),
    growth::LEVEL_XP.row(),
    growth::SPOILS_TIME.row(),
    story::FACE_LEADER.row(),
    story::JOURNAL.row(),
    story::MOST_CALLS.row(),
    crate::conditions::shop::ROUND_SALES.row(),
    crate::conditions::shop::KEEP_KEYS.row(),
    saves::COUNT.row(),
    saves::AT_EACH_MAP.row(),
    sounds::LEVEL_UP.row(),
    sounds::JOIN.row(),
    story::PAUSE_TICKS.row(),
    hud::HINT_USES.row(),
    hud::CREDITS_SPEED.row(),
    feel::EFFECT_TIME.row(),
    tile::STOPS_LIGHT.row(),
];

pub mod actor {
    use serde_json::Value as Json;

    use crate::property::{Key, Kind, Property, Referent, table};
    use crate::{Amount, Animation, Portal, Position, Stack, limits};

    const SIDE: i32 = limits::MAP_SIDE as i32;
    const COORDINATE: Kind = Kind::integer(0, -1_000_000, 1_000_000);

    table! {
        group "Identity" {
            UNIQUE_NAME: String = "Unique Name", Kind::Text, "What references call it. A rename in the editor rewrites them all.";
            DISPLAY_NAME: String = "Display Name", Kind::Text, "What players see it called. Without one, they see its Unique Name.";
            ID: String = "Id", Kind::Text, "What player saves know it by. A new actor gets one at random, and an imported one from its map and name. It defaults to the name, and a rename keeps it.";
            TYPE: String = "Type", Kind::Reference(Referent::Type), "Takes defaults from that entry of Types in the conditions.";
            GRANTER: bool = "Granter", Kind::Flag(false), "Makes this a reusable set of traits that others can receive.";
            RECEIVER: Vec<String> = "Receiver", Kind::References(Referent::Granter), "The Granters whose traits it takes. The last listed wins.";
        }
        group "Place" {
            MAP: String = "Map", Kind::Reference(Referent::Map), "The map that it stands on. Granters and party followers need none.";
            X: i32 = "X", COORDINATE, "Its column, counted from 0 at the left.";
            Y: i32 = "Y", COORDINATE, "Its row, counted from 0 at the top.";
            FACING: String = "Facing", Kind::Choice(&["down", "up", "left", "right"]), "Where it looks when play starts.";
            WIDTH: i32 = "Width", Kind::integer(1, 1, SIDE), "How many columns it covers.", unit "cells";
            HEIGHT: i32 = "Height", Kind::integer(1, 1, SIDE), "How many rows it covers.", unit "cells";
        }
        group "Look" {
            SPRITE: Animation = "Sprite", Kind::Animation, "Its animation.";
            OPEN_SPRITE: Animation = "Open Sprite", Kind::Animation, "Its animation once it is open.";
            ANIMATIONS: Vec<(String, Animation)> = "Animations", Kind::Animations, "More animations by state and direction, such as \"walk left\". Each falls back to Sprite.";
            PORTRAIT: Animation = "Portrait", Kind::Animation, "Its picture in dialogue. Without one, its Sprite is shown.";
            HIDDEN: bool = "Hidden", Kind::Flag(false), "It is not drawn, and still acts.";
            Z_INDEX: i32 = "ZIndex", COORDINATE, "Orders drawing and clicks, on one scale with layers. Higher is in front.";
        }
        group "Behaviour" {
            BLOCKING: bool = "Blocking", Kind::Flag(false), "Nobody can walk through it.";
            PICKUP: bool = "Pickup", Kind::Flag(false), "Stepping on it takes its inventory and removes it, if all of it fits.";
            GOAL: bool = "Goal", Kind::Flag(false), "Stepping on it or interacting with it wins the game.";
            PORTAL: Option<Portal> = "Portal", Kind::Portal, "Stepping on it leads to this map and cell.";
            KEEP_OFFSET: bool = "Keep Offset", Kind::Flag(false), "As a wide Portal, it keeps the leader's place within it.";
            CAMERA_ZONE: bool = "Camera Zone", Kind::Flag(false), "While the leader is in its cells, the camera stays inside them.";
        }
        group "Inventory" {
            INVENTORY: Vec<Stack> = "Inventory", Kind::Inventory, "Up to 15 slots of items and abilities. An actor that holds a lock is locked.";
            ESS: Amount = "Ess", Kind::amount(0), "Its money. The party's purse is its leader's.";
        }
        group "Trade" {
            TRADE: bool = "Trade", Kind::Flag(false), "It is a shop: things go both ways.";
            PURGE: bool = "Purge", Kind::Flag(false), "It is a free container. With Purge alone, things only come out.";
        }
        group "Battle" {
            HOSTILE: bool = "Hostile", Kind::Flag(false), "It is an enemy.";
            HP: Amount = "HP", Kind::amount(10), "Its hit points.";
            ATTACK: Amount = "Attack", Kind::amount(1), "Its strength in battle.";
            DEFENSE: Amount = "Defense", Kind::amount(0), "Its protection in battle.";
            SPEED: Amount = "Speed", Kind::amount(1), "Its place in the order of turns. Higher goes first.";
            MP: Amount = "MP", Kind::amount(0), "Its points for abilities that have an mp token.";
            XP: Amount = "XP", Kind::amount(0), "The experience that defeating it gives each standing member.";
            WEAK: Json = "Weak", Kind::Text, "The elements that do more damage to it.";
            RESIST: Json = "Resist", Kind::Text, "The elements that do less damage to it.";
            DROPS: Json = "Drops", Kind::Text, "What it may leave when it is defeated, beside its inventory, each with its chance.";
            NO_ESCAPE: bool = "No Escape", Kind::Flag(false), "The party cannot flee from a battle with it.";
        }
        group "Growth" {
            LEVEL: i32 = "Level", Kind::integer(1, 1, 9999), "Its level at the start.";
            GROWTH: Json = "Growth", Kind::Text, "What each further level adds.";
            LEARNS: Json = "Learns", Kind::Text, "The abilities that it gains, each with the level that brings it.";
        }
        group "Movement" {
            MOVEMENT: String = "Movement", Kind::Choice(&["still", "wander", "patrol", "chase", "flee"]), "How it moves by itself.";
            PATH: Vec<Position> = "Path", Kind::Path, "The cells of its patrol, in order.";
            SIGHT: i32 = "Sight", Kind::integer(5, 0, SIDE), "How far it sees.", unit "cells";
            STEP_TICKS: i32 = "Step Ticks", Kind::integer(0, 0, 600), "How long each of its own steps takes. With 0, as long as the conditions say.", unit "ticks";
            PUSHABLE: bool = "Pushable", Kind::Flag(false), "It can be pushed.";
        }
        group "Puzzle" {
            SEALED: bool = "Sealed", Kind::Flag(false), "It is a gate: it blocks until a rule opens it.";
            LIGHTABLE: bool = "Lightable", Kind::Flag(false), "A field ability with the light token opens it. Its Light shines only while it is open.";
            PULLABLE: bool = "Pullable", Kind::Flag(false), "A line pulls it, as it does anything Pushable and any Pickup.";
            PLATE: bool = "Plate", Kind::Flag(false), "It is open while the party, or something Pushable or Pullable, stands on it.";
            HEAVY: bool = "Heavy", Kind::Flag(false), "As a Plate, it does not go down under the party.";
            IMMUNE: Vec<String> = "Immune", Kind::References(Referent::Ability), "The abilities that do nothing to it. Its hit rules still run.";
        }
        group "Sound and light" {
            BGM: String = "BGM", Kind::Reference(Referent::Track), "The track that plays near it.";
            LOOP: bool = "Loop", Kind::Flag(true), "The track starts again when it ends.";
            CROSSFADE: bool = "Crossfade", Kind::Flag(true), "The track fades into the next one.";
            BGM_RADIUS: Amount = "BGM Radius", Kind::amount(0), "How far the track carries. With none it covers the map.", unit "cells";
            CHANNEL: String = "Channel", Kind::Choice(&["music", "ambient"]), "Where its BGM plays. One music track and one ambient track play together.";
            BATTLE_BGM: String = "Battle BGM", Kind::Reference(Referent::Track), "The music of a battle with it.";
            VOICE: String = "Voice", Kind::Reference(Referent::Track), "What it says when the party meets it.";
            LIGHT: Amount = "Light", Kind::Radius { when_on: Amount::whole(4) }, "How far it lights a dark map.", unit "cells";
        }
        group "Rules" {
            RULES: Json = "Rules", Kind::Rules, "What it does on events. Its own rules, its Granters' and its Type's add up.";
        }
    }

    /// Whether a Granter or a Type passes the property of this name on.
    pub fn is_granted(name: &str) -> bool {
        ![
            UNIQUE_NAME.name,
            ID.name,
            GRANTER.name,
            RECEIVER.name,
            MAP.name,
            X.name,
            Y.name,
        ]
        .contains(&name)
    }
}

pub mod tile {
    use super::actor;
    use crate::Animation;
    use crate::property::{Key, Kind, Property};

    pub const FRAMES: Key<Animation> = Key::new(Property {
        name: "Frames",
        group: "Look",
        kind: Kind::Animation,
        help: "The images that it shows. Without any, it shows the image of its own name.",
        unit: "",
    });

    pub const TERRAIN: Key<String> = Key::new(Property {
        name: "Terrain",
        group: "Terrain",
        kind: Kind::Text,
        help: "The terrain brush that paints with it.",
        unit: "",
    });

    pub const JOINS: Key<String> = Key::new(Property {
        name: "Joins",
        group: "Terrain",
        kind: Kind::Joins,
        help: "The neighbours into which its picture continues. Without any Joins, it is the middle of its terrain.",
        unit: "",
    });

    pub const STOPS_LIGHT: Key<String> = Key::new(Property {
        name: "Stops Light",
        group: actor::LIGHT.row().group,
        kind: Kind::Choice(&["auto", "yes", "no"]),
        help: "Whether it casts a shadow on a dark map. With auto, it does if it blocks and is not animated, as water is.",
        unit: "",
    });

    pub const ALL: &[Property] = &[
        FRAMES.row(),
        Property {
            help: "Draws it at this height instead of its layer's.",
            ..actor::Z_INDEX.row()
        },
        actor::BLOCKING.row(),
        Property {
            group: "Behaviour",
            ..actor::RECEIVER.row()
        },
        actor::BGM.row(),
        actor::LOOP.row(),
        actor::CROSSFADE.row(),
        actor::BGM_RADIUS.row(),
        actor::CHANNEL.row(),
        actor::LIGHT.row(),
        STOPS_LIGHT.row(),
        actor::RULES.row(),
        TERRAIN.row(),
        JOINS.row(),
    ];
}

pub mod game {
    use crate::limits;
    use crate::property::{Key, Kind, Property, Referent, table};

    table! {
        group "Game" {
            FORMAT: i32 = "Format", Kind::integer(1, 1, i32::MAX), "The version of the file format.";
            TITLE: String = "Title", Kind::Text, "What players see the game called.";
            TILE_SIZE: i32 = "Tile Size", Kind::integer(16, 1, limits::IMAGE_SIDE as i32), "The side of a cell.", unit "pixels";
            PARTY: Vec<String> = "Party", Kind::References(Referent::Actor), "The actors that the player leads. Play starts where the first one stands.";
        }
        group "Presentation" {
            TITLE_PICTURE: String = "Title Picture", Kind::Text, "The picture that fills the view behind the title card.";
            ICON: String = "Icon", Kind::Text, "The picture, or the image, for its window, page and program. Without one, it is the leader.";
            FONT: String = "Font", Kind::Text, "The font of all that players read. A pixel font is drawn only at whole sizes.";
            AUTHOR: String = "Author", Kind::Text, "Who made it, on the title card.";
            VERSION: String = "Version", Kind::Text, "Its version, on the title card.";
            CREDITS: String = "Credits", Kind::Text, "The text of a card that opens from the title and after a win. Shift+Enter starts a new line.";
            LANGUAGE: String = "Language", Kind::Text, "The code of the language that its text is written in.";
            ID: String = "Id", Kind::Text, "What browsers and exported games keep saves under. Without one it is the Title, so set it to the old Title before changing that.";
        }
    }
}

pub mod map {
    use crate::property::{Key, Kind, Property, Referent, table};
    use crate::{Decimal, limits};

    table! {
        group "Map" {
            DISPLAY_NAME: String = "Display Name", Kind::Text, "What players see it called. Without one, they see its name.";
            TILE_SIZE: i32 = "Tile Size", Kind::integer(16, 1, limits::IMAGE_SIDE as i32), "The side of a cell on this map, if it is not the game's.", unit "pixels";
            FIREFLIES: i32 = "Fireflies", Kind::integer(0, 0, 100), "How many specks of light drift over each hundred cells in play.";
            DARKNESS: Decimal = "Darkness", Kind::decimal(0, 0, 1000), "How dark it is in play away from lights, from 0, daylight, to 1, black.";
            BGM: String = "BGM", Kind::Reference(Referent::Track), "Its music, wherever no actor or tile plays any.";
            BATTLE_PICTURE: String = "Battle Picture", Kind::Text, "The picture behind battles on it. Without one, it is that of the Look.";
            WORLD: [Decimal; 2] = "World", Kind::Pair(Decimal::ZERO), "Its top left corner among the other maps. A step off its edge enters the map that touches there.", unit "cells";
        }
    }
}

pub mod layer {
    use crate::Decimal;
    use crate::property::{Key, Kind, Property, table};

    table! {
        group "Layer" {
            Z_INDEX: i32 = "ZIndex", Kind::integer(0, -1_000_000, 1_000_000), "Orders drawing, on one scale with actors. At a tie the actor is in front.";
            OPACITY: Decimal = "Opacity", Kind::decimal(1000, 0, 1000), "From 0, unseen, to 1, solid.";
            HIDDEN: bool = "Hidden", Kind::Flag(false), "It is not drawn. Its tiles still block.";
            LOCKED: bool = "Locked", Kind::Flag(false), "The editor's tools leave it alone.";
            OFFSET: [Decimal; 2] = "Offset", Kind::Pair(Decimal::ZERO), "Draws it this far right and down.", unit "pixels";
            PARALLAX: [Decimal; 2] = "Parallax", Kind::Pair(Decimal::ONE), "How fast it scrolls in play: 1 with the map, 0 not at all.";
            BLOCKING: bool = "Blocking", Kind::Flag(false), "Every filled cell of it blocks.";
            PASSABLE: bool = "Passable", Kind::Flag(false), "No tile or layer blocks under a filled cell of it.";
            EDITOR_ONLY: bool = "Editor Only", Kind::Flag(false), "It is not drawn in play.";
            PATTERNS: String = "Patterns", Kind::Text, "The pattern set that reads this layer as its plan.";
            PATTERN_SEED: i32 = "Pattern Seed", Kind::integer(0, 0, 1_000_000), "As a plan, it is added to its set's Seed, so that this map is scattered in its own way.";
        }
    }
}
