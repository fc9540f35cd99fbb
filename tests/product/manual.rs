//! The manual's reference is made from the tables in the code. `UPDATE_DOCS=1 ./dev test manual` rewrites it.

use std::path::Path;

use dungeon_content::Format;
use dungeon_content::conditions;
use dungeon_content::expression::{BUILT_IN_VALUES, Function};
use dungeon_content::property::Shape;
use dungeon_content::property::{self, Kind, Meaning, Property, Referent};
use dungeon_content::rules::{BlockKind, Field, Level, Takes, Trigger};
use dungeon_content::sound::{Knob, PartKnob, RecipeKnob};
use dungeon_content::{Token, TokenValue};

fn takes(kind: Kind) -> String {
    let noun = |referent: Referent| match referent {
        Referent::Granter | Referent::Type => format!("{referent:?}"),
        _ => format!("{referent:?}").to_lowercase(),
    };
    match kind {
        Kind::Flag(_) => "true or false".into(),
        Kind::Integer { max: i32::MAX, .. } => "a whole number".into(),
        Kind::Integer { min, max, .. } => format!("{min} to {max}"),
        Kind::Amount(_) => "an amount".into(),
        Kind::Radius { when_on } => format!("an amount; true is {when_on}"),
        Kind::Decimal { min, max, .. } => format!("{min} to {max}, with fractions"),
        Kind::Pair(_) => "`{\"X\", \"Y\"}`, or one number for both".into(),
        Kind::Text => "text".into(),
        Kind::Choice(choices) => choices.join(", "),
        Kind::Reference(referent) => format!("a {}'s name", noun(referent)),
        Kind::References(referent) => format!("one {}'s name, or a list", noun(referent)),
        Kind::Animation => "a list of images".into(),
        Kind::Animations => "lists of images, by state".into(),
        Kind::Inventory => "a list of `{\"Name\", \"Amount\"}`".into(),
        Kind::Portal => "`{\"Map\", \"X\", \"Y\"}`".into(),
        Kind::Path => "a list of `{\"X\", \"Y\"}`".into(),
        Kind::Joins => "any of n, ne, e, se, s, sw, w, nw".into(),
        Kind::Rules => "a list of [rules](rules.md)".into(),
    }
}

fn example(shape: Shape) -> &'static str {
    match shape {
        Shape::Elements => "`[\"fire\", \"ice\"]`",
        Shape::RisingNumbers => "`[10, 30, 70]`; left out, 20 levels",
        Shape::Stats => "`{\"HP\": 4}`, of HP, MP, Attack, Defense and Speed",
        Shape::AbilityLevels => "`{\"Fireball\": 3}`",
        Shape::AbilityChances => "`{\"Potion\": 25}`, in percent",
    }
}

fn mark(format: Format) -> &'static str {
    if format == Format::One {
        ""
    } else {
        " Format 2."
    }
}

fn table(heading: &str, properties: &[Property]) -> String {
    let row = |property: &Property| {
        let default = property
            .kind
            .default_value()
            .map(|value| value.to_json())
            .filter(|json| !json.is_array() && !json.is_object());
        let default = default
            .map(|json| json.to_string().replace('"', ""))
            .unwrap_or_else(|| property.usual_text().to_owned());
        let unit = if property.unit.is_empty() {
            String::new()
        } else {
            format!(" ({})", property.unit)
        };
        let format = mark(property.format());
        format!(
            "| `{}` | {}{unit} | {default} | {}{format} |\n",
            property.name,
            match (property.shape(), property.meaning()) {
                (Some(shape), _) => example(shape).to_owned(),
                (_, Some(Meaning::Asset(kind))) => format!("a {}'s name", kind.noun()),
                (_, Some(Meaning::Color(_))) => "a colour".to_owned(),
                _ => takes(property.kind),
            },
            property.help
        )
    };
    format!(
        "\n{heading}\n\n| Property | Takes | Default | Meaning |\n|---|---|---|---|\n{}",
        properties.iter().map(row).collect::<String>()
    )
}

