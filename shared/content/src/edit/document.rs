//! A game being edited, with its undo history.

use std::sync::atomic::{AtomicU64, Ordering};

use super::{Edit, EditError, Transaction};
use crate::Content;

pub struct Document {
    content: Content,
    /// The steps before `position` are done; the rest are undone.
    steps: Vec<Step>,
    position: usize,
    opened: Revision,
    saved: Revision,
    gesture: Option<Gesture>,
    changes: u64,
}

/// Names one point of one document's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(u64);

struct Step {
    label: String,
    /// The point of the history after this step.
    revision: Revision,
    /// Applied last first, these undo a step that is done and redo one that is undone.
    edits: Vec<Edit>,
}

/// A step that is still being made, such as a brush stroke.
struct Gesture {
    label: String,
    start: Content,
    inverses: Vec<Edit>,
}

impl Revision {
    fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Document {
    /// A document with nothing unsaved.
    pub fn new(content: Content) -> Self {
        let opened = Revision::fresh();
        Self {
            content,
            steps: Vec::new(),
            position: 0,
            opened,
            saved: opened,
            gesture: None,
            changes: 0,
        }
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    /// A count that goes up whenever the content may have changed.
    pub fn change_count(&self) -> u64 {
        self.changes
    }

    /// Makes one undo step, or none if `change` fails or changes nothing.
    pub fn edit<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Transaction<'_>) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        self.finish_gesture();
        let result = self.extend_gesture(label, change);
        self.finish_gesture();
        result
    }

    /// Adds to the gesture in progress, or starts one. If `change` fails, the gesture stays as it was.
    pub fn extend_gesture<T>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Transaction<'_>) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let start = || Gesture {
            label: label.to_owned(),
            start: self.content.clone(),
            inverses: Vec::new(),
        };
        let gesture = self.gesture.get_or_insert_with(start);
        let mut transaction = Transaction::new(&mut self.content);
        let value = change(&mut transaction)?;
        for inverse in transaction.commit() {
            self.changes += 1;
            if !gesture
                .inverses
                .last()
                .is_some_and(|earlier| earlier.overrides(&inverse))
            {
                gesture.inverses.push(inverse);
            }
        }
        Ok(value)
    }

    /// Turns the gesture in progress into one undo step, or none if it changed nothing.
    pub fn finish_gesture(&mut self) {
        if self
            .gesture
            .as_ref()
            .is_some_and(|gesture| gesture.start == self.content)
        {
            self.cancel_gesture();
        }
        if let Some(Gesture {
            label, inverses, ..
        }) = self.gesture.take()
        {
            self.steps.truncate(self.position);
            self.steps.push(Step {
                label,
                revision: Revision::fresh(),
                edits: inverses,
            });
            self.position += 1;
        }
    }

    /// Takes back the gesture in progress.
    pub fn cancel_gesture(&mut self) {
        if let Some(mut gesture) = self
            .gesture
            .take()
            .filter(|gesture| !gesture.inverses.is_empty())
        {
            reverse(&mut gesture.inverses, &mut self.content);
            self.changes += 1;
        }
    }

    /// Undoes or redoes until `position` steps are done. A gesture in progress is taken back first.
    pub fn go_to(&mut self, position: usize) {
        self.cancel_gesture();
        let target = position.min(self.steps.len());
        while self.position != target {
            let (step, next) = if target < self.position {
                (self.position - 1, self.position - 1)
            } else {
                (self.position, self.position + 1)
            };
            reverse(&mut self.steps[step].edits, &mut self.content);
            self.position = next;
            self.changes += 1;
        }
    }

    /// Takes back the gesture in progress if it has changed anything, else the last step.
    pub fn undo(&mut self) {
        self.go_to(
            self.position
                .saturating_sub(usize::from(!self.is_in_gesture())),
        );
    }

    pub fn redo(&mut self) {
        self.go_to(self.position + 1);
    }

    /// The labels of all steps, the oldest first.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = &str> {
        self.steps.iter().map(|step| step.label.as_str())
    }

    /// How many of the steps are done.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn revision(&self) -> Revision {
        self.position
            .checked_sub(1)
            .map_or(self.opened, |last| self.steps[last].revision)
    }

    /// Notes that the content as it was at `revision` is on disk. Edits made since stay unsaved.
    pub fn mark_saved(&mut self, revision: Revision) {
        self.saved = revision;
    }

    /// Notes that no point of the history is known to be on disk.
    pub fn mark_unsaved(&mut self) {
        self.saved = Revision::fresh();
    }

    pub fn is_unsaved(&self) -> bool {
        self.revision() != self.saved || self.is_in_gesture()
    }

    /// Whether a gesture in progress has made an edit.
    pub fn is_in_gesture(&self) -> bool {
        self.gesture
            .as_ref()
            .is_some_and(|gesture| !gesture.inverses.is_empty())
    }
}

/// Applies `edits`, last first, and leaves in their place those that do the opposite.
pub(super) fn reverse(edits: &mut Vec<Edit>, content: &mut Content) {
    *edits = edits
        .drain(..)
        .rev()
        .map(|edit| edit.apply(content))
        .collect();
}
