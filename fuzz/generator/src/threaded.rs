//! Random programs that hand random values between threads, in every way that there is.
//!
//! Each part of a program waits for its threads before it prints, so the output does not depend on how
//! they are scheduled. Values share texts and lists with each other and with what the sender keeps.

use std::fmt::Write;

use crate::random::Random;

/// A value as it is written, and as it prints inside a collection.
#[derive(Clone)]
struct Item {
    source: String,
    printed: String,
}

#[derive(Clone, Copy)]
enum Shape {
    Number,
    Text,
    List,
    Map,
    Thing,
    Any,
}

const PRELUDE: &str = "A thing called crate has a text called label, a list called parts, a value called extra.\n\n\
    a number called one is arguments's count.\n\
    a text called word is \"word {one}\".\n\
    a list called row is [word, \"in a row {one}\"].\n\n";

struct Writer {
    random: Random,
    source: String,
    output: String,
}

/// A program's source, and its output.
pub fn program(seed: u64) -> (String, String) {
    let mut writer = Writer {
        random: Random::new(seed),
        source: PRELUDE.into(),
        output: String::new(),
    };
    let parts = [
        Writer::round_trip,
        Writer::relay,
        Writer::pool,
        Writer::parallel,
        Writer::shared,
        Writer::failure,
    ];
    for id in 0..writer.random.between(2, 6) {
        writer.random.pick(&parts)(&mut writer, id);
    }
    writer.add(
        "Print [word, row].\n",
        "[\"word 1\", [\"word 1\", \"in a row 1\"]]",
    );
    (writer.source, writer.output)
}

fn list_of<'a>(items: impl IntoIterator<Item = &'a Item>) -> Item {
    let (source, printed): (Vec<_>, Vec<_>) = items
        .into_iter()
        .map(|it| (&*it.source, &*it.printed))
        .unzip();
    Item {
        source: format!("[{}]", source.join(", ")),
        printed: format!("[{}]", printed.join(", ")),
    }
}

impl Writer {
    fn add(&mut self, source: &str, line: &str) {
        self.source += source;
        _ = writeln!(self.output, "{line}");
    }

    fn item(&mut self, shape: Shape, depth: u32) -> Item {
        let item = |source: &str, printed: &str| Item {
            source: source.into(),
            printed: printed.into(),
        };
        match shape {
            Shape::Any => {
                let shapes = [Shape::Number, Shape::Text, Shape::List, Shape::Map];
                let shape = self.random.pick(&shapes[..if depth == 0 { 2 } else { 4 }]);
                self.item(shape, depth.saturating_sub(1))
            }
            Shape::Number => {
                let number = self.random.below(1 << 40).to_string();
                item(&number, &number)
            }
            Shape::Text if self.random.percent(25) => item("word", "\"word 1\""),
            Shape::Text if self.random.percent(25) => item("\"constant\"", "\"constant\""),
            Shape::Text => {
                let padding = "x".repeat(self.random.pick(&[0, 3, 20, 200]));
                item(&format!("\"{padding}{{one}}\""), &format!("\"{padding}1\""))
            }
            Shape::List if self.random.percent(20) => item("row", "[\"word 1\", \"in a row 1\"]"),
            Shape::List => {
                let count = self.random.below(4);
                list_of(&Vec::from_iter(
                    (0..count).map(|_| self.item(Shape::Any, depth)),
                ))
            }
            Shape::Map => {
                let entry = |key| {
                    let Item { source, printed } = self.item(Shape::Any, depth);
                    (
                        format!("\"{key}\": {source}"),
                        format!("\"{key}\": {printed}"),
                    )
                };
                let (source, printed): (Vec<_>, Vec<_>) =
                    ["k", "a key that is long"].map(entry).into_iter().unzip();
                item(
                    &format!("{{{}}}", source.join(", ")),
                    &format!("{{{}}}", printed.join(", ")),
                )
            }
            Shape::Thing => {
                let [label, parts, extra] =
                    [Shape::Text, Shape::List, Shape::Any].map(|it| self.item(it, depth));
                item(
                    &format!(
                        "{{a crate with label {} and parts {} and extra {}}}",
                        label.source, parts.source, extra.source
                    ),
                    &format!(
                        "{{label: {}, parts: {}, extra: {}}}",
                        label.printed, parts.printed, extra.printed
                    ),
                )
            }
        }
    }

    /// At least one, all of which can lie in one list.
    fn items(&mut self) -> Vec<Item> {
        let shape = self.random.pick(&[
            Shape::Number,
            Shape::Text,
            Shape::List,
            Shape::Map,
            Shape::Thing,
            Shape::Any,
        ]);
        let count = self.random.pick(&[1, 2, 5, 20]);
        (0..count).map(|_| self.item(shape, 2)).collect()
    }

    /// Declares a list called `items{id}`.
    fn declare(&mut self, id: i64) -> Vec<Item> {
        let items = self.items();
        _ = writeln!(
            self.source,
            "a list called items{id} is {}.",
            list_of(&items).source
        );
        items
    }

    /// Half the time the sender goes on using what it sent, which must then have been copied.
    fn perhaps_keep(&mut self, id: i64, items: &[Item]) {
        if self.random.percent(50) {
            self.add(&format!("Print items{id}.\n"), &list_of(items).printed);
        }
    }

