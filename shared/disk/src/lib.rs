//! Replacing files safely, where disks and systems differ: a network share may refuse a sync, and on Windows a file
//! that another program has open cannot be replaced.
//!
//! This crate is only for Dungeon's other crates, and may change in any release.
#![doc(hidden)]

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

/// The waits between tries. Together they are long enough for a virus scanner or an indexer to let go of a file.
const RETRY_DELAYS_MS: [u64; 6] = [5, 20, 75, 150, 250, 500];

const IN_USE: &str =
    "another program, such as a spreadsheet, has it open. Close it there, and try again";
const READ_ONLY: &str = "it is read-only. Make it writable, and try again";

/// Makes a file or a folder as durable as its disk can. A disk that has no way to do that is no failure.
pub fn sync(file: &File) -> io::Result<()> {
    let mut result = file.sync_all();
    if result.as_ref().is_err_and(is_unsupported) {
        result = plain_sync(file);
    }
    match result {
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

/// On macOS `sync_all` asks for more than `fsync` does, and network shares refuse that.
#[cfg(unix)]
fn plain_sync(file: &File) -> io::Result<()> {
    Ok(rustix::fs::fsync(file)?)
}

#[cfg(not(unix))]
fn plain_sync(_file: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
fn is_unsupported(error: &io::Error) -> bool {
    use rustix::io::Errno;
    let refusals = [
        Errno::INVAL,
        Errno::NOSYS,
        Errno::NOTSUP,
        Errno::OPNOTSUPP,
        Errno::NOTTY,
    ];
    Errno::from_io_error(error).is_some_and(|number| refusals.contains(&number))
}

#[cfg(not(unix))]
fn is_unsupported(error: &io::Error) -> bool {
    const INVALID_FUNCTION: i32 = 1;
    const NOT_SUPPORTED: i32 = 50;
    matches!(error.raw_os_error(), Some(INVALID_FUNCTION | NOT_SUPPORTED))
}

/// Whether Windows has refused something because another program has the file open.
pub fn is_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows)
        && matches!(
            error.raw_os_error(),
            Some(SHARING_VIOLATION | LOCK_VIOLATION)
        )
}

/// Tries `work` for about a second while another program has its file open, and then says so.
pub fn retry_while_in_use<T>(mut work: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // Windows calls a rename onto an open file a matter of permission.
    let may_pass = |error: &io::Error| {
        is_in_use(error) || cfg!(windows) && error.kind() == ErrorKind::PermissionDenied
    };
    for delay in RETRY_DELAYS_MS {
        match work() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(delay)),
            result => return result,
        }
    }
    work().map_err(|error| {
        if is_in_use(&error) {
            io::Error::new(ErrorKind::ResourceBusy, IN_USE)
        } else if may_pass(&error) {
            io::Error::new(
                error.kind(),
                "access is denied. Another program may have it open, or a file in it",
            )
        } else {
            error
        }
    })
}

/// Fails, with the likely cause, if there is a file at `path` that cannot be replaced or removed now.
pub fn check_replaceable(path: &Path) -> io::Result<()> {
    let Some(metadata) = fs::symlink_metadata(path)
        .ok()
        .filter(fs::Metadata::is_file)
    else {
        return Ok(());
    };
    // Whoever may write it all the same, as root may, is not stopped.
    if metadata.permissions().readonly()
        && (cfg!(windows) || File::options().append(true).open(path).is_err())
    {
        return Err(io::Error::new(ErrorKind::PermissionDenied, READ_ONLY));
    }
    #[cfg(windows)]
    {
        use std::os::windows::fs::OpenOptionsExt;
        const DELETE: u32 = 0x1_0000;
        retry_while_in_use(|| File::options().access_mode(DELETE).share_mode(0).open(path))?;
    }
    Ok(())
}

/// Puts `bytes` at `path`, so that a crash leaves the old file or the new. The file keeps its permissions.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    check_replaceable(path)?;
    let path = std::path::absolute(path)?;
    // Made as any other file is. A temporary one could be read only by its owner, and so not by a web server.
    let create = |staged: &Path| fs::File::create_new(staged);
    let mut staged = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    staged.write_all(bytes)?;
    sync(staged.as_file())?;
    if let Ok(old) = fs::metadata(&path) {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.persist(&path).map(drop).map_err(|error| error.error)
}

/// Whether a file can be made in `folder`.
pub fn is_writable(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}
