//! Keeping a game in one format. An edit that the first release would play wrongly raises the whole game first.

use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::file::layout;
use crate::property::game;
use crate::{AbilityTable, Content, Format, Properties};

impl Edit {
    fn records(&self) -> Vec<&Properties> {
        match self {
            Self::Settings(own)
            | Self::Tile(_, Some(own))
            | Self::Actor {
                properties: Some(own),
                ..
            } => vec![own],
            Self::Conditions(conditions) => conditions
                .groups
                .iter()
                .chain(conditions.types.iter().map(|(_, own)| own))
                .collect(),
            Self::Map(_, Some(map)) => map
                .layers
                .iter()
                .map(|layer| &layer.properties)
                .chain([&map.properties])
                .collect(),
            Self::Tile(_, None)
            | Self::Actor { .. }
            | Self::Map(_, None)
            | Self::Abilities(_)
            | Self::Image(..)
            | Self::File(..)
            | Self::Everything(_) => Vec::new(),
        }
    }

    fn records_mut(&mut self) -> Vec<&mut Properties> {
        match self {
            Self::Settings(own)
            | Self::Tile(_, Some(own))
            | Self::Actor {
                properties: Some(own),
                ..
            } => vec![Arc::make_mut(own)],
            Self::Conditions(conditions) => Arc::make_mut(conditions).records_mut().collect(),
            Self::Map(_, Some(map)) => Arc::make_mut(map).records_mut().collect(),
            Self::Tile(_, None)
            | Self::Actor { .. }
            | Self::Map(_, None)
            | Self::Abilities(_)
            | Self::Image(..)
            | Self::File(..)
            | Self::Everything(_) => Vec::new(),
        }
    }

    /// The records that it takes the place of.
    fn replaced<'a>(&self, content: &'a Content) -> Vec<&'a Properties> {
        let conditions = content.conditions();
        match self {
            Self::Actor { key, .. } => content.actor(*key).into_iter().collect(),
            Self::Tile(name, _) => content
                .tiles
                .get(name)
                .map(AsRef::as_ref)
                .into_iter()
                .collect(),
            Self::Conditions(_) => (conditions.groups.iter())
                .chain(conditions.types.iter().map(|(_, own)| own))
                .collect(),
            Self::Settings(_)
            | Self::Map(..)
            | Self::Abilities(_)
            | Self::Image(..)
            | Self::File(..)
            | Self::Everything(_) => Vec::new(),
        }
    }

    /// It was made from the game as it was, and must not take back what raising that has renamed.
    fn follow_raise(&mut self, old: &Content, raised: &Content) {
        match self {
            Self::Settings(settings) => {
                Arc::make_mut(settings).set(game::FORMAT.name, Format::Two.value())
            }
            Self::Abilities(table) => {
                for row in &mut Arc::make_mut(table).rows {
                    if old.abilities.rows.contains(row) {
                        Arc::make_mut(row).raise();
                    }
                }
            }
            Self::Conditions(conditions) => {
                let conditions = Arc::make_mut(conditions);
                conditions.unknown.clone_from(&raised.conditions.unknown);
                let renamed = old.conditions.types.iter().zip(&raised.conditions.types);
                for ((was, _), (is, _)) in renamed {
                    for (name, _) in conditions.types.iter_mut().filter(|(name, _)| name == was) {
                        name.clone_from(is);
                    }
                }
            }
            _ => {}
        }
        let renames = old.names_taken_by_raising(raised);
        for record in self
            .records_mut()
            .into_iter()
            .filter(|_| !renames.is_empty())
        {
            record.visit_references(|_, referent, name| {
                if let Some((_, new)) = renames.iter().find(|(old, _)| old.matches(referent, name))
                {
                    name.clone_from(new);
                }
            });
        }
    }

    /// What a game of format 1 holds already is a mistake or the designer's own, and raises nothing.
    fn needs_format_2(&self, content: &Content) -> bool {
        let uses = |records: Vec<&Properties>| -> Vec<String> {
            let uses = records.into_iter().flat_map(|own| content.later_uses(own));
            uses.map(|found| found.what).collect()
        };
        let tokens = |table: &AbilityTable| {
            let rows = table.rows.iter();
            rows.map(|row| row.later_tokens().count()).sum::<usize>()
        };
        let new = uses(self.records());
        matches!(self, Self::Settings(settings) if Format::of(settings) == Format::Two)
            || matches!(self, Self::Abilities(table) if tokens(table) > tokens(content.abilities()))
            || matches!(self, Self::File(path, Some(_)) if layout::recipe_name(path).is_some() && content.kept_file(path).is_none())
            || self.records().iter().any(|record| record.needs_format_2())
            || !new.is_empty() && new.len() > uses(self.replaced(content)).len()
    }
}

impl Transaction<'_> {
    /// Brings the game to format 2. A custom property whose name that takes becomes `Custom NAME`.
    pub fn raise_format(&mut self) -> Result<(), EditError> {
        if let Some((path, _)) = self.content().kept_file(&layout::settings()) {
            return Err(EditError::Unreadable(path.clone()));
        }
        self.apply(Edit::Everything(self.content().raised()))
    }

    /// Gives the game and an edit that is about to be applied the same format.
    pub(super) fn agree_on_format(&mut self, edit: &mut Edit) -> Result<(), EditError> {
        if self.content().format() == Format::One && edit.needs_format_2(self.content()) {
            let old = self.content().clone();
            self.raise_format()?;
            edit.follow_raise(&old, self.content());
        }
        let format = self.content().format();
        if edit
            .records()
            .iter()
            .any(|record| record.format() != format)
        {
            for record in edit.records_mut() {
                record.take_format(format);
            }
        }
        Ok(())
    }
}
