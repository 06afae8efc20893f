//! ELF64 files: executables and shared objects. It knows nothing of instructions.

/// How a file meets the dynamic loader. The default is a static executable.
#[derive(Clone, Debug, Default)]
pub struct Linking {
    /// Set for a shared object.
    pub library: Option<Library>,
    /// The shared objects to load first. An executable that needs none has no interpreter.
    pub needed: Vec<String>,
    /// The folders in which the loader looks for them.
    pub search_path: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Library {
    /// What programs linked against it ask the loader for.
    pub soname: String,
    /// The version of the memory layout that its exports take and give, kept in a note.
    pub layout_version: u32,
}