fn rule_tables() -> String {
    let events = Trigger::ALL.iter().map(|when| {
        format!(
            "| `{}` | {}{} |\n",
            when.name(),
            when.help(),
            mark(when.format())
        )
    });
    let field = |field: &Field| {
        let takes = match field.takes {
            Takes::Reference(Referent::Template) => "a Granter or a Type".to_owned(),
            Takes::Reference(referent) => format!("{referent:?}").to_lowercase(),
            Takes::Choice([first, .., last]) if field.name == "When" => format!("{first} … {last}"),
            Takes::Choice(choices) => choices.join(" or "),
            Takes::Callee => "a call rule's name".to_owned(),
            Takes::Remark => "text".to_owned(),
            Takes::Switch => "true".to_owned(),
            Takes::List(level) => format!("{}s", level.noun()),
            other => format!("{other:?}").to_lowercase(),
        };
        let default = (!field.default.is_empty()).then(|| format!("; else {}", field.default));
        format!("`{}` ({takes}{})", field.name, default.unwrap_or_default())
    };
    let verbs = [Level::Rules, Level::Choices, Level::Actions]
        .into_iter()
        .flat_map(BlockKind::all);
    let verbs = verbs.map(|verb| {
        format!(
            "| {} | {}{} |\n",
            verb.fields()
                .iter()
                .map(field)
                .collect::<Vec<_>>()
                .join(", "),
            verb.help(),
            mark(verb.format())
        )
    });
    let functions = Function::ALL.map(|function| {
        let arguments: Vec<_> = function
            .arguments()
            .iter()
            .map(|referent| format!("\"{referent:?}\""))
            .collect();
        format!(
            "| `{}({})` | {} |\n",
            function.name(),
            arguments.join(", "),
            function.help()
        )
    });
    let values = BUILT_IN_VALUES.map(|(name, help)| format!("| `{name}` | {help} |\n"));
    format!(
        "\n## Events of rules\n\n| `When` | Meaning |\n|---|---|\n{}\n## Blocks of rules\n\n| Keys | Meaning |\n|---|---|\n{}\n## Names in expressions\n\n| Name | Meaning |\n|---|---|\n{}{}",
        events.collect::<String>(),
        verbs.collect::<String>(),
        functions.concat(),
        values.concat()
    )
}

fn token_table() -> String {
    let rows = Token::all().map(|token| {
        let value = match token.value() {
            TokenValue::Amount => "N",
            TokenValue::Switch => "1",
            TokenValue::Name => "NAME",
            TokenValue::Granter => "GRANTER",
        };
        format!(
            "| `{}:{value}` | {}{} |\n",
            token.key(),
            token.help(),
            mark(token.format())
        )
    });
    let rows: String = rows.collect();
    format!("\n## Tokens of abilities\n\n| In `Battle Stats` | Meaning |\n|---|---|\n{rows}")
}

fn knob_table<K: Knob>(heading: &str) -> String {
    let row = |knob: &K| {
        let (name, (least, most)) = (knob.name(), knob.range().into_inner());
        let takes = format!("{least} to {most} {}", knob.unit());
        format!(
            "| `{name}` | {} | {} | {} |\n",
            takes.trim(),
            knob.default_value(),
            knob.help()
        )
    };
    let rows: String = K::VARIANTS.iter().map(row).collect();
    format!("\n## {heading}\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n{rows}")
}

#[test]
fn the_reference_matches_the_tables_in_the_code() {
    let mut page = "# Reference\n\nEvery property, condition and key. This page is generated from the tables in the code: \
        `UPDATE_DOCS=1 ./dev test manual` rewrites it.\n\n## Actors (`actor.json`)\n".to_owned();
    page.extend(
        property::actor::ALL
            .chunk_by(|a, b| a.group == b.group)
            .map(|group| table(&format!("### {}", group[0].group), group)),
    );
    page += &table("## Tiles (`tiles.json`)", property::tile::ALL);
    page += &table("## The game (`game.json`)", property::game::ALL);
    page += &table("## Maps (`map.json`)", property::map::ALL);
    page += &table("## Layers (`map.json`)", property::layer::ALL);
    page += "\n## Conditions (`conditions.json`)\n";
    page.extend(
        conditions::GROUPS
            .iter()
            .map(|group| table(&format!("### {}", group[0].group), group)),
    );
    page += &token_table();
    page += &rule_tables();
    page += &knob_table::<RecipeKnob>("Numbers of a recipe");
    page += &knob_table::<PartKnob>("Numbers of a part");
    page += &format!(
        "\n## Keys of the editor\n\nOn macOS, Cmd stands for Ctrl.\n\n{}",
        dungeon_editor::shortcut_table()
    );

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/reference.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page,
        "docs/reference.md is out of date: run UPDATE_DOCS=1 ./dev test manual"
    );
}
