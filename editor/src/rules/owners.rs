//! The list of everything that has rules, and the Granters and Types that a subject has rules from.

use dungeon_content::property::actor;
use dungeon_content::{Content, Resolver, Source, Subject, Traits, fold};
use egui::Ui;
use egui_material_icons::icons::ICON_CASTLE;
use serde_json::Value as Json;

use super::as_list;
use crate::widgets::{following_rows_ui, matches_search, search_ui, subject_icon};
use crate::workbench::{ListRow, Portrait, Workbench, game_rules, own_rules};

#[derive(Default)]
pub(super) struct OwnerList {
    search: String,
    /// What `owners` were found in, and the one that is listed even if it has no rules.
    known: Option<(Content, Subject)>,
    owners: Vec<Owner>,
}

pub(super) struct Owner {
    subject: Subject,
    pub(super) name: String,
    /// Such as `Granter` or `Actor on hall`.
    pub(super) kind: String,
    portrait: Portrait,
    pub(super) rule_count: usize,
}

impl Owner {
    pub(super) fn of(content: &Content, resolver: &Resolver<'_>, subject: Subject) -> Self {
        let (kind, portrait) = match (&subject, content.properties(&subject)) {
            (Subject::Actor(_), Some(own)) => (
                match own.place() {
                    _ if own.get(&actor::GRANTER) => "Granter".to_owned(),
                    Some((map, _)) => format!("Actor on {map}"),
                    None => "Actor on no map".to_owned(),
                },
                Portrait::of_actor(&resolver.traits(own)),
            ),
            (Subject::Tile(name), _) => (
                "Tile".to_owned(),
                Portrait::Sprite(resolver.tile(name).frames),
            ),
            (Subject::Type(_), _) => ("Type".to_owned(), Portrait::Icon(subject_icon(&subject))),
            _ => ("For every map".to_owned(), Portrait::Icon(ICON_CASTLE)),
        };
        Self {
            name: match &subject {
                Subject::Conditions(_) => content.describe(&Subject::Settings),
                Subject::Tile(name) => name.to_string(),
                Subject::Type(name) => name.clone(),
                _ => content.describe(&subject),
            },
            rule_count: as_list(own_rules(content, &subject)).len(),
            subject,
            kind,
            portrait,
        }
    }
}

impl OwnerList {
    /// Says whether one was chosen.
    pub(super) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) -> bool {
        let shown = bench.selection.rules.owner.clone();
        self.update(bench.content, &shown);
        search_ui(ui, &mut self.search, "Find an owner", f32::INFINITY);
        let is_found = |owner: &&Owner| {
            self.search.is_empty()
                || matches_search(&format!("{} {}", owner.name, owner.kind), &self.search)
        };
        let found: Vec<_> = self.owners.iter().filter(is_found).collect();
        if found.is_empty() {
            ui.weak("Nothing with rules matches.");
        }
        let row = found.iter().position(|owner| owner.subject == shown);
        let mut is_chosen = false;
        following_rows_ui(ui, found.len(), row.map(|row| row..row + 1), |ui, index| {
            let owner = found[index];
            let row = ListRow {
                leading: owner.portrait.row_icon(),
                label: &owner.name,
                detail: &owner.rule_count.to_string(),
                is_selected: owner.subject == shown,
            };
            let response = row.ui(ui, bench).on_hover_text(&owner.kind);
            if response
                .accessible_name(format!("Rules of {}", owner.name))
                .clicked()
            {
                bench.reveal_rules(&owner.subject, "");
                is_chosen = true;
            }
        });
        is_chosen
    }

    fn update(&mut self, content: &Content, shown: &Subject) {
        let holds = |(known, subject): &(Content, Subject)| {
            subject == shown && known.shares_traits_with(content)
        };
        if self.known.as_ref().is_some_and(holds) {
            return;
        }
        self.known = Some((content.clone(), shown.clone()));
        let types = content.type_names().into_iter();
        let tiles = content.tile_names().into_iter();
        let subjects = (content.actors().map(|(key, _)| Subject::Actor(key)))
            .chain(types.map(|name| Subject::Type(name.to_owned())))
            .chain(tiles.map(|name| Subject::Tile(name.clone())))
            .filter(|subject| subject == shown || !as_list(own_rules(content, subject)).is_empty());
        let resolver = Resolver::new(content);
        let subjects = std::iter::once(game_rules()).chain(subjects);
        self.owners = subjects
            .map(|subject| Owner::of(content, &resolver, subject))
            .collect();
        self.owners[1..].sort_by_cached_key(|owner| fold(&owner.name).into_owned());
    }
}

/// Gives each Granter and Type that `traits` has rules from, with its name and those rules, in the order they are tried.
pub(super) fn inherited<'a>(
    content: &Content,
    traits: &Traits<'a>,
) -> Vec<(Subject, &'a str, &'a [Json])> {
    let with_owner = |(source, rules)| {
        let (owner, name) = match source {
            Source::Granter(name) => (Subject::Actor(content.actor_named(name)?), name),
            Source::Type(name) => (Subject::Type(name.to_owned()), name),
            Source::Own | Source::Default => return None,
        };
        Some((owner, name, as_list(Some(rules))))
    };
    traits.rule_lists().filter_map(with_owner).collect()
}
