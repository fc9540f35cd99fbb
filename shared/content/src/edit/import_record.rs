//! Keeping the record of a map's last import true, as far as an update needs it.

use crate::file::layout;
use crate::{Edit, EditError, Kept, Name, Transaction, same_name};

impl Transaction<'_> {
    /// Notes what one of the file's layers is called here.
    pub(super) fn record_layer_rename(
        &mut self,
        map: &str,
        old: &str,
        new: &Name,
    ) -> Result<(), EditError> {
        let renamed = || {
            let (path, kept) = self.content().kept_file(&layout::import_record(map))?;
            let mut record = crate::parse_json(path, kept.data.bytes().ok()?).ok()?;
            let mut layers = record.get_mut("Layers")?.as_object_mut()?.iter_mut();
            let (_, layer) = layers
                .find(|(key, layer)| same_name(layer["Name"].as_str().unwrap_or(key), old))?;
            layer
                .as_object_mut()?
                .shift_insert(0, "Name".to_owned(), new.as_str().into());
            let data = record.to_string().into_bytes().into();
            Some(Edit::File(
                path.clone(),
                Some(Kept {
                    data,
                    problem: None,
                }),
            ))
        };
        renamed().map_or(Ok(()), |edit| self.apply(edit))
    }
}
