//! `abilities.csv`.

use std::sync::Arc;

use super::table::{Table, TableStyle, Writer, unescape};
use super::text::Lines;
use super::{Fault, Notes, quoted};
use crate::name::same_key;
use crate::{Ability, AbilityTable, Animation, Column, Decimal, Problem, Subject, limits};

const FRAME_HEADERS: [&str; Ability::FRAME_COLUMNS] = ["Frame 1", "Frame 2", "Frame 3", "Frame 4"];
const STANDARD_COLUMNS: usize = Column::ALL.len() + FRAME_HEADERS.len();
/// How far down a header is looked for, below any title.
const HEADER_SEARCH_ROWS: usize = 10;

struct TextRow {
    line: usize,
    /// Counting the empty cells at its end, which `cells` leaves out.
    width: usize,
    cells: Vec<String>,
}

fn standard_headers() -> impl Iterator<Item = &'static str> {
    Column::ALL
        .into_iter()
        .map(Column::header)
        .chain(FRAME_HEADERS)
}

fn standard_position(header: &str) -> Option<usize> {
    standard_headers().position(|standard| same_key(standard, header))
}

/// A header or a Kind.
fn is_keyword(cell: &str) -> bool {
    standard_position(cell).is_some() || Column::Kind.choices().contains(&cell)
}

/// A table that has been read, with what its text held.
pub(crate) struct Rows {
    pub(crate) table: AbilityTable,
    /// Of each row.
    pub(crate) lines: Vec<usize>,
    pub(crate) columns: Vec<Column>,
    pub(crate) has_frames: bool,
}

/// Reads rows from the clipboard, or says why not.
pub(crate) fn read_pasted(text: &str) -> Result<Rows, String> {
    // A spreadsheet parts cells with tabs, whatever is in them.
    let separator = if text.contains('\t') { "sep=\t\n" } else { "" };
    let shift = usize::from(!separator.is_empty());
    let refusal = |fault: Fault| {
        format!(
            "pasted line {}: {}",
            fault.line.unwrap_or(1).saturating_sub(shift).max(1),
            fault.cause
        )
    };
    let mut rows = read(
        format!("{separator}{text}").as_bytes(),
        &mut Notes::default(),
    )
    .map_err(refusal)?;
    for line in &mut rows.lines {
        *line -= shift;
    }
    if rows.lines.is_empty() {
        Err("the clipboard holds no rows".to_owned())
    } else {
        Ok(rows)
    }
}

pub(crate) fn write_for_clipboard(table: &AbilityTable) -> String {
    let bytes = write(table, Some(b"Name\tKind\n"));
    String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .to_owned()
}

