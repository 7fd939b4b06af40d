//! Tiles: four columns of a row for each lane. Rows are loaded or stored whole, and transposed by shuffles.

use fsmooth_ir::{Constant, CpuLevel, Scalar, TILE_COLUMNS};
use itertools::Itertools;

use super::memory::Place;
use super::operand::{Operand, Type};
use super::vector::{convert, select, splat};

/// The operands that a tile's load and store share. Their statements need a scope of their own.
pub struct Tile<'a> {
    pub base: &'a Operand,
    pub index: &'a Operand,
    pub rows: &'a Operand,
    pub columns: &'a Operand,
    pub level: CpuLevel,
}

impl Tile<'_> {
    /// Assigns the columns to these variables.
    pub fn load(&self, columns: &[Operand]) -> Vec<String> {
        let ty = columns[0].ty;
        let row_type = Type { lanes: TILE_COLUMNS as u8, ..ty };
        let mut lines = self.find_rows("static const char idle[32] = {0};", ty.scalar);
        for row in 0..ty.lanes {
            let loaded = self.at_row(row, ty.scalar, |place| place.load(row_type, self.level));
            lines.push(format!("{row_type} row{row} = {loaded};"));
        }
        for (first, column) in columns.iter().enumerate() {
            lines.push(match usize::from(ty.lanes) {
                TILE_COLUMNS => format!("{column} = row{first};"),
                _ => format!(
                    "{column} = FS_SHUFFLE(row{first}, row{}, {});",
                    first + TILE_COLUMNS,
                    (0..ty.lanes).format(", ")
                ),
            });
        }
        lines.push(format!("FS_TRANSPOSE{}({ty}, {});", ty.lanes, columns.iter().format(", ")));
        lines
    }

    pub fn store(&self, columns: &[Operand]) -> Vec<String> {
        let ty = columns[0].ty;
        let row_type = Type { lanes: TILE_COLUMNS as u8, ..ty };
        let mut lines = self.find_rows("char idle[32];", ty.scalar);
        lines.extend(columns.iter().enumerate().map(|(part, column)| format!("{ty} part{part} = {column};")));
        lines.push(format!("FS_TRANSPOSE{}({ty}, part0, part1, part2, part3);", ty.lanes));
        for row in 0..ty.lanes {
            let part = row % row_type.lanes;
            let lanes = (row - part..).take(TILE_COLUMNS).format(", ");
            lines.push(format!("{row_type} row{row} = FS_SHUFFLE(part{part}, part{part}, {lanes});"));
            let value = row_type.operand(format_args!("row{row}"));
            lines.extend(self.at_row(row, ty.scalar, |place| place.store(&value, self.level)));
        }
        lines
    }

    /// Defines `rows`, the address of each. Those outside the mask are at `idle`, which saves a branch for each.
    fn find_rows(&self, idle_declaration: &str, element: Scalar) -> Vec<String> {
        let addresses = self.index.ty.holding(Scalar::Ptr);
        let (index, size) = (convert(self.index, Scalar::U64), element.bytes());
        let own = addresses.operand(format_args!("((uintptr_t){} + {size} * {index})", self.base));
        let idle = splat(&Type::from(Scalar::Ptr).operand("idle"), addresses.lanes);
        vec![idle_declaration.into(), format!("{addresses} rows = {};", select(self.rows, &own, &idle))]
    }

    fn at_row<T>(&self, row: u8, element: Scalar, access: impl FnOnce(Place) -> T) -> T {
        let base = self.index.ty.holding(Scalar::Ptr).operand("rows").lane(row);
        access(Place {
            access: element.into(),
            base: &base,
            index: &Constant::from(0i64).into(),
            mask: Some(self.columns),
        })
    }
}
