//! Every tunable number and switch, by group.

use crate::Decimal;
use crate::property::{Key, Kind, Property, table};

pub const GROUPS: &[&[Property]] = &[
    movement::ALL,
    input::ALL,
    battle::ALL,
    growth::ALL,
    field::ALL,
    story::ALL,
    saves::ALL,
    shop::ALL,
    puzzle::ALL,
    animation::ALL,
    camera::ALL,
    hud::ALL,
    feel::ALL,
    light::ALL,
    audio::ALL,
    sounds::ALL,
    playtesting::ALL,
    super::look::ALL,
    super::words::ALL,
    &[Property {
        help: "The rules of the whole game. An actor's or a tile's own come first.",
        ..crate::property::actor::RULES.row()
    }],
];

pub mod movement {
    use super::{Key, Kind, Property, table};

    table! {
        group "Movement" {
            STEP_TICKS: i32 = "Step Ticks", Kind::integer(9, 1, 120), "How long a step from one cell to the next takes.", unit "ticks";
            BUMP_TICKS: i32 = "Bump Ticks", Kind::integer(12, 1, 120), "The pause after walking into something, before a held direction tries again.", unit "ticks";
            BUFFER_TICKS: i32 = "Buffer Ticks", Kind::integer(6, 0, 60), "How early a press may come and still count when the step ends.", unit "ticks";
            ACTOR_STEP_TICKS: i32 = "Actor Step Ticks", Kind::integer(14, 1, 120), "How long a step takes an actor that moves by itself.", unit "ticks";
            WANDER_TICKS: i32 = "Wander Ticks", Kind::integer(70, 1, 3600), "The mean time between a wanderer's steps.", unit "ticks";
            WANDER_RADIUS: i32 = "Wander Radius", Kind::integer(3, 0, 4096), "How far a wanderer strays from where it started.", unit "cells";
            DETOUR: i32 = "Detour", Kind::integer(6, 0, 64), "How far out of its way a chaser or a patrol goes round an obstacle.", unit "cells";
            SWARM: i32 = "Swarm", Kind::integer(32, 0, 100_000), "With more chasers than this on a map, they press straight at the leader and look for no way round.", unit "actors";
            ROOM_RADIUS: i32 = "Room Radius", Kind::integer(6, 0, 64), "How far a free cell is looked for, when an actor is put where there is no room.", unit "cells";
            PATIENCE: i32 = "Patience", Kind::integer(180, 0, 3600), "How long an auto-walk waits for a moving actor to clear the only way.", unit "ticks";
            GRACE_TICKS: i32 = "Grace Ticks", Kind::integer(150, 0, 3600), "How long enemies stand still after the party has fled from them.", unit "ticks";
        }
    }
}

pub mod animation {
    use super::{Key, Kind, Property, table};

    table! {
        group "Animation" {
            IDLE_RATE: i32 = "Idle Rate", Kind::integer(5, 1, 60), "The speed of tiles, items and actors that stand still.", unit "frames/s";
            WALK_RATE: i32 = "Walk Rate", Kind::integer(10, 1, 60), "The speed of walk animations.", unit "frames/s";
            ATTACK_RATE: i32 = "Attack Rate", Kind::integer(15, 1, 60), "The speed of attack and hurt animations.", unit "frames/s";
        }
    }
}

pub mod camera {
    use super::{Decimal, Key, Kind, Property, table};

