//! Names for the parameters of IR functions, for the sake of whoever reads the IR.

use fsmooth_infer::tree::{PatternId, PatternKind};

use crate::heap::Content;
use crate::specialiser::Specialiser;
use crate::symbolic::Symbolic;

impl Specialiser<'_> {
    pub(super) fn name_parameter(&mut self, pattern: PatternId, value: &Symbolic) {
        match (&self.program[pattern].kind, value) {
            (&PatternKind::Variable(variable), _) => self.name_value(value, &self.program[variable].name),
            (PatternKind::Tuple(patterns) | PatternKind::Case { fields: patterns, .. }, Symbolic::Tuple(parts)) => {
                patterns.iter().zip(parts.iter()).for_each(|(&pattern, part)| self.name_parameter(pattern, part));
            }
            _ => {}
        }
    }

    pub fn name_value(&mut self, value: &Symbolic, name: &str) {
        let part_name = |position, count| if count == 1 { name.to_owned() } else { format!("{name}.{position}") };
        match value {
            &Symbolic::Scalar(value) if self.ir.constant(value).is_none() => self.ir.set_name(value, name),
            Symbolic::Tuple(parts) => {
                parts.iter().enumerate().for_each(|(at, part)| self.name_value(part, &part_name(at, parts.len())));
            }
            Symbolic::Variant(variant) => self.name_value(&variant.tag.into(), &format!("{name}.tag")),
            &Symbolic::Array(cell) | &Symbolic::Variable(cell) => match self.heap[cell].content.clone() {
                Content::Variable(value @ (Symbolic::Scalar(_) | Symbolic::Array(_))) => self.name_value(&value, name),
                Content::Array { leaves, .. } => {
                    for (position, &leaf) in leaves.iter().enumerate() {
                        let name = part_name(position, leaves.len());
                        for (axis, extent) in self.ir.shape(leaf).to_vec().into_iter().enumerate() {
                            self.name_value(&extent.into(), &format!("{name}.len{axis}"));
                        }
                        self.ir.set_name(leaf, name);
                    }
                }
                _ => {}
            },
            Symbolic::Scalar(_) => {}
        }
    }
}
