//! Carries news from the watcher's thread to the game's.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::News;

pub(super) struct Mailbox<S> {
    /// Only a hint of whether to take the lock, which does the ordering.
    has_news: AtomicBool,
    /// For each file, at most a behaviour and a later refusal, however long the game does not look.
    queue: Mutex<VecDeque<News<S>>>,
}

impl<S> Default for Mailbox<S> {
    fn default() -> Self {
        Mailbox { has_news: AtomicBool::new(false), queue: Mutex::default() }
    }
}

impl<S> Mailbox<S> {
    pub fn post(&self, news: News<S>) {
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        queue.retain(|earlier| earlier.index != news.index || earlier.behaviour.is_ok() && news.behaviour.is_err());
        queue.push_back(news);
        self.has_news.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn take(&self) -> Option<News<S>> {
        if self.has_news.load(Ordering::Relaxed) { self.take_oldest() } else { None }
    }

    #[cold]
    fn take_oldest(&self) -> Option<News<S>> {
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        self.has_news.store(queue.len() > 1, Ordering::Relaxed);
        queue.pop_front()
    }
}