    table! {
        group "Camera" {
            CELLS_IN_VIEW: i32 = "Cells In View", Kind::integer(11, 3, 200), "The fewest cells that the short side of the view shows. The zoom is a whole number.", unit "cells";
            DEAD_ZONE: Decimal = "Dead Zone", Kind::decimal(1000, 0, 20_000), "How far the leader may stray from the centre before the camera follows.", unit "cells";
            SMOOTHING: Decimal = "Smoothing", Kind::decimal(150, 0, 5000), "How long the camera takes to catch up.", unit "s";
            LOOK_AHEAD: Decimal = "Look Ahead", Kind::decimal(500, 0, 20_000), "How far in front of a walking leader the camera aims.", unit "cells";
            PEEK: i32 = "Peek", Kind::integer(2, 0, 64), "How much of a joined map shows beyond the edge.", unit "cells";
            ROOM_SCROLL: Decimal = "Room Scroll", Kind::decimal(450, 0, 5000), "How long the camera takes from one Camera Zone to the next.", unit "s";
            FADE: Decimal = "Fade", Kind::decimal(300, 0, 5000), "How long a map takes to fade in after a portal.", unit "s";
        }
    }
}

pub mod hud {
    use super::{Decimal, Key, Kind, Property, table};

    table! {
        group "HUD" {
            MESSAGE_TIME: Decimal = "Message Time", Kind::decimal(2500, 100, 30_000), "How long a message such as \"Found Iron Key\" stays.", unit "s";
            MOST_MESSAGES: i32 = "Most Messages", Kind::integer(3, 1, 10), "How many messages show at once in the world.";
            CARD_FADE: Decimal = "Card Fade", Kind::decimal(300, 0, 5000), "How long a card takes to fade up.", unit "s";
            CREDITS_SPEED: Decimal = "Credits Speed", Kind::decimal(1500, 100, 20_000), "How fast credits roll that are too long for their card.", unit "lines/s";
            HINT_USES: i32 = "Hint Uses", Kind::integer(3, 0, 1000), "How often the player does what a hint says before it fades. With 0, hints stay.";
        }
    }
}

pub mod input {
    use super::{Decimal, Key, Kind, Property, table};

    table! {
        group "Controls" {
            STICK_THRESHOLD: Decimal = "Stick Threshold", Kind::decimal(500, 100, 950), "How far a stick must tilt to count as a press.";
            REPEAT_DELAY: i32 = "Repeat Delay", Kind::integer(18, 1, 600), "How long a direction is held in a panel before it repeats.", unit "ticks";
            REPEAT_TICKS: i32 = "Repeat Ticks", Kind::integer(5, 1, 600), "The time between its repeats.", unit "ticks";
        }
    }
}

pub mod battle {
    use super::{Decimal, Key, Kind, Property, table};
    use crate::Amount;

    table! {
        group "Battle" {
            JOIN_RADIUS: i32 = "Join Radius", Kind::integer(3, 0, 64), "Enemies this near to the leader join a fight.", unit "cells";
            MOST_ENEMIES: i32 = "Most Enemies", Kind::integer(4, 1, 8), "How many enemies one fight takes.";
            TURN_TICKS: i32 = "Turn Ticks", Kind::integer(40, 0, 600), "The pause after a turn. Confirm cuts it short.", unit "ticks";
            FLEE_CHANCE: i32 = "Flee Chance", Kind::integer(75, 0, 100), "How often fleeing works.", unit "%";
            SPARE_ITEMS: bool = "Spare Items", Kind::Flag(false), "The party cannot use what would do nothing, such as a potion at full health.";
            LEAST_DAMAGE: Amount = "Least Damage", Kind::amount(1), "What a blow does, however strong the Defense.";
            POISON_DAMAGE: Amount = "Poison Damage", Kind::amount(1), "What poison does at the start of its victim's turn.";
            REVIVE_HP: Amount = "Revive HP", Kind::amount(1), "The hit points with which a fallen member gets up after a fight.";
            WEAK_RATE: Decimal = "Weak Rate", Kind::decimal(2000, 0, 100_000), "What the damage of an element is multiplied by, for one who is Weak to it.";
            RESIST_RATE: Decimal = "Resist Rate", Kind::decimal(500, 0, 100_000), "What it is multiplied by, for one who has it in Resist.";
            EMPTY_BAGS: bool = "Empty Bags", Kind::Flag(true), "An enemy leaves a Body Bag even if there is nothing to put in it.";
        }
    }
}

