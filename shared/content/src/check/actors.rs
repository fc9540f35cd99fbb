//! Checks of actors: their names, their Granters and where they stand.

use std::collections::HashSet;

use super::Checker;
use crate::property::{Traits, actor};
use crate::{Area, Problem, Subject, fold, limits};

impl Checker<'_> {
    pub(super) fn check_actors(&mut self) {
        let mut names = HashSet::new();
        let mut ids = HashSet::new();
        for (key, own) in self.content.actors() {
            let subject = Subject::Actor(key);
            let traits = self.resolver.traits(own);
            let id = own
                .own(&actor::ID)
                .unwrap_or_else(|| own.unique_name().to_owned());
            if own.unique_name().trim().is_empty() {
                self.report(
                    Problem::error,
                    &subject,
                    actor::UNIQUE_NAME.name,
                    "it needs a Unique Name".to_owned(),
                );
            } else if !names.insert(fold(own.unique_name())) {
                self.report(
                    Problem::error,
                    &subject,
                    actor::UNIQUE_NAME.name,
                    "another actor has this Unique Name".to_owned(),
                );
            } else if !ids.insert(fold(&id).into_owned()) {
                self.report(
                    Problem::error,
                    &subject,
                    actor::ID.name,
                    format!("another actor has the Id \"{id}\""),
                );
            }
            self.check_granters(&subject, &traits);
            if let Some((map, area)) = traits.footprint() {
                self.check_inside(&subject, actor::X.name, "it stands", map, area);
            }
            if let Some(portal) = own.get(&actor::PORTAL) {
                self.check_inside(
                    &subject,
                    actor::PORTAL.name,
                    "its Portal lands",
                    &portal.map,
                    Area::between(portal.position, portal.position),
                );
            }
        }
    }

    fn check_granters(&mut self, subject: &Subject, traits: &Traits<'_>) {
        // Each Granter in a cycle reports it; those that only receive from one need not.
        if let Some(cycle) = traits
            .cycle
            .as_ref()
            .filter(|cycle| cycle.contains(&traits.own().unique_name()))
        {
            self.report(
                Problem::error,
                subject,
                actor::RECEIVER.name,
                format!("its Granters form a cycle: {}", cycle.join(" → ")),
            );
        }
        if traits.too_deep {
            self.report(
                Problem::error,
                subject,
                actor::RECEIVER.name,
                format!("its Granters nest more than {} deep", limits::NESTING),
            );
        }
    }

    pub(super) fn check_inside(
        &mut self,
        subject: &Subject,
        property: &str,
        what: &str,
        map: &str,
        area: Area,
    ) {
        let Some(size) = self.content.maps().get(map).map(|map| map.size()) else {
            return;
        };
        if !size.contains(area.origin) {
            self.report(
                Problem::error,
                subject,
                property,
                format!("{what} at {}, outside {map}, which is {size}", area.origin),
            );
        } else if !size.contains(area.last()) {
            self.report(
                Problem::warning,
                subject,
                property,
                format!("it reaches past the edge of {map}, which is {size}"),
            );
        }
    }
}
