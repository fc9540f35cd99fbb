//! `sounds/NAME.synth`.

use serde_json::{Value as Json, json};
use strum::VariantArray;

use super::brushes::Fields;
use super::{Fault, FileData, GamePath, layout, parse_json, quoted};
use crate::model::JsonObject;
use crate::sound::{Knob, Part, PartKnob, Recipe, RecipeKnob, Settings, Wave};
use crate::{Content, Problem, same_name};

impl Content {
    /// `None` if there is no such file, or it is not a recipe.
    #[doc(hidden)]
    pub fn recipe(&self, path: &GamePath) -> Option<Result<Recipe, Box<Problem>>> {
        let (path, kept) = self.kept_file(path)?;
        layout::recipe_name(path).map(|_| read(path, &kept.data))
    }
}

pub(crate) fn read(path: &GamePath, data: &FileData) -> Result<Recipe, Box<Problem>> {
    let refused = |cause: String| Box::new(Fault { line: None, cause }.into_problem(path));
    if data.size() > Recipe::MOST_BYTES {
        let most = Recipe::MOST_BYTES >> 10;
        return Err(refused(format!("a recipe has {most} KiB at most")));
    }
    let bytes = data.bytes().map_err(|cause| refused(cause.to_owned()))?;
    Recipe::from_json(parse_json(path, bytes)?).map_err(refused)
}

fn read_settings<K: Knob>(fields: &mut Fields) -> Result<Settings<K>, String> {
    let mut settings = Settings::default();
    for &knob in K::VARIANTS {
        let value = fields.number(knob.name(), knob.default_value(), knob.range())?;
        settings.set(knob, value);
    }
    Ok(settings)
}

fn read_wave(name: &str) -> Result<Wave, String> {
    let waves = Wave::VARIANTS.iter().copied();
    let found = waves
        .clone()
        .find(|wave| name.is_empty() || same_name(wave.into(), name));
    found.ok_or_else(|| {
        let names: Vec<&str> = waves.map(Into::into).collect();
        format!("Wave: {} is not one of {}", quoted(name), names.join(", "))
    })
}

fn read_part(mut fields: Fields) -> Result<Part, String> {
    Ok(Part {
        name: fields.text("Name")?,
        wave: read_wave(&fields.text("Wave")?)?,
        is_steady: fields.flag("Steady")?,
        notes: (fields.text("Notes")?.parse()).map_err(|cause| format!("Notes: {cause}"))?,
        settings: read_settings(&mut fields)?,
        unknown: fields.rest(),
    })
}

fn settings_to_json<K: Knob>(settings: &Settings<K>) -> impl Iterator<Item = (String, Json)> {
    (settings.changed()).map(|(knob, value)| (knob.name().to_owned(), json!(value)))
}

fn part_to_json(part: &Part) -> JsonObject {
    let mut object = JsonObject::new();
    if !part.name.is_empty() {
        object.insert("Name".into(), json!(part.name));
    }
    object.insert("Wave".into(), json!(<&str>::from(part.wave)));
    if part.is_steady {
        object.insert("Steady".into(), json!(true));
    }
    if !part.notes.is_empty() {
        object.insert("Notes".into(), json!(part.notes.to_string()));
    }
    object.extend(settings_to_json(&part.settings));
    object.extend(part.unknown.clone());
    object
}

impl Recipe {
    pub fn from_json(json: Json) -> Result<Self, String> {
        let mut fields = Fields::of(json)?;
        let recipe = Self {
            is_loop: fields.flag("Loop")?,
            settings: read_settings(&mut fields)?,
            parts: fields.each("Parts", read_part)?,
            unknown: fields.rest(),
        };
        recipe.check_limits().map(|()| recipe)
    }

    pub(crate) fn check_limits(&self) -> Result<(), String> {
        if (1..=Self::MOST_PARTS).contains(&self.parts.len()) {
            return Ok(());
        }
        Err(format!("a recipe has 1 to {} Parts", Self::MOST_PARTS))
    }

    /// What it sets outside its parts.
    fn own_values(&self) -> impl Iterator<Item = (String, Json)> {
        let flag = self.is_loop.then(|| ("Loop".to_owned(), json!(true)));
        flag.into_iter().chain(settings_to_json(&self.settings))
    }

    pub(crate) fn to_json(&self) -> Json {
        let parts = (
            "Parts".to_owned(),
            self.parts.iter().map(part_to_json).collect(),
        );
        let known = self.own_values().chain([parts]);
        known.chain(self.unknown.clone()).collect()
    }

    /// What is probably a mistake, though it can be played.
    pub(crate) fn doubts(&self) -> Vec<String> {
        let of_parts = self.parts.iter().flat_map(|part| part.unknown.keys());
        let unknown = self.unknown.keys().chain(of_parts);
        let mut doubts: Vec<_> = unknown
            .map(|key| format!("{} means nothing in a recipe", quoted(key)))
            .collect();
        let length = self.settings.get(RecipeKnob::Length);
        for (number, part) in (1..).zip(&self.parts) {
            if length > 0 && part.settings.get(PartKnob::Start) >= length {
                doubts.push(format!(
                    "part {number} is never heard, since its Start is past the Length"
                ));
            }
        }
        doubts
    }

    /// All that it sets, under names such as `Pitch of part 2`, for a diff.
    pub(crate) fn values(&self) -> JsonObject {
        let mut values: JsonObject = self.own_values().chain(self.unknown.clone()).collect();
        for (number, part) in (1..).zip(&self.parts) {
            let named = |(key, value)| (format!("{key} of part {number}"), value);
            values.extend(part_to_json(part).into_iter().map(named));
        }
        values
    }
}