pub mod growth {
    use super::{Decimal, Key, Kind, Property, table};

    table! {
        group "Growth" {
            LEVEL_XP: serde_json::Value = "Level XP", Kind::Text, "The total experience at which level 2 begins, then level 3, and so on. The last is the highest level.";
            SPOILS_TIME: Decimal = "Spoils Time", Kind::decimal(4500, 100, 60_000), "How long the experience and levels that were gained stay on screen.", unit "s";
        }
    }
}

pub mod saves {
    use super::{Key, Kind, Property, table};

    table! {
        group "Saves" {
            COUNT: i32 = "Count", Kind::integer(3, 1, 9), "How many saves a player may keep, beside the automatic one.";
            AT_EACH_MAP: bool = "At Each Map", Kind::Flag(true), "The game saves automatically whenever the party comes to another map.";
        }
    }
}

pub mod field {
    use super::{Key, Kind, Property, table};
    use crate::Amount;

    table! {
        group "Field" {
            COMBAT: String = "Combat", Kind::Choice(&["battle", "field"]), "Whether enemies are fought in Battle Mode, or on the map in real time with burst and line abilities.";
            BURST_RANGE: i32 = "Burst Range", Kind::integer(2, 1, 64), "How far a burst with no range token reaches.", unit "cells";
            LINE_RANGE: i32 = "Line Range", Kind::integer(5, 1, 64), "How far a line with no range token reaches.", unit "cells";
            STUN_TICKS: i32 = "Stun Ticks", Kind::integer(30, 1, 3600), "How long each turn of a stun lasts on the map.", unit "ticks";
            PULL_TICKS: i32 = "Pull Ticks", Kind::integer(4, 1, 120), "How long something that is pulled takes over each cell.", unit "ticks";
            IMMUNE_TICKS: i32 = "Immune Ticks", Kind::integer(90, 0, 3600), "How long the leader cannot be hurt after a touch.", unit "ticks";
            RESPAWN: bool = "Respawn", Kind::Flag(true), "A leader who faints wakes up healed at the last checkpoint. Otherwise the game is lost.";
            HEART_HP: Amount = "Heart HP", Kind::amount(1), "The hit points that one heart on the HUD stands for.";
        }
    }
}

pub mod story {
    use super::{Key, Kind, Property, table};
    use crate::Decimal;

    table! {
        group "Story" {
            TEXT_SPEED: i32 = "Text Speed", Kind::integer(45, 0, 1000), "How fast dialogue is typed out. With 0 it shows at once.", unit "letters/s";
            PAUSE_TICKS: i32 = "Pause Ticks", Kind::integer(30, 0, 600), "How long the typing waits at a pause tag that has no number.", unit "ticks";
            LETTERS_A_SOUND: i32 = "Letters A Sound", Kind::integer(3, 1, 100), "How many letters are typed out for each sound.", unit "letters";
            BUBBLE_TIME: Decimal = "Bubble Time", Kind::decimal(3000, 100, 60_000), "How long a speech bubble stays.", unit "s";
            BANNER_TIME: Decimal = "Banner Time", Kind::decimal(2800, 100, 60_000), "How long a banner stays.", unit "s";
            CAMERA_TICKS: i32 = "Camera Ticks", Kind::integer(50, 0, 3600), "How long a Camera action with no Ticks takes.", unit "ticks";
            FADE_TICKS: i32 = "Fade Ticks", Kind::integer(30, 0, 3600), "How long a Fade with no Ticks takes, and fainting.", unit "ticks";
            VOICE_TICKS: i32 = "Voice Ticks", Kind::integer(180, 0, 3600), "How long a Voice action with no Ticks waits.", unit "ticks";
            MOST_STEPS: i32 = "Most Steps", Kind::integer(30_000, 100, 1_000_000), "How many actions and ticks of waiting rules may take with no answer from the player, before they are stopped as a loop.";
            MOST_MADE: i32 = "Most Made", Kind::integer(500, 1, 100_000), "How many actors that were made in play there may be at once.";
            MOST_CALLS: i32 = "Most Calls", Kind::integer(64, 1, 1000), "How many Calls may be under way, one inside another, before they are stopped as a loop.";
            FACE_LEADER: bool = "Face Leader", Kind::Flag(false), "An actor turns to the leader when its interact rule runs or its shop opens.";
            JOURNAL: bool = "Journal", Kind::Flag(true), "The pause card has a journal, once an Objective has named a Quest.";
        }
    }
}

