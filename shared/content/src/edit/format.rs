//! Keeping a game in one format. An edit that the first release would play wrongly raises the whole game first.

use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::file::layout;
use crate::property::game;
use crate::{Format, Properties};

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

    fn needs_format_2(&self) -> bool {
        matches!(self, Self::Settings(settings) if Format::of(settings) == Format::Two)
            || self.records().iter().any(|record| record.needs_format_2())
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
        if self.content().format() == Format::One && edit.needs_format_2() {
            self.raise_format()?;
            if let Edit::Settings(settings) = edit {
                Arc::make_mut(settings).set(game::FORMAT.name, Format::Two.value());
            }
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
