//! The three commands that compile: building, `vox run` and `vox check`.

use std::fs;
use std::mem;
use std::path::{self, Path, PathBuf};
use std::slice;
use std::time::Instant;

use vox::abi::Machine;
use vox::compile::{Options, Product};

use super::arguments::{Build, Check, Run};
use super::failure::Failure;
use super::initramfs;
use super::launch::{self, Launch};
use super::loader::FileLoader;
use super::output::{self, Mode, Output, STANDARD_STREAM};
use super::report::Reporter;

/// `first` may have been meant as a command, as in `vox build hello.vox`.
fn several_sources(first: &Path) -> Failure {
    Failure::Because(match first.extension().is_none() && !first.exists() {
        true => format!(
            "{} is neither a file nor a command; `vox SOURCE` builds, and `vox --help` lists the commands",
            first.display()
        ),
        false => "a program has one source, which can `see` others; \
                  with --run, put the program's arguments after --"
            .to_owned(),
    })
}

pub fn build(build: &Build, reporter: &Reporter) -> Result<Option<Launch>, Failure> {
    let source = &build.sources[0];
    if build.sources.len() > 1 && !build.shared {
        return Err(several_sources(source));
    }
    let (products, paths): (Vec<_>, Vec<_>) = plan(build, source)?.into_iter().unzip();
    let started = Instant::now();
    if build.verbose {
        reporter.note(&format!("compiling {}", source.display()));
    }
    let loader = FileLoader::new(&build.sources);
    let object = shared_object_path(build, source);
    let file_name = object.file_name().unwrap_or_default();
    let options = Options {
        shared_object: build
            .shared
            .then(|| file_name.to_string_lossy().into_owned()),
        ..build.code.options()
    };
    if build.run {
        launch::require_host(options.machine, source)?;
    }
    let mut contents = compile(&build.sources, &loader, &options, &products, reporter)?;
    let mut modes: Vec<_> = products.iter().copied().map(mode_of).collect();
    if build.packs() {
        let init = mem::take(&mut contents[0]);
        (contents[0], modes[0]) = initramfs::pack(init, &build.packing, &paths[0])?;
    }

    let mut outputs = Vec::new();
    for ((mode, path), bytes) in modes.into_iter().zip(&paths).zip(&contents) {
        refuse_to_overwrite_a_source(path, &loader)?;
        outputs.push(Output { path, bytes, mode });
    }
    output::write_all(&outputs)?;
    if build.verbose {
        note_outputs(&outputs, started, reporter);
    }
    Ok(build.run.then(|| Launch {
        executable: contents.swap_remove(0),
        name: Path::new(".").join(&paths[0]),
        arguments: build.program_arguments.clone(),
    }))
}

fn note_outputs(outputs: &[Output], started: Instant, reporter: &Reporter) {
    let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
    for Output { path, bytes, .. } in outputs {
        let (path, size) = (path.display(), bytes.len());
        reporter.note(&format!(
            "wrote {path} ({size} bytes, {milliseconds:.1} ms)"
        ));
    }
}

pub fn run(run: &Run, reporter: &Reporter) -> Result<Launch, Failure> {
    let mut words = run.words.iter().cloned();
    let source = PathBuf::from(words.next().unwrap_or_default());
    let loader = FileLoader::new(slice::from_ref(&source));
    let options = run.code.options();
    launch::require_host(options.machine, &source)?;
    let mut contents = compile(
        slice::from_ref(&source),
        &loader,
        &options,
        &[Product::Executable],
        reporter,
    )?;
    Ok(Launch {
        executable: contents.swap_remove(0),
        name: source,
        arguments: words.collect(),
    })
}

pub fn check(check: &Check, reporter: &Reporter) -> Result<(), Failure> {
    let (loader, options) = (FileLoader::new(&check.sources), check.rules.options());
    reporter.try_each(&check.sources, |source| {
        compile(&[source.to_owned()], &loader, &options, &[], reporter).map(drop)
    })
}

/// Reports the diagnostics, and gives the bytes of each product unless one was an error.
fn compile(
    sources: &[PathBuf],
    loader: &FileLoader,
    options: &Options,
    products: &[Product],
    reporter: &Reporter,
) -> Result<Vec<Vec<u8>>, Failure> {
    let compilation = vox::compile::compile_together(sources, loader, options, products);
    reporter.dump(&compilation.dump);
    reporter.diagnostics(&compilation.sources, &compilation.diagnostics);
    compilation.outputs.ok_or(Failure::Reported)
}

