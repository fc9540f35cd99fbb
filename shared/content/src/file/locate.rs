//! Finds the line that each problem is about. A file is parsed again for this only if it has problems.

use super::json::{ParsedFile, Step};
use super::text::{self, Lines};
use super::{Notes, Stored, abilities, layout, legacy};
use crate::{Content, GamePath, Problem, Subject};

impl Stored {
    /// Everything that is wrong with `content`, which is this game or an edit of it: errors first, then by place.
    pub fn problems(&self, content: &Content) -> Vec<Problem> {
        let mut problems = crate::check(content);
        problems.extend(self.warnings.iter().cloned().chain(self.legacy_warning()));
        problems.extend(self.code_page_warnings());
        let actors = legacy::actors_path(&self.files);
        for problem in problems
            .iter_mut()
            .filter(|problem| matches!(problem.subject, Subject::Actor(_)))
        {
            problem.file = actors.clone();
        }
        problems.sort_by(|a, b| a.file.cmp(&b.file));
        for in_one_file in problems.chunk_by_mut(|a, b| a.file == b.file) {
            self.locate(content, in_one_file);
        }
        problems.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
        problems
    }

    /// Warns of files that are not Unicode. It looks at them as they are stored, since a save keeps a file's encoding.
    fn code_page_warnings(&self) -> impl Iterator<Item = Problem> {
        let is_read = |path: &GamePath| {
            self.content.kept_file(path).is_none()
                || path.is_same(&layout::input())
                || layout::script_name(path).is_some()
        };
        let files = self.files.iter().filter(move |(path, _)| is_read(path));
        files.filter_map(|(path, data)| text::code_page_warning(path, data.bytes().ok()?))
    }

    /// Leaves a problem without a line if its subject has not been saved yet.
    fn locate(&self, content: &Content, problems: &mut [Problem]) -> Option<()> {
        let mut unplaced = problems
            .iter_mut()
            .filter(|problem| !matches!(problem.subject, Subject::File(_)))
            .peekable();
        let (path, data) = unplaced.peek()?.file.find_in(&self.files)?;
        let bytes = data.bytes().ok()?;
        if let Subject::Ability(_) = unplaced.peek()?.subject {
            let lines = abilities::read(bytes, &mut Notes::default()).ok()?.lines;
            for problem in unplaced {
                let Subject::Ability(row) = problem.subject else {
                    continue;
                };
                let is_as_saved =
                    content.abilities.rows.get(row) == self.content.abilities.rows.get(row);
                let saved_row = if is_as_saved {
                    Some(row)
                } else {
                    content
                        .abilities
                        .rows
                        .get(row)
                        .and_then(|ability| self.content.abilities.index_of(ability.name()))
                };
                problem.file = path.clone();
                problem.line = saved_row.and_then(|row| lines.get(row).copied());
            }
            return Some(());
        }

        let (text, _) = text::decode(bytes).ok()?;
        let source = ParsedFile::parse(&text).ok()?;
        let lines = Lines::new(&text);
        for problem in unplaced {
            let mut steps = match &problem.subject {
                Subject::Conditions(group) => vec![Step::Key(group)],
                Subject::Type(name) => vec![Step::Key("Types"), Step::Key(name)],
                Subject::Tile(name) => vec![Step::Key(name)],
                Subject::Layer(_, index) => vec![Step::Key("Layers"), Step::Index(*index)],
                Subject::Actor(key) => match self.content.actors.by_key.get_index_of(key) {
                    Some(index) => vec![Step::Index(index)],
                    None => continue,
                },
                Subject::File(_) | Subject::Settings | Subject::Ability(_) | Subject::Map(_) => {
                    Vec::new()
                }
            };
            if let Some(property) = &problem.property {
                steps.push(Step::Key(property));
            }
            problem.file = path.clone();
            problem.line = Some(lines.at(source.offset(&steps)));
        }
        Some(())
    }
}
