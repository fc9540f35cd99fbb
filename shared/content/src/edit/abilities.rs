//! Edits of the ability table.

use std::sync::Arc;

use super::{Edit, EditError, Transaction};
use crate::file::abilities;
use crate::{Ability, AbilityTable, Column, numbered};

impl Transaction<'_> {
    pub fn change_abilities<T>(
        &mut self,
        change: impl FnOnce(&mut AbilityTable) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let mut table = self.content().abilities().clone();
        let value = change(&mut table)?;
        if table != *self.content().abilities() {
            self.apply(Edit::Abilities(Arc::new(table)))?;
        }
        Ok(value)
    }

    pub fn change_ability(
        &mut self,
        row: usize,
        change: impl FnOnce(&mut Ability) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.change_abilities(|table| {
            change(Arc::make_mut(
                table
                    .rows
                    .get_mut(row)
                    .ok_or_else(|| EditError::Missing("The ability".to_owned()))?,
            ))
        })
    }

    /// Adds an item at the end, and gives its row.
    pub fn add_ability(&mut self) -> Result<usize, EditError> {
        self.change_abilities(|table| {
            let mut ability = Ability::default();
            ability.set_cell(
                Column::Name,
                &numbered("New Item", |name| table.index_of(name).is_some()),
            )?;
            table.rows.push(Arc::new(ability));
            Ok(table.rows.len() - 1)
        })
    }

    /// Takes rows that were copied from a spreadsheet, with or without their header. One whose Name is in the table
    /// changes that ability in the columns that were pasted; the others are added. Gives the rows.
    pub fn paste_abilities(&mut self, text: &str) -> Result<Vec<usize>, EditError> {
        let pasted = abilities::read_pasted(text)?;
        self.change_abilities(|table| {
            let mut place = |header: &String| {
                table
                    .further_columns
                    .iter()
                    .position(|known| known == header)
                    .unwrap_or_else(|| {
                        table.further_columns.push(header.clone());
                        table.further_columns.len() - 1
                    })
            };
            let further: Vec<_> = pasted
                .table
                .further_columns
                .iter()
                .map(&mut place)
                .collect();
            let mut rows = Vec::new();
            for (new, line) in pasted.table.rows.iter().zip(&pasted.lines) {
                if new.name().is_empty() {
                    return Err(format!("pasted line {line} has no Name").into());
                }
                let row = table.index_of(new.name()).unwrap_or(table.rows.len());
                table
                    .rows
                    .resize_with(table.rows.len().max(row + 1), Arc::default);
                let ability = Arc::make_mut(&mut table.rows[row]);
                for column in pasted.columns.iter().copied() {
                    ability
                        .set_cell(column, new.cell(column))
                        .map_err(|cause| {
                            format!("pasted line {line}, {}: {cause}", column.header())
                        })?;
                }
                if pasted.has_frames {
                    ability.set_frames(new.frames().clone());
                }
                for (from, to) in further.iter().enumerate() {
                    ability.set_further_cell(*to, new.further_cell(from));
                }
                rows.push(row);
            }
            Ok(rows)
        })
    }
}

impl AbilityTable {
    /// These rows with a header, as a spreadsheet takes them from the clipboard.
    pub fn to_clipboard(&self, rows: &[usize]) -> String {
        let rows = rows
            .iter()
            .filter_map(|row| self.rows.get(*row).cloned())
            .collect();
        abilities::write_for_clipboard(&Self {
            rows,
            further_columns: self.further_columns.clone(),
        })
    }
}
