//! Which file of a game folder holds what.

use crate::GamePath;

pub(crate) const IMAGES_FOLDER: &str = "tiles";
const SOUND_EXTENSIONS: [&str; 4] = ["mp3", "ogg", "wav", "synth"];

pub(crate) fn settings() -> GamePath {
    GamePath::new("game.json")
}

pub(crate) fn conditions() -> GamePath {
    GamePath::new("conditions.json")
}

pub(crate) fn tiles() -> GamePath {
    GamePath::new("tiles.json")
}

pub(crate) fn actors() -> GamePath {
    GamePath::new("actor.json")
}

pub(crate) fn abilities() -> GamePath {
    GamePath::new("abilities.csv")
}

pub(crate) fn input() -> GamePath {
    GamePath::new("input.json")
}

pub(crate) fn patterns() -> GamePath {
    GamePath::new("patterns.json")
}

pub(crate) fn palette(name: &str) -> GamePath {
    GamePath::new(&format!("palettes/{name}.csv"))
}

pub(crate) fn stamp(name: &str) -> GamePath {
    GamePath::new(&format!("stamps/{name}.json"))
}

pub(crate) fn palette_name(path: &GamePath) -> Option<&str> {
    stem(path, "palettes", &["csv"])
}

pub(crate) fn stamp_name(path: &GamePath) -> Option<&str> {
    stem(path, "stamps", &["json"])
}

/// Whether it is a palette, a saved stamp or the patterns, which only the editor reads.
pub(crate) fn is_brush(path: &GamePath) -> bool {
    palette_name(path).or(stamp_name(path)).is_some() || path.is_same(&patterns())
}

pub(crate) fn image(name: &str) -> GamePath {
    GamePath::new(&format!("{IMAGES_FOLDER}/{name}.csv"))
}

pub(crate) fn map(name: &str) -> GamePath {
    GamePath::new(&format!("maps/{name}/map.json"))
}

pub(crate) fn layer(map: &str, layer: &str) -> GamePath {
    GamePath::new(&format!("maps/{map}/{layer}.csv"))
}

/// What the map's own file held when it was last imported.
pub(crate) fn import_record(map: &str) -> GamePath {
    GamePath::new(&format!("maps/{map}/imported.json"))
}

pub(crate) fn image_name(path: &GamePath) -> Option<&str> {
    stem(path, IMAGES_FOLDER, &["csv"])
}

pub(crate) fn track_name(path: &GamePath) -> Option<&str> {
    stem(path, "sounds", &SOUND_EXTENSIONS)
}

pub(crate) fn recipe_name(path: &GamePath) -> Option<&str> {
    stem(path, "sounds", &["synth"])
}

pub(crate) fn playtest_name(path: &GamePath) -> Option<&str> {
    stem(path, "playtests", &["play"])
}

pub(crate) fn preset_name(path: &GamePath) -> Option<&str> {
    stem(path, "presets", &["play"])
}

/// The name of a playtest or a preset.
pub(crate) fn script_name(path: &GamePath) -> Option<&str> {
    playtest_name(path).or(preset_name(path))
}

pub(crate) fn font_name(path: &GamePath) -> Option<&str> {
    stem(path, "fonts", &["ttf", "otf"])
}

pub(crate) fn picture_name(path: &GamePath) -> Option<&str> {
    stem(path, "pictures", &["png"])
}

pub(crate) fn catalogue(code: &str) -> GamePath {
    GamePath::new(&format!("languages/{code}.po"))
}

pub(crate) fn catalogue_name(path: &GamePath) -> Option<&str> {
    stem(path, "languages", &["po"])
}

/// Whether it lies where a game has files of its kind to read.
pub(crate) fn may_be_parsed(path: &GamePath) -> bool {
    let is_text = [".json", ".csv"].map(|end| path.folded().ends_with(end));
    let is_near = !path.as_str().contains('/') || in_map_folder(path).is_some();
    is_near && is_text.contains(&true)
        || is_brush(path)
        || image_name(path)
            .or(script_name(path))
            .or(font_name(path))
            .or(picture_name(path))
            .or(catalogue_name(path))
            .or(recipe_name(path))
            .is_some()
}

/// The map whose folder holds `path`, and the rest of the path.
pub(crate) fn in_map_folder(path: &GamePath) -> Option<(&str, &str)> {
    let (folder, rest) = path.as_str().split_once('/')?;
    rest.split_once('/')
        .filter(|_| folder.eq_ignore_ascii_case("maps"))
}

/// The map that `path` is the `map.json` of.
pub(crate) fn map_name(path: &GamePath) -> Option<&str> {
    in_map_folder(path)
        .filter(|(_, file)| file.eq_ignore_ascii_case("map.json"))
        .map(|(name, _)| name)
}

fn stem<'a>(path: &'a GamePath, folder: &str, extensions: &[&str]) -> Option<&'a str> {
    let (parent, file) = path.as_str().rsplit_once('/')?;
    let (stem, extension) = file.rsplit_once('.')?;
    let known = extensions
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension));
    (known && parent.eq_ignore_ascii_case(folder)).then_some(stem)
}
