//! Edits of the catalogues in `languages/`.

use super::{Edit, EditError, Transaction};
use crate::file::layout;
use crate::language::{Catalogue, LanguageCode};
use crate::references::Target;
use crate::{GamePath, Kept};

#[doc(hidden)]
impl Transaction<'_> {
    /// Makes the language's catalogue, or brings it up to date with the game's text, and then lets `change` have it.
    /// A file that could not be read is never written over.
    pub fn update_catalogue(
        &mut self,
        code: &LanguageCode,
        change: impl FnOnce(&mut Catalogue),
    ) -> Result<(), EditError> {
        let content = self.content();
        let mut catalogue = (content.updated_catalogue(code))
            .map_err(|problem| format!("{}: {}", problem.place(), problem.message))?;
        change(&mut catalogue);
        let path = content.catalogue_path(code).cloned();
        self.write_catalogue(
            path.unwrap_or_else(|| layout::catalogue(code.as_str())),
            &catalogue,
        )
    }

    /// A file that says the same keeps its bytes.
    fn write_catalogue(&mut self, path: GamePath, catalogue: &Catalogue) -> Result<(), EditError> {
        let bytes = catalogue.to_bytes();
        if matches!(self.content().catalogue(&path), Some(Ok(old)) if old.to_bytes() == bytes) {
            return Ok(());
        }
        let file = Kept {
            data: bytes.into(),
            problem: None,
        };
        self.apply(Edit::File(path, Some(file)))
    }

    /// A rename rewrites the values and icons in lines, so their translations must follow.
    pub(super) fn rewrite_catalogues(
        &mut self,
        target: &Target,
        new: &str,
    ) -> Result<(), EditError> {
        let content = self.content().clone();
        for (path, _) in content.kept_files() {
            if let Some(Ok(mut catalogue)) = content.catalogue(path) {
                catalogue
                    .visit_references(&mut |referent, name| target.rename_in(referent, name, new));
                self.write_catalogue(path.clone(), &catalogue)?;
            }
        }
        Ok(())
    }
}
