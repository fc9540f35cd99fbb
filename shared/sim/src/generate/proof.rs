//! What the solver must show of a dungeon before it is kept.

use dungeon_content::conditions::field;
use dungeon_content::property::{actor, game};
use dungeon_content::{
    Content, EditError, Name, Position, Resolver, Subject, Transaction, Value, same_name,
};

use super::edited;
use super::furnish::Furnished;
use crate::script::quoted;
use crate::{Script, SolveOptions, Verdict, solve_from, solve_with};

/// The dungeon alone: the party at its entrance, and none of the story's maps or rules.
fn alone(
    transaction: &mut Transaction<'_>,
    map: &Name,
    entrance: Position,
) -> Result<(), EditError> {
    let content = transaction.content().clone();
    for other in content.maps().names().filter(|other| *other != map) {
        transaction.remove(&Subject::Map(other.clone()))?;
    }
    transaction.set_property(
        &Subject::Conditions(actor::RULES.group.to_owned()),
        actor::RULES.name,
        None,
    )?;
    for member in content
        .settings()
        .get(&game::PARTY)
        .iter()
        .filter_map(|name| content.actor_named(name))
    {
        transaction.change_properties(&Subject::Actor(member), |own| {
            own.remove(actor::RULES.name);
            own.set_place(map, entrance);
        })?;
    }
    let (content, mut templates) = (transaction.content().clone(), Vec::new());
    // A fight on the map is a matter of timing, which only the playtest follows. The ways are proved without it.
    let has_field_combat = content.conditions().get(&field::COMBAT) == "field";
    if has_field_combat {
        transaction.set_property(
            &Subject::Conditions(field::COMBAT.group.to_owned()),
            field::COMBAT.name,
            None,
        )?;
    }
    let resolver = Resolver::new(&content);
    for (key, own) in content.actors().filter(|(_, own)| own.place().is_some()) {
        let traits = resolver.traits(own);
        if has_field_combat && traits.get(&actor::HOSTILE) {
            transaction.remove_actor(key)?;
        } else {
            templates.extend(traits.templates());
        }
    }
    for (key, own) in content.actors().filter(|(_, own)| own.place().is_none()) {
        if !templates
            .iter()
            .any(|name| same_name(name, own.unique_name()))
        {
            transaction.set_property(&Subject::Actor(key), actor::RULES.name, None)?;
        }
    }

    Ok(())
}

/// Gives a playtest that goes from the entrance to the end, if the dungeon can be won, has no dead end and needs each key.
pub(super) fn prove(
    content: &Content,
    map: &Name,
    dungeon: &Furnished,
    goes_on: &mut dyn FnMut() -> bool,
) -> Result<String, String> {
    let (with_goal, ()) = edited(content, |transaction| {
        transaction.set_property(
            &Subject::Actor(dungeon.end_actor),
            actor::GOAL.name,
            Some(Value::Flag(true)),
        )
    })?;
    let (trial, ()) = edited(&with_goal, |transaction| {
        alone(transaction, map, dungeon.entrance)
    })?;
    let proof = SolveOptions {
        takes_playtests: false,
        ..SolveOptions::default()
    };
    let verdict_only = SolveOptions {
        seeks_dead_ends: false,
        ..proof
    };
    let solution =
        solve_with(&trial, proof, &mut |_| goes_on()).map_err(|error| error.to_string())?;
    if !solution.is_sound() || !solution.dead_ends_complete {
        return Err([solution.headline()]
            .into_iter()
            .chain(solution.reasons)
            .collect::<Vec<_>>()
            .join(". "));
    }
    for key in &dungeon.keys {
        let (without, ()) = edited(&trial, |transaction| transaction.remove_actor(*key))?;
        if solve_with(&without, verdict_only, &mut |_| goes_on())
            .map_err(|error| error.to_string())?
            .verdict
            != Verdict::Unwinnable
        {
            return Err("a key is not needed".to_owned());
        }
    }

    let Position { x, y } = dungeon.entrance;
    let start = if dungeon.is_whole_game {
        String::new()
    } else {
        format!("start {} {x} {y}\n", quoted(map))
    };
    let playtest = |steps: &str| {
        let steps: String = steps
            .lines()
            .filter(|line| *line != "expect won")
            .flat_map(|line| [line, "\n"])
            .collect();
        let ending = if dungeon.is_whole_game {
            "won".to_owned()
        } else {
            format!("x == {} and y == {}", dungeon.end.x, dungeon.end.y)
        };
        let script = format!("{start}{steps}expect {ending}\n");
        script
            .parse::<Script>()
            .and_then(|parsed| parsed.play(content))
            .map(|_| script)
            .map_err(|error| error.to_string())
    };
    // The game's own rules may have something to say on the way.
    playtest(&solution.script.unwrap_or_default()).or_else(|_| {
        let game = start
            .parse::<Script>()
            .and_then(|start| start.play(&with_goal))
            .map_err(|error| error.to_string())?;
        playtest(
            &solve_from(&game, verdict_only, &mut |_| goes_on())
                .script
                .ok_or("it cannot be won under the game's own rules")?,
        )
    })
}
