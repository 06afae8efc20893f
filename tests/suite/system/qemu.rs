//! Boots one of the kernels that `.ci/kernels` fetches, with a Vox program as its `/init`.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::harness::Folder;

/// How to start a kernel.
struct Board {
    target: &'static str,
    qemu: &'static str,
    command_line: &'static str,
}

impl Board {
    fn of(kernel: &str) -> Self {
        let (target, qemu, command_line) = match kernel {
            "aarch64" => ("aarch64", "-M virt -cpu cortex-a53", "console=ttyAMA0"),
            "aarch64-16k" => ("aarch64", "-M virt -cpu neoverse-n1", "console=ttyAMA0"),
            "riscv64" => ("riscv64", "-M virt", "console=ttyS0"),
            "arm" => ("arm", "-M virt", "console=ttyAMA0"),
            // On a busy host the kernel's check of its timer fails.
            _ => ("x86_64", "-M pc", "console=ttyS0 no_timer_check"),
        };
        Self {
            target,
            qemu,
            command_line,
        }
    }
}

pub struct Machine {
    /// What its folder `packed` holds goes into the archive.
    pub folder: Folder,
    /// The archive's name, which decides its compression.
    pub archive: &'static str,
    /// A folder with the kernel's `boot` and `lib/modules`.
    kernel: PathBuf,
    board: Board,
    vox_options: Vec<OsString>,
    qemu_options: Vec<String>,
}

/// What `script` has put in `~/.cache`.
pub fn cached(path: &str, script: &str) -> PathBuf {
    let home = PathBuf::from(env::var_os("HOME").unwrap());
    let path = home.join(".cache").join(path);
    assert!(path.exists(), "run {script} first");
    path
}

/// The one entry of the folder whose name starts so.
pub fn entry_of(folder: &Path, prefix: &str) -> PathBuf {
    let mut entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let found = entries.find(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    found.unwrap().path()
}

impl Machine {
    pub fn new(kernel: &str) -> Self {
        let folder = cached(&format!("vox-kernels/{kernel}"), ".ci/kernels");
        Self::with(folder, Board::of(kernel))
    }

    /// With the kernel of the installed Debian, from which libraries are packed too.
    pub fn debian() -> Self {
        let root = cached("vox-debian/root", ".ci/debian-root");
        let mut machine = Self::with(root.clone(), Board::of("debian"));
        machine.pack(&["--sysroot", root.to_str().unwrap()]);
        machine
    }

    fn with(kernel: PathBuf, board: Board) -> Self {
        let folder = Folder::new();
        fs::create_dir(folder.path("packed")).unwrap();
        let modules = entry_of(&kernel.join("lib/modules"), "");
        Self {
            folder,
            archive: "initrd.cpio",
            kernel,
            board,
            vox_options: vec!["--modules-from".into(), modules.into()],
            qemu_options: Vec::new(),
        }
    }

    /// Gives `vox` more options for the archive.
    pub fn pack(&mut self, options: &[&str]) {
        self.vox_options.extend(options.iter().map(OsString::from));
    }

    pub fn pack_modules(&mut self, names: &[&str]) {
        self.pack(&["--module", &names.join(",")]);
    }

    pub fn qemu(&mut self, options: &[&str]) {
        self.qemu_options
            .extend(options.iter().map(|&it| it.into()));
    }

    /// Compiles `source` for this machine, to a path in the folder.
    #[track_caller]
    pub fn compile(&self, source: &str, path: &str) {
        self.folder.write("main.vox", source);
        fs::create_dir_all(self.folder.path(path).parent().unwrap()).unwrap();
        let arguments = ["main.vox", "--target", self.board.target, "-o", path];
        self.folder.vox(&arguments).run().success();
    }

    /// Fills the folder `root` as a root filesystem that holds `source` compiled to `path`.
    #[track_caller]
    pub fn install(&self, path: &str, source: &str) {
        for name in ["dev", "proc", "run", "sys", "sbin"] {
            fs::create_dir_all(self.folder.path("root").join(name)).unwrap();
        }
        self.compile(source, &format!("root{path}"));
    }

    /// Runs a script in the folder, such as one that makes a disk's image.
    #[track_caller]
    pub fn prepare(&self, script: &str) {
        let script = format!("PATH=$PATH:/usr/sbin:/sbin\n{script}");
        let shell = self.folder.tool("/bin/sh").args(["-ec", &script]);
        shell.run().success();
    }

    /// Attaches an ext4 disk, as this QEMU device, that holds `source` compiled to `path`.
    #[track_caller]
    pub fn attach(&mut self, device: &str, path: &str, source: &str) {
        self.install(path, source);
        self.prepare("mkfs.ext4 -q -L root -d root root.img 32M");
        self.attach_image(device, "root.img");
    }

    /// Options of QEMU's for either may follow it, after commas.
    pub fn attach_image(&mut self, device: &str, file: &str) {
        let name = format!("drive{}", self.qemu_options.len());
        let drive = format!("file={file},format=raw,if=none,id={name}");
        let device = format!("{device},drive={name},serial={name}");
        self.qemu(&["-drive", &drive, "-device", &device]);
    }

    /// What the console shows until the machine stops. The kernel must not panic.
    #[track_caller]
    pub fn boot(&self, init: &Path, command_line: &str) -> String {
        let console = self.boot_until(init, command_line, "System halted\n");
        assert!(console.contains("reboot: "), "{console}");
        console
    }

    /// The same, but it is turned off if it shows `last_words`.
    #[track_caller]
    pub fn boot_until(&self, init: &Path, command_line: &str, last_words: &str) -> String {
        let Board { target, qemu, .. } = self.board;
        let packing = ["--emit=initramfs", "--add", "packed:/", "--target", target];
        let vox = self.folder.vox(&packing).args(["-o", self.archive]);
        vox.args(&self.vox_options).arg(init).run().success();

        let usual = "-accel tcg -m 512 -nic none -nographic -no-reboot";
        let command_line = format!("{} quiet {command_line}", self.board.command_line);
        let qemu = (self.folder.tool(&format!("qemu-system-{target}")))
            .args(usual.split(' ').chain(qemu.split(' ')))
            .args(&self.qemu_options)
            .args(["-initrd", self.archive, "-append", &command_line, "-kernel"])
            .arg(entry_of(&self.kernel.join("boot"), "vmlinu"));
        let mut console = String::new();
        let ran = qemu.time_limit(900).run_while(|qemu| {
            let (mut bytes, mut shown) = ([0; 4096], Vec::new());
            while let Ok(count @ 1..) = qemu.stdout.as_mut().unwrap().read(&mut bytes) {
                shown.extend(&bytes[..count]);
                console = String::from_utf8_lossy(&shown).replace('\r', "");
                if console.contains(last_words) || console.contains("end Kernel panic") {
                    return qemu.kill().unwrap();
                }
            }
        });
        let is_sound = !console.is_empty() && !console.contains("Kernel panic");
        assert!(is_sound, "{console}\n{}", ran.stderr);
        console
    }

    #[track_caller]
    pub fn boot_source(&self, source: &str) -> String {
        self.folder.write("init.vox", source);
        self.boot(Path::new("init.vox"), "")
    }
}

#[track_caller]
pub fn assert_shows(console: &str, lines: &[&str]) {
    for line in lines {
        let is_shown = ["\n", " \n"].map(|end| console.contains(&format!("{line}{end}")));
        assert!(is_shown.contains(&true), "no {line:?} in\n{console}");
    }
}