pub mod playtesting {
    use super::{Key, Kind, Property, table};

    table! {
        group "Playtesting" {
            REWIND_MINUTES: i32 = "Rewind Minutes", Kind::integer(120, 1, 1440), "How far back the timeline reaches. A longer run cannot be saved as a playtest.", unit "min";
            REWIND_MEMORY: i32 = "Rewind Memory", Kind::integer(64, 1, 4096), "About how much memory the timeline's snapshots may take. With less, a rewind takes longer.", unit "MiB";
            SOLVER_MOVES: i32 = "Solver Moves", Kind::integer(200_000, 100, 100_000_000), "How many moves the solver may try. Left unset, it holds only for a program that gives the solver no time limit.";
            SOLVER_SECONDS: i32 = "Solver Seconds", Kind::integer(10, 1, 86_400), "How long the solver searches before it stops with what it has found.", unit "s";
            BALANCE_SEEDS: i32 = "Balance Seeds", Kind::integer(200, 1, 100_000), "On how many seeds the balance plays the winning way.";
            BALANCE_SECONDS: i32 = "Balance Seconds", Kind::integer(60, 1, 86_400), "How long the balance and the feel may look for that way.", unit "s";
            REPLAY_SECONDS: i32 = "Replay Seconds", Kind::integer(10, 1, 86_400), "How long the editor may take to play a tester's report again.", unit "s";
        }
    }
}

pub mod shop {
    use super::{Key, Kind, Property, table};
    use crate::Decimal;

    table! {
        group "Shop" {
            BUY_RATE: Decimal = "Buy Rate", Kind::decimal(1000, 0, 1_000_000), "What the party pays, times an item's Value.";
            SELL_RATE: Decimal = "Sell Rate", Kind::decimal(500, 0, 1_000_000), "What a shop pays, times an item's Value.";
            ROUND_SALES: bool = "Round Sales", Kind::Flag(false), "What a shop pays is rounded down to a whole number.";
            KEEP_KEYS: bool = "Keep Keys", Kind::Flag(false), "The party cannot sell, put away or drop a key.";
        }
    }
}

pub mod puzzle {
    use super::{Key, Kind, Property, table};
    use crate::Decimal;

    /// The most that a puzzle may ask for. Its board then has room for a piece on a phone.
    pub const MOST_CHARGES: i32 = 6;

    table! {
        group "Twist" {
            CHARGES: i32 = "Charges", Kind::integer(4, 1, MOST_CHARGES), "How many squares win a Puzzle that has no Charges of its own.";
            MARGIN: i32 = "Margin", Kind::integer(3, 2, 6), "How far the board reaches beyond the last square. What sticks further out brings the loose cells down.", unit "cells";
            LARGEST_PIECE: i32 = "Largest Piece", Kind::integer(4, 1, 4), "The size of the largest piece. Smaller ones are easier.", unit "cells";
            TIPPING: i32 = "Tipping", Kind::integer(5, 1, 10), "How far out of balance the mass is when it turns. Each cell weighs its distance from the middle.";
            FALL_TICKS: i32 = "Fall Ticks", Kind::integer(36, 8, 600), "How long a piece takes to fall by one cell.", unit "ticks";
            TWIST_TICKS: i32 = "Twist Ticks", Kind::integer(20, 0, 120), "How long a quarter turn takes. The next piece waits for it.", unit "ticks";
            BURST_TIME: Decimal = "Burst Time", Kind::decimal(600, 0, 5000), "How long a new square shines, and loose cells take to fall.", unit "s";
            HARVEST_TIME: Decimal = "Harvest Time", Kind::decimal(1600, 0, 5000), "How long the board takes to go after a win. Play has gone on by then.", unit "s";
        }
    }
}

