//! The compiler's own allocator.
//!
//! A compile makes many small, short-lived allocations and is over in milliseconds, so its costs are
//! `malloc` itself and the first touch of each page. Here a block is popped from the free list of its
//! size class, or else cut from a chunk that the kernel is asked to back with one huge page.
//!
//! Invariants: a block of a class has that class's size and is aligned to [`GRAIN`]; a free block's
//! first word is the next of its list; chunks are never unmapped. Each thread has its own lists, so
//! nothing is locked, and a block freed on another thread simply joins that thread's list.

#![allow(
    unsafe_code,
    reason = "`GlobalAlloc` is an unsafe trait over raw memory"
)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Write};
use std::process;
use std::ptr::{self, null_mut};

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous};

const GRAIN: usize = 16;
/// Anything larger is the system's, which can grow it in place and give it back.
const LARGEST: usize = 128 << 10;
/// One huge page.
const CHUNK: usize = 2 << 20;
/// Enough to start another thread, which should not wait while a huge page is cleared.
const FIRST_CHUNK: usize = 4 << 10;
const CLASSES: usize = class_of(LARGEST).0 + 1;

pub struct Allocator;

struct Heap {
    free: [Cell<*mut u8>; CLASSES],
    /// The start and the length of what is left of the newest chunk.
    rest: Cell<(*mut u8, usize)>,
}

thread_local! {
    static HEAP: Heap = const {
        Heap {
            free: [const { Cell::new(null_mut()) }; CLASSES],
            rest: Cell::new((null_mut(), 0)),
        }
    };
}

/// The index and size of the smallest class that holds `size` bytes, which is not 0. Classes are
/// [`GRAIN`] apart up to 128 bytes, and four to each doubling from there.
const fn class_of(size: usize) -> (usize, usize) {
    let last = size - 1;
    let step_bits = (last | (4 * GRAIN)).ilog2() - 2;
    let steps = last >> step_bits;
    let doublings = (step_bits - GRAIN.ilog2()) as usize;
    (4 * doublings + steps, (steps + 1) << step_bits)
}

fn class_for(layout: Layout) -> Option<(usize, usize)> {
    (layout.size() <= LARGEST && layout.align() <= GRAIN).then(|| class_of(layout.size()))
}

impl Heap {
    fn cut(&self, size: usize) -> *mut u8 {
        let (mut start, mut length) = self.rest.get();
        if length < size {
            let is_first = start.is_null() && size <= FIRST_CHUNK;
            length = if is_first { FIRST_CHUNK } else { CHUNK };
            start = new_chunk(length);
        }
        self.rest.set((start.wrapping_add(size), length - size));
        start
    }
}

#[cold]
fn new_chunk(length: usize) -> *mut u8 {
    let access = ProtFlags::READ | ProtFlags::WRITE;
    // SAFETY: a mapping at no fixed address disturbs nothing. The advice changes no contents, so it
    // does not matter if the kernel declines it.
    unsafe {
        let Ok(chunk) = mmap_anonymous(null_mut(), length, access, MapFlags::PRIVATE) else {
            out_of_memory();
        };
        let _ = madvise(chunk, length, Advice::LinuxHugepage);
        chunk.cast()
    }
}

fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        out_of_memory();
    }
    block
}

/// Rust's own answer would be to abort with a signal.
#[cold]
fn out_of_memory() -> ! {
    let _ = io::stderr().write_all(b"error: the compiler ran out of memory\n");
    process::exit(1)
}

// SAFETY: by the invariants above, a block is large and aligned enough for every layout of its
// class, and is on a free list only between a `dealloc` and the next `alloc`. A layout decides
// alone whether its block is ours or the system's.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some((class, size)) = class_for(layout) else {
            return granted(unsafe { System.alloc(layout) });
        };
        HEAP.with(|heap| {
            let block = heap.free[class].get();
            if block.is_null() {
                return heap.cut(size);
            }
            heap.free[class].set(unsafe { block.cast::<*mut u8>().read() });
            block
        })
    }

    /// A large block comes from the system already zero, and so stays untouched.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if class_for(layout).is_none() {
            return granted(unsafe { System.alloc_zeroed(layout) });
        }
        unsafe {
            let block = self.alloc(layout);
            block.write_bytes(0, layout.size());
            block
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((class, _)) = class_for(layout) else {
            return unsafe { System.dealloc(block, layout) };
        };
        let next = HEAP.with(|heap| heap.free[class].replace(block));
        unsafe { block.cast::<*mut u8>().write(next) };
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        match (class_for(old), class_for(new)) {
            (None, None) => granted(unsafe { System.realloc(block, old, size) }),
            (before, after) if before == after => block,
            _ => unsafe {
                let moved = self.alloc(new);
                ptr::copy_nonoverlapping(block, moved, old.size().min(size));
                self.dealloc(block, old);
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_consecutive_aligned_and_the_smallest_that_fit() {
        let mut expected = (0, GRAIN);
        for size in 1..=LARGEST {
            let (class, room) = class_of(size);
            if size > expected.1 {
                expected = (expected.0 + 1, room);
            }
            assert_eq!((class, room), expected);
            assert!(room >= size && room % GRAIN == 0 && room <= size + size / 4 + GRAIN);
        }
    }

    #[test]
    fn contents_survive_growth_and_shrinking_through_every_class() {
        let mut lists = [Vec::new(), Vec::new()];
        for n in 0..LARGEST as u32 {
            lists[n as usize % 2].push(n);
        }
        for (parity, mut list) in (0..).zip(lists) {
            while !list.is_empty() {
                assert!(
                    list.iter()
                        .zip(0..)
                        .all(|(&n, place)| n == 2 * place + parity)
                );
                list.truncate(list.len() * 4 / 5);
                list.shrink_to_fit();
            }
        }
    }
}
