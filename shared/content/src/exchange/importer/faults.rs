//! Properties that have our names and another meaning show as errors of a check. An import leaves none.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Importer, listed};
use crate::exchange::ImportResult;
use crate::name::same_key;
use crate::property::actor;
use crate::{Ability, Column, Severity, Subject, Value, fold};

impl Importer<'_> {
    pub(super) fn mend_faults(&mut self) -> ImportResult<()> {
        if self.actors.arrived.is_empty() && self.tiles.added.is_empty() {
            return Ok(());
        }
        self.add_missing_items()?;
        let given: HashMap<_, _> = self
            .actors
            .arrived
            .iter()
            .map(|(key, imported)| (*key, &imported.properties))
            .collect();
        let mut faults = Vec::new();
        for problem in crate::check(self.content())
            .into_iter()
            .filter(|problem| problem.severity == Severity::Error)
        {
            let Some(property) = problem.property else {
                continue;
            };
            let original = match &problem.subject {
                Subject::Actor(key) => given
                    .get(key)
                    .and_then(|given| given.iter().find(|(name, _)| same_key(name, &property)))
                    .map(|(name, json)| (name.clone(), json.clone())),
                Subject::Tile(name) if self.tiles.added.contains(name) => {
                    let own = self.content().properties(&problem.subject);
                    own.and_then(|own| own.value(&property))
                        .map(|value| (property.clone(), value.to_json()))
                }
                _ => None,
            };
            if let Some(original) = original {
                faults.push((problem.subject, property, original, problem.message));
            }
        }
        let mut causes = BTreeMap::new();
        for (subject, property, (key, json), message) in faults {
            self.edit(|transaction| {
                transaction.change_properties(&subject, |own| {
                    // As a record, it can still become a Portal once its map is imported.
                    let json = match own.remove(&property) {
                        Some(portal @ Value::Portal(_)) => portal.to_json(),
                        _ => json,
                    };
                    own.set(&format!("Imported {key}"), Value::Raw(json));
                })
            })?;
            causes.entry(key).or_insert(message);
        }
        for (key, message) in causes {
            self.warn(format!(
                "Where it would be an error, {key} is kept as \"Imported {key}\". {message}"
            ));
        }
        Ok(())
    }

    /// Adds to the abilities, as plain items, what the imported actors hold and the game lacks.
    fn add_missing_items(&mut self) -> ImportResult<()> {
        let content = self.content();
        let actors = self
            .actors
            .arrived
            .iter()
            .filter_map(|(key, _)| content.actor(*key));
        let mut missing: BTreeMap<_, _> = actors
            .flat_map(|own| own.get(&actor::INVENTORY))
            .map(|stack| (fold(&stack.name).into_owned(), stack.name))
            .collect();
        for ability in &content.abilities().rows {
            missing.remove(&*fold(ability.name()));
        }
        let mut items = Vec::new();
        for name in missing.values() {
            let mut item = Ability::default();
            if !name.trim().is_empty() && item.set_cell(Column::Name, name).is_ok() {
                items.push(Arc::new(item));
            }
        }
        if items.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = items.iter().map(|item| item.name().to_owned()).collect();
        self.warn(format!(
            "Actors hold what the game lacks, so these are added as plain items: {}",
            listed(&names)
        ));
        self.edit(|transaction| {
            transaction.change_abilities(|table| {
                table.rows.extend(items);
                Ok(())
            })
        })
    }
}
