//! Panels and cards. All have one focus model: rows in columns, a cursor, confirm and cancel. The rows are worked out
//! from the state whenever they are needed, so the one that is chosen is always the one that is shown.

mod choose;
mod rows;

use std::sync::Arc;

use dungeon_content::Direction;
use serde::Serialize;

use crate::battle::Move;
use crate::{Action, ActorId, Detail, Event, Game, Input, Mode, Refusal, RowId, SaveSlot};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Page {
    pub(crate) screen: Screen,
    cursor: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) card: Option<Card>,
}

/// The cards of format 2. [`Screen`] cannot grow, so each has that of the pause card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Card {
    Load,
    SaveAs,
    /// Asks before a save is written over.
    Replace(SaveSlot),
    Journal,
    Credits,
}

/// The states of the game apart from the world and a battle's waiting.
///
/// ```text
/// Title ─> Help, Settings, or the world      the world ─> Pause, Party, Shop, a battle, Won
/// Pause ─> Help, Settings, Title             Party ─> Item ─> Targets or Recipients
/// a battle ─> Actions ─> Targets; Pause, Lost   Won, Lost ─> the world, Title
/// a rule ─> Question, Won, Lost
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Screen {
    Title,
    Help,
    Settings,
    Pause,
    Won,
    Lost,
    Party,
    /// What to do with a member's slot.
    Item(ActorId, usize),
    /// Whom to give that slot to.
    Recipients(ActorId, usize),
    /// A shop, a chest or a Body Bag.
    Shop(ActorId),
    /// The choices of an Ask.
    Question,
    /// What to do with a turn.
    Actions,
    /// Whom an actor uses an item or an ability on, or with `None` attacks.
    Targets {
        user: ActorId,
        item: Option<Arc<str>>,
        is_in_battle: bool,
    },
}

/// What the settings card changes. The values are the host's, and no part of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Setting {
    Music,
    Ambient,
    Effects,
    Voice,
    ReducedMotion,
    FullScreen,
    ButtonLabels,
}

#[derive(Clone, Debug)]
pub struct Menu {
    pub screen: Screen,
    pub rows: Vec<Row>,
    pub cursor: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub label: String,
    /// A count, a price or a cost.
    pub detail: String,
    /// The ability that it lists.
    #[serde(skip)]
    pub item: Option<Arc<str>>,
    /// The actor that it stands for.
    #[serde(skip)]
    pub actor: Option<ActorId>,
    #[serde(skip)]
    pub setting: Option<Setting>,
    pub column: usize,
    /// Why choosing it would change nothing.
    pub refusal: Option<String>,
    /// These three are what `label`, `detail` and `refusal` are made from.
    #[doc(hidden)]
    #[serde(skip)]
    pub id: RowId,
    #[doc(hidden)]
    #[serde(skip)]
    pub details: Vec<Detail>,
    #[doc(hidden)]
    #[serde(skip)]
    pub why_not: Option<Refusal>,
    #[serde(skip)]
    choice: Choice,
}

#[derive(Clone, Debug)]
enum Choice {
    Open(Screen),
    Back,
    NewGame,
    OpenCard(Card),
    /// With `None`, the latest.
    Load(Option<SaveSlot>),
    /// With `None`, the run's own.
    Save(Option<SaveSlot>),
    ToTitle,
    Quit,
    Adjust(Setting),
    /// Goes on to choose a target, where there is a choice.
    Aim(ActorId, Move),
    Perform(ActorId, Move, ActorId),
    Flee,
    GiveUp,
    Give {
        from: ActorId,
        slot: usize,
        to: ActorId,
    },
    Drop(ActorId, usize),
    Sort(ActorId),
    Trade(crate::inventory::Deal),
    TakeAll(ActorId),
    Answer(usize),
}

impl Screen {
    /// The actor that it is about.
    pub(crate) fn actor_mut(&mut self) -> Option<&mut ActorId> {
        match self {
            Self::Item(actor, _)
            | Self::Recipients(actor, _)
            | Self::Shop(actor)
            | Self::Targets { user: actor, .. } => Some(actor),
            _ => None,
        }
    }

    pub(crate) fn mode(&self) -> Mode {
        match self {
            Self::Title => Mode::Title,
            Self::Help => Mode::Help,
            Self::Settings => Mode::Settings,
            Self::Pause => Mode::Paused,
            Self::Won => Mode::Won,
            Self::Lost => Mode::Lost,
            Self::Actions
            | Self::Targets {
                is_in_battle: true, ..
            } => Mode::Battle,
            Self::Party | Self::Item(..) | Self::Recipients(..) | Self::Targets { .. } => {
                Mode::Party
            }
            Self::Shop(_) => Mode::Shop,
            Self::Question => Mode::Dialogue,
        }
    }
}

impl Game {
    /// The panels and cards that are open, the topmost last. That one has the input.
    pub fn menus(&self) -> Vec<Menu> {
        self.state
            .pages
            .iter()
            .map(|page| self.menu_of(page))
            .collect()
    }

