//! What the names in other people's maps say, in any case and however their words are joined.

use heck::ToSnakeCase;

/// These mean a wall that is only marked, wherever in a word they stand.
const MARKER_STEMS: [&str; 6] = [
    "collis", "colis", "collid", "blocker", "blocking", "blocked",
];
/// These say so by denying the opposite.
const IMPASSABLE_STEMS: [&str; 10] = [
    "nowalk", "nonwalk", "notwalk", "unwalk", "impass", "unpass", "nopass", "nonpass", "notpass",
    "nogo",
];
/// These mean a wall that may be a picture too. They count at the end of a word, or before one of `COMPANIONS`.
const WALL_WORDS: [&str; 7] = [
    "wall",
    "solid",
    "block",
    "obstacle",
    "barrier",
    "boundary",
    "boundaries",
];
const COMPANIONS: [&str; 17] = [
    "", "layer", "tile", "map", "object", "obj", "box", "boxe", "area", "zone", "mask", "rect",
    "shape", "data", "cell", "grid", "ground",
];
const DENIALS: [&str; 7] = ["no", "non", "not", "un", "without", "ignore", "fake"];
/// With one of these, a name is of something about a wall, or of one that does more than stand.
const OTHER_THINGS: [&str; 29] = [
    "shadow",
    "decor",
    "decoration",
    "deco",
    "decal",
    "detail",
    "paper",
    "torch",
    "light",
    "lamp",
    "sight",
    "jump",
    "bullet",
    "projectile",
    "secret",
    "breakable",
    "destructible",
    "moving",
    "push",
    "pushable",
    "door",
    "gate",
    "trigger",
    "switch",
    "camera",
    "color",
    "colour",
    "text",
    "sound",
];
/// With one of these, a layer lies over or behind where people walk.
const OTHER_HEIGHTS: [&str; 10] = [
    "top",
    "above",
    "over",
    "overlay",
    "upper",
    "roof",
    "foreground",
    "background",
    "bg",
    "fg",
];
const OPEN_GROUND: [&str; 16] = [
    "floor", "ground", "path", "road", "grass", "ladder", "stair", "door", "bridge", "empty",
    "none", "air", "free", "open", "walkable", "passable",
];
const WARP_WORDS: [&str; 12] = [
    "warp",
    "teleport",
    "teleporter",
    "portal",
    "door",
    "doorway",
    "exit",
    "transition",
    "transfer",
    "stair",
    "entrance",
    "gateway",
];

/// What the actor that play starts as is called, the likeliest first.
const START_NAMES: [&str; 24] = [
    "player",
    "hero",
    "playerstart",
    "playerspawn",
    "playerspawnpoint",
    "playerstartpoint",
    "playerstartposition",
    "playerposition",
    "infoplayerstart",
    "spawnplayer",
    "startplayer",
    "herostart",
    "herospawn",
    "start",
    "startpoint",
    "startingpoint",
    "startposition",
    "startingposition",
    "startpos",
    "startlocation",
    "spawnpoint",
    "spawn",
    "entrypoint",
    "entry",
];
/// How many of `START_NAMES` can mean nothing else.
pub(super) const CERTAIN_STARTS: usize = 13;

/// The words of a name in lower case, without numbers.
pub(super) fn words(name: &str) -> Vec<String> {
    // No name that says anything is longer, and a text in a property may be far longer.
    let start: String = name.chars().take(200).collect();
    let snake = start.to_snake_case();
    let words = snake.split(|letter: char| !letter.is_alphabetic());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.contains(&word)
        || word
            .strip_suffix('s')
            .is_some_and(|one| list.contains(&one))
}

pub(super) fn has_word(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| is_among(word, list))
}

/// Whether it names marks that block and are not meant to be seen.
pub(super) fn says_marker(name: &str) -> bool {
    let words = words(name);
    let is_denied = |word: &String, stem: &&str| {
        word.split_once(stem)
            .map(|(before, _)| DENIALS.contains(&before))
    };
    let is_impassable = |start: usize| {
        IMPASSABLE_STEMS.iter().any(|stem| {
            words[start..]
                .concat()
                .trim_start_matches("is")
                .starts_with(stem)
        })
    };
    let has_marker = words.iter().any(|word| {
        MARKER_STEMS
            .iter()
            .any(|stem| is_denied(word, stem) == Some(false))
    });
    (0..words.len()).any(is_impassable)
        || has_marker && !has_word(name, &DENIALS) && !has_word(name, &OTHER_THINGS)
}

pub(super) fn says_wall(name: &str) -> bool {
    let is_wall = |word: &String| {
        WALL_WORDS
            .iter()
            .filter_map(|wall| word.rsplit_once(wall))
            .any(|(before, after)| {
                !DENIALS.contains(&before)
                    && (is_among(after, &COMPANIONS)
                        || is_among(after.trim_start_matches('s'), &COMPANIONS))
            })
    };
    says_marker(name)
        || words(name).iter().any(is_wall)
            && !has_word(name, &DENIALS)
            && !has_word(name, &OTHER_THINGS)
}

pub(super) fn says_wall_layer(name: &str) -> bool {
    says_marker(name) || says_wall(name) && !has_word(name, &OTHER_HEIGHTS)
}

pub(super) fn says_overhead(name: &str) -> bool {
    has_word(name, &["above", "over", "overhead", "roof", "foreground"])
}

/// Whether a property of this name is false on a wall.
pub(super) fn says_passable(name: &str) -> bool {
    let joined = words(name).concat();
    let rest = joined.trim_start_matches("is").trim_start_matches("can");
    ["walkable", "passable", "walk", "pass", "traversable"].contains(&rest)
}

pub(super) fn says_open_ground(name: &str) -> bool {
    has_word(name, &OPEN_GROUND) || has_word(name, &DENIALS)
}

pub(super) fn says_warp(name: &str) -> bool {
    has_word(name, &WARP_WORDS)
}

/// Whether it names a place to start at, and nobody who could stand there.
pub(super) fn says_start_mark(name: &str) -> bool {
    start_rank(name)
        .is_some_and(|rank| !["player", "hero", "spawn", "entry"].contains(&START_NAMES[rank]))
}

/// The place of a name among those of a start.
pub(super) fn start_rank(name: &str) -> Option<usize> {
    let joined = words(name).concat();
    START_NAMES.iter().position(|start| *start == joined)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wall_is_known_in_any_case_and_however_its_words_are_joined() {
        for name in [
            "Collision",
            "COLLISIONS",
            "collisionlayer",
            "CollisionLayer",
            "collision_2",
            "tile-colliders",
            "isSolid",
            "issolid",
            "SOLIDTILES",
            "Walls",
            "wallslayer",
            "stonewall",
            "Wall3",
            "no walk",
            "NonWalkable",
            "impassable",
            "Obstacles",
            "blocked",
            "World Collision",
        ] {
            assert!(says_wall(name) && says_wall_layer(name), "{name}");
        }
        for name in [
            "Ground",
            "NoCollision",
            "nocollision",
            "non-solid",
            "nonsolid",
            "unblocked",
            "Wallpaper",
            "Wallace",
            "Swallow",
            "wall shadows",
            "blocksLight",
            "SecretWall",
            "camera bounds",
            "Soldier",
            "",
        ] {
            assert!(!says_wall(name), "{name}");
        }
        assert!(says_wall("WallTop") && !says_wall_layer("Wall_tops"));
        assert!(says_marker("Collision") && !says_marker("Walls"));
    }
}
