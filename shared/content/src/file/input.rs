//! `input.json`: aliases from keys, buttons and axes to actions.

use serde_json::{Map, Value as Json};

use super::layout;
use super::{FileData, json, parse_json, quoted};
use crate::{Content, Edit, EditError, Kept, Problem, Subject, Transaction, same_name};

/// One group of the file. A group that the file has replaces that group's defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    Key,
    Button,
    Axis,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alias {
    pub control: Control,
    pub name: String,
    /// One of [`Alias::ACTIONS`].
    pub action: &'static str,
}

impl Alias {
    pub const ACTIONS: &[&str] = &[
        "up", "down", "left", "right", "confirm", "cancel", "party", "pause", "field1", "field2",
    ];
}

impl Control {
    pub const ALL: [Self; 3] = [Self::Key, Self::Button, Self::Axis];

    pub fn group(self) -> &'static str {
        match self {
            Self::Key => "Keys",
            Self::Button => "Buttons",
            Self::Axis => "Axes",
        }
    }

    /// Every name that an alias may have. Keys are named by their place on a US keyboard, and buttons by their place
    /// on the pad.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let names = match self {
            Self::Key => {
                "Up Down Left Right Enter Space Escape Tab Backspace Insert Delete Home End PageUp PageDown A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 Comma Period Slash Semicolon Quote Minus Equals Backtick Backslash OpenBracket CloseBracket"
            }
            Self::Button => {
                "South East West North DPadUp DPadDown DPadLeft DPadRight Start Select LeftTrigger RightTrigger LeftTrigger2 RightTrigger2 LeftThumb RightThumb"
            }
            Self::Axis => {
                "LeftStickX- LeftStickX+ LeftStickY- LeftStickY+ RightStickX- RightStickX+ RightStickY- RightStickY+"
            }
        };
        names.split(' ')
    }

    fn defaults(self) -> impl Iterator<Item = Alias> {
        let pairs = match self {
            Self::Key => {
                "Up=up Down=down Left=left Right=right W=up S=down A=left D=right Enter=confirm Space=confirm Escape=cancel Tab=party I=party P=pause J=field1 K=field2"
            }
            Self::Button => {
                "DPadUp=up DPadDown=down DPadLeft=left DPadRight=right South=confirm East=cancel North=party Start=pause West=field1 RightTrigger=field2"
            }
            Self::Axis => "LeftStickY+=up LeftStickY-=down LeftStickX-=left LeftStickX+=right",
        };
        pairs
            .split(' ')
            .filter_map(|pair| pair.split_once('='))
            .map(move |(name, action)| Alias {
                control: self,
                name: name.to_owned(),
                action,
            })
    }
}

fn problem(cause: String) -> Problem {
    Problem::error(Subject::File(layout::input()), cause)
}

impl Content {
    fn input_object(&self) -> Result<Map<String, Json>, Box<Problem>> {
        let Some((path, kept)) = self.kept_file(&layout::input()) else {
            return Ok(Map::new());
        };
        match parse_json(
            path,
            kept.data
                .bytes()
                .map_err(|reason| problem(reason.to_owned()))?,
        )? {
            Json::Object(object) => Ok(object),
            other => Err(problem(format!(
                "it holds {}, not an object with Keys, Buttons and Axes",
                json::describe(&other)
            ))
            .into()),
        }
    }