    pub(crate) fn menu(&self) -> Option<Menu> {
        self.state.pages.last().map(|page| self.menu_of(page))
    }

    fn menu_of(&self, page: &Page) -> Menu {
        let mut rows = match page.card {
            Some(card) => self.card_rows(card),
            None => self.rows(&page.screen),
        };
        let wording = &self.world.wording;
        for row in rows.iter_mut().filter(|_| wording.has_own_terms()) {
            row.detail = Detail::joined(&row.details, wording);
            row.refusal = row.why_not.as_ref().map(|own| own.words(wording));
        }
        Menu {
            screen: page.screen.clone(),
            cursor: page.cursor.min(rows.len().saturating_sub(1)),
            rows,
        }
    }

    pub(crate) fn open_page(&mut self, screen: Screen) {
        let cursor = self
            .rows(&screen)
            .iter()
            .position(|row| row.refusal.is_none() || matches!(screen, Screen::Item(..)))
            .unwrap_or(0);
        self.state.pages.push(Page {
            screen,
            cursor,
            card: None,
        });
        self.state.controls = Default::default();
    }

    pub(crate) fn open_card(&mut self, card: Card) {
        self.state.pages.push(Page {
            screen: Screen::Pause,
            cursor: self.first_row_of(card),
            card: Some(card),
        });
    }

    /// Which card the topmost menu is, if its screen does not say.
    #[doc(hidden)]
    pub fn card(&self) -> Option<Card> {
        self.state.pages.last()?.card
    }

    /// What a script calls a row. Several actors may have one Display Name.
    pub(crate) fn script_label(&self, row: &Row) -> String {
        row.actor
            .map_or_else(|| row.label.clone(), |actor| self.name(actor))
    }

    fn move_cursor(&mut self, to: usize) {
        if self
            .state
            .pages
            .last_mut()
            .is_some_and(|page| std::mem::replace(&mut page.cursor, to) != to)
        {
            self.events.push(Event::CursorMoved);
        }
    }

    pub(crate) fn take_panel_input(&mut self, input: Input) {
        let Some(menu) = self.menu().filter(|menu| !menu.rows.is_empty()) else {
            return;
        };
        match (input, menu.rows[menu.cursor].setting) {
            (
                Input::Press(Action::Move(direction @ (Direction::Left | Direction::Right))),
                Some(setting),
            ) => {
                self.events
                    .push(Event::Adjusted(setting, direction.offset().x as i8));
            }
            (Input::Press(Action::Move(direction)), _) => {
                self.move_cursor(menu.neighbour(direction))
            }
            (Input::Press(Action::Confirm), _) => self.choose(&menu.rows[menu.cursor]),
            (Input::Press(Action::Cancel), _) => self.go_back(),
            (Input::Press(Action::Pause), _) if menu.screen == Screen::Pause => self.go_back(),
            (Input::Press(Action::Party), _) if menu.screen.mode() == Mode::Party => {
                self.state.pages.clear()
            }
            (Input::Point(row), _) if row < menu.rows.len() => self.move_cursor(row),
            (Input::Choose(row), _) if row < menu.rows.len() => {
                self.move_cursor(row);
                self.choose(&menu.rows[row]);
            }
            _ => {}
        }
    }

    fn go_back(&mut self) {
        let can_close = |page: &mut Page| {
            !matches!(
                page.screen,
                Screen::Title | Screen::Won | Screen::Lost | Screen::Actions | Screen::Question
            )
        };
        let Some(page) = self.state.pages.pop_if(can_close) else {
            return;
        };
        self.events.push(Event::WentBack);
        // A Body Bag that has been emptied is gone.
        if let Screen::Shop(bag) = page.screen
            && self.role(bag).is_body_bag
            && self.actor(bag).inventory.is_empty()
        {
            self.remove(bag);
        }
    }
}

impl Menu {
    /// The indices of the rows in a column, from the top.
    pub fn column(&self, column: usize) -> Vec<usize> {
        (0..self.rows.len())
            .filter(|row| self.rows[*row].column == column)
            .collect()
    }

    /// Up and down wrap round in a column. Left and right go to the next column, at the same height.
    pub(crate) fn neighbour(&self, direction: Direction) -> usize {
        let column = self.rows[self.cursor].column;
        let own = self.column(column);
        let place = own.iter().position(|row| *row == self.cursor).unwrap_or(0);
        let columns = self.rows.iter().map(|row| row.column);
        let other = match direction {
            Direction::Up => return own[(place + own.len() - 1) % own.len()],
            Direction::Down => return own[(place + 1) % own.len()],
            Direction::Left => columns.filter(|other| *other < column).max(),
            Direction::Right => columns.filter(|other| *other > column).min(),
        };
        other
            .map(|other| self.column(other))
            .map_or(self.cursor, |rows| rows[place.min(rows.len() - 1)])
    }
}
