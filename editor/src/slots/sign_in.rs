//! Moving between this machine's home and a server's.

use std::sync::Arc;

use dungeon_content::{Name, same_name};
use dungeon_slots::{Home, RemoteStore, ServerUrl, StoreError};

use super::saving::ask_to_save;
use super::sign_in_dialog::SignInDialog;
use super::{OPENING, open_account, refresh_lists, switch_user};
use crate::widgets::sentence;
use crate::workbench::{Account, Message, Question, Session, Then, Wait};

/// Says what failed, or asks for the password if that is all that it lacked.
pub(crate) fn report_failure(session: &mut Session, title: &str, error: &StoreError, advice: &str) {
    match error {
        StoreError::NotSignedIn(_) if session.account.store.server().is_some() => {
            prompt_sign_in_again(session, error, None)
        }
        _ => session.ask(Question::failure(title, error, advice)),
    }
}

/// Reports a failed change to a slot. A server that gave no answer may have made it all the same.
pub(super) fn report_failed_change(session: &mut Session, title: &str, error: &StoreError) {
    refresh_lists(session);
    match error {
        StoreError::Unreachable { .. } => report_failure(
            session,
            "The server gave no answer",
            error,
            "It has happened whole or not at all. Your list of slots and their History say which.",
        ),
        _ => report_failure(session, title, error, ""),
    }
}

/// Explains a start at which the server gave no slots, and offers a way on.
pub(crate) fn explain_missing_server(session: &mut Session, error: &StoreError) {
    if let StoreError::NotSignedIn(cause) = error {
        return prompt_sign_in(session, Some(cause.clone()));
    }
    let again = |session: &mut Session| {
        let account = session.account.clone();
        session.jobs.start(
            Wait::Cancellable("Connecting…"),
            move || account.listed(),
            |session, listed| match listed {
                Ok(account) => open_account(session, OPENING, account),
                Err(error) => explain_missing_server(session, &error),
            },
        );
    };
    let failure = Question::failure(
        "The server is out of reach",
        error,
        "Your slots there, and any unsaved edits to them, are as you left them.",
    );
    session.ask(
        failure
            .answer("Try again", again)
            .answer("Work on this computer", |session| {
                switch_user(session, Home::login_name())
            }),
    );
}

pub(crate) fn prompt_sign_in(session: &mut Session, reason: Option<String>) {
    let store = &session.account.store;
    let server = store
        .server()
        .map(ToString::to_string)
        .or(session.preferences.last_server.clone());
    session.open(SignInDialog::new(
        server.unwrap_or_default(),
        &store.user(),
        reason,
        None,
    ));
}

/// The open game stays as it is, and `then` is done, if the same user signs in.
pub(super) fn prompt_sign_in_again(session: &mut Session, error: &StoreError, then: Option<Then>) {
    let store = &session.account.store;
    let server = store.server().map(ToString::to_string).unwrap_or_default();
    let reason = format!("{} Your work is still in this window.", sentence(error));
    let then = then.unwrap_or_else(|| {
        Box::new(|session| {
            session
                .toasts
                .notice("Signed in. You can try that again now.")
        })
    });
    session.open(SignInDialog::new(
        server,
        &store.user(),
        Some(reason),
        Some(then),
    ));
}

pub(crate) fn start_sign_in(
    session: &mut Session,
    server: ServerUrl,
    user: Name,
    password: String,
    then: Option<Then>,
) {
    let home = session.account.store.home().clone();
    let address = server.clone();
    let name = user.clone();
    let work = move || {
        Account::new(Arc::new(RemoteStore::sign_in(
            home, address, &name, &password,
        )?))
        .listed()
    };
    session.jobs.start(
        Wait::Cancellable("Signing in…"),
        work,
        move |session, result| {
            let store = &session.account.store;
            let is_same = store.server() == Some(&server)
                && same_name(&store.user(), &user)
                && session.account.is_listed;
            match result {
                Ok(account) if is_same => {
                    session.account = account;
                    session.send(Message::HistoryChanged);
                    if let Some(then) = then {
                        then(session);
                    }
                }
                Ok(account) => ask_to_save(session, "leaving it", |session| {
                    open_account(session, OPENING, account)
                }),
                Err(error) => session.open(SignInDialog::new(
                    server.to_string(),
                    &user,
                    Some(error.to_string()),
                    then,
                )),
            }
        },
    );
}

pub(crate) fn sign_out(session: &mut Session) {
    ask_to_save(session, "signing out", |session| {
        let store = session.account.store.clone();
        let home = store.home().clone();
        session.jobs.start(
            Wait::Blocking("Signing out…"),
            move || store.sign_out(),
            |session, result| {
                open_account(
                    session,
                    Wait::Blocking("Opening…"),
                    Account::local(home, Home::login_name()),
                );
                if let Err(error) = result {
                    session.toasts.refusal(format!(
                        "The token is forgotten here, but was not revoked: {error}"
                    ));
                }
            },
        );
    });
}
