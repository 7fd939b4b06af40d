//! Loads and stores. All go through `memcpy` or an intrinsic, so neither alignment nor C's aliasing rule matters.

use fsmooth_ir::{Access, Constant, CpuLevel, Scalar};
use itertools::Itertools;

use super::operand::{Operand, Type, suffix};
use super::vector::{from_lanes, splat};
use super::x86;

/// The operands of an access. Its index is a vector in a gather or a scatter.
pub struct Place<'a> {
    pub access: Access,
    pub base: &'a Operand,
    pub index: &'a Operand,
    pub mask: Option<&'a Operand>,
}

impl Place<'_> {
    pub fn load(&self, ty: Type, level: CpuLevel) -> String {
        let scalar = suffix(ty.scalar);
        let whole = match self.mask {
            _ if !ty.is_vector() => Some(format!("fs_load_{scalar}({})", self.address())),
            _ if ty.scalar == Scalar::Bool => None,
            _ if self.index.ty.is_vector() => x86::gather(ty, &self.origin(), self.index, &self.full_mask(ty), level),
            Some(mask) => x86::masked_load(ty, &self.untouched_address(), mask, level),
            None => Some(format!("FS_LOAD({ty}, {})", self.address())),
        };
        whole.unwrap_or_else(|| {
            from_lanes(ty, |lane| {
                let load = format!("fs_load_{scalar}({})", self.lane_address(lane));
                self.mask.map_or(load.clone(), |mask| format!("{} ? {load} : 0", mask.lane(lane)))
            })
        })
    }

    /// Gives statements.
    pub fn store(&self, value: &Operand, level: CpuLevel) -> Vec<String> {
        let (ty, scalar) = (value.ty, suffix(value.ty.scalar));
        let whole = match self.mask {
            _ if !ty.is_vector() => Some(format!("fs_store_{scalar}({}, {value})", self.address())),
            _ if ty.scalar == Scalar::Bool => None,
            _ if self.index.ty.is_vector() => {
                x86::scatter(&self.origin(), self.index, value, &self.full_mask(ty), level)
            }
            Some(mask) => x86::masked_store(&self.untouched_address(), value, mask, level),
            None => Some(format!("FS_STORE({ty}, {}, {value})", self.address())),
        };
        let store_lane = |lane| {
            let guard = self.mask.map(|mask| format!("if {} ", mask.lane(lane))).unwrap_or_default();
            format!("{guard}fs_store_{scalar}({}, {});", self.lane_address(lane), value.lane(lane))
        };
        whole.map_or_else(|| (0..ty.lanes).map(store_lane).collect_vec(), |call| vec![call + ";"])
    }

    /// For memory that is certainly touched, where C's own pointer arithmetic is defined and optimises best.
    fn address(&self) -> String {
        let (base, index, size) = (self.base, self.index, self.access.scalar.bytes());
        let displacement = i128::from(self.access.displacement);
        match index.constant.map(|index| index.to_integer() * i128::from(size) + displacement) {
            _ if base.constant.is_some() => self.untouched_address(),
            Some(bytes) if i32::try_from(bytes).is_ok() => format!("{base}{}", term(bytes)),
            Some(_) => self.untouched_address(),
            None if displacement == 0 => format!("{base} + {size} * {index}"),
            None => format!("{base} + ({size} * {index}{})", term(displacement)),
        }
    }

    /// For memory that may not be there.
    fn untouched_address(&self) -> String {
        offset(self.origin(), self.index, self.access.scalar)
    }

    fn lane_address(&self, lane: u8) -> String {
        if self.index.ty.is_vector() {
            offset(self.origin(), self.index.lane(lane), self.access.scalar)
        } else {
            offset(self.untouched_address(), lane, self.access.scalar)
        }
    }

    /// Where element 0 would be.
    fn origin(&self) -> String {
        match self.access.displacement {
            0 => self.base.to_string(),
            bytes => offset(self.base, bytes, Scalar::U8),
        }
    }

    fn full_mask(&self, ty: Type) -> Operand {
        self.mask.cloned().unwrap_or_else(|| splat(&Constant::from(true).into(), ty.lanes))
    }
}

/// An address that is defined for any base and index, even a null base.
pub fn offset(base: impl std::fmt::Display, index: impl std::fmt::Display, element: Scalar) -> String {
    format!("fs_offset({base}, {index}, {})", element.bytes())
}

fn term(bytes: i128) -> String {
    match bytes {
        0 => String::new(),
        ..0 => format!(" - {}", -bytes),
        _ => format!(" + {bytes}"),
    }
}
