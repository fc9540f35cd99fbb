//! Turning what was seen into points, so that each lost point has its advice.

use dungeon_content::property::Property;
use dungeon_content::{Content, Subject};

use super::{Advice, Measure};

/// What one measure has seen.
pub(super) struct Finding {
    pub(super) name: &'static str,
    /// The points of all measures add up to 100.
    pub(super) most: u32,
    pub(super) seen: String,
    pub(super) value: Option<f64>,
    /// Each fault, with the share of the points that it costs.
    pub(super) faults: Vec<(Fault, f64)>,
}

/// Something to change.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fault {
    pub(super) text: String,
    pub(super) subject: Subject,
    pub(super) property: String,
}

impl Fault {
    pub(super) fn of_condition(condition: &Property, text: String) -> Self {
        Self {
            text,
            subject: Subject::Conditions(condition.group.to_owned()),
            property: condition.name.to_owned(),
        }
    }
}

/// Adds to the count of an equal thing, or lists it.
pub(super) fn count<T: PartialEq>(list: &mut Vec<(T, f64)>, thing: T, more: f64) {
    match list.iter_mut().find(|(known, _)| *known == thing) {
        Some((_, count)) => *count += more,
        None => list.push((thing, more)),
    }
}

pub(super) fn seconds(ticks: u32) -> String {
    format!(
        "{:.1} s",
        ticks as f32 / dungeon_sim::TICKS_PER_SECOND as f32
    )
}

impl Finding {
    pub(super) fn scored(mut self, content: &Content) -> Measure {
        self.faults.sort_by(|a, b| b.1.total_cmp(&a.1));
        let whole: f64 = self.faults.iter().map(|(_, share)| share).sum();
        let lost = (whole.min(1.0) * f64::from(self.most) - 1e-9).ceil();
        // The running sum is rounded, and not each part, so that the parts add up.
        let (mut sum, mut given) = (0.0, 0);
        let advice = self.faults.into_iter().map(|(fault, share)| {
            sum += share;
            let so_far = (lost * sum / whole - 1e-9).ceil() as u32;
            Advice {
                points: so_far - std::mem::replace(&mut given, so_far),
                text: fault.text,
                owner: content.describe(&fault.subject),
                subject: fault.subject,
                property: fault.property,
            }
        });
        Measure {
            name: self.name,
            seen: self.seen,
            value: self.value,
            points: self.most - lost as u32,
            most: self.most,
            advice: advice.collect(),
        }
    }
}