pub mod feel {
    use super::{Key, Kind, Property, table};
    use crate::Decimal;

    table! {
        group "Feel" {
            LIGHT_STOP: i32 = "Light Stop", Kind::integer(3, 0, 60), "How long the picture holds on a light blow.", unit "ticks";
            MEDIUM_STOP: i32 = "Medium Stop", Kind::integer(5, 0, 60), "How long it holds on a medium blow.", unit "ticks";
            HEAVY_STOP: i32 = "Heavy Stop", Kind::integer(10, 0, 60), "How long it holds on a heavy blow.", unit "ticks";
            FINAL_STOP: i32 = "Final Stop", Kind::integer(16, 0, 60), "How long it holds on a blow that defeats.", unit "ticks";
            STOP_GAP: i32 = "Stop Gap", Kind::integer(10, 0, 600), "The least time between two holds.", unit "ticks";
            MEDIUM_BLOW: i32 = "Medium Blow", Kind::integer(15, 0, 100), "The share of full hit points from which a blow is medium.", unit "%";
            HEAVY_BLOW: i32 = "Heavy Blow", Kind::integer(35, 0, 100), "The share from which it is heavy.", unit "%";
            LIGHT_TRAUMA: Decimal = "Light Trauma", Kind::decimal(150, 0, 1000), "The shake of a light blow, which is squared.";
            MEDIUM_TRAUMA: Decimal = "Medium Trauma", Kind::decimal(300, 0, 1000), "The shake of a medium blow.";
            HEAVY_TRAUMA: Decimal = "Heavy Trauma", Kind::decimal(600, 0, 1000), "The shake of a heavy or final blow.";
            TRAUMA_DECAY: Decimal = "Trauma Decay", Kind::decimal(1500, 0, 60_000), "How fast a shake dies down.", unit "a second";
            SHAKE: Decimal = "Shake", Kind::decimal(60, 0, 1000), "The greatest shake, as a share of the view's short side.";
            REDUCED_MOTION: Decimal = "Reduced Motion", Kind::decimal(300, 0, 1000), "What is left of shake and squash with reduced motion on.";
            FLASH: Decimal = "Flash", Kind::decimal(100, 0, 5000), "How long whoever is hit shows white.", unit "s";
            SQUASH: Decimal = "Squash", Kind::decimal(200, 0, 900), "How much wider and lower whoever is hit becomes.";
            SQUASH_TIME: Decimal = "Squash Time", Kind::decimal(150, 0, 5000), "How long that lasts.", unit "s";
            EFFECT_TIME: Decimal = "Effect Time", Kind::decimal(550, 0, 5000), "How long the effect of a move in a battle shows on its targets.", unit "s";
            LUNGE_TIME: Decimal = "Lunge Time", Kind::decimal(350, 0, 5000), "How long an attack or a hurt animation shows.", unit "s";
            TEXT_TIME: Decimal = "Text Time", Kind::decimal(800, 0, 10_000), "How long floating text and particles last.", unit "s";
            MOST_TEXTS: i32 = "Most Texts", Kind::integer(8, 0, 64), "How many floating texts show at once.";
            PARTICLES: i32 = "Particles", Kind::integer(10, 0, 100), "How many sparks a blow or a find throws.";
            BLINK: Decimal = "Blink", Kind::decimal(450, 0, 1000), "The opacity, on every other frame, of someone who cannot be hurt just now.";
            SHADOW: Decimal = "Shadow", Kind::decimal(350, 0, 1000), "How dark the shadow under a living actor is.";
        }
    }
}

