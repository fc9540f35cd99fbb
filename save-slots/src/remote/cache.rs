//! Files that came from a server or went to it, kept by hash so that they do not travel again. Losing the cache
//! loses no work, so a file that cannot be written or has been damaged is passed over.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use bytes::Bytes;

use crate::manifest::Contents;
use crate::{Hash, Home, Manifest, Release, ServerUrl};

/// Past this many bytes for one server, the files that were used longest ago go.
const MOST_BYTES: u64 = 1 << 30;

pub(super) struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub(super) fn new(home: &Home, server: &ServerUrl) -> Self {
        Self {
            folder: home
                .path()
                .join("cache")
                .join(Hash::of(server.to_string().as_bytes()).short()),
        }
    }

    /// The contents of the game's files, as far as they are cached.
    pub(super) fn find(&self, manifest: &Manifest) -> Contents {
        let find = |hash: &Hash| {
            let path = self.folder.join(hash.to_string());
            let bytes = fs::read(&path)
                .ok()
                .filter(|bytes| Hash::of(bytes) == *hash)?;
            let _ = File::options()
                .append(true)
                .open(path)
                .and_then(|file| file.set_modified(SystemTime::now()));
            Some((*hash, Bytes::from(bytes)))
        };
        manifest.0.values().filter_map(find).collect()
    }

    pub(super) fn keep(&self, contents: &Contents) {
        if contents.is_empty() {
            return;
        }
        let start = SystemTime::now() - std::time::Duration::from_secs(60);
        for (hash, bytes) in contents {
            self.write(&hash.to_string(), bytes);
        }
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let facts = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut files: Vec<_> = entries.filter_map(facts).collect();
        files.sort_unstable();
        let mut total: u64 = files.iter().map(|(_, length, _)| length).sum();
        for (used, length, path) in files {
            if total > MOST_BYTES
                && used < start
                && path.extension().is_none()
                && fs::remove_file(path).is_ok()
            {
                total -= length;
            }
        }
    }

    /// The release as it was when it was last read whole.
    pub(super) fn release(&self, release: Release) -> Option<Manifest> {
        serde_json::from_slice(&fs::read(self.folder.join(format!("{release}.json"))).ok()?).ok()
    }

    pub(super) fn keep_release(&self, release: Release, manifest: &Manifest) {
        if self.release(release).as_ref() != Some(manifest) {
            self.write(
                &format!("{release}.json"),
                serde_json::json!(manifest).to_string().as_bytes(),
            );
        }
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        let mut builder = fs::DirBuilder::new();
        // It holds private slots too.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let _ = builder
            .recursive(true)
            .create(&self.folder)
            .and_then(|()| fs::write(self.folder.join(name), bytes));
    }
}
