//! What threads, and the worker of `vox repl`, need of a machine.

/// A function with [`Linkage::Assembly`](super::Linkage::Assembly) that each target writes for itself.
/// Its parameters and its result are no wider than an address. The optimiser takes it to read and
/// write everything, so nothing moves across a call to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// Given an address and two numbers below 2^31, replaces the four bytes there by the second if
    /// they hold the first, atomically, and gives what they held. Either way it is a full barrier.
    CompareAndSwap,
    /// Keeps earlier loads before all that follows, and earlier stores before later stores.
    Fence,
    /// Spends a moment of a spin loop.
    Pause,
    /// What the C library tells its threads apart by.
    ThreadPointer,
    /// Given flags, the top of a stack and a function, makes the system call and gives its answer. The
    /// new thread calls the function with that top, which is also the word for `CLONE_CHILD_CLEARTID`.
    Clone,
    /// Given a word and the address of an export, calls that with the word.
    Call,
}

impl Primitive {
    pub const fn label(self) -> &'static str {
        match self {
            Primitive::CompareAndSwap => "compare_and_swap",
            Primitive::Fence => "memory_fence",
            Primitive::Pause => "spin_pause",
            Primitive::ThreadPointer => "thread_pointer",
            Primitive::Clone => "clone_thread",
            Primitive::Call => "call_address",
        }
    }

    pub fn labelled(label: &str) -> Option<Primitive> {
        use Primitive::*;
        let mut all = [CompareAndSwap, Fence, Pause, ThreadPointer, Clone, Call].into_iter();
        all.find(|it| it.label() == label)
    }
}
