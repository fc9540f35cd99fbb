//! Asks for a server, a name and a password.

use dungeon_content::Name;
use dungeon_slots::ServerUrl;
use egui::{Margin, TextEdit, Ui};

use super::sign_in::start_sign_in;
use crate::theme::{self, tokens};
use crate::widgets::{confirm_ui, error_ui};
use crate::workbench::{Dialog, Then, Workbench};

pub(crate) struct SignInDialog {
    server: String,
    user: String,
    password: String,
    /// Why it is being asked.
    reason: Option<String>,
    then: Option<Then>,
    has_had_focus: bool,
}

impl SignInDialog {
    pub(crate) fn new(
        server: String,
        user: &Name,
        reason: Option<String>,
        then: Option<Then>,
    ) -> Self {
        Self {
            server,
            user: user.to_string(),
            password: String::new(),
            reason,
            then,
            has_had_focus: false,
        }
    }
}

impl Dialog for SignInDialog {
    fn title(&self) -> &str {
        "Sign in to a server"
    }

    fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        match &self.reason {
            Some(reason) => error_ui(ui, reason),
            None => _ = ui.label("Your slots, their history and publishing are then the team's, on its dungeon-server."),
        }
        let first = if self.server.is_empty() {
            "Server"
        } else {
            "Password"
        };
        let fields = [
            ("Server", "https://games.example.com", &mut self.server),
            ("Name", "", &mut self.user),
            ("Password", "", &mut self.password),
        ];
        for (label, hint, text) in fields {
            ui.weak(label);
            ui.add_space(-theme::GRID);
            let edit = TextEdit::singleline(text)
                .hint_text(hint)
                .password(label == "Password")
                .margin(Margin::symmetric(8, 5));
            let response = ui
                .add(edit.return_key(None).desired_width(f32::INFINITY))
                .accessible_name(label);
            // Asked until it holds: a dialog's first frames only measure it, and take no focus.
            self.has_had_focus |= ui.memory(|memory| {
                memory.had_focus_last_frame(response.id) && memory.has_focus(response.id)
            });
            if label == first && !self.has_had_focus {
                response.request_focus();
            }
        }
        let server = self.server.parse::<ServerUrl>();
        let user = Name::new(self.user.trim());
        match (&server, &user) {
            (Err(cause), _) if !self.password.is_empty() => error_ui(ui, cause),
            (_, Err(cause)) if !self.user.is_empty() => error_ui(ui, cause),
            (Ok(server), _) => {
                if let Some(warning) = server.warning() {
                    ui.colored_label(tokens(ui).accent_text, warning);
                }
            }
            _ => {}
        }
        let entered = server
            .ok()
            .zip(user.ok())
            .filter(|_| !self.password.is_empty());
        if confirm_ui(ui, "Sign in", entered.is_some())
            && let Some((server, user)) = entered
        {
            let (password, then) = (std::mem::take(&mut self.password), self.then.take());
            bench.later(|session| start_sign_in(session, server, user, password, then));
        }
    }
}
