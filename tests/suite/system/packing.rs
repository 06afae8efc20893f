//! What `--emit=initramfs` finds for itself: kernel modules, and the libraries of programs.

use object::write::Object;
use object::{Architecture, BinaryFormat, Endianness, SectionKind};
use vox::initramfs::compression::Compression;

use super::archive::{contents, members, names};
use super::assert_lines;
use super::qemu::{cached, entry_of};
use crate::harness::{Folder, Outcome};

/// `details` are the records of its `.modinfo`, separated by semicolons.
fn module(machine: Architecture, details: &str) -> Vec<u8> {
    let mut object = Object::new(BinaryFormat::Elf, machine, Endianness::Little);
    let section = object.add_section(vec![], b".modinfo".into(), SectionKind::ReadOnlyData);
    object.append_section_data(section, details.replace(';', "\0").as_bytes(), 1);
    object.write().unwrap()
}

const DISK: &str = "alias=pci:v01d[0-3]*;alias=block-major-8;depends=disk-core,bus";

fn kernel() -> Folder {
    let folder = Folder::new();
    folder.write("init.vox", "Print \"booted\".");
    for (path, details) in [
        ("kernel/drivers/ata/disk.ko.xz", DISK),
        ("kernel/drivers/ata/disk-core.ko.zst", "depends=bus"),
        (
            "kernel/drivers/bus.ko.gz",
            "depends=;firmware=bus.bin;firmware=absent.bin",
        ),
        ("kernel/drivers/atari.ko", "depends="),
        (
            "kernel/fs/tree.ko",
            "alias=fs-tree;softdep=pre: sum absent post: leaf;weakdep=atari",
        ),
        ("kernel/fs/leaf.ko", "depends=tree"),
        ("kernel/crypto/fast-sum.ko", "alias=sum"),
        ("kernel/crypto/slow-sum.ko", "alias=sum"),
        ("kernel/patched.ko", "alias=old"),
        ("updates/patched.ko", "alias=new"),
        ("kernel/orphan.ko", "depends=lost"),
    ] {
        let bytes = module(Architecture::X86_64, details);
        let bytes = Compression::of(path).unwrap().compress(bytes).unwrap();
        folder.write(&format!("lib/modules/6/{path}"), bytes);
    }
    folder.write("lib/modules/6/modules.order", "");
    folder.write(
        "lib/modules/6/modules.builtin",
        "kernel/drivers/nvme/nvme-core.ko\n",
    );
    folder.write(
        "lib/modules/6/modules.builtin.modinfo",
        "ext4.alias=fs-ext4\0",
    );
    folder.write("lib/firmware/bus.bin", "microcode");
    folder
}

fn pack(folder: &Folder, options: &str) -> Outcome {
    let vox = folder.vox(&["init.vox", "--emit=initramfs", "--target", "x86_64"]);
    vox.args(options.split(' ')).run()
}

/// The index of the archive.
#[track_caller]
fn pack_modules(folder: &Folder, names: &str) -> String {
    pack(
        folder,
        &format!("--modules-from lib/modules/6 --module {names}"),
    )
    .success();
    String::from_utf8(contents(folder, "modules.index")).unwrap()
}

#[test]
fn a_module_goes_in_unpacked_with_its_dependencies_and_firmware() {
    let folder = kernel();
    let expected = [
        "bus.ko\tbus",
        "bus.ko disk-core.ko disk.ko\tdisk\tpci:v01d[0-3]*\tblock_major_8",
        "bus.ko disk-core.ko\tdisk_core",
    ];
    for name in [
        "disk",
        "block-major-8",
        "drivers/ata",
        "kernel/drivers/ata/",
        "disk.ko",
    ] {
        assert_lines(&pack_modules(&folder, name), &expected);
    }
    assert_eq!(
        contents(&folder, "modules/disk.ko"),
        module(Architecture::X86_64, DISK)
    );
    assert_eq!(contents(&folder, "lib/firmware/bus.bin"), b"microcode");
}

