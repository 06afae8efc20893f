//! What running an instruction or a function may read, write and do.

use std::ops::{BitOr, BitOrAssign};

use crate::ir::{
    Function, FunctionId, GlobalId, Id, Linkage, Op, Primitive, Regions, Table, Terminator,
};

/// A set of regions and globals in one word. Globals share bits, so the set may be too large, but
/// it costs the same however many there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Places(u64);

impl Places {
    pub const COUNT: usize = u64::BITS as usize;
    pub const NONE: Places = Places(0);
    const ALL: Places = Places(!0);
    const REGION_BITS: usize = 24;

    pub fn of_regions(regions: Regions) -> Places {
        let bits = u64::from(regions.memory().0);
        let overflow = (bits >> Self::REGION_BITS) << (Self::REGION_BITS - 7);
        Places((bits | overflow) & ((1 << Self::REGION_BITS) - 1))
    }

    pub fn of_global(global: GlobalId) -> Places {
        Places(1 << (Self::REGION_BITS + global.index() % (Self::COUNT - Self::REGION_BITS)))
    }

    #[inline]
    pub fn written_by(op: &Op, functions: &Table<FunctionId, Effects>) -> Places {
        match *op {
            Op::Store { regions, .. } => Places::of_regions(regions),
            Op::WriteGlobal(global, _) => Places::of_global(global),
            Op::Call { function, .. } => functions[function].writes,
            Op::SystemCall(_) => Effects::on_contents().writes,
            _ => Places::NONE,
        }
    }

    pub fn meets(self, other: Places) -> bool {
        self.0 & other.0 != 0
    }

    /// The members, each as a number below [`Places::COUNT`].
    pub fn members(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let member = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
            self.0 &= self.0.wrapping_sub(1);
            member
        })
    }
}

impl BitOr for Places {
    type Output = Places;

    fn bitor(self, other: Places) -> Places {
        Places(self.0 | other.0)
    }
}

impl BitOrAssign for Places {
    fn bitor_assign(&mut self, other: Places) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: Places,
    /// Leaves out what is written only on the way to the end of the process.
    pub writes: Places,
    /// It may call the kernel or a library, and go on.
    pub calls_out: bool,
    /// It may loop or recurse for ever, or end the process.
    pub may_not_return: bool,
    pub never_returns: bool,
}

impl Effects {
    #[inline]
    pub fn of(op: &Op, functions: &Table<FunctionId, Effects>) -> Effects {
        let reads = match *op {
            Op::Call { function, .. } => return functions[function],
            Op::Load { regions, .. } => Places::of_regions(regions),
            Op::ReadGlobal(global) => Places::of_global(global),
            Op::SystemCall(_) => Effects::on_contents().reads,
            _ => Places::NONE,
        };
        Effects {
            reads,
            writes: Places::written_by(op, functions),
            calls_out: matches!(op, Op::SystemCall(_)),
            ..Effects::default()
        }
    }

    fn on_contents() -> Effects {
        Effects {
            reads: Places::of_regions(Regions::ALL),
            writes: Places::of_regions(Regions::CONTENTS),
            ..Effects::default()
        }
    }

    pub fn of_external(function: &Function) -> Effects {
        match function.linkage {
            Linkage::Assembly if Primitive::labelled(&function.name).is_none() => {
                Effects::on_contents()
            }
            Linkage::Assembly
            | Linkage::Import
            | Linkage::Export
            | Linkage::Foreign
            | Linkage::Program
            | Linkage::Support => Effects {
                reads: Places::ALL,
                writes: Places::ALL,
                calls_out: true,
                may_not_return: true,
                ..Effects::default()
            },
        }
    }

    /// What a caller can see of these effects, if they come in a block that ends so.
    pub fn before(self, terminator: &Terminator) -> Effects {
        match terminator {
            Terminator::Unreachable => Effects {
                reads: self.reads,
                may_not_return: true,
                ..Effects::default()
            },
            _ => self,
        }
    }

    /// Adds all that `other` may do.
    pub fn include(&mut self, other: Effects) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.calls_out |= other.calls_out;
        self.may_not_return |= other.may_not_return;
    }

    /// Whether doing it again at once would change nothing and give the same.
    pub fn only_reads(self) -> bool {
        self.writes == Places::NONE && !self.calls_out
    }

    /// Whether the instruction must stay even if nothing uses what it yields.
    #[inline]
    pub fn must_run(op: &Op, functions: &Table<FunctionId, Effects>) -> bool {
        match *op {
            Op::Store { .. } | Op::WriteGlobal(..) | Op::SystemCall(_) => true,
            Op::Call { function, .. } => {
                !functions[function].only_reads() || functions[function].may_not_return
            }
            _ => false,
        }
    }
}