pub(super) fn read(bytes: &[u8], notes: &mut Notes) -> Result<Rows, Fault> {
    let file = Table::decode(bytes, is_keyword)?;
    let lines = Lines::new(&file.text);
    let (mut rows, mut widest) = (Vec::new(), 0);
    file.for_each_row(|row| {
        let used = row
            .cells()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
            .last()
            .map_or(0, |(index, _)| index + 1);
        widest = widest.max(used);
        if (rows.len() + 1) * widest.max(STANDARD_COLUMNS) > limits::ABILITY_CELLS {
            return Err(file.fault(
                &row,
                format!(
                    "the table has {} cells at most, counting {STANDARD_COLUMNS} or more a row",
                    limits::ABILITY_CELLS
                ),
            ));
        }
        let mut cells: Vec<_> = row.cells().take(used).map(unescape).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        rows.extend((!cells.is_empty()).then(|| TextRow {
            line: lines.at(row.offset),
            width: row.cells().count(),
            cells,
        }));
        Ok(())
    })?;

    let known = |row: &TextRow| {
        row.cells
            .iter()
            .filter(|cell| standard_position(cell).is_some())
            .count()
    };
    let names_name = |row: &TextRow| {
        row.cells
            .iter()
            .any(|cell| same_key(cell, Column::Name.header()))
    };
    // One word proves little, so with only Name known, nothing but a title may stand above it.
    let is_header = |index: &usize| {
        known(&rows[*index]) >= 2
            || names_name(&rows[*index]) && rows[..*index].iter().all(|row| row.cells.len() == 1)
    };
    let header = (0..rows.len().min(HEADER_SEARCH_ROWS)).find(is_header);
    if header.is_some_and(|index| index > 0) {
        notes.unwritable = Some("title row");
    }
    let header = header.and_then(|index| rows.drain(..=index).next_back());

    let mut table = AbilityTable::default();
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let targets = column_targets(header.as_ref(), width, &rows, &mut table.further_columns)?;
    // A header that stands again is what joining two files leaves.
    rows.retain(|row| {
        header
            .as_ref()
            .is_none_or(|header| header.cells != row.cells)
    });
    for (index, row) in rows.iter().enumerate() {
        let mut cells = vec![String::new(); STANDARD_COLUMNS + table.further_columns.len()];
        for (cell, target) in row.cells.iter().zip(&targets) {
            if let Some(target) = target {
                cells[*target].clone_from(cell);
            }
        }
        let rounded = |message| {
            notes
                .warnings
                .push(Problem::warning(Subject::Ability(index), message))
        };
        let ability = ability(cells, file.style.separator, rounded)
            .map_err(|cause| Fault::at(row.line, cause))?;
        if let Some(header) = header.as_ref().filter(|header| row.width > header.width) {
            let cause = format!(
                "this row has {} cells and the header {}; put a cell that holds {:?} in double quotes",
                row.width, header.width, file.style.separator
            );
            // Half of a `sprite:` list has slid into Frame 1, and saving would drop the other half.
            if ability
                .stat("sprite")
                .is_some_and(|token| Animation::parse(&token) != ability.frames)
            {
                return Err(Fault::at(row.line, cause));
            } else if row.cells.len() > header.width {
                notes
                    .warnings
                    .push(Problem::warning(Subject::Ability(index), cause));
            }
        }
        table.rows.push(Arc::new(ability));
    }
    let given = &targets[..if header.is_some() {
        targets.len()
    } else {
        rows.iter()
            .map(|row| row.width)
            .max()
            .unwrap_or(0)
            .min(targets.len())
    }];
    let columns = Column::ALL
        .into_iter()
        .filter(|column| given.contains(&Some(*column as usize)))
        .collect();
    Ok(Rows {
        table,
        lines: rows.iter().map(|row| row.line).collect(),
        columns,
        has_frames: given.contains(&Some(Column::ALL.len())),
    })
}

/// For each column of the file, its place in a standard row. A column with no header and no cell has none.
fn column_targets(
    header: Option<&TextRow>,
    width: usize,
    rows: &[TextRow],
    further: &mut Vec<String>,
) -> Result<Vec<Option<usize>>, Fault> {
    let by_position = TextRow {
        line: 1,
        width: STANDARD_COLUMNS,
        cells: standard_headers().map(str::to_owned).collect(),
    };
    let header = header.unwrap_or(&by_position);
    let mut targets = Vec::new();
    for index in 0..width.max(header.cells.len()) {
        let name = header.cells.get(index).map_or("", String::as_str);
        let is_used = || {
            rows.iter()
                .any(|row| row.cells.get(index).is_some_and(|cell| !cell.is_empty()))
        };
        targets.push(match standard_position(name) {
            Some(target) if targets.contains(&Some(target)) => {
                return Err(Fault::at(
                    header.line,
                    format!(
                        "two columns are headed {}; rename or remove one",
                        quoted(name)
                    ),
                ));
            }
            Some(target) => Some(target),
            None if name.is_empty() && !is_used() => None,
            None => {
                further.push(name.to_owned());
                Some(STANDARD_COLUMNS + further.len() - 1)
            }
        });
    }
    if !targets.contains(&Some(Column::Name as usize)) {
        return Err(Fault::at(header.line, "the header has no Name column"));
    }
    Ok(targets)
}

