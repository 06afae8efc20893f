//! The compiler's own allocator.
//!
//! A compile makes many small, short-lived allocations and is over in milliseconds, so its costs are
//! `malloc` itself and the first touch of each page. Here a block is popped from the free list of its
//! size class, or else cut from an arena that the kernel is asked to back with huge pages.
//!
//! The arena has a fixed size, and what does not fit comes from the system and goes back to it. So
//! however long the process lives, and however much it once needed, it holds on to no more than that.
//!
//! Invariants: a block in the arena has its class's size and is aligned to [`GRAIN`]; a free block's
//! first word is the next of its list; each part of the arena is given to one thread, once. Each
//! thread has its own lists, so nothing is locked, and a block freed on another thread joins that
//! thread's list.

#![allow(
    unsafe_code,
    reason = "`GlobalAlloc` is an unsafe trait over raw memory"
)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::io::{self, Write};
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::{env, hint, process};

use rustix::mm::{Advice, madvise};

const GRAIN: usize = 16;
/// Anything larger is the system's, which can grow it in place.
const LARGEST: usize = 256 << 10;
const CLASSES: usize = class_of(LARGEST).0 + 1;
const HUGE_PAGE: usize = 2 << 20;
const ARENA_BYTES: usize = 8 * HUGE_PAGE;
/// A thread takes at least so much of the arena at a time.
const PORTION: usize = 16 << 10;

pub struct Allocator;

/// It has a huge page to spare, for alignment. Only the pages that are touched take memory.
struct Arena(UnsafeCell<[u8; ARENA_BYTES + HUGE_PAGE]>);

// SAFETY: `GIVEN` hands each byte to one thread only.
unsafe impl Sync for Arena {}

static ARENA: Arena = Arena(UnsafeCell::new([0; ARENA_BYTES + HUGE_PAGE]));
static GIVEN: AtomicUsize = AtomicUsize::new(0);
/// Until the arena is open, a request for a part of it is only noted.
static IS_OPEN: AtomicBool = AtomicBool::new(false);
static WAS_ASKED: AtomicBool = AtomicBool::new(false);

/// Opens the arena, if the standard library allocates through us. As a shared object it does not, and
/// would hand our blocks to the system's `free`.
pub fn open_arena() {
    WAS_ASKED.store(false, Relaxed);
    drop(hint::black_box(env::args_os()));
    IS_OPEN.fetch_or(WAS_ASKED.load(Relaxed), Relaxed);
}

struct Heap {
    free: [Cell<*mut u8>; CLASSES],
    /// The start and the length of what is left of the newest portion.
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

/// [`class_of`] the commonest sizes, by the index of their last grain.
static SMALL_CLASSES: [(u8, u16); 256] = {
    let (mut classes, mut grains) = ([(0, 0); 256], 0);
    while grains < classes.len() {
        let (class, size) = class_of((grains + 1) * GRAIN);
        classes[grains] = (class as u8, size as u16);
        grains += 1;
    }
    classes
};

#[inline]
fn small_class(layout: Layout) -> Option<(usize, usize)> {
    let &(class, size) = SMALL_CLASSES.get(layout.size().wrapping_sub(1) / GRAIN)?;
    (layout.align() <= GRAIN).then_some((class.into(), size.into()))
}

#[inline]
fn class_for(layout: Layout) -> Option<(usize, usize)> {
    let is_ours = layout.size() <= LARGEST && layout.align() <= GRAIN;
    small_class(layout).or_else(|| is_ours.then(|| class_of(layout.size())))
}

fn is_in_arena(block: *mut u8) -> bool {
    block.addr().wrapping_sub(ARENA.0.get().addr()) < size_of::<Arena>()
}

impl Heap {
    /// From the free list, or from what is left of the newest portion.
    #[inline]
    fn take(&self, (class, size): (usize, usize)) -> Option<*mut u8> {
        let list = self.free.get(class)?;
        let block = list.get();
        if block.is_null() {
            let (start, length) = self.rest.get();
            self.rest
                .set((start.wrapping_add(size), length.checked_sub(size)?));
            return Some(start);
        }
        // SAFETY: a free block's first word is the next of its list.
        list.set(unsafe { block.cast::<*mut u8>().read() });
        Some(block)
    }

