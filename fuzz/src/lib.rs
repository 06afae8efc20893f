//! What the fuzz targets share. They only compile: nothing that a fuzzer writes is ever run.

use std::path::Path;
use std::{io, thread};

use vox::compile::{Compilation, Options, Product, STACK_BYTES, compile};
use vox::source::{Loaded, Loader};

/// Files by name, in whatever folder they are asked for. The first is the one to compile.
pub struct Files<'a>(pub &'a [(&'a str, &'a [u8])]);

impl Loader for Files<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let found = self.0.iter().find(|(name, _)| path.ends_with(name));
        let (name, bytes) = found.ok_or(io::ErrorKind::NotFound)?;
        Ok(Loaded {
            identity: name.into(),
            bytes: bytes.to_vec(),
        })
    }
}

impl Files<'_> {
    /// Panics unless the compiler gives either its products, or errors that each have a place.
    pub fn compile(&self, options: &Options, products: &[Product]) -> Option<Vec<Vec<u8>>> {
        let options = Options {
            verify: true,
            ..options.clone()
        };
        let Compilation {
            sources,
            diagnostics,
            outputs,
            ..
        } = compile(Path::new(self.0[0].0), self, &options, products);
        for diagnostic in &diagnostics {
            // A fault that the verifier finds lies in no file.
            for label in diagnostic.related.iter().chain([&diagnostic.primary]) {
                let file = sources.file(label.span);
                let text = file.and_then(|file| file.text.get(file.range(label.span)));
                assert!(text.is_some(), "no place in the source for {diagnostic:?}");
            }
        }
        assert_eq!(
            outputs.is_none(),
            diagnostics.iter().any(|diagnostic| diagnostic.is_error())
        );
        outputs
    }
}

/// Does `work` on the stack that the compiler asks for.
pub fn on_a_deep_stack(work: impl FnOnce() + Send) {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, work).expect("a thread");
    });
}
