//! One rule calling another.

use std::sync::Arc;

use dungeon_content::conditions::story;
use dungeon_content::rules::{Trigger, field};

use super::{Frame, Owner, Rule, Story};
use crate::{Event, Game};

impl Story {
    fn frames_mut(&mut self) -> Option<&mut Vec<Frame>> {
        Some(&mut self.running.as_mut()?.frames)
    }

    pub(super) fn note_answer(&mut self) {
        for frame in self.frames_mut().into_iter().flatten() {
            frame.is_answered = true;
        }
    }

    /// What a Stop does. The rule that called this one goes on.
    pub(super) fn stop_rule(&mut self) {
        let called = self.frames_mut().and_then(|frames| {
            let place = frames.iter().rposition(|frame| frame.called.is_some())?;
            Some((frames, place))
        });
        match called {
            Some((frames, place)) => frames.truncate(place),
            None => self.running = None,
        }
    }
}

impl Game {
    /// The first `call` rule of that Name whose If holds is the next to run.
    pub(super) fn call(&mut self, name: &str, owner: Owner) -> Result<(), String> {
        let world = self.world.clone();
        let mut rules = world
            .rules
            .iter()
            .filter(|rule| rule.is_called(name))
            .peekable();
        if rules.peek().is_none() {
            return Err(format!(
                "the game has no call rule with the Name \"{name}\""
            ));
        }
        for rule in rules {
            if self.holds(&rule.block, owner)? {
                return self.enter_call(rule);
            }
        }
        Ok(())
    }

    fn enter_call(&mut self, rule: &Arc<Rule>) -> Result<(), String> {
        let most = self.count(&story::MOST_CALLS) as usize;
        let Some(frames) = self.state.story.frames_mut() else {
            return Ok(());
        };
        // So a question that calls itself again can be asked any number of times.
        let is_done = |frame: &Frame| frame.next >= frame.actions.len();
        if frames.iter().any(|frame| frame.is_answered) {
            while frames.pop_if(|frame| is_done(frame)).is_some() {}
        }
        let unanswered = frames.iter().filter(|frame| !frame.is_answered);
        let calls: Vec<_> = unanswered
            .filter_map(|frame| frame.called.as_ref())
            .collect();
        if calls.len() >= most {
            let first = calls.iter().rposition(|own| Arc::ptr_eq(own, rule));
            let circle = calls[first.unwrap_or(0)..].iter().copied().chain([rule]);
            let names: Vec<_> = circle
                .filter_map(|own| own.block.name(&field::NAME).cloned())
                .collect();
            return Err(format!(
                "it loops for ever, by the calls {}",
                names.join(" → ")
            ));
        }
        frames.push(Frame {
            actions: rule.block.list(&field::DO).cloned().unwrap_or_default(),
            next: 0,
            called: Some(rule.clone()),
            is_answered: false,
        });
        self.events
            .push(Event::RuleFired(rule.label.clone(), Trigger::Call));
        Ok(())
    }
}