#[test]
fn soft_dependencies_are_found_by_alias_with_or_without_depmods_table() {
    let folder = kernel();
    let expected = [
        "atari.ko\tatari",
        "fast-sum.ko\tfast_sum\tsum",
        "fast-sum.ko slow-sum.ko tree.ko leaf.ko\tleaf",
        "slow-sum.ko\tslow_sum\tsum",
        "fast-sum.ko slow-sum.ko tree.ko leaf.ko\ttree\tfs_tree\tfs_auto",
    ];
    assert_lines(&pack_modules(&folder, "fs-tree"), &expected);
    let table = "# Aliases\nalias sum fast_sum\nalias sum slow_sum\nalias fs-tree tree\n";
    folder.write("lib/modules/6/modules.alias", table);
    assert_lines(&pack_modules(&folder, "fs-tree"), &expected);
}

#[test]
fn what_is_built_in_needs_nothing_and_an_update_wins() {
    let index = pack_modules(&kernel(), "nvme_core,drivers/nvme,fs-ext4,patched");
    assert_eq!(index, "patched.ko\tpatched\tnew\n");
}

#[test]
fn an_added_module_is_indexed_as_it_is_and_brings_its_dependencies() {
    let folder = kernel();
    let added = "--add lib/modules/6/kernel/drivers/ata/disk-core.ko.zst:/modules/";
    let index = pack_modules(&folder, &format!("disk_core {added}"));
    assert_lines(
        &index,
        &["bus.ko\tbus", "bus.ko disk-core.ko.zst\tdisk_core"],
    );
    let said = pack(&folder, added).failure();
    assert!(
        said.contains("module disk_core: it needs bus; add that too"),
        "{said}"
    );
}

#[test]
fn a_module_that_could_not_load_is_refused() {
    let folder = kernel();
    folder.write("lib/modules/6/arm.ko", module(Architecture::Aarch64, ""));
    let from = "--modules-from lib/modules/6 --module";
    let refuses = |options: &str, reason| {
        let said = pack(&folder, options).failure();
        assert!(said.contains(reason), "{options}: {said}");
    };
    refuses(
        &format!("{from} dsk"),
        "module dsk: lib/modules/6 has no such module or folder",
    );
    refuses(
        &format!("{from} drivers/at"),
        "has no such module or folder",
    );
    refuses(
        &format!("{from} orphan"),
        "module orphan: it needs lost, which is not in lib/modules/6",
    );
    refuses(
        &format!("{from} arm"),
        "module arm: it was built for another machine",
    );
    refuses(
        "--modules-from lib/modules",
        "it is not a kernel's folder of modules",
    );
    refuses("--module disk", "--modules-from");
    folder.write("lib/modules/6/text.ko", "no module");
    refuses(
        &format!("{from} text"),
        "text.ko: it is not a kernel module",
    );
    for name in ["cut.ko.xz", "torn.ko.zst", "worn.ko.gz"] {
        let whole = Compression::of(name)
            .unwrap()
            .compress(module(Architecture::X86_64, DISK));
        folder.write(&format!("lib/modules/6/{name}"), &whole.unwrap()[..100]);
        refuses(&format!("{from} {name}"), name);
    }
}

#[test]
#[ignore = "needs kmod and .ci/debian-root"]
fn debians_modules_bring_what_modprobe_would_load() {
    let root = cached("vox-debian/root", ".ci/debian-root");
    let modules = entry_of(&root.join("lib/modules"), "");
    let folder = kernel();
    for name in [
        "virtio_scsi",
        "xfs",
        "vfat",
        "nvme-rdma",
        "dm-crypt",
        "hv_storvsc",
    ] {
        pack(
            &folder,
            &format!("--modules-from {} --module {name}", modules.display()),
        )
        .success();
        let modprobe = folder
            .tool("/sbin/modprobe")
            .args(["--show-depends", name, "-d"]);
        let modprobe = modprobe
            .arg(&root)
            .arg("-S")
            .arg(modules.file_name().unwrap());
        let printed = modprobe.run().success();
        let loaded = printed.lines().filter(|line| line.starts_with("insmod"));
        let mut expected: Vec<_> = loaded
            .filter_map(|it| it.trim().rsplit('/').next())
            .collect();
        expected.sort();
        expected.dedup();
        let mut packed = names(&folder);
        packed.retain(|name| name.ends_with(".ko"));
        assert_eq!(packed.join(" ").replace("modules/", ""), expected.join(" "));
    }
}

