//! On Windows the programs are marked as windowed, so that a double click opens no console. They then have none to
//! print to until they ask for that of whoever started them.

/// Call first in `main`.
pub fn attach_console() {
    // Attaching would replace a file or a pipe with the console.
    #[cfg(windows)]
    if !is_redirected(&winapi_util::HandleRef::stdout()) {
        // After a double click there is none.
        let _ = winsafe::AttachConsole(winsafe::PidParent::Parent);
    }
}

#[cfg(windows)]
fn is_redirected(handle: &winapi_util::HandleRef) -> bool {
    winapi_util::file::typ(handle).is_ok_and(|kind| kind.is_disk() || kind.is_pipe())
}

/// Says why `program` ends: on standard error, or in a box where there is nowhere to print.
pub fn report_failure(program: &str, message: &str) {
    eprintln!("{program}: {message}");
    #[cfg(windows)]
    if [
        winapi_util::HandleRef::stdout(),
        winapi_util::HandleRef::stderr(),
    ]
    .iter()
    .all(|handle| winapi_util::file::typ(handle).is_err())
    {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title(program)
            .set_description(message)
            .show();
    }
}
