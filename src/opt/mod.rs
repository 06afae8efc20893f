//! The optimiser: IR in, better IR out.

use crate::ir::{Module, VerifyError};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to do more than the target needs.
    pub optimise: bool,
    /// Whether to run the verifier on the input and after every pass.
    pub verify: bool,
}

pub fn optimise(module: &mut Module, options: Options) -> Result<(), VerifyError> {
    if options.verify {
        module.verify("lowering")?;
    }
    Ok(())
}
