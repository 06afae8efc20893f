//! Compiles the runtime for one kernel.
//!
//! A kernel lacks the routines in the other's folder of `sys/`, but for those that it has a stand-in for.
//! An entry point that leads WASI to one of those is lacking too, and the checker refuses its sentences.
//! The rest must then lead to none in any program that is made of them, or the build fails.

use crate::abi::{Machine, Type};
use crate::check::tree::{ExpressionKind, Function, Statement, StatementKind};
use crate::diagnostic::Diagnostic;
use crate::ir::{FunctionId, Id, Module};
use crate::reach::{Lack, Runtime};
use crate::source::{SourceFile, Sources};
use crate::{abi, lower, opt, require_none, unplaced};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kernel {
    Linux,
    Wasi,
}

pub struct Compiled {
    pub module: Module,
    /// For each routine, whether it is an entry point that the kernel cannot run.
    pub lacks: Vec<bool>,
}

impl Kernel {
    pub fn of(machine: Machine) -> Kernel {
        match machine.is_linux() {
            true => Kernel::Linux,
            false => Kernel::Wasi,
        }
    }

    /// The kernel that the file is for, if it is for one alone.
    pub fn owning(file: &SourceFile) -> Option<Kernel> {
        let folder = file.path.parent()?;
        let is_own = |kernel: &Kernel| folder.ends_with(kernel.folder());
        [Kernel::Linux, Kernel::Wasi].into_iter().find(is_own)
    }

    pub fn folder(self) -> &'static str {
        match self {
            Kernel::Linux => "sys/linux",
            Kernel::Wasi => "sys/wasi",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Kernel::Linux => "Linux",
            Kernel::Wasi => "WASI",
        }
    }

    pub fn compile(
        self,
        trees: &[Function],
        entry_points: &[usize],
        sources: &Sources,
    ) -> Result<Compiled, Vec<Diagnostic>> {
        let owner = |tree: &Function| Kernel::owning(sources.file(tree.span)?);
        let has = |tree: &&Function| owner(tree).is_none_or(|owner| owner == self);
        let runtime = Runtime {
            kernel: self,
            trees: trees.iter().map(|tree| Some(tree).filter(has)).collect(),
        };
        let mut lacks = vec![false; trees.len()];
        for &id in entry_points {
            lacks[id] = match self {
                Kernel::Linux => runtime.trees[id].is_none(),
                Kernel::Wasi => runtime.reach(&[id]).is_err(),
            };
        }
        let mut roots = entry_points.to_vec();
        roots.retain(|&id| !lacks[id]);
        let reached = runtime.reach(&roots);
        let reached = reached.map_err(|lack| vec![self.explain(lack, trees)])?;
        let each = || trees.iter().zip(&reached);
        if self == Kernel::Wasi {
            // It may be a stand-in whose original has another name by now.
            let idle =
                each().filter(|&(tree, &is_reached)| !is_reached && owner(tree) == Some(self));
            let error = |(tree, _): (&Function, _)| {
                Diagnostic::error(tree.span, format!("nothing calls '{}'", tree.name))
            };
            require_none(idle.map(error).collect())?;
        }

        let own = |(tree, &is_reached): (&Function, _)| match is_reached {
            true => tree.clone(),
            false => never_run(tree),
        };
        let trees: Vec<_> = each().map(own).collect();
        let mut module = lower::lower_runtime(&trees, sources);
        let roots = roots.into_iter().map(FunctionId::new).collect();
        opt::precompile(&mut module, roots).map_err(unplaced)?;
        Ok(Compiled { module, lacks })
    }

    fn explain(self, Lack(path): Lack, trees: &[Function]) -> Diagnostic {
        let names = path.iter().map(|&id| format!("'{}'", trees[id].name));
        let names = Vec::from_iter(names).join(", which calls ");
        let message = format!("in some programs {} would need {names}", self.name());
        let help = format!("give one of them a stand-in in {}/", self.folder());
        Diagnostic::error(trees[path[0]].span, message).help(help)
    }
}

/// The same routine for a kernel on which any call of it lies behind a condition that is never met.
fn never_run(tree: &Function) -> Function {
    let unreachable = ExpressionKind::Intrinsic {
        intrinsic: abi::Intrinsic::Unreachable,
        arguments: Vec::new(),
    };
    let (span, kind) = (
        tree.span,
        StatementKind::Evaluate(unreachable.of(Type::Void)),
    );
    Function {
        body: vec![Statement { span, kind }],
        ..tree.clone()
    }
}
