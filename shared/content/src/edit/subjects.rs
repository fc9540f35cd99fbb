//! Renaming, duplicating and deleting anything that has a name. A rename rewrites every reference.

use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::assets::Asset;
use crate::file::{layout, playtest};
use crate::language::LanguageCode;
use crate::property::{Referent, actor, game};
use crate::references::Target;
use crate::{
    Animation, Column, FileData, GamePath, Kept, Name, Properties, Subject, Token, Value, numbered,
    same_name,
};

impl Transaction<'_> {
    /// Gives the subject as it is known afterwards. A change of case alone is a rename like any other.
    pub fn rename(&mut self, subject: &Subject, new: &str) -> Result<Subject, EditError> {
        let new = new.trim();
        let old = self.name(subject)?;
        if old == new {
            return Ok(subject.clone());
        } else if new.is_empty() {
            return Err(crate::NameError::Empty.into());
        } else if new.contains('\n')
            && self
                .content()
                .uses(subject)
                .iter()
                .any(|found| matches!(found.subject, Subject::File(_)))
        {
            return Err("a playtest uses this name, so it must stay on one line"
                .to_owned()
                .into());
        }
        if !same_name(&old, new) {
            self.require_free(subject, new)?;
        }
        let target = self.content().target(subject);
        let renamed = match subject {
            Subject::Actor(key) => {
                self.set_actor_name(*key, new, target.is_some())?;
                subject.clone()
            }
            Subject::Ability(row) => {
                self.change_ability(*row, |ability| Ok(ability.set_cell(Column::Name, new)?))?;
                subject.clone()
            }
            Subject::Tile(old) => self.move_tile(old, &Name::new(new)?)?,
            Subject::Map(old) => self.move_map(old, &Name::new(new)?)?,
            Subject::Layer(map, index) => {
                let name = Name::new(new)?;
                self.change_map(map, |map| map.layers[*index].name = name.clone())?;
                self.follow_layer_rename(map, &old, &name)?;
                self.follow_layer_in_rules(map, &old, &name)?;
                self.record_layer_rename(map, &old, &name)?;
                subject.clone()
            }
            Subject::Type(_) => {
                self.change_own_type(&old, |types, index| new.clone_into(&mut types[index].0))?;
                Subject::Type(new.to_owned())
            }
            Subject::File(path) => {
                if layout::catalogue_name(path).is_some() {
                    new.parse::<LanguageCode>()?;
                }
                let moved = renamed_path(path, &Name::new(new)?);
                self.move_file(path, &moved)?;
                Subject::File(moved)
            }
            Subject::Settings | Subject::Conditions(_) => subject.clone(),
        };
        if let Some(target) = target {
            self.rewrite_references(&target, new)?;
        }
        Ok(renamed)
    }

    /// Gives the copy, which has the subject's name with a number after it.
    pub fn duplicate(&mut self, subject: &Subject) -> Result<Subject, EditError> {
        let name = numbered(&self.name(subject)?, |name| {
            self.require_free(subject, name).is_err()
        });
        let content = self.content().clone();
        let own = || {
            content
                .properties(subject)
                .cloned()
                .ok_or_else(|| EditError::Missing(content.describe(subject)))
        };
        match subject {
            Subject::Actor(_) => self.add_actor(own()?).map(Subject::Actor),
            Subject::Ability(row) => self.change_abilities(|table| {
                let mut copy = crate::Ability::clone(&table.rows[*row]);
                copy.set_cell(Column::Name, &name)?;
                table.rows.insert(row + 1, Arc::new(copy));
                Ok(Subject::Ability(row + 1))
            }),
            Subject::Tile(tile) => self.copy_tile(tile, &Name::new(&name)?),
            Subject::Map(map) => self.copy_map(map, &Name::new(&name)?),
            Subject::Layer(map, index) => self.copy_layer(map, *index, Name::new(&name)?),
            Subject::Type(original) => {
                let mut properties = Properties::new(actor::ALL);
                let layers: Vec<_> = content.type_layers(original).collect();
                for (key, value) in layers.into_iter().rev().flat_map(|(_, layer)| layer.iter()) {
                    properties.set(key, value.clone());
                }
                self.add_type(&name, properties)
            }
            Subject::File(path) if let Some(Ok(recipe)) = content.recipe(path) => {
                self.add_recipe(&name, &recipe)
            }
            Subject::File(_) | Subject::Settings | Subject::Conditions(_) => {
                Err(format!("{} cannot be duplicated", content.describe(subject)).into())
            }
        }
    }

    /// A map takes its actors along. A tile is erased from every map, and leaves every animation. Other references
    /// stay, and are listed as problems.
    pub fn remove(&mut self, subject: &Subject) -> Result<(), EditError> {
        let name = self.name(subject)?;
        match subject {
            Subject::Actor(key) => self.remove_actor(*key),
            Subject::Ability(row) => self
                .change_abilities(|table| Ok(table.rows.remove(*row)))
                .map(drop),
            Subject::Tile(tile) => self.remove_tile(tile),
            Subject::Map(map) => self.remove_map(map),
            Subject::Layer(map, index) => {
                self.change_map(map, |map| drop(map.layers.remove(*index)))
            }
            Subject::Type(_) => {
                self.change_own_type(&name, |types, index| drop(types.remove(index)))
            }
            Subject::File(path) => self.apply(Edit::File(path.clone(), None)),
            Subject::Settings | Subject::Conditions(_) => Ok(()),
        }
    }

    pub fn add_type(&mut self, name: &str, properties: Properties) -> Result<Subject, EditError> {
        let subject = Subject::Type(Name::new(name)?.to_string());
        self.require_free(&subject, name)?;
        let mut conditions = self.content().conditions().clone();
        conditions.types.push((name.to_owned(), properties));
        self.apply(Edit::Conditions(Arc::new(conditions)))
            .map(|()| subject)
    }

    /// Writes `<folder>/<name>.play`, over any script of that name.
    pub fn write_script(&mut self, folder: &str, name: &Name, text: &str) -> Result<(), EditError> {
        let path = GamePath::new(&format!("{folder}/{name}.play"));
        let path = self
            .content()
            .kept_file(&path)
            .map_or(path.clone(), |(spelled, _)| spelled.clone());
        let text: String = text.lines().flat_map(|line| [line, "\r\n"]).collect();
        self.apply(Edit::File(
            path,
            Some(Kept {
                data: text.into_bytes().into(),
                problem: None,
            }),
        ))
    }

    /// Adds a sound file, named after `file_name`, with a number if there is such a track already.
    pub fn add_track(&mut self, file_name: &str, data: FileData) -> Result<Subject, EditError> {
        let path = GamePath::new(&format!("sounds/{file_name}"));
        let stem = layout::track_name(&path)
            .ok_or_else(|| format!("{file_name} is not an .mp3, .ogg, .wav or .synth file"))?;
        self.raise_for_track(&path)?;
        self.add_file(&path, stem, data)
    }

    /// Adds a file like that at `path`, with a number after its name if one of its kind has that already.
    pub(super) fn add_file(
        &mut self,
        path: &GamePath,
        stem: &str,
        data: FileData,
    ) -> Result<Subject, EditError> {
        let name = numbered(&Name::nearest(stem), |name| {
            self.require_free(&Subject::File(path.clone()), name)
                .is_err()
        });
        let path = renamed_path(path, &Name::new(&name)?);
        self.apply(Edit::File(
            path.clone(),
            Some(Kept {
                data,
                problem: None,
            }),
        ))
        .map(|()| Subject::File(path))
    }

    fn name(&self, subject: &Subject) -> Result<String, EditError> {
        self.content()
            .name_of(subject)
            .ok_or_else(|| EditError::Missing(self.content().describe(subject)))
    }

    /// Refuses a name that something of the subject's kind has.
    pub(super) fn require_free(&self, subject: &Subject, name: &str) -> Result<(), EditError> {
        let content = self.content();
        let (is_taken, noun) = match subject {
            Subject::Actor(_) => (content.actor_named(name).is_some(), "an actor"),
            Subject::Ability(_) => (content.abilities().index_of(name).is_some(), "an ability"),
            Subject::Tile(_) => (content.tile_name(name).is_some(), "a tile"),
            Subject::Map(_) => (content.maps().contains(name), "a map"),
            Subject::Layer(map, _) => (self.map(map)?.layer_index(name).is_some(), "a layer"),
            Subject::Type(_) => (content.type_layers(name).next().is_some(), "a Type"),
            Subject::File(path) if layout::script_name(path).is_some() => (
                content.kept_file(&renamed_path(path, name)).is_some(),
                if layout::preset_name(path).is_some() {
                    "a preset"
                } else {
                    "a playtest"
                },
            ),
            Subject::File(path) if let Some((kind, _)) = Asset::at(path) => (
                content.asset(kind, name).is_some(),
                match kind {
                    Asset::Picture => "a picture",
                    Asset::Font => "a font",
                },
            ),
            Subject::File(path) if layout::catalogue_name(path).is_some() => (
                name.parse()
                    .is_ok_and(|code| content.catalogue_path(&code).is_some()),
                "a language",
            ),
            Subject::File(_) => (content.track(name).is_some(), "a track"),
            Subject::Settings | Subject::Conditions(_) => (false, ""),
        };
        if is_taken {
            Err(EditError::Taken {
                noun,
                name: name.to_owned(),
            })
        } else {
            Ok(())
        }
    }

    fn change_own_type(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Vec<(String, Properties)>, usize),
    ) -> Result<(), EditError> {
        let mut conditions = self.content().conditions().clone();
        let index = conditions
            .types
            .iter()
            .position(|(known, _)| same_name(known, name))
            .filter(|_| !self.content().is_built_in_type(name));
        change(
            &mut conditions.types,
            index.ok_or_else(|| format!("{name} is built in, so it can only be adjusted"))?,
        );
        self.apply(Edit::Conditions(Arc::new(conditions)))
    }

    pub(super) fn move_file(&mut self, from: &GamePath, to: &GamePath) -> Result<(), EditError> {
        let kept = self
            .content()
            .kept
            .get(from)
            .cloned()
            .ok_or_else(|| EditError::Missing(from.to_string()))?;
        if kept.problem.is_some() {
            return Err(EditError::Unreadable(from.clone()));
        }
        self.apply(Edit::File(from.clone(), None))?;
        match self.content().kept_file(to) {
            Some((other, _)) => Err(EditError::InTheWay(other.clone())),
            None => self.apply(Edit::File(to.clone(), Some(kept))),
        }
    }

    pub(crate) fn rewrite_references(
        &mut self,
        target: &Target,
        new: &str,
    ) -> Result<(), EditError> {
        let rewrite = |referent, name: &mut String| target.rename_in(referent, name, new);
        let content = self.content().clone();
        // References in a file that could not be read would be left behind.
        let holders = [
            layout::settings(),
            layout::conditions(),
            layout::tiles(),
            layout::actors(),
            layout::abilities(),
        ];
        if let Some((path, _)) = holders.iter().find_map(|path| content.kept_file(path)) {
            return Err(EditError::Unreadable(path.clone()));
        }
        for found in content.uses_of(target) {
            match &found.subject {
                Subject::Layer(..) if found.cell.is_some() => {}
                Subject::Ability(row) => self.change_ability(*row, |ability| {
                    let mut frames = ability.frames().0.clone();
                    let mut opens = ability.cell(Column::Opens).to_owned();
                    for frame in &mut frames {
                        rewrite(Referent::Image, frame);
                    }
                    rewrite(Referent::Ability, &mut opens);
                    if let Some(mut state) = content.state_of(ability).map(str::to_owned) {
                        rewrite(Referent::Granter, &mut state);
                        ability.set_stat(Token::State.key(), Some(&state));
                    }
                    ability.set_frames(Animation::new(frames));
                    Ok(ability.set_cell(Column::Opens, &opens)?)
                })?,
                Subject::File(path) if let Some(Ok(mut brush)) = content.brush(path) => {
                    brush.visit_references(&mut |referent, name| rewrite(referent, name));
                    self.write_brush(path, &brush)?;
                }
                Subject::File(path) => {
                    let bytes = content.kept[path]
                        .data
                        .bytes()
                        .ok()
                        .and_then(|bytes| playtest::rewrite(bytes, target, new));
                    if let Some(bytes) = bytes {
                        let kept = Kept {
                            data: bytes.into(),
                            problem: None,
                        };
                        self.apply(Edit::File(path.clone(), Some(kept)))?;
                    }
                }
                subject => self.change_properties(subject, |record| {
                    // A custom property is among the uses only where rules take it for a name, or for a line with an icon.
                    let custom = record.custom().find(|(name, _)| *name == found.detail);
                    if let Some(mut text) =
                        custom.and_then(|(_, json)| json.as_str().map(str::to_owned))
                    {
                        if target.is_icon_in(&text) {
                            crate::expression::Markup::visit_icons(
                                &mut text,
                                &mut |referent, name| rewrite(referent, name),
                            );
                        } else {
                            new.clone_into(&mut text);
                        }
                        record.set(&found.detail, Value::Raw(text.into()));
                    }
                    record.visit_assets(|property, kind, name| {
                        let is_icon = property == game::ICON.name && found.detail == property;
                        if is_icon || target.matches_asset(kind, name) {
                            new.clone_into(name);
                        }
                    });
                    record.visit_references(|_, referent, name| rewrite(referent, name))
                })?,
            }
        }
        self.rewrite_catalogues(target, new)?;
        for (name, _) in content.maps().iter().filter(|(_, map)| {
            map.legend()
                .iter()
                .any(|tile| target.matches(Referent::Tile, tile))
        }) {
            self.change_map(name, |map| {
                for tile in Arc::make_mut(&mut map.legend).iter_mut() {
                    rewrite(Referent::Tile, tile);
                }
            })?;
        }
        Ok(())
    }
}

/// The path of a file called `name`, in the folder of `path` and with its extension.
fn renamed_path(path: &GamePath, name: &str) -> GamePath {
    let folder = path.as_str().split('/').next().unwrap_or_default();
    let extension = path.as_str().rsplit('.').next().unwrap_or_default();
    GamePath::new(&format!(
        "{folder}/{name}.{}",
        extension.to_ascii_lowercase()
    ))
}
