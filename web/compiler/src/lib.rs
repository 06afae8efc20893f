//! The compiler as a WebAssembly module. The page calls [`answer`], which fetches one request in JSON
//! and replies in JSON, through the functions that it imports. `src/compiler/instance.ts` is the
//! other side.

#![deny(unsafe_code)]

mod answers;
mod report;

use std::cell::RefCell;
use std::panic;

use answers::Session;

// A function of the page's is foreign. Those marked safe only read the bytes that they are shown.
#[allow(unsafe_code)]
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Writes as many bytes as [`answer`] was told of.
    fn read_request(to: *mut u8);
    safe fn reply(json: *const u8, length: usize);
    /// Adds these bytes to the last reply, as its `product`.
    safe fn attach_product(bytes: *const u8, length: usize);
    /// Throws, and so does not return.
    safe fn panicked(message: *const u8, length: usize);
}

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

// The page finds it by its name, which nothing else in the module has.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
pub extern "C" fn answer(length: usize) {
    panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
    let mut request = vec![0; length];
    // SAFETY: the page writes `length` bytes.
    unsafe { read_request(request.as_mut_ptr()) };
    let request = serde_json::from_slice(&request).expect("the page's request is well formed");
    let (json, product) = SESSION.with_borrow_mut(|session| session.answer(request));
    let json = json.to_string();
    reply(json.as_ptr(), json.len());
    if let Some(product) = product {
        attach_product(product.as_ptr(), product.len());
    }
}
