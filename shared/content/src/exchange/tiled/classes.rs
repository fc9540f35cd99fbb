//! Properties as JSON, with the defaults that a Tiled project gives their classes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use tiled::PropertyValue;

use super::element::Element;
use crate::exchange::ImportResult;
use crate::exchange::importer::Importer;
use crate::exchange::sources::{beside, extension, tidy};
use crate::model::JsonObject;
use crate::{GamePath, parse_json};

/// How many folders up from a map its project is looked for.
const MOST_FOLDERS_UP: usize = 5;

/// The names of a map's actors, by the ids of their objects.
pub(super) type ObjectNames = HashMap<u32, String>;

/// The members of each class, with their defaults.
#[derive(Default)]
pub(super) struct Classes(HashMap<String, JsonObject>);

fn json_of(importer: &Importer<'_>, path: &Path) -> ImportResult<Json> {
    Ok(parse_json(&GamePath::new(""), &importer.bytes(path)?)
        .map_err(|problem| format!("line {}: {}", problem.line.unwrap_or(1), problem.message))?)
}

/// The nearest project in or above a folder, or else the list of types that Tiled kept before it had projects.
fn find_project(importer: &Importer<'_>, folder: &Path) -> Option<PathBuf> {
    let folders = std::iter::successors(Some(folder.to_owned()), |folder| {
        Some(tidy(&folder.join("..")))
    });
    folders.take(MOST_FOLDERS_UP).find_map(|folder| {
        let files = importer.sources.list(&folder)?;
        let is_types = |path: &&PathBuf| {
            path.file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("objecttypes"))
        };
        files
            .iter()
            .find(|path| extension(path) == "tiled-project")
            .or_else(|| files.iter().find(is_types))
            .cloned()
    })
}

impl Classes {
    pub(super) fn for_folder(importer: &mut Importer<'_>, folder: &Path) -> Self {
        let mut classes = Self::default();
        if let Some(path) = find_project(importer, folder)
            && let Err(refusal) = classes.read(importer, &path)
        {
            importer.warn(format!(
                "{}: {refusal}, so the defaults of classes are left out",
                refusal.file.as_ref().unwrap_or(&path).display()
            ));
        }
        classes
    }

    fn read(&mut self, importer: &Importer<'_>, path: &Path) -> ImportResult<()> {
        if extension(path) != "tiled-project" {
            return self.read_types(importer, path);
        }
        let project = json_of(importer, path)?;
        self.add(&project["propertyTypes"], "members");
        match project["objectTypesFile"]
            .as_str()
            .filter(|file| !file.is_empty())
        {
            Some(file) => self.read_types(importer, &beside(path, file)),
            None => Ok(()),
        }
    }

    fn read_types(&mut self, importer: &Importer<'_>, path: &Path) -> ImportResult<()> {
        if extension(path) == "json" {
            self.add(&json_of(importer, path)?, "properties");
            return Ok(());
        }
        for class in Element::parse(&importer.text(path)?)?.children_named("objecttype") {
            let member = |property: &Element| {
                let text = property.get("default")?;
                let is_typed = matches!(property.get("type"), Some("bool" | "int" | "float"));
                let value = is_typed
                    .then(|| parse_json(&GamePath::new(""), text.as_bytes()).ok())
                    .flatten();
                Some((
                    property.get("name")?.to_owned(),
                    value.unwrap_or_else(|| text.into()),
                ))
            };
            self.0.insert(
                class.get("name").unwrap_or_default().to_owned(),
                class
                    .children_named("property")
                    .filter_map(member)
                    .collect(),
            );
        }
        Ok(())
    }

    fn add(&mut self, classes: &Json, members: &str) {
        for class in classes.as_array().into_iter().flatten() {
            // Empty text, and a reference to no object, are how Tiled leaves a default unset.
            let member = |member: &Json| {
                let is_set = member["type"] != "object"
                    && member["value"] != ""
                    && !member["value"].is_null();
                Some((
                    member["name"].as_str().filter(|_| is_set)?.to_owned(),
                    member["value"].clone(),
                ))
            };
            if let (Some(name), Some(members)) = (class["name"].as_str(), class[members].as_array())
            {
                self.0
                    .insert(name.to_owned(), members.iter().filter_map(member).collect());
            }
        }
    }

    /// Adds what `own` lacks of a class's defaults, and sorts it.
    pub(super) fn completed(&self, mut own: JsonObject, class: &str) -> JsonObject {
        for (name, default) in self.0.get(class).into_iter().flatten() {
            own.entry(name).or_insert_with(|| default.clone());
        }
        own.sort_keys();
        own
    }

    /// Converts properties to JSON, in alphabetical order.
    pub(super) fn properties(
        &self,
        given: &tiled::Properties,
        class: &str,
        names: &ObjectNames,
    ) -> JsonObject {
        self.completed(
            given
                .iter()
                .map(|(key, given)| (key.clone(), self.value(given, names)))
                .collect(),
            class,
        )
    }

    fn value(&self, given: &PropertyValue, names: &ObjectNames) -> Json {
        match given {
            PropertyValue::BoolValue(flag) => (*flag).into(),
            PropertyValue::StringValue(text) => text.clone().into(),
            PropertyValue::FileValue(json) => parse_json(&GamePath::new(""), json.as_bytes())
                .unwrap_or_else(|_| json.clone().into()),
            PropertyValue::ObjectValue(id) => names.get(id).cloned().into(),
            PropertyValue::ListValue(items) => {
                items.iter().map(|item| self.value(item, names)).collect()
            }
            PropertyValue::ClassValue {
                properties,
                property_type,
            } => self.properties(properties, property_type, names).into(),
            // `load` has turned these into the kinds above.
            PropertyValue::FloatValue(_)
            | PropertyValue::IntValue(_)
            | PropertyValue::ColorValue(_) => Json::Null,
        }
    }
}
