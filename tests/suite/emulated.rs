//! On each of the other machines, under qemu-user, programs do just what they do on this one.

use vox::codegen::Target;

use crate::c::{conventions, header};
use crate::cross::{self, debugging, libraries, listing, reach};
use crate::{generated, modules, programs, target, threads, variables};

/// A test for each function, which is given the machine.
macro_rules! for_machine {
    ($target:ty, $reason:literal: $($module:ident::$check:ident,)*) => {$(
        #[test]
        #[ignore = $reason]
        fn $check() {
            $module::$check(<$target>::MACHINE);
        }
    )*};
}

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
                generated::try_threaded_seeds(0..6, <$target>::MACHINE);
            }

            #[test]
            #[ignore = "needs qemu-user"]
            fn standard_modules_pass_their_own_tests() {
                let machine = <$target>::MACHINE;
                let options = ["--target", machine.name(), "--launcher", machine.emulator()];
                modules::standard::run_standard_tests(&options);
            }

            #[test]
            #[ignore = "needs qemu-user"]
            fn random_modules_do_what_an_interpreter_does() {
                target::try_random_modules::<$target>();
            }

            #[test]
            #[ignore = "needs the machine's binutils"]
            fn binutils_rebuilds_random_modules() {
                listing::binutils_rebuilds_random_modules::<$target>();
            }

            for_machine! { $target, "needs qemu-user and the machine's binutils":
                listing::binutils_rebuilds_examples_and_benchmarks,
                listing::no_name_or_text_can_break_out_of_the_listing,
                listing::the_emulator_sees_just_the_listed_system_calls,
                cross::vectors_and_block_routines_agree_with_this_machines,
                threads::binutils_rebuilds_a_threaded_program,
                reach::branches_reach_past_a_megabyte,
                reach::frames_may_be_huge,
                reach::data_may_be_far_from_the_code,
                reach::every_shape_of_constant_is_exact,
            }
            for_machine! { $target, "needs qemu-user and the machine's gcc and libc":
                libraries::vox_calls_a_library,
                libraries::c_calls_a_library,
                conventions::vox_calls_c,
                header::c_and_cpp_call_through_the_header,
                threads::many_c_threads_call_a_library,
                libraries::binutils_rebuilds_a_library_and_its_caller,
            }
            for_machine! { $target, "needs qemu-user and gdb-multiarch":
                debugging::gdb_stops_at_a_line_and_names_the_callers,
                debugging::the_stack_unwinds_from_every_instruction,
                variables::gdb_shows_every_type,
                variables::gdb_shows_what_is_in_scope_and_nothing_stale,
            }

            #[test]
            fn a_library_of_another_machine_is_refused() {
                libraries::a_library_of_another_machine_is_refused(<$target>::MACHINE);
            }

            #[test]
            fn builds_need_no_toolchain_and_always_agree() {
                cross::builds_need_no_toolchain_and_always_agree(<$target>::MACHINE);
            }

            #[test]
            fn segments_suit_every_size_of_page() {
                cross::segments_suit_every_size_of_page(<$target>::MACHINE);
            }
        }
    )*};
}

machines! {
    aarch64: vox::codegen::aarch64::Aarch64,
    arm: vox::codegen::arm::Arm,
    riscv64: vox::codegen::riscv64::Riscv64,
}
