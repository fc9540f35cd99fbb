//! Writing an export, as a zip or into a folder.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};
use std::path::Path;

use dungeon_content::pack::Pack;
use zip::write::SimpleFileOptions;

use super::web::{PACK_PREFIX, PAGE, PAGE_MARK, is_hashed};
use super::{Platform, ShipError, Shipment, ShippedFile, Step};
use crate::error::During;

pub fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

impl Shipment {
    /// Writes the export: as a zip if the path ends in `.zip`, and otherwise into a folder.
    pub fn write(&self, path: &Path, report: &dyn Fn(Step)) -> Result<(), ShipError> {
        let mut written = 0;
        let total = self.byte_count().max(1) as f32;
        let mut report_file = |file: &ShippedFile| {
            report(Step::Writing(written as f32 / total));
            written += file.bytes.len();
        };
        if is_zip(path) {
            return replace(
                path,
                &zipped(&self.files, report_file).during("write", path)?,
            );
        }
        let earlier = match self.platform {
            Platform::Web => Some(files_of_site(path)?),
            Platform::Linux | Platform::Windows | Platform::MacOs => None,
        };
        for file in &self.files {
            report_file(file);
            let place = path.join(&file.path);
            replace(&place, &file.bytes)?;
            #[cfg(unix)]
            if file.is_program {
                let permissions = std::os::unix::fs::PermissionsExt::from_mode(0o755);
                std::fs::set_permissions(&place, permissions).during("write", &place)?;
            }
        }
        if let Some(earlier) = earlier {
            self.remove_stale(path, &earlier);
        }
        Ok(())
    }

    /// Removes the files of old exports. Those of the export before this one stay, for whoever has its page open.
    fn remove_stale(&self, folder: &Path, earlier: &BTreeSet<String>) {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if is_hashed(&name)
                && !earlier.contains(&name)
                && self.files.iter().all(|file| file.path != name)
            {
                // One that stays does no harm.
                let _ = std::fs::remove_file(entry.path());
            }
        }
    }
}

fn replace(path: &Path, bytes: &[u8]) -> Result<(), ShipError> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).during("create", folder)?;
    Ok(dungeon_disk::replace_file(path, bytes).during("write", path)?)
}

/// Makes a zip, and calls `report_file` before it adds each file.
fn zipped(
    files: &[ShippedFile],
    mut report_file: impl FnMut(&ShippedFile),
) -> std::io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        report_file(file);
        let options = SimpleFileOptions::default()
            .unix_permissions(if file.is_program { 0o755 } else { 0o644 })
            .large_file(u32::try_from(file.bytes.len()).is_err());
        zip.start_file(&file.path, options)?;
        zip.write_all(&file.bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The hashed files that the page in `folder` needs. It fails if that page is not Dungeon's.
fn files_of_site(folder: &Path) -> Result<BTreeSet<String>, ShipError> {
    let Ok(page) = std::fs::read(folder.join(PAGE)) else {
        return Ok(BTreeSet::new());
    };
    let page = String::from_utf8_lossy(&page);
    if !page.contains(PAGE_MARK) {
        return Err(ShipError::InTheWay(folder.join(PAGE)));
    }
    let mut names: BTreeSet<_> = page
        .split('"')
        .filter(|word| is_hashed(word))
        .map(str::to_owned)
        .collect();
    let pack = names.iter().find(|name| name.starts_with(PACK_PREFIX));
    if let Some(Ok(pack)) =
        pack.map(|name| std::fs::File::open(folder.join(name)).and_then(Pack::read))
    {
        names.extend(pack.addresses.into_values());
    }
    Ok(names)
}
