//! Moving between this machine's home and a server's.

use std::sync::Arc;

use dungeon_content::{Name, same_name};
use dungeon_slots::{Home, RemoteStore, ServerUrl, StoreError};

use super::Editor;
use super::jobs::Wait;
use super::launch::Account;
use super::slots::OPENING;
use crate::dialogs::{Question, SignInDialog};
use crate::requests::Then;

impl Editor {
    /// Says what failed, or asks for the password if that is all that it lacked.
    pub(super) fn report(&mut self, title: &str, error: &StoreError, advice: &str) {
        match error {
            StoreError::NotSignedIn(_) if self.account.store.server().is_some() => {
                self.prompt_sign_in_again(error, None)
            }
            _ => self.ask(Question::failure(title, error, advice)),
        }
    }

    /// For a change to a slot, which a server that gave no answer may have made all the same.
    pub(super) fn report_change(&mut self, title: &str, error: &StoreError) {
        self.refresh_lists();
        match error {
            StoreError::Unreachable { .. } => self.report("The server gave no answer", error, "It has happened whole or not at all. Your list of slots and their History say which."),
            _ => self.report(title, error, ""),
        }
    }

    /// For a start at which the server gave no slots.
    pub(super) fn explain_missing_server(&mut self, error: &StoreError) {
        if let StoreError::NotSignedIn(cause) = error {
            return self.prompt_sign_in(Some(cause.clone()));
        }
        let again = |editor: &mut Self| {
            let account = editor.account.clone();
            editor.jobs.start(
                Wait::Cancellable("Connecting…"),
                move || account.listed(),
                |editor, listed| match listed {
                    Ok(account) => editor.open_account(OPENING, account),
                    Err(error) => editor.explain_missing_server(&error),
                },
            );
        };
        let failure = Question::failure(
            "The server is out of reach",
            error,
            "Your slots there, and any unsaved edits to them, are as you left them.",
        );
        self.ask(
            failure
                .answer("Try again", again)
                .answer("Work on this computer", |editor| {
                    editor.switch_user(Home::login_name())
                }),
        );
    }

    pub(super) fn prompt_sign_in(&mut self, reason: Option<String>) {
        let store = &self.account.store;
        let server = store
            .server()
            .map(ToString::to_string)
            .or(self.preferences.last_server.clone());
        self.dialogs.open(Box::new(SignInDialog::new(
            server.unwrap_or_default(),
            &store.user(),
            reason,
            None,
        )));
    }

    /// The open game stays as it is, and `then` is done, if the same user signs in.
    pub(super) fn prompt_sign_in_again(&mut self, error: &StoreError, then: Option<Then>) {
        let store = &self.account.store;
        let server = store.server().map(ToString::to_string).unwrap_or_default();
        let reason = format!(
            "{} Your work is still in this window.",
            crate::dialogs::sentence(error)
        );
        let then = then.unwrap_or_else(|| {
            Box::new(|editor| {
                editor
                    .toasts
                    .notice("Signed in. You can try that again now.")
            })
        });
        self.dialogs.open(Box::new(SignInDialog::new(
            server,
            &store.user(),
            Some(reason),
            Some(then),
        )));
    }

    pub(crate) fn sign_in(
        &mut self,
        server: ServerUrl,
        user: Name,
        password: String,
        then: Option<Then>,
    ) {
        let home = self.account.store.home().clone();
        let address = server.clone();
        let name = user.clone();
        let work = move || {
            Account::new(Arc::new(RemoteStore::sign_in(
                home, address, &name, &password,
            )?))
            .listed()
        };
        self.jobs.start(
            Wait::Cancellable("Signing in…"),
            work,
            move |editor, result| {
                let store = &editor.account.store;
                let is_same = store.server() == Some(&server)
                    && same_name(&store.user(), &user)
                    && editor.account.is_listed;
                match result {
                    Ok(account) if is_same => {
                        editor.account = account;
                        editor.panels.history.refresh();
                        if let Some(then) = then {
                            then(editor);
                        }
                    }
                    Ok(account) => editor
                        .ask_to_save("leaving it", |editor| editor.open_account(OPENING, account)),
                    Err(error) => editor.dialogs.open(Box::new(SignInDialog::new(
                        server.to_string(),
                        &user,
                        Some(error.to_string()),
                        then,
                    ))),
                }
            },
        );
    }

    pub(super) fn sign_out(&mut self) {
        self.ask_to_save("signing out", |editor| {
            let store = editor.account.store.clone();
            let home = store.home().clone();
            editor.jobs.start(
                Wait::Blocking("Signing out…"),
                move || store.sign_out(),
                |editor, result| {
                    editor.open_account(
                        Wait::Blocking("Opening…"),
                        Account::local(home, Home::login_name()),
                    );
                    if let Err(error) = result {
                        editor.toasts.refusal(format!(
                            "The token is forgotten here, but was not revoked: {error}"
                        ));
                    }
                },
            );
        });
    }
}