/// `app/bin/tool` needs `libfirst` beside it by `$ORIGIN`, which needs `libsecond` and the C library.
const PROGRAM: &str = r#"mkdir -p app/bin app/lib
    echo 'int second(void) { return 40; }' | $CC -xc -shared -fPIC - -o app/lib/libsecond.so
    echo 'int second(void); int first(void) { return second() + 2; }' |
        $CC -xc -shared -fPIC - -o app/lib/libfirst.so -Lapp/lib -lsecond
    echo 'int first(void), printf(const char *, ...); int main() { printf("%d", first()); }' |
        $CC -xc - -o app/bin/tool -Lapp/lib -lfirst -Wl,--disable-new-dtags,-rpath,'$ORIGIN/../lib'"#;

fn program(compiler: &str) -> Folder {
    let folder = Folder::new();
    folder.write("init.vox", "Print \"booted\".");
    let shell = folder.tool("sh").args(["-ec", PROGRAM]);
    shell.env("CC", compiler).run().success();
    folder
}

#[test]
#[ignore = "needs gcc and cpio"]
fn a_program_runs_from_the_archive_alone() {
    let folder = program("gcc");
    let layout = "mkdir -p merged/usr/lib; ln -s usr/lib merged/lib; ln -s /usr/lib merged/lib64";
    folder.shell(layout).run().success();
    let script = "rm -rf out; mkdir out; cd out; cpio -i --quiet -f 'dev/*' < ../init.cpio
        unshare --map-root-user --mount --pid --fork --mount-proc=/proc --root=. /opt/bin/tool";
    for more in ["", " --add merged:/"] {
        pack(
            &folder,
            &format!("--add app/bin/tool:/opt/bin/ --add merged/usr/lib:/proc{more}"),
        )
        .success();
        assert_eq!(folder.shell(script).run().success(), "42");
    }
    assert!(names(&folder).contains(&"opt/lib/libsecond.so".to_owned()));

    std::fs::remove_file(folder.path("app/lib/libsecond.so")).unwrap();
    let said = pack(&folder, "--add app/bin/tool:/").failure();
    assert!(
        said.contains("tool: it needs libsecond.so, which is not under /;"),
        "{said}"
    );
}

#[test]
#[ignore = "needs gcc and ldconfig"]
fn a_sysroot_has_its_own_links_and_its_own_cache() {
    let folder = program("gcc");
    let script = "mkdir -p root/etc root/opt root/lib64 root/lib root/bin
        mv app/lib/* root/opt; mv app/bin/tool root/opt; ln -s /opt/tool root/bin/tool
        cp /lib64/ld-linux-x86-64.so.2 root/opt/loader; ln -s /opt/loader root/lib64/ld-linux-x86-64.so.2
        cp $(gcc -print-file-name=libc.so.6) root/lib
        echo /opt > root/etc/ld.so.conf; unshare --map-root-user /sbin/ldconfig -X -r root";
    folder.tool("sh").args(["-ec", script]).run().success();
    pack(&folder, "--sysroot root --add root/bin/tool:/sbin/").success();
    let mut files = members(&folder.read("init.cpio"));
    files.retain(|member| !member.contents.is_empty());
    let files: Vec<_> = files.iter().map(|member| &member.name).collect();
    let expected = [
        "etc/ld.so.cache",
        "init",
        "lib/libc.so.6",
        "lib64/ld-linux-x86-64.so.2",
        "opt/libfirst.so",
        "opt/libsecond.so",
        "sbin/tool",
    ];
    assert_eq!(files, expected);
}

#[test]
#[ignore = "needs aarch64-linux-gnu-gcc"]
fn another_machines_program_is_packed_from_its_own_root() {
    let folder = program("aarch64-linux-gnu-gcc");
    let said = pack(&folder, "--add app/bin/tool:/bin/").failure();
    assert!(
        said.contains("tool: it was built for another machine than --target"),
        "{said}"
    );
    let options = "--add app/bin/tool:/bin/ --target aarch64 --sysroot /usr/aarch64-linux-gnu";
    pack(&folder, options).success();
    let expected = "bin bin/tool dev dev/console init lib lib/ld-linux-aarch64.so.1 lib/libc.so.6 \
        lib/libfirst.so lib/libsecond.so";
    assert_eq!(names(&folder).join(" "), expected);
}