    fn round_trip(&mut self, id: i64) {
        let items = self.declare(id);
        let depth = self.random.below(3);
        let source = format!(
            "\nTo grow{id} with a list called given and a number called depth.\n    \
                 Append element 1 of given to given.\n    \
                 If depth is 0 then, Return a list, given.\n    \
                 Start a thread called inner running grow{id} of given and {{depth subtract 1}}.\n    \
                 Return a list, inner's result.\n\n\
             Start a thread called worker{id} running grow{id} of items{id} and {depth}.\n\
             Print worker{id}'s result.\n"
        );
        let added = std::iter::repeat_n(&items[0], depth + 1);
        self.add(&source, &list_of(items.iter().chain(added)).printed);
        self.perhaps_keep(id, &items);
    }

    /// Through two channels and two threads. The last one leaves some unreceived.
    fn relay(&mut self, id: i64) {
        let (shape, plural) = self.random.pick(&[
            (Shape::Number, "numbers"),
            (Shape::Text, "texts"),
            (Shape::Thing, "crates"),
            (Shape::Any, "values"),
        ]);
        let items = Vec::from_iter((0..self.random.between(1, 12)).map(|_| self.item(shape, 2)));
        let (list, room) = (list_of(&items), self.random.pick(&[1, 2, 64]));
        let source = format!(
            "a channel of {plural} called near{id} with room for {room}.\n\
             a channel of {plural} called far{id} with room for 64.\n\n\
             To feed{id} with a list called given and a channel of {plural} called out.\n    \
                 For each item in given, send item to out.\n    Close out.\n\n\
             To relay{id}.\n    For each item in near{id}, send item to far{id}.\n    Close far{id}.\n\n\
             Start a thread running feed{id} of {} and near{id}.\n\
             Start a thread running relay{id}.\n\
             a list called got{id} is [].\n\
             For each arrival{id} in far{id},\n    \
                 Append arrival{id} to got{id},\n    If got{id}'s length is 8 then, break..\n\
             Print got{id}.\n",
            list.source
        );
        self.add(&source, &list_of(items.iter().take(8)).printed);
    }

    /// Several senders and several receivers on one channel.
    fn pool(&mut self, id: i64) {
        let [senders, receivers, room] = [(); 3].map(|()| self.random.between(1, 4));
        let count = self.random.pick(&[0, 1, 30, 300]);
        let source = format!(
            "a channel of texts called jobs{id} with room for {room}.\n\n\
             To produce{id}.\n    For each n from 1 to {count}, send \"{{n}}\" to jobs{id}.\n\n\
             To consume{id} with a channel of texts called jobs.\n    a number called sum is 0.\n    \
                 For each job in jobs, set sum to sum add {{job as a number}}.\n    Return a number, sum.\n\n\
             a list called senders{id} is [].\na list called receivers{id} is [].\n\
             Repeat {senders} times, start a thread called sender{id} running produce{id}, append sender{id} to senders{id}.\n\
             Repeat {receivers} times, start a thread called receiver{id} running consume{id} of jobs{id}, append receiver{id} to receivers{id}.\n\
             For each done{id} in senders{id}, wait until done{id} has finished.\n\
             Close jobs{id}.\na number called total{id} is 0.\n\
             For each drained{id} in receivers{id}, set total{id} to total{id} add drained{id}'s result.\n\
             Print total{id}.\n"
        );
        self.add(&source, &(senders * count * (count + 1) / 2).to_string());
    }

    fn parallel(&mut self, id: i64) {
        let items = self.declare(id);
        let captured = self.item(Shape::Map, 2);
        let source = format!(
            "a map called captured{id} is {}.\na list called same{id} is [].\na list called copies{id} is [].\n\
             For each item in items{id} in parallel,\n    \
                 Append item to same{id},\n    Append captured{id} to copies{id}.\n\
             Print same{id}.\n",
            captured.source
        );
        self.add(&source, &list_of(&items).printed);
        self.add(
            &format!("Print copies{id}.\n"),
            &list_of(items.iter().map(|_| &captured)).printed,
        );
        self.perhaps_keep(id, &items);
    }

    /// Threads read a top-level list at once, and change their copies of it.
    fn shared(&mut self, id: i64) {
        let items = self.declare(id);
        let source = format!(
            "\nTo extend{id}.\n    a list called mine is [].\n    \
                 For each item in items{id}, append item to mine.\n    \
                 a list called outer is [items{id}].\n    \
                 Append element 1 of mine to element 1 of outer.\n    Return a list, element 1 of outer.\n\n\
             Start a thread called left{id} running extend{id}.\n\
             Start a thread called right{id} running extend{id}.\n\
             Print [extend{id}, left{id}'s result, right{id}'s result].\n"
        );
        let extended = list_of(items.iter().chain(&items[..1]));
        self.add(&source, &list_of([&extended; 3]).printed);
        self.perhaps_keep(id, &items);
    }

    fn failure(&mut self, id: i64) {
        let (count, bad) = (self.random.between(40, 400), self.random.between(1, 40));
        let source = format!(
            "\nTo check{id} with a text called name.\n    a list called kept is [].\n    \
                 For each n from 1 to {count} in parallel,\n        \
                     If n is at least {bad} then, fail with \"{{name}} at {{n}}\".\n        \
                     Append \"{{n}}\" to kept.\n    \
                 On error fail with \"{{the error's reason}} after {{kept's length}}\".\n\n\
             Start a thread called checker{id} running check{id} of word.\n\
             Wait until checker{id} has finished.\nOn error print the error's reason.\n"
        );
        self.add(&source, &format!("word 1 at {bad} after {}", bad - 1));
    }
}
