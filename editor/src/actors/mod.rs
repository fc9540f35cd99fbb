//! The actors by map, the open one first, with the Granters apart.

mod ready;

use std::collections::BTreeMap;
use std::ops::Range;

use dungeon_content::property::actor;
use dungeon_content::{
    ActorKey, Content, Name, Properties, Resolver, Subject, Value, fold, same_name,
};
use egui::Ui;
use egui_material_icons::icons::ICON_PERSON;

pub(crate) use ready::ReadyDialog;

use crate::widgets::{empty_ui, following_rows_ui, heading_ui, matches_search, search_ui};
use crate::workbench::{ListRow, Pane, Portrait, Prompt, Selection, Tool, Workbench};

#[derive(Default)]
pub(crate) struct ActorList {
    search: String,
    rows: Vec<Row>,
    /// What the rows were listed from: the content, the search and the open map.
    source: Option<(Content, String, Option<Name>)>,
}

enum Row {
    Heading(String),
    Actor { key: ActorKey, portrait: Portrait },
}

impl ActorList {
    /// Whether the search leaves out an actor that has just been made or imported.
    fn hides_new_actor(&self, content: &Content) -> bool {
        let Some((known, ..)) = self.source.as_ref().filter(|_| !self.search.is_empty()) else {
            return false;
        };
        let is_new = |key: &ActorKey| known.actor(*key).is_none();
        let listed = self
            .rows
            .iter()
            .filter(|row| matches!(row, Row::Actor { key, .. } if is_new(key)));
        listed.count() < content.actors().filter(|(key, _)| is_new(key)).count()
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let content = bench.content;
        if content.actors().len() == 0 {
            let is_unreadable = content
                .kept_file(&dungeon_content::GamePath::new("actor.json"))
                .is_some();
            let text = if is_unreadable {
                "actor.json could not be read. See Problems."
            } else {
                "Press + and click the map to place an actor."
            };
            return empty_ui(ui, ICON_PERSON, text, |_| {});
        }
        search_ui(ui, &mut self.search, "Search actors", f32::INFINITY);
        if !self.source.as_ref().is_some_and(|(known, search, map)| {
            known.shares_traits_with(content)
                && *search == self.search
                && *map == bench.selection.map
        }) {
            self.rows = rows(content, &self.search, bench.selection.map.as_deref());
            if self.hides_new_actor(content) {
                self.search.clear();
                self.rows = rows(content, "", bench.selection.map.as_deref());
            }
            self.source = Some((
                content.clone(),
                self.search.clone(),
                bench.selection.map.clone(),
            ));
        }
        following_rows_ui(
            ui,
            self.rows.len(),
            self.followed(bench.selection),
            |ui, index| match &self.rows[index] {
                Row::Heading(text) => heading_ui(ui, text),
                Row::Actor { key, portrait } => {
                    let label = content.describe(&Subject::Actor(*key));
                    let response = ListRow {
                        leading: portrait.row_icon(),
                        label: &label,
                        detail: "",
                        is_selected: bench.selection.actors.contains(key),
                    }
                    .ui(ui, bench);
                    bench.subject_menu(&response, &Subject::Actor(*key));
                    response.dnd_set_drag_payload(*key);
                    if response.clicked() {
                        self.click(ui, index, *key, bench);
                    }
                }
            },
        );
    }

    /// The row of the first selected actor, or else those of the open map.
    fn followed(&self, selection: &Selection) -> Option<Range<usize>> {
        if let Some(first) = selection.actors.first() {
            let row = self
                .rows
                .iter()
                .position(|row| matches!(row, Row::Actor { key, .. } if key == first))?;
            return Some(row..row + 1);
        }
        let map = selection.map.as_ref()?;
        let heading = self
            .rows
            .iter()
            .position(|row| matches!(row, Row::Heading(text) if same_name(text, map)))?;
        let actors = self.rows[heading + 1..]
            .iter()
            .take_while(|row| matches!(row, Row::Actor { .. }));
        Some(heading..heading + 1 + actors.count())
    }

    /// Ctrl+click adds one actor to the selection, and Shift+click a range.
    fn click(&self, ui: &Ui, index: usize, key: ActorKey, bench: &mut Workbench<'_>) {
        let key_of = |row: &Row| {
            if let Row::Actor { key, .. } = row {
                Some(*key)
            } else {
                None
            }
        };
        let modifiers = ui.input(|input| input.modifiers);
        let first = bench.selection.actors.first().copied();
        match self
            .rows
            .iter()
            .position(|row| first.is_some() && key_of(row) == first)
            .filter(|_| modifiers.shift)
        {
            Some(start) => {
                let range = self.rows[start.min(index)..=start.max(index)]
                    .iter()
                    .filter_map(key_of);
                bench.selection.actors = first
                    .into_iter()
                    .chain(range.filter(|key| Some(*key) != first))
                    .collect();
            }
            None if modifiers.command => bench.selection.choose_actor(key, true),
            None => bench.later(move |session| {
                // Whoever is writing rules wants this actor's, and not the map.
                let is_writing = session.preferences.layout.is_shown(Pane::Rules);
                session.reveal(Subject::Actor(key), None);
                if is_writing {
                    session.preferences.layout.show(Pane::Rules);
                }
            }),
        }
        bench.selection.tool = Tool::Actors;
    }
}

/// It stands on no map, as a state or a template need not.
pub(crate) fn new_granter_prompt() -> Prompt {
    let prompt = Prompt::for_edit(
        "New Granter",
        "Create",
        "",
        |entered, transaction, selection| {
            let mut own = Properties::new(actor::ALL);
            own.set(actor::UNIQUE_NAME.name, Value::Text(entered.text.clone()));
            own.set(actor::GRANTER.name, Value::Flag(true));
            selection.actors = vec![transaction.add_actor(own)?];
            Ok(())
        },
    );
    prompt.then_show(Pane::Properties)
}

fn rows(content: &Content, search: &str, open_map: Option<&str>) -> Vec<Row> {
    let resolver = Resolver::new(content);
    let mut groups = BTreeMap::<_, (String, Vec<Row>)>::new();
    for (key, own) in content.actors() {
        let (traits, is_granter) = (resolver.traits(own), own.get(&actor::GRANTER));
        let (rank, heading) = match own.place() {
            _ if is_granter => (2, "Granters: drag one onto the map"),
            Some((map, _)) if open_map.is_some_and(|open| same_name(open, map)) => (0, map),
            Some((map, _)) => (1, map),
            None => (3, "On no map"),
        };
        if search.is_empty()
            || matches_search(
                &format!(
                    "{} {} {} {heading}",
                    own.unique_name(),
                    traits.display_name(),
                    traits.get(&actor::TYPE)
                ),
                search,
            )
        {
            let group = groups
                .entry((rank, fold(heading)))
                .or_insert_with(|| (heading.to_owned(), Vec::new()));
            group.1.push(Row::Actor {
                key,
                portrait: Portrait::of_actor(&traits),
            });
        }
    }
    groups
        .into_values()
        .flat_map(|(heading, rows)| std::iter::once(Row::Heading(heading)).chain(rows))
        .collect()
}
