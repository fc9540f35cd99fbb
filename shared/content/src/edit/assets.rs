//! Adding pictures and fonts.

use super::{Edit, EditError, Transaction};
use crate::assets::Asset;
use crate::{Content, FileData, GamePath, Properties, Subject};

impl Transaction<'_> {
    /// Brings the pictures that a record of another game names, unless this game has some of those names.
    pub(super) fn copy_assets(
        &mut self,
        source: &Content,
        record: &Properties,
    ) -> Result<(), EditError> {
        for found in record.asset_references() {
            if self.content().asset(found.kind, &found.name).is_none()
                && let Some((path, _)) = source.asset(found.kind, &found.name)
            {
                self.apply(Edit::File(path.clone(), source.kept.get(path).cloned()))?;
            }
        }
        Ok(())
    }

    /// Gives the file, which is one that the game has already if that is the same.
    #[doc(hidden)]
    pub fn add_asset(
        &mut self,
        kind: Asset,
        file_name: &str,
        data: FileData,
    ) -> Result<Subject, EditError> {
        let path = GamePath::new(&format!("{}/{file_name}", kind.folder()));
        let (_, stem) = Asset::at(&path).ok_or_else(|| {
            let extensions = kind.extensions().join(" or .");
            format!("{file_name} is not a .{extensions} file")
        })?;
        (kind.usable(&data)).map_err(|cause| format!("{file_name} cannot be used: {cause}"))?;
        let twin = self.content().assets(kind).find(|(.., own)| **own == data);
        match twin {
            Some((_, path, _)) => Ok(Subject::File(path.clone())),
            None => self.add_file(&path, stem, data),
        }
    }
}
