//! The prebuilt players that tests export with.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::{Sandbox, binary};

/// A folder with the real player for the web, which is built if need be, and for Linux this build's `dungeon-game`.
pub fn test_players() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = binary("dungeon").with_file_name("test-players");
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../packaging/players");
        let mut build = Command::new(script);
        // What cargo tells a test would make the build scripts of this other build run again.
        for (name, _) in std::env::vars_os() {
            if ["CARGO_PKG_", "CARGO_MANIFEST_"]
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
            {
                build.env_remove(name);
            }
        }
        let built = build.arg(&folder).arg("web").output().unwrap();
        assert!(
            built.status.success(),
            "{}",
            String::from_utf8_lossy(&built.stderr)
        );
        let version = folder.join(env!("CARGO_PKG_VERSION"));
        std::fs::create_dir_all(version.join("linux")).unwrap();
        std::fs::copy(binary("dungeon-game"), version.join("linux/player")).unwrap();
        std::fs::copy(
            version.join("web/notices.txt"),
            version.join("linux/notices.txt"),
        )
        .unwrap();
        folder
    })
}

/// Puts [`test_players`] in the sandbox's home, and in that of a server's clients.
pub fn give_players(sandbox: &Sandbox) {
    for home in ["home", "client"] {
        std::fs::create_dir_all(sandbox.path(home)).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(test_players(), sandbox.path(home).join("prebuilt")).unwrap();
    }
}