    /// The aliases that play uses, and what is wrong with the rest. A file that cannot be read leaves the defaults.
    pub fn aliases(&self) -> (Vec<Alias>, Vec<Problem>) {
        let mut aliases = Vec::new();
        let mut problems = Vec::new();
        let mut object = match self.input_object() {
            Ok(object) => object,
            Err(problem) => {
                problems.push(*problem);
                Map::new()
            }
        };
        for control in Control::ALL {
            match json::take_key(&mut object, control.group()) {
                Some(Json::Object(entries)) => {
                    for (name, action) in &entries {
                        match read_alias(control, name, action) {
                            Ok(alias) => aliases.push(alias),
                            Err(cause) => {
                                problems.push(problem(format!("{}: {cause}", control.group())))
                            }
                        }
                    }
                }
                other => {
                    if let Some(other) = other {
                        problems.push(problem(format!(
                            "{} holds {}, not names with their actions",
                            control.group(),
                            json::describe(&other)
                        )));
                    }
                    aliases.extend(control.defaults());
                }
            }
        }
        let warning = |cause| Problem::warning(Subject::File(layout::input()), cause);
        problems.extend(object.keys().map(|key| {
            warning(format!(
                "{} is not Keys, Buttons or Axes, so it does nothing",
                quoted(key)
            ))
        }));
        let has_key = |action: &str| {
            aliases
                .iter()
                .any(|alias| alias.control == Control::Key && alias.action == action)
        };
        let keyless: Vec<_> = Alias::ACTIONS
            .iter()
            .copied()
            .filter(|action| !has_key(action))
            .collect();
        if !keyless.is_empty() {
            problems.push(warning(format!("no key does {}", keyless.join(", "))));
        }
        (aliases, problems)
    }
}

fn read_alias(control: Control, name: &str, action: &Json) -> Result<Alias, String> {
    let spellings = [
        ("Esc", "Escape"),
        ("Return", "Enter"),
        ("ArrowUp", "Up"),
        ("ArrowDown", "Down"),
        ("ArrowLeft", "Left"),
        ("ArrowRight", "Right"),
    ];
    let name = spellings
        .iter()
        .find(|(other, _)| same_name(other, name.trim()))
        .map_or(name.trim(), |(_, usual)| usual);
    let known = control.names().find(|known| same_name(known, name));
    let known = known.ok_or_else(|| {
        format!(
            "{} is not one of {}",
            quoted(name),
            control.names().collect::<Vec<_>>().join(", ")
        )
    })?;
    let found = Alias::ACTIONS.iter().find(|known| {
        action
            .as_str()
            .is_some_and(|action| same_name(known, action.trim()))
    });
    let action = found.ok_or_else(|| {
        format!(
            "{name}: {} is not an action; use {}",
            json::describe(action),
            Alias::ACTIONS.join(", ")
        )
    })?;
    Ok(Alias {
        control,
        name: known.to_owned(),
        action,
    })
}

impl Transaction<'_> {
    /// Gives a key, a button or an axis its action, or with `None` takes that away. The rest of the file is kept.
    pub fn set_alias(
        &mut self,
        control: Control,
        name: &str,
        action: Option<&str>,
    ) -> Result<(), EditError> {
        let content = self.content();
        let mut object = content.input_object().map_err(|problem| {
            format!(
                "{} cannot be read, so mend it first: {}",
                problem.place(),
                problem.message
            )
        })?;
        let group = object
            .keys()
            .find(|key| same_name(key, control.group()))
            .cloned()
            .unwrap_or_else(|| control.group().to_owned());
        let entries = object.entry(group).or_insert_with(|| {
            control
                .defaults()
                .map(|alias| (alias.name, alias.action))
                .collect()
        });
        let entries = entries.as_object_mut().ok_or_else(|| {
            format!(
                "{} in input.json is not an object, so mend it first",
                control.group()
            )
        })?;
        entries.retain(|other, action| {
            !same_name(
                &read_alias(control, other, action)
                    .map_or_else(|_| other.clone(), |alias| alias.name),
                name,
            )
        });
        if let Some(action) = action {
            entries.insert(name.to_owned(), action.into());
        }
        let old = content.kept_file(&layout::input());
        let bytes = json::write(
            &object.into(),
            old.and_then(|(_, kept)| kept.data.bytes().ok())
                .map(AsRef::as_ref),
        );
        let path = old.map_or_else(layout::input, |(path, _)| path.clone());
        self.apply(Edit::File(
            path,
            Some(Kept {
                data: FileData::from(bytes),
                problem: None,
            }),
        ))
    }
}
