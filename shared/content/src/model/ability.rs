//! Items and abilities: the rows of `abilities.csv`.

use std::sync::Arc;

use super::battle_stats::{self, StatToken};
use crate::file::quoted;
use crate::name::same_key;
use crate::{Amount, Animation, Decimal, Format, Token, Tokens, same_name};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AbilityTable {
    pub rows: Vec<Arc<Ability>>,
    /// The headers of the columns after `Frame 4`, which are kept for whoever added them.
    pub further_columns: Vec<String>,
}

/// Cells are kept as text, so that one that makes no sense is reported and not lost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ability {
    pub(crate) cells: [String; Column::ALL.len()],
    /// They follow from the Battle Stats cell, so write that through [`Self::put_cell`].
    pub(crate) tokens: Tokens,
    pub(crate) frames: Animation,
    /// Empty cells at the end are left out.
    pub(crate) further_cells: Vec<String>,
}

/// The columns before the frames, in the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Name,
    Kind,
    Description,
    Value,
    Depletion,
    Stack,
    Target,
    Cooldown,
    Opens,
    BattleStats,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum AbilityKind {
    #[default]
    Item,
    Ability,
    Key,
    Lock,
    Equipment,
}

impl AbilityKind {
    const NAMES: [&str; 5] = ["item", "ability", "key", "lock", "equipment"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Column {
    pub const ALL: [Self; 10] = [
        Self::Name,
        Self::Kind,
        Self::Description,
        Self::Value,
        Self::Depletion,
        Self::Stack,
        Self::Target,
        Self::Cooldown,
        Self::Opens,
        Self::BattleStats,
    ];

    pub fn header(self) -> &'static str {
        match self {
            Self::Name => "Name",
            Self::Kind => "Kind",
            Self::Description => "Description",
            Self::Value => "Value",
            Self::Depletion => "Depletion",
            Self::Stack => "Stack",
            Self::Target => "Target",
            Self::Cooldown => "Cooldown",
            Self::Opens => "Opens",
            Self::BattleStats => "Battle Stats",
        }
    }

    /// The words that the column takes; none if it is not a choice.
    pub fn choices(self) -> &'static [&'static str] {
        match self {
            Self::Kind => &AbilityKind::NAMES,
            Self::Target => &["self", "ally", "enemy", "all enemies", "burst", "line"],
            _ => &[],
        }
    }

    pub fn is_number(self) -> bool {
        matches!(
            self,
            Self::Value | Self::Depletion | Self::Stack | Self::Cooldown
        )
    }

    /// The standard spelling of a cell, or why it does not belong in this column.
    pub fn normalise(self, text: &str) -> Result<String, String> {
        let text = text.trim();
        if text.is_empty() {
            Ok(String::new())
        } else if self.is_number() {
            let amount: Amount = text.parse().map_err(|error| format!("{error}"))?;
            if self == Self::Cooldown && Decimal::from(amount).to_whole().is_none() {
                return Err(format!("{text} is not a whole number of ticks"));
            }
            Ok(amount.to_string())
        } else if self.choices().is_empty() {
            Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
        } else {
            let choice = self.choices().iter().find(|choice| same_key(choice, text));
            let refusal = || {
                format!(
                    "{} is not one of {}",
                    quoted(text),
                    self.choices().join(", ")
                )
            };
            choice
                .map(|choice| (*choice).to_owned())
                .ok_or_else(refusal)
        }
    }
}

impl AbilityTable {
    /// The row of the first ability of that name.
    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.rows
            .iter()
            .position(|ability| same_name(ability.name(), name))
    }

    pub fn get(&self, name: &str) -> Option<&Ability> {
        Some(&self.rows[self.index_of(name)?])
    }
}

impl Ability {
    /// How many frames have a column of their own. Later ones live in the `sprite:` token.
    pub const FRAME_COLUMNS: usize = 4;

    pub fn cell(&self, column: Column) -> &str {
        &self.cells[column as usize]
    }

    pub(crate) fn put_cell(&mut self, column: Column, text: String) {
        if column == Column::BattleStats {
            self.tokens = Tokens::parse(&text);
        }
        self.cells[column as usize] = text;
    }

    #[doc(hidden)]
    pub fn tokens(&self) -> &Tokens {
        &self.tokens
    }

