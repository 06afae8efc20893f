//! The standard modules: ordinary safe Vox that a program sees by name. The build lists the files of
//! this folder, but for each `NAME_test.vox`, which holds the tests of the module beside it. A
//! large module has its parts in a folder of its name, and only it can see them.

/// Each module's name and text, such as `csv`, and each part's, such as `yaml/flow`.
pub static MODULES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/modules.rs"));
