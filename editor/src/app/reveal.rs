//! Goes to a part of the game: the cause of a problem, or a row of a list.

use dungeon_content::Subject;

use super::{Editor, Pane};

impl Editor {
    pub(super) fn reveal(&mut self, subject: Subject) {
        let content = self.game.document.content();
        let layout = &mut self.preferences.layout;
        match &subject {
            Subject::Actor(key) => {
                if let Some((map, at)) = content.actor(*key).and_then(|own| own.place()) {
                    self.selection.show_map(content, map);
                    self.panels.map.bring_into_view(at);
                    layout.show(Pane::Map);
                }
                self.selection.actors = vec![*key];
            }
            Subject::Tile(name) => {
                self.selection.choose_tile(content, name);
                layout.show(Pane::Tiles);
            }
            Subject::Map(name) | Subject::Layer(name, _) => {
                self.selection.show_map(content, name);
                if let Subject::Layer(_, index) = subject {
                    self.selection.layer = index;
                }
                self.selection.inspect(subject);
                layout.show(Pane::Map);
            }
            Subject::Settings | Subject::Conditions(_) | Subject::Type(_) => {
                self.selection.inspect(subject)
            }
            Subject::Ability(_) | Subject::File(_) => {
                return self.toasts.notice(format!(
                    "Mend {} in a text editor or a spreadsheet.",
                    subject.file()
                ));
            }
        }
        layout.show(Pane::Properties);
    }
}