    /// Those of its tokens that format 1 passes over.
    #[doc(hidden)]
    pub fn later_tokens(&self) -> impl Iterator<Item = Token> {
        let tokens = self.tokens.present();
        tokens.filter(|token| token.format() == Format::Two)
    }

    /// The ability as a game of this format plays it.
    #[doc(hidden)]
    pub fn as_played_in(self: &Arc<Self>, format: Format) -> Arc<Self> {
        let mut played = self.clone();
        if format == Format::One && self.later_tokens().next().is_some() {
            Arc::make_mut(&mut played).tokens.keep_only(format);
        }
        played
    }

    /// Renames each token that format 2 would give a meaning.
    pub(crate) fn raise(&mut self) {
        while let Some(token) = { self.later_tokens().next() } {
            let value = self.stat(token.key());
            self.set_stat(token.key(), None);
            self.set_stat(&format!("custom-{}", token.key()), value.as_deref());
        }
    }

    /// A `sprite:` token typed into Battle Stats sets the frames.
    pub fn set_cell(&mut self, column: Column, text: &str) -> Result<(), String> {
        let old_token = self.stat("sprite");
        self.put_cell(column, column.normalise(text)?);
        if column == Column::BattleStats {
            let typed = self
                .stat("sprite")
                .filter(|token| Some(token) != old_token.as_ref());
            self.set_frames(
                typed.map_or_else(|| self.frames.clone(), |token| Animation::parse(&token)),
            );
        }
        Ok(())
    }

    pub fn further_cell(&self, index: usize) -> &str {
        self.further_cells.get(index).map_or("", String::as_str)
    }

    pub fn set_further_cell(&mut self, index: usize, text: &str) {
        self.further_cells
            .resize(self.further_cells.len().max(index + 1), String::new());
        self.further_cells[index] = text.trim().replace("\r\n", "\n").replace('\r', "\n");
        while self.further_cells.pop_if(|cell| cell.is_empty()).is_some() {}
    }

    pub fn name(&self) -> &str {
        self.cell(Column::Name)
    }

    pub fn kind(&self) -> AbilityKind {
        <AbilityKind as strum::VariantArray>::VARIANTS
            .iter()
            .copied()
            .find(|kind| kind.name() == self.cell(Column::Kind))
            .unwrap_or_default()
    }

    /// Ess per unit.
    pub fn value(&self) -> Amount {
        self.cell(Column::Value).parse().unwrap_or_default()
    }

    /// The amount spent per use.
    pub fn depletion(&self) -> Amount {
        let lasting = matches!(self.kind(), AbilityKind::Ability | AbilityKind::Equipment);
        self.cell(Column::Depletion).parse().unwrap_or(if lasting {
            Amount::ZERO
        } else {
            Amount::ONE
        })
    }

    /// The most that one slot holds, if there is a limit.
    pub fn stack(&self) -> Option<Amount> {
        self.cell(Column::Stack).parse().ok()
    }

    pub fn frames(&self) -> &Animation {
        &self.frames
    }

    /// Keeps a `sprite:` token in step, and adds one for frames past the fourth.
    pub fn set_frames(&mut self, frames: Animation) {
        if self.stat("sprite").is_some() || frames.frames().len() > Self::FRAME_COLUMNS {
            let list = frames.file_names().collect::<Vec<_>>().join(",");
            self.set_stat(
                "sprite",
                Some(list.as_str()).filter(|list| !list.is_empty()),
            );
        }
        self.frames = frames;
    }

    pub fn stats(&self) -> Vec<StatToken> {
        battle_stats::tokens(self.cell(Column::BattleStats))
    }

    pub fn stat(&self, key: &str) -> Option<String> {
        self.stats()
            .into_iter()
            .find(|token| token.key.eq_ignore_ascii_case(key))
            .map(|token| token.value)
    }

    /// 0 unless that token holds an amount.
    pub fn amount_stat(&self, key: &str) -> Amount {
        self.stat(key)
            .and_then(|value| value.parse().ok())
            .unwrap_or_default()
    }

    /// Sets or removes one token of Battle Stats, leaving the others as they were typed.
    pub fn set_stat(&mut self, key: &str, value: Option<&str>) {
        self.put_cell(
            Column::BattleStats,
            battle_stats::with_token(self.cell(Column::BattleStats), key, value),
        );
    }
}
