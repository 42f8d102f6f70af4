//! Work that is done in order, off the frame's thread.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, SendError, Sender, TryRecvError, channel};
use std::thread::JoinHandle;

type Job = Box<dyn FnOnce() + Send>;

/// Runs jobs one after another, and gives their outcomes in the same order. Dropping it waits for
/// them all.
pub(super) struct Writer<T> {
    /// Started for the first job.
    thread: Option<(Sender<Job>, JoinHandle<()>)>,
    outcomes: VecDeque<Receiver<T>>,
}

impl<T: Send + 'static> Writer<T> {
    pub fn new() -> Self {
        Self { thread: None, outcomes: VecDeque::new() }
    }

    /// Queues a job, which must not panic. Where there are no threads it runs at once.
    pub fn start(&mut self, work: impl FnOnce() -> T + Send + 'static) {
        let (done, outcome) = channel();
        self.outcomes.push_back(outcome);
        let job: Job = Box::new(move || drop(done.send(work())));
        if self.thread.is_none() {
            let (jobs, queue) = channel::<Job>();
            let thread = std::thread::Builder::new().name("playhouse saves".to_owned());
            let thread = thread.spawn(move || queue.into_iter().for_each(|job| job()));
            self.thread = thread.ok().map(|thread| (jobs, thread));
        }
        match &self.thread {
            Some((jobs, _)) => jobs.send(job).unwrap_or_else(|SendError(job)| job()),
            None => job(),
        }
    }

    /// The oldest outcome that has not been taken, if its job has ended.
    pub fn finished(&mut self) -> Option<T> {
        let outcome = self.outcomes.front()?.try_recv();
        if !matches!(outcome, Err(TryRecvError::Empty)) {
            self.outcomes.pop_front();
        }
        outcome.ok()
    }

    /// The oldest outcome that has not been taken, once its job has ended.
    pub fn wait(&mut self) -> Option<T> {
        self.outcomes.pop_front()?.recv().ok()
    }
}

impl<T> Drop for Writer<T> {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            // A job that panicked has said so on standard error.
            let _ = thread.join();
        }
    }
}
