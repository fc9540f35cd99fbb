//! Warnings of pictures and fonts that cannot be used, or are named and not there.

use super::Checker;
use crate::assets::Asset;
use crate::conditions::look;
use crate::property::game;
use crate::rules::Takes;
use crate::{Format, Problem, Subject, pictures};

impl Checker<'_> {
    pub(super) fn check_assets(&mut self) {
        let content = self.content;
        for kind in [Asset::Picture, Asset::Font] {
            for (_, path, data) in content.assets(kind) {
                if let Some(cause) = kind.usable(data).err().filter(|_| data.fault().is_none()) {
                    let message = format!("this {} cannot be read: {cause}", kind.noun());
                    let subject = Subject::File(path.clone());
                    self.problems.push(Problem::warning(subject, message));
                }
            }
        }
        if content.format() == Format::One {
            return;
        }
        for (subject, own) in content.records() {
            for found in own.asset_references() {
                let is_image =
                    found.property == game::ICON.name && content.image(found.name.trim()).is_some();
                if !is_image {
                    self.check_asset_name(&subject, found.property, found.kind, &found.name);
                }
            }
        }
        for (subject, asked, text) in content.asked_texts() {
            if asked.takes == Takes::Picture && !text.trim().is_empty() {
                self.check_asset_name(&subject, &asked.name, Asset::Picture, text);
            }
        }
        self.check_frame();
    }

    fn check_asset_name(&mut self, subject: &Subject, property: &str, kind: Asset, name: &str) {
        if self.content.asset(kind, name).is_none() {
            let message = format!(
                "{property} names \"{name}\", and there is no such {} in {}/",
                kind.noun(),
                kind.folder()
            );
            self.report(Problem::warning, subject, property, message);
        }
    }

    fn check_frame(&mut self) {
        let name = self.content.conditions().get(&look::FRAME);
        let frame = self.content.asset(Asset::Picture, &name);
        let size = frame.and_then(|(_, data)| pictures::inspect(data.bytes().ok()?).ok());
        if let Some(size) = size.filter(|size| size.width % 3 + size.height % 3 > 0) {
            let subject = Subject::Conditions(look::FRAME.group.to_owned());
            let message = format!("the Frame is {size}, which cannot be cut in equal thirds");
            self.report(Problem::warning, &subject, look::FRAME.name, message);
        }
    }
}
