//! The standard modules: ordinary safe Vox that a program sees by name. The build lists the files of
//! this folder, but for each `NAME_test.vox`, which holds the tests of the module beside it.

/// Each module's name and text, in the order of the names.
pub static MODULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));
