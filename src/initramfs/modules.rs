//! What a kernel module says of itself, and the index by which an init loads it.
//!
//! The index has a line for each module, whose fields are separated by tabs. The first lists the
//! files to load, in order and separated by spaces. The others are the module's name and aliases,
//! which are wildcard patterns. `src/modules/kernel_modules.vox` reads it.

use std::collections::{BTreeMap, BTreeSet};

use goblin::elf::Elf;

/// The folder of the modules in the archive.
pub const FOLDER: &str = "modules";
pub const INDEX: &str = "modules.index";

/// Names and aliases are [`canonical`].
#[derive(Debug, Default)]
pub struct Module {
    /// The name of its file in [`FOLDER`].
    pub file: String,
    /// As an ELF header has it.
    pub machine: u16,
    pub aliases: Vec<String>,
    /// The names of the modules whose symbols it uses.
    pub dependencies: Vec<String>,
    /// The names or aliases of modules that it can do without: those to load before it, those to load
    /// after it, and those that it may ask the kernel for.
    before: Vec<String>,
    after: Vec<String>,
    on_request: Vec<String>,
    pub firmware: Vec<String>,
}

impl Module {
    /// Reads the `.modinfo` section of an uncompressed module.
    pub fn read(file: String, bytes: &[u8]) -> Option<Self> {
        let elf = Elf::parse(bytes).ok()?;
        let mut sections = elf.section_headers.iter();
        let section = sections.find(|it| elf.shdr_strtab.get_at(it.sh_name) == Some(".modinfo"))?;
        let mut module = Self {
            file,
            machine: elf.header.e_machine,
            ..Self::default()
        };
        for (key, value) in records(&String::from_utf8_lossy(bytes.get(section.file_range()?)?)) {
            match key {
                "alias" => module.aliases.push(canonical(value)),
                "depends" => {
                    (module.dependencies).extend(value.split_terminator(',').map(canonical))
                }
                "softdep" => module.read_soft_dependencies(value),
                "weakdep" => (module.on_request).extend(value.split_whitespace().map(canonical)),
                "firmware" => module.firmware.push(value.to_owned()),
                _ => {}
            }
        }
        Some(module)
    }

    /// They are written as in `pre: first second post: third`.
    fn read_soft_dependencies(&mut self, words: &str) {
        let mut list = &mut self.on_request;
        for word in words.split_whitespace() {
            match word {
                "pre:" => list = &mut self.before,
                "post:" => list = &mut self.after,
                _ => list.push(canonical(word)),
            }
        }
    }

    pub fn soft_dependencies(&self) -> impl Iterator<Item = &String> {
        (self.before.iter().chain(&self.after)).chain(&self.on_request)
    }
}

/// The `key=value` records of `.modinfo` or `modules.builtin.modinfo`.
pub fn records(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split('\0').filter_map(|record| record.split_once('='))
}

/// `-` and `_` are one letter in a name or an alias, except in a range such as `[0-9]`.
pub fn canonical(name: &str) -> String {
    let mut in_range = false;
    let letters = name.chars().map(|letter| {
        in_range = letter == '[' || in_range && letter != ']';
        match letter {
            '-' if !in_range => '_',
            other => other,
        }
    });
    letters.collect()
}

/// The module that a file holds, going by its name: `dm_mod` for `dm-mod.ko.xz`.
pub fn name_of(file: &str) -> Option<String> {
    let (name, compression) = file.split_once(".ko")?;
    let is_plain = !name.is_empty() && !name.contains(char::is_whitespace);
    (is_plain && matches!(compression, "" | ".gz" | ".xz" | ".zst")).then(|| canonical(name))
}

/// The index of these modules, which are given by name.
pub fn index(modules: &BTreeMap<String, Module>) -> String {
    let mut index = String::new();
    for (name, module) in modules {
        let mut order = Order {
            modules,
            entered: BTreeSet::new(),
            files: Vec::new(),
        };
        order.visit(name);
        index += &order.files.join(" ");
        for pattern in [name].into_iter().chain(&module.aliases) {
            index.extend(["\t", pattern]);
        }
        // So that one name loads every filesystem, for a mount of the type `auto`.
        if module.aliases.iter().any(|alias| alias.starts_with("fs_")) {
            index += "\tfs_auto";
        }
        index.push('\n');
    }
    index
}

/// A depth-first walk that lists each file after those that it needs.
struct Order<'a> {
    modules: &'a BTreeMap<String, Module>,
    entered: BTreeSet<&'a str>,
    files: Vec<&'a str>,
}

impl<'a> Order<'a> {
    fn visit(&mut self, name: &'a str) {
        let Some(module) = self.modules.get(name) else {
            return;
        };
        if !self.entered.insert(name) {
            return;
        }
        for dependency in &module.dependencies {
            self.visit(dependency);
        }
        self.visit_providers(&module.before);
        self.files.push(&module.file);
        self.visit_providers(&module.after);
    }

    /// Passes over one that needs a module that the walk has entered and not yet listed, as it could
    /// not load here.
    fn visit_providers(&mut self, wanted: &[String]) {
        for wish in wanted {
            for (name, module) in self.modules {
                let provides = name == wish || module.aliases.contains(wish);
                if provides && !module.dependencies.iter().any(|it| self.is_waiting(it)) {
                    self.visit(name);
                }
            }
        }
    }

    fn is_waiting(&self, name: &str) -> bool {
        self.entered.contains(name) && !self.files.contains(&&*self.modules[name].file)
    }
}
