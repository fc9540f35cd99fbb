//! Edits of the recipes of sounds.

use super::{Edit, EditError, Transaction};
use crate::file::{json, layout};
use crate::sound::Recipe;
use crate::{Format, GamePath, Kept, Subject};

impl Transaction<'_> {
    /// Adds a track, with a number after its name if there is such a track already.
    #[doc(hidden)]
    pub fn add_recipe(&mut self, name: &str, recipe: &Recipe) -> Result<Subject, EditError> {
        recipe.check_limits()?;
        let bytes = json::write(&recipe.to_json(), None);
        self.add_track(&format!("{name}.synth"), bytes.into())
    }

    /// A file that could not be read is never written over.
    #[doc(hidden)]
    pub fn change_recipe(
        &mut self,
        path: &GamePath,
        change: impl FnOnce(&mut Recipe),
    ) -> Result<(), EditError> {
        let content = self.content();
        let ((path, kept), old) = (content.kept_file(path).zip(content.recipe(path)))
            .ok_or_else(|| EditError::Missing(path.to_string()))?;
        let old = old.map_err(|_| EditError::Unreadable(path.clone()))?;
        let mut recipe = old.clone();
        change(&mut recipe);
        if recipe == old {
            return Ok(());
        }
        recipe.check_limits()?;
        let old_bytes = kept.data.bytes().ok().map(AsRef::as_ref);
        if old_bytes.is_some_and(json::has_comments) {
            return Err(format!("{path} has comments, which would be lost. Remove them, or change it in a text editor").into());
        }
        let file = Kept {
            data: json::write(&recipe.to_json(), old_bytes).into(),
            problem: None,
        };
        self.apply(Edit::File(path.clone(), Some(file)))
    }

    /// Until the game is raised, its recipes are not tracks, and their names would seem free.
    pub(super) fn raise_for_track(&mut self, path: &GamePath) -> Result<(), EditError> {
        if layout::recipe_name(path).is_some() && self.content().format() == Format::One {
            self.raise_format()?;
        }
        Ok(())
    }
}