    #[cold]
    fn cut_from_new_portion(&self, size: usize) -> Option<*mut u8> {
        if !IS_OPEN.load(Relaxed) {
            WAS_ASKED.store(true, Relaxed);
            return None;
        }
        let length = size.max(PORTION);
        let grow = |given| Some(given + length).filter(|&end| end <= ARENA_BYTES);
        let offset = GIVEN.fetch_update(Relaxed, Relaxed, grow).ok()?;
        let arena = ARENA.0.get().cast::<u8>();
        let arena = arena.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
        if offset == 0 {
            // SAFETY: the advice changes no contents, so it does not matter if it is declined.
            let _ = unsafe { madvise(arena.cast(), ARENA_BYTES, Advice::LinuxHugepage) };
        }
        let (start, rest) = (arena.wrapping_add(offset), self.rest.get());
        if rest.0.wrapping_add(rest.1) == start {
            self.rest
                .set((rest.0.wrapping_add(size), rest.1 + length - size));
            return Some(rest.0);
        }
        self.rest.set((start.wrapping_add(size), length - size));
        Some(start)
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

#[inline]
fn from_arena(layout: Layout) -> Option<*mut u8> {
    let class = class_for(layout)?;
    HEAP.with(|heap| {
        heap.take(class)
            .or_else(|| heap.cut_from_new_portion(class.1))
    })
}

/// It is kept apart so that the usual case saves no registers. The layout's size must not be 0.
#[inline(never)]
unsafe fn allocate_slowly(layout: Layout) -> *mut u8 {
    from_arena(layout).unwrap_or_else(|| granted(unsafe { System.alloc(layout) }))
}

// SAFETY: by the invariants above, a block is large and aligned enough for every layout of its
// class, and is on a free list only between a `dealloc` and the next `alloc`. Its address says
// whether it is ours or the system's.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let quickly = small_class(layout).and_then(|class| HEAP.with(|heap| heap.take(class)));
        quickly.unwrap_or_else(|| unsafe { allocate_slowly(layout) })
    }

    /// A large block comes from the system already zero, and so stays untouched.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let Some(block) = from_arena(layout) else {
            return granted(unsafe { System.alloc_zeroed(layout) });
        };
        unsafe { block.write_bytes(0, layout.size()) };
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some((class, _)) = class_for(layout).filter(|_| is_in_arena(block)) else {
            return unsafe { System.dealloc(block, layout) };
        };
        let next = HEAP.with(|heap| heap.free[class].replace(block));
        unsafe { block.cast::<*mut u8>().write(next) };
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        if !is_in_arena(block) {
            return granted(unsafe { System.realloc(block, old, size) });
        }
        let new = unsafe { Layout::from_size_align_unchecked(size, old.align()) };
        if class_for(new) == class_for(old) {
            return block;
        }
        unsafe {
            let moved = self.alloc(new);
            ptr::copy_nonoverlapping(block, moved, old.size().min(size));
            self.dealloc(block, old);
            moved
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
            assert_eq!(
                class_for(Layout::array::<u8>(size).unwrap()),
                Some(expected)
            );
            assert!(room >= size && room % GRAIN == 0 && room <= size + size / 4 + GRAIN);
        }
    }

    #[test]
    fn what_the_arena_cannot_hold_is_the_systems() {
        open_arena();
        let fill = |number: usize| vec![number as u8; 1000];
        let mut blocks: Vec<_> = (0..3 * ARENA_BYTES / 1000).map(fill).collect();
        assert!(blocks.iter().enumerate().all(|(n, it)| *it == fill(n)));
        let ours = blocks.iter_mut().map(|block| block.as_mut_ptr());
        let ours = ours.filter(|&block| is_in_arena(block)).count();
        assert!((1..=ARENA_BYTES / 1000).contains(&ours), "{ours}");
    }

    #[test]
    fn contents_survive_growth_and_shrinking_through_every_class() {
        open_arena();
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