pub mod light {
    use super::{Key, Kind, Property, table};
    use crate::Decimal;

    table! {
        group "Light" {
            PARTY_LIGHT: Decimal = "Party Light", Kind::decimal(4000, 0, 100_000), "How far the leader sees on a dark map with no Light of its own.", unit "cells";
            FLICKER: Decimal = "Flicker", Kind::decimal(60, 0, 1000), "By what share of its reach a light wavers.";
        }
    }
}

pub mod audio {
    use super::{Key, Kind, Property, table};
    use crate::Decimal;

    table! {
        group "Audio" {
            CROSSFADE_TIME: Decimal = "Crossfade Time", Kind::decimal(1200, 0, 30_000), "How long one track takes to fade into the next.", unit "s";
            DUCKING: Decimal = "Ducking", Kind::decimal(400, 0, 1000), "What is left of music and ambient sound under a voice or a fanfare.";
            DUCK_TIME: Decimal = "Duck Time", Kind::decimal(150, 0, 5000), "How long they take to duck and to come back.", unit "s";
        }
    }
}

pub mod sounds {
    use super::{Key, Kind, Property, table};
    use crate::property::Referent;

    const TRACK: Kind = Kind::Reference(Referent::Track);

    table! {
        group "Sounds" {
            STEP: String = "Step", TRACK, "The track for a step.";
            BUMP: String = "Bump", TRACK, "The track for walking into something.";
            PUSH: String = "Push", TRACK, "The track for pushing.";
            PICKUP: String = "Pickup", TRACK, "The track for finding something.";
            DOOR: String = "Door", TRACK, "The track for opening.";
            UNLOCK: String = "Unlock", TRACK, "The track for turning a key.";
            PORTAL: String = "Portal", TRACK, "The track for a portal.";
            MOVE: String = "Move", TRACK, "The track for moving the cursor.";
            CHOOSE: String = "Choose", TRACK, "The track for choosing a row.";
            BACK: String = "Back", TRACK, "The track for going back.";
            REFUSE: String = "Refuse", TRACK, "The track for a refusal.";
            TRADE: String = "Trade", TRACK, "The track for a trade.";
            EQUIP: String = "Equip", TRACK, "The track for equipping.";
            BATTLE: String = "Battle", TRACK, "The track for the start of a battle.";
            HIT: String = "Hit", TRACK, "The track for a blow.";
            HEAL: String = "Heal", TRACK, "The track for healing.";
            AILMENT: String = "Ailment", TRACK, "The track for stun and poison.";
            DEFEAT: String = "Defeat", TRACK, "The track for a defeat.";
            VICTORY: String = "Victory", TRACK, "The track for a battle won.";
            FLEE: String = "Flee", TRACK, "The track for fleeing.";
            WIN: String = "Win", TRACK, "The track for winning the game.";
            LOSE: String = "Lose", TRACK, "The track for losing it.";
            BURST: String = "Burst", TRACK, "The track for a burst.";
            LINE: String = "Line", TRACK, "The track for a line.";
            LIGHT: String = "Light", TRACK, "The track for lighting something.";
            PLATE: String = "Plate", TRACK, "The track for a plate going down or up.";
            FAINT: String = "Faint", TRACK, "The track for fainting.";
            OBJECTIVE: String = "Objective", TRACK, "The track for a new objective.";
            LEVEL_UP: String = "Level Up", TRACK, "The track for gaining a level.";
            JOIN: String = "Join", TRACK, "The track for a new member of the party.";
            LETTER: String = "Letter", TRACK, "The track for dialogue being typed out.";
            TITLE_MUSIC: String = "Title Music", TRACK, "The track for the title card.";
            BATTLE_MUSIC: String = "Battle Music", TRACK, "The track for battles, unless an enemy has a Battle BGM.";
        }
    }
}
