//! Goes to a part of the game: the cause of a problem, a use, or a row of a list.

use dungeon_content::assets::Asset;
use dungeon_content::conditions::{look, words};
use dungeon_content::{Position, Subject};

use super::message::Message;
use super::pane::Pane;
use super::session::Session;
use super::tool::Tool;

impl Session {
    pub(crate) fn reveal(&mut self, subject: Subject, cell: Option<Position>) {
        let content = self.game.document.content();
        let standing = content
            .properties(&subject)
            .and_then(|own| own.place())
            .map(|(_, at)| at);
        let pane = match &subject {
            Subject::Actor(_) => standing.map(|_| Pane::Map),
            Subject::Map(_) | Subject::Layer(..) => Some(Pane::Map),
            Subject::Tile(_) => Some(Pane::Tiles),
            Subject::Ability(_) => Some(Pane::Abilities),
            Subject::Conditions(group)
                if [look::FRAME.group, words::CURRENCY.group].contains(&group.as_str()) =>
            {
                return self.preferences.layout.show(Pane::Look);
            }
            Subject::Conditions(_) | Subject::Type(_) => Some(Pane::Conditions),
            Subject::Settings => None,
            Subject::File(path) if content.tracks().any(|(_, track)| track == path) => {
                Some(Pane::Sounds)
            }
            Subject::File(path)
                if let Some((name, ..)) = content
                    .playtests()
                    .find(|(_, playtest, _)| *playtest == path) =>
            {
                name.clone_into(&mut self.selection.playtest);
                return self.preferences.layout.show(Pane::Playtests);
            }
            Subject::File(path) if Asset::at(path).is_some() => Some(Pane::Look),
            Subject::File(path)
                if let Some((code, _)) = content.catalogues().find(|(_, own)| *own == path) =>
            {
                self.selection.catalogue = Some(code);
                return self.preferences.layout.show(Pane::Languages);
            }
            Subject::File(path) => {
                return self.toasts.notice(format!(
                    "{path} is a file that the editor does not open; use a text editor."
                ));
            }
        };
        if let Subject::Actor(_) = subject {
            self.selection.tool = Tool::Actors;
        }
        self.selection.select(content, subject);
        if let Some(at) = cell.or(standing) {
            self.send(Message::ShowCell(at));
        }
        for pane in pane.into_iter().chain([Pane::Properties]) {
            self.preferences.layout.show(pane);
        }
    }
}