/// What to make and where to put it, the main product first.
fn plan(build: &Build, source: &Path) -> Result<Vec<(Product, PathBuf)>, Failure> {
    let product = build.product();
    if build.run && (product != Product::Executable || build.packs()) {
        let why = "--run needs an executable, so it cannot go with --emit";
        return Err(Failure::Because(why.to_owned()));
    }
    if let Some(option) = build.packing.first_option().filter(|_| !build.packs()) {
        return Err(Failure::Because(format!("{option} needs --emit=initramfs")));
    }
    let machine = build.code.options().machine;
    if build.packs() && !machine.is_linux() {
        let why = "a kernel cannot boot WebAssembly, so --emit=initramfs needs another --target";
        return Err(Failure::Because(why.to_owned()));
    }
    let mut usual = default_path(source, product, machine);
    if build.packs() {
        usual.as_mut_os_string().push(".cpio");
    }
    let mut plan = vec![(product, build.output.clone().unwrap_or(usual))];
    if build.shared && product == Product::Executable {
        plan = plan_library(build, source)?;
    }
    if build.keep_asm && product != Product::Assembly {
        let kept = default_path(source, Product::Assembly, machine);
        if path::absolute(&kept).ok() == path::absolute(&plan[0].1).ok() {
            let why = format!("--keep-asm and -o both name {}", kept.display());
            return Err(Failure::Because(why));
        }
        plan.push((Product::Assembly, kept));
    }
    Ok(plan)
}

/// The `.lib`, and any header, go beside the `.so`.
fn plan_library(build: &Build, source: &Path) -> Result<Vec<(Product, PathBuf)>, Failure> {
    let object = shared_object_path(build, source);
    let interface = object.with_extension("lib");
    let header = build.header.then(|| object.with_extension("h"));
    let is_clash = object == interface || header.as_ref() == Some(&object);
    let is_stream = fs::metadata(&object).is_ok_and(|file| !file.is_file() && !file.is_dir());
    if build.packs() || is_stream || object == Path::new(STANDARD_STREAM) || is_clash {
        let why =
            "--shared writes a .so and a .lib beside it, so -o must name a file such as libname.so";
        return Err(Failure::Because(why.to_owned()));
    }
    let mut plan = vec![
        (Product::Executable, object),
        (Product::Interface, interface),
    ];
    plan.extend(header.map(|path| (Product::Header, path)));
    Ok(plan)
}

fn shared_object_path(build: &Build, source: &Path) -> PathBuf {
    let usual = format!(
        "lib{}.so",
        source.file_stem().unwrap_or_default().to_string_lossy()
    );
    let given = build
        .output
        .clone()
        .filter(|_| build.product() == Product::Executable);
    given.unwrap_or(usual.into())
}

fn default_path(source: &Path, product: Product, machine: Machine) -> PathBuf {
    let mut name = source.file_stem().unwrap_or_default().to_owned();
    name.push(match product {
        Product::Executable if machine == Machine::Wasm32 => ".wasm",
        Product::Assembly if machine == Machine::Wasm32 => ".wat",
        Product::Executable => "",
        Product::Interface => ".lib",
        Product::Header => ".h",
        Product::Assembly => ".asm",
        Product::Ir => ".ir",
        Product::SystemCalls => return STANDARD_STREAM.into(),
    });
    name.into()
}

fn mode_of(product: Product) -> Mode {
    match product {
        Product::Executable => Mode::Executable,
        Product::Interface
        | Product::Header
        | Product::Assembly
        | Product::Ir
        | Product::SystemCalls => Mode::Text,
    }
}

/// A `.vox` file is spared even if this program does not read it: `-o` before the wrong name is an
/// easy slip.
fn refuse_to_overwrite_a_source(path: &Path, loader: &FileLoader) -> Result<(), Failure> {
    let named_as_source = path.extension().is_some_and(|extension| extension == "vox");
    let is_source = |file: fs::Metadata| named_as_source || loader.has_read(&file);
    if path != Path::new(STANDARD_STREAM) && fs::metadata(path).is_ok_and(is_source) {
        return Err(Failure::Because(format!(
            "the output would overwrite the source {}; give it another name with -o",
            path.display()
        )));
    }
    Ok(())
}
