//! Importing maps and pictures, and exporting them.

mod export_dialog;
mod formats;
mod import_dialog;
mod import_preview;
mod map_form;
mod picture_form;
mod reading;

use std::path::PathBuf;

pub(crate) use export_dialog::ExportDialog;
pub(crate) use formats::{Export, png_of};
pub(crate) use import_dialog::ImportDialog;
pub(crate) use reading::read_import;

use crate::workbench::{Question, Session, Wait};
use formats::Exported;

/// The files are made first and written after, so that Cancel leaves none behind.
pub(crate) fn start_export(session: &mut Session, export: Export, path: PathBuf) {
    let content = session.content().clone();
    let wrote = format!("Wrote {}", path.display());
    let fail = |session: &mut Session, error: anyhow::Error| {
        session.ask(Question::failure(
            "Nothing was exported",
            &format!("{error:#}"),
            "",
        ));
    };
    let write = move |session: &mut Session, made: Exported| {
        let announce = move |session: &mut Session, result| match result {
            Ok(notes) => session
                .toasts
                .notice([vec![wrote], notes].concat().join(". ") + "."),
            Err(error) => fail(session, error),
        };
        session
            .jobs
            .start(Wait::Blocking("Writing…"), || made.write(), announce);
    };
    session.jobs.start(
        Wait::Cancellable("Exporting…"),
        move || export.make(&content, &path),
        move |session, made| match made {
            Ok(made) => write(session, made),
            Err(error) => fail(session, error),
        },
    );
}
