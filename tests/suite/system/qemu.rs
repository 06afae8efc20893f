//! Boots one of the kernels that `.ci/kernels` fetches, with a Vox program as its `/init`.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::harness::Folder;

pub struct Machine {
    pub folder: Folder,
    kernel: PathBuf,
    /// Options for QEMU that attach the disk, if there is one.
    disk: Vec<String>,
}

impl Machine {
    pub fn new(kernel: &str) -> Self {
        let home = PathBuf::from(env::var_os("HOME").unwrap());
        let kernel = home.join(".cache/vox-kernels").join(kernel);
        assert!(kernel.is_dir(), "run .ci/kernels first");
        let folder = Folder::new();
        fs::create_dir(folder.path("packed")).unwrap();
        let disk = Vec::new();
        Self {
            folder,
            kernel,
            disk,
        }
    }

    /// The one file of the kernel's package whose name matches the pattern.
    fn kernel_file(&self, pattern: &str) -> PathBuf {
        let search = self.folder.tool("find").arg(&self.kernel);
        search
            .args(["-name", pattern])
            .run()
            .success()
            .trim_end()
            .into()
    }

    /// Puts these modules of the kernel in the archive's `/modules`.
    pub fn pack_modules(&self, names: &[&str]) {
        for name in names {
            let bytes = fs::read(self.kernel_file(name)).unwrap();
            self.folder.write(&format!("packed/modules/{name}"), bytes);
        }
    }

    /// Attaches an ext4 disk, as this QEMU device, that holds `source` compiled to `path`.
    pub fn attach(&mut self, device: &str, path: &str, source: &str) {
        let folder = &self.folder;
        for name in ["dev", "proc", "sys", "sbin"] {
            fs::create_dir_all(folder.path("root").join(name)).unwrap();
        }
        drop(folder.build(source, &[]));
        fs::rename(folder.path("main"), folder.path(&format!("root{path}"))).unwrap();
        let arguments = ["-q", "-d", "root", "root.img", "32M"];
        folder
            .tool("/sbin/mkfs.ext4")
            .args(arguments)
            .run()
            .success();
        let drive = "-drive file=root.img,format=raw,if=none,id=d";
        let options = format!("{drive} -device {device},drive=d,serial=vox");
        self.disk = options.split(' ').map(String::from).collect();
    }

    /// What the console shows until the machine stops. The kernel must not panic.
    #[track_caller]
    pub fn boot(&self, init: &Path, command_line: &str) -> String {
        let packing = ["--emit=initramfs", "--add", "packed:/", "-o", "initrd.cpio"];
        self.folder.vox(&packing).arg(init).run().success();
        let options = "-accel tcg -m 256 -nic none -nographic -no-reboot -initrd initrd.cpio";
        let qemu = (self.folder.tool("qemu-system-x86_64"))
            .args(options.split(' '))
            .args(&self.disk)
            .arg("-kernel")
            .arg(self.kernel_file("vmlinuz-*"))
            .arg("-append")
            // On a busy host the kernel's check of its timer fails.
            .arg(format!(
                "console=ttyS0 quiet panic=-1 no_timer_check {command_line}"
            ));
        let mut console = String::new();
        let ran = qemu.time_limit(600).run_while(|qemu| {
            for line in BufReader::new(qemu.stdout.take().unwrap()).split(b'\n') {
                console += String::from_utf8_lossy(&line.unwrap()).trim_end();
                console.push('\n');
                if console.ends_with("System halted\n") {
                    return qemu.kill().unwrap();
                }
            }
        });
        let stopped = console.contains("reboot: ") && !console.contains("Kernel panic");
        assert!(stopped, "{console}\n{}", ran.stderr);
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
        let ended = format!("{line}\n");
        assert!(console.contains(&ended), "no {line:?} in\n{console}");
    }
}