/// An ability from its cells in the standard order.
fn ability(
    mut cells: Vec<String>,
    separator: char,
    mut rounded: impl FnMut(String),
) -> Result<Ability, String> {
    let mut ability = Ability {
        further_cells: cells.split_off(STANDARD_COLUMNS),
        ..Ability::default()
    };
    while ability
        .further_cells
        .pop_if(|cell| cell.is_empty())
        .is_some()
    {}
    let mut frames = Animation::new(cells.split_off(Column::ALL.len()));
    for (column, mut cell) in Column::ALL.into_iter().zip(cells) {
        if column.is_number() {
            let number = with_decimal_point(&cell, separator)
                .map_err(|cause| format!("{}: {cause}", column.header()))?;
            if let Ok((value, was_rounded)) = Decimal::read(&number) {
                if was_rounded {
                    rounded(format!(
                        "{}: {cell} has more than six places, and is read as {value}",
                        column.header()
                    ));
                }
                cell = number;
            }
        }
        ability.put_cell(column, column.normalise(&cell).unwrap_or(cell));
    }
    let in_token = Animation::parse(&ability.stat("sprite").unwrap_or_default()).0;
    if frames.is_empty() || frames.0.len() == Ability::FRAME_COLUMNS {
        frames.0.extend(in_token.into_iter().skip(frames.0.len()));
    }
    ability.frames = frames;
    Ok(ability)
}

/// `2.5` from `2,5`, and `1234.5` from `1.234,5`, `1,234.5` or `1 234,5`.
fn with_decimal_point(cell: &str, separator: char) -> Result<String, String> {
    let number = cell.replace([' ', '\u{a0}', '\u{202f}', '\''], "");
    let Some(last) = number.rfind([',', '.']) else {
        return Ok(number);
    };
    let (whole, mark, fraction) = (&number[..last], &number[last..=last], &number[last + 1..]);
    let groups: Vec<_> = whole.split([',', '.']).collect();
    let could_be_grouped = |fraction: &str| {
        (1..=3).contains(&groups[0].len()) && !whole.starts_with('0') && fraction.len() == 3
    };
    if !groups[1..].iter().all(|group| could_be_grouped(group)) {
        Ok(cell.to_owned())
    } else if whole.contains(mark) {
        Ok(if fraction.len() == 3 {
            format!("{}{fraction}", groups.concat())
        } else {
            cell.to_owned()
        })
    } else if groups.len() == 1
        && could_be_grouped(fraction)
        && (mark == ",") != (separator == ';')
        && !number.contains(char::is_alphabetic)
    {
        Err(format!(
            "{cell} could be {whole}{fraction} or a fraction; write {whole}{fraction} or {whole}{mark}{fraction}0"
        ))
    } else {
        Ok(format!("{}.{fraction}", groups.concat()))
    }
}

pub(super) fn write(table: &AbilityTable, old: Option<&[u8]>) -> Vec<u8> {
    let style = TableStyle::of(old, is_keyword);
    let mut writer = Writer::new(style);
    for header in standard_headers() {
        writer.text(header);
    }
    for header in &table.further_columns {
        writer.text(header);
    }
    writer.end_row();
    for ability in &table.rows {
        let mut ability = Ability::clone(ability);
        ability.set_frames(ability.frames.clone());
        for column in Column::ALL {
            let cell = ability.cell(column);
            // Spreadsheets that part cells with semicolons expect decimal commas.
            if style.separator == ';' && column.is_number() && column.normalise(cell).is_ok() {
                writer.text(&cell.replace('.', ","));
            } else {
                writer.text(cell);
            }
        }
        let frames = ability
            .frames
            .file_names()
            .chain(std::iter::repeat(String::new()));
        for frame in frames.take(Ability::FRAME_COLUMNS) {
            writer.text(&frame);
        }
        for index in 0..table.further_columns.len() {
            writer.text(ability.further_cell(index));
        }
        writer.end_row();
    }
    writer.finish()
}
