//! Where a profile's few small files are kept: a folder, or a browser's storage.

use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};

pub trait Storage: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// What a message calls the file.
    fn place_of(&self, name: &str) -> String;

    /// `None` if there is no such file.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// The old file stays whole until the new one is.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Copies a file, if there is one, to the first `NAME.kept-N` that is free.
    fn set_aside(&self, name: &str) -> io::Result<()> {
        let Some(bytes) = self.read(name)? else {
            return Ok(());
        };
        let mut number = 1;
        while self.read(&format!("{name}.kept-{number}"))?.is_some() {
            number += 1;
        }
        self.write(&format!("{name}.kept-{number}"), &bytes)
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) struct Folder(pub(super) std::path::PathBuf);

#[cfg(not(target_arch = "wasm32"))]
impl Storage for Folder {
    fn place_of(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match std::fs::read(self.0.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        std::fs::create_dir_all(&self.0)?;
        dungeon_disk::replace_file(&self.0.join(name), bytes)
    }
}
