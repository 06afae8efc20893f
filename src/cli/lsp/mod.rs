//! `vox lsp`: carries messages between an editor and the server.
//!
//! One thread reads, answers and writes. So each block of memory is freed by the thread that made it, which
//! is what lets the allocator use it again.

mod guard;
mod host;

use std::fs::File;
use std::io::{self, BufReader, BufWriter};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lsp_server::{ErrorCode, Message, RequestId, Response};
use rustix::io::ioctl_fionread;
use vox::compile::Options;
use vox::lsp::{self, Server, Session, Stage, transport};

use super::arguments::Lsp;
use super::failure::{Context, Failure};
use host::Filesystem;

/// What outlasts a server that panics. It is never locked while one is at work.
struct Connection {
    input: BufReader<File>,
    output: BufWriter<File>,
    /// As it was before the work in hand.
    session: Session,
    /// The request that is being answered.
    unanswered: Option<RequestId>,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Connection>>);

pub fn serve(arguments: &Lsp) -> Result<(), Failure> {
    let stage = serve_until_exit(arguments.rules.options());
    match stage.context(|| "cannot talk to the editor".into())? {
        Stage::Exited {
            was_shut_down: false,
        } => Err(Failure::Because("`exit` came before `shutdown`".into())),
        _ => Ok(()),
    }
}

/// A fault of the compiler's costs one answer, and then a new server takes over.
fn serve_until_exit(options: Options) -> io::Result<Stage> {
    let shared = Shared(Arc::new(Mutex::new(Connection {
        input: BufReader::new(io::stdin().as_fd().try_clone_to_owned()?.into()),
        output: BufWriter::new(io::stdout().as_fd().try_clone_to_owned()?.into()),
        session: Session::default(),
        unanswered: None,
    })));
    loop {
        let (connection, options) = (shared.clone(), options.clone());
        let why = match guard::run(move || connection.converse(options))? {
            Ok(ended) => return ended,
            Err(fault) => format!("internal compiler error: {fault}"),
        };
        let unanswered = shared.lock().unanswered.take();
        shared.send(vec![match unanswered {
            Some(id) => Response::new_err(id, ErrorCode::InternalError as i32, why).into(),
            None => lsp::show_error(why),
        }])?;
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn converse(&self, options: Options) -> io::Result<Stage> {
        let (host, session) = (Filesystem::new(), self.lock().session.clone());
        let mut server = Server::new(&host, options, session);
        while !matches!(server.stage(), Stage::Exited { .. })
            && let Some(message) = self.read()?
        {
            let is_edit = lsp::is_edit(&message);
            self.send(server.receive(message))?;
            self.save(&server);
            if !(is_edit && self.has_input()) {
                self.send(server.publish())?;
                self.save(&server);
            }
        }
        Ok(server.stage())
    }

    fn read(&self) -> io::Result<Option<Message>> {
        let connection = &mut *self.lock();
        let message = transport::read(&mut connection.input, &mut connection.output)?;
        if let Some(Message::Request(request)) = &message {
            connection.unanswered = Some(request.id.clone());
        }
        Ok(message)
    }

    fn has_input(&self) -> bool {
        let input = &self.lock().input;
        !input.buffer().is_empty() || ioctl_fionread(input.get_ref()).is_ok_and(|count| count > 0)
    }

    fn send(&self, messages: Vec<Message>) -> io::Result<()> {
        let output = &mut self.lock().output;
        messages
            .iter()
            .try_for_each(|message| message.write(output))
    }

    fn save(&self, server: &Server) {
        let mut connection = self.lock();
        (connection.session, connection.unanswered) = (server.session().clone(), None);
    }
}
