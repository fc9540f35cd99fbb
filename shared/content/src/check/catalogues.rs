//! Warnings about the catalogues in `languages/`. What is not translated yet is no problem.

use super::Checker;
use super::letters::MissingLetters;
use crate::file::{layout, quoted};
use crate::language::{Catalogue, LanguageCode, Status};
use crate::{GamePath, Problem, Severity, Subject};

impl Checker<'_> {
    pub(super) fn check_catalogues(&mut self) {
        let content = self.content;
        for (path, kept) in content.kept_files() {
            let Some(name) = layout::catalogue_name(path).filter(|_| kept.problem.is_none()) else {
                continue;
            };
            match (name.parse::<LanguageCode>(), content.catalogue(path)) {
                (Err(cause), _) => {
                    self.warn_at(path, None, format!("{cause}, so no player is offered it"))
                }
                (Ok(code), _) if content.catalogue_path(&code) != Some(path) => {
                    let message = "another file is of this language too, so this one is not used";
                    self.warn_at(path, None, message.to_owned())
                }
                (_, Some(Err(problem))) => self.problems.push(Problem {
                    severity: Severity::Warning,
                    message: format!("this catalogue cannot be read: {}", problem.message),
                    ..*problem
                }),
                (Ok(code), Some(Ok(catalogue))) => self.check_catalogue(path, &code, &catalogue),
                (_, None) => {}
            }
        }
    }

    fn check_catalogue(&mut self, path: &GamePath, code: &LanguageCode, catalogue: &Catalogue) {
        let mut letters = MissingLetters::new(self.content);
        let mut missing = letters.of(&code.own_name());
        let mut first_line = None;
        for message in catalogue.messages() {
            if let Some(fault) = message.fault() {
                let text = format!("the translation of {} {fault}", quoted(message.source()));
                self.warn_at(path, message.line, text);
            }
            if message.status() == Status::Translated {
                let own = letters.of(message.translation());
                first_line = first_line.or(message.line.filter(|_| !own.is_empty()));
                missing.extend(own);
            }
        }
        if !missing.is_empty() {
            self.warn_at(path, first_line, MissingLetters::warning(&missing));
        }
    }

    fn warn_at(&mut self, path: &GamePath, line: Option<usize>, message: String) {
        self.problems.push(Problem {
            line,
            ..Problem::warning(Subject::File(path.clone()), message)
        });
    }
}
