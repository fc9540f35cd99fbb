//! The HUD's colours, frame and switches.

use crate::Decimal;
use crate::property::{Key, Kind, Property, table};

table! {
    group "Look" {
        FRAME: String = "Frame", Kind::Text, "The picture that panels are made of. It is cut in thirds each way: the corners stay whole, and the rest is stretched.";
        ROUNDNESS: Decimal = "Roundness", Kind::decimal(1000, 0, 2000), "How round the corners of panels, bars and buttons are.";
        BATTLE_PICTURE: String = "Battle Picture", Kind::Text, "The picture behind battles, on maps that have none of their own.";
        PANEL_COLOR: String = "Panel Color", Kind::Text, "The ground of plates and buttons, and of panels that have no Frame. Empty the Frame to colour them too.";
        EDGE_COLOR: String = "Edge Color", Kind::Text, "Their outline.";
        CURSOR_COLOR: String = "Cursor Color", Kind::Text, "The ground of the row that the cursor is on, of portraits and of bars.";
        TEXT_COLOR: String = "Text Color", Kind::Text, "Ordinary text.";
        QUIET_COLOR: String = "Quiet Color", Kind::Text, "Descriptions and counts.";
        ACCENT_COLOR: String = "Accent Color", Kind::Text, "Headings, speakers, money and the cursor's outline.";
        GOOD_COLOR: String = "Good Color", Kind::Text, "Health and gains.";
        BAD_COLOR: String = "Bad Color", Kind::Text, "Hearts, losses and refusals.";
        MAGIC_COLOR: String = "Magic Color", Kind::Text, "MP and experience.";
        STATE_COLOR: String = "State Color", Kind::Text, "States, stun and poison.";
        TITLE_COLOR: String = "Title Color", Kind::Text, "The title, which is drawn over its picture with a dark outline.";
        TITLE_MENU: String = "Title Menu", Kind::Choice(&["middle", "left", "right"]), "Where the title's menu stands, so that it leaves the picture clear. In portrait it is in the middle.";
        SHOW_TITLE: bool = "Show Title", Kind::Flag(true), "The title card writes the Title. Switch it off if the picture has it.";
        SHOW_OVERLAY: bool = "Show Overlay", Kind::Flag(true), "The Overlay's button. Without it, the pad still comes up on a touch screen.";
        SHOW_RANKINGS: bool = "Show Rankings", Kind::Flag(true), "The Rankings' button.";
        SHOW_PURSE: bool = "Show Purse", Kind::Flag(true), "The party's money.";
        SHOW_PLACE: bool = "Show Place", Kind::Flag(true), "The map's name.";
        SHOW_HEALTH: bool = "Show Health", Kind::Flag(true), "The hearts or the party's bars, on the map.";
        SHOW_ABILITIES: bool = "Show Abilities", Kind::Flag(true), "The icons of field abilities. They still come up on a touch screen.";
        SHOW_OBJECTIVE: bool = "Show Objective", Kind::Flag(true), "The quest's line.";
        SHOW_HINTS: bool = "Show Hints", Kind::Flag(true), "The hints of controls.";
        SHOW_TURNS: bool = "Show Turns", Kind::Flag(true), "The order of turns in a battle.";
    }
}
