//! `dungeon feel`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use dungeon_content::Content;
use dungeon_content::conditions::playtesting::BALANCE_SECONDS;
use dungeon_stage::measure::{FeelScore, measure};

use super::{print_json, print_lines, progress_bar};

pub(super) fn feel(content: &Content, is_json: bool) -> Result<()> {
    let bar = progress_bar(100);
    let deadline =
        Instant::now() + Duration::from_secs(content.conditions().count(&BALANCE_SECONDS).into());
    let feel = measure(content, &mut |share| {
        bar.set_position((share.unwrap_or(0.0) * 100.0) as u64);
        share.is_some() || Instant::now() < deadline
    });
    drop(bar);
    let feel = feel.context("the feel cannot be measured")?;
    if is_json {
        print_json(&feel)
    } else {
        print_lines(describe(&feel))
    }
}

fn describe(feel: &FeelScore) -> Vec<String> {
    let mut lines = vec![format!("Feel: {} of 100", feel.score)];
    for measure in &feel.measures {
        let (name, points, most) = (measure.name, measure.points, measure.most);
        lines.push(format!("{name:22} {points:>2}/{most:<2}  {}", measure.seen));
        for advice in &measure.advice {
            lines.push(format!(
                "  -{} {}: {}",
                advice.points,
                advice.place(),
                advice.text
            ));
        }
    }
    lines.extend(feel.notes.iter().map(|note| format!("note: {note}")));
    lines
}
