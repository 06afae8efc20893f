//! Why a command stopped.

use std::io;

#[derive(Debug)]
pub enum Failure {
    /// The user has already been told.
    Reported,
    /// One line about something outside the program's text, such as a file that cannot be written.
    Because(String),
}

pub trait Context<T> {
    /// Fails with "`attempt`: the system's reason".
    fn context(self, attempt: impl FnOnce() -> String) -> Result<T, Failure>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, attempt: impl FnOnce() -> String) -> Result<T, Failure> {
        self.map_err(|error| Failure::Because(format!("{}: {}", attempt(), in_words(&error))))
    }
}

/// An error's own words, without the number and path that libraries put after them.
pub fn in_words(error: &io::Error) -> String {
    let mut text = error.to_string();
    text.truncate(text.find(" (os error").unwrap_or(text.len()));
    text
}
