//! Writing scripts: how a run starts, and its steps.

use std::fmt;

use dungeon_content::{Amount, Content, Position};

use super::{Script, ScriptError, Step};
use crate::{Save, Timeline};

/// The set-up steps of a script, which are all that a preset holds. As text, it is those steps.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    pub seed: u64,
    pub is_from_title: bool,
    /// Empty for the game's own.
    pub party: Vec<String>,
    pub start: Option<(String, Position)>,
    pub ess: Option<Amount>,
    /// What the party has beside its own things.
    pub gifts: Vec<(String, Amount)>,
    /// Each flag has the expression that sets it.
    pub flags: Vec<(String, String)>,
    /// Whether the title card lacks Quit, as it does in a page.
    pub lacks_quit: bool,
    /// What Continue loads.
    pub save: Option<Save>,
    /// The player's other saves.
    pub older_saves: Vec<Save>,
}

impl Setup {
    pub fn start(&self, content: &Content) -> Result<Timeline, ScriptError> {
        let game = self.to_string().parse::<Script>()?.play(content)?;
        Ok(Timeline::of(game, self.clone(), Vec::new(), 0))
    }
}

impl Script {
    pub fn setup(&self) -> Setup {
        let mut setup = Setup {
            seed: self.seed(),
            ..Setup::default()
        };
        for (_, step) in &self.steps {
            match step.clone() {
                Step::StartAtTitle => setup.is_from_title = true,
                Step::NoQuit => setup.lacks_quit = true,
                Step::Save(save) => setup.older_saves.extend(setup.save.replace(*save)),
                Step::Party(members) => setup.party = members,
                Step::Start(map, at) => setup.start = Some((map, at)),
                Step::Ess(ess) => setup.ess = Some(ess),
                Step::Give(item, amount) => setup.gifts.push((item, amount)),
                Step::Set(flag, _, text) => setup.flags.push((flag, text)),
                _ => break,
            }
        }
        setup
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let party: Vec<_> = self.party.iter().map(|member| quoted(member)).collect();
        let lines = [
            (self.seed != 0).then(|| format!("seed {}", self.seed)),
            (!party.is_empty()).then(|| format!("party {}", party.join(" "))),
            self.start
                .as_ref()
                .map(|(map, at)| format!("start {} {} {}", quoted(map), at.x, at.y)),
            self.lacks_quit.then(|| "no-quit".to_owned()),
            self.is_from_title.then(|| "start title".to_owned()),
        ];
        let saves = self.older_saves.iter().chain(&self.save);
        let saves =
            saves.map(|save| format!("save {}", quoted(&serde_json::json!(save).to_string())));
        let gifts = self
            .gifts
            .iter()
            .map(|(item, amount)| format!("give {} {amount}", quoted(item)));
        let flags = self
            .flags
            .iter()
            .map(|(flag, value)| format!("set {flag} {}", value.replace(char::is_control, " ")));
        lines
            .into_iter()
            .flatten()
            .chain(saves)
            .chain(self.ess.map(|ess| format!("ess {ess}")))
            .chain(gifts)
            .chain(flags)
            .try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// A name as a script spells it. It stays on one line, so that no name can become a step.
pub(crate) fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace(['\n', '\r'], " ")
    )
}

/// The steps of a script that is being written, each with its count if it takes one.
#[derive(Clone, Default)]
pub(crate) struct Lines(Vec<(String, u32)>);

impl Lines {
    /// Fewer than any step may take.
    const LONGEST_COUNT: u32 = 10_000;

    pub(crate) fn push(&mut self, line: String) {
        self.0.push((line, 0));
    }

    /// Adds a line, unless it is the last one already.
    pub(crate) fn push_once(&mut self, line: String) {
        if self
            .0
            .iter()
            .rfind(|(last, _)| !last.starts_with("wait") || !line.starts_with('#'))
            .is_none_or(|(last, _)| *last != line)
        {
            self.push(line);
        }
    }

    pub(crate) fn append(&mut self, later: &Self) {
        self.0.extend_from_slice(&later.0);
    }

    pub(crate) fn wait(&mut self, mut ticks: u64) {
        while ticks > 0 {
            let count = ticks.min(Self::LONGEST_COUNT.into());
            self.0.push(("wait".to_owned(), count as u32));
            ticks -= count;
        }
    }

    /// One more of a step such as `wait` or `move up`.
    pub(crate) fn count(&mut self, step: String) {
        match self
            .0
            .last_mut()
            .filter(|(last, count)| *last == step && (1..Self::LONGEST_COUNT).contains(count))
        {
            Some((_, count)) => *count += 1,
            None => self.0.push((step, 1)),
        }
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(line, count)| {
            if *count == 0 {
                writeln!(f, "{line}")
            } else {
                writeln!(f, "{line} {count}")
            }
        })
    }
}
