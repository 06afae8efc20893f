//! On each of the other machines, under qemu-user, programs do just what they do on this one.

use vox::codegen::Target;

use crate::{generated, programs, target};

macro_rules! machines {
    ($($name:ident: $target:ty,)*) => {$(
        mod $name {
            use super::*;

            #[test]
            #[ignore = "needs qemu-user"]
            fn test_programs_print_what_they_must() {
                programs::run_all_on(<$target>::MACHINE);
            }

            #[test]
            #[ignore = "needs qemu-user"]
            fn generated_programs_run_as_evaluated() {
                generated::try_seeds(0..200, <$target>::MACHINE);
            }

            #[test]
            #[ignore = "needs qemu-user"]
            fn random_modules_do_what_an_interpreter_does() {
                target::try_random_modules::<$target>();
            }
        }
    )*};
}

machines! {
    riscv64: vox::codegen::riscv64::Riscv64,
}
