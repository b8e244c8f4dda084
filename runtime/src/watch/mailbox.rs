//! Carries news from the watcher's thread to the game's.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::News;
use crate::library::lock;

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
        let mut queue = lock(&self.queue);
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
        let mut queue = lock(&self.queue);
        self.has_news.store(queue.len() > 1, Ordering::Relaxed);
        queue.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use std::string::ToString;
    use std::vec::Vec;

    use super::*;
    use crate::format::{Magic, Section, Summary, Target, Writer};
    use crate::watch::{Reason, Refusal};
    use crate::{Behaviour, dynamic};

    fn behaviour() -> Behaviour<dynamic::Schema> {
        let mut blob = Writer::default();
        blob.push(
            Section::Summary,
            Summary {
                own_bytes: 0,
                registers: 0,
                tick: Target::SUCCESS,
                quiet_tick: Target::SUCCESS,
                other_phases: Target::SUCCESS,
            },
        );
        let blob = blob.finish(Magic::Blob);
        Behaviour::load(dynamic::Schema::of_blob(&blob).unwrap(), &blob).unwrap()
    }

    #[test]
    fn a_late_reader_gets_the_last_good_save_of_each_file_and_any_refusal_since() {
        let mailbox = Mailbox::default();
        let saves = [(0, true), (1, false), (0, false), (0, true), (0, false), (1, true), (0, false)];
        for (number, (index, is_good)) in saves.into_iter().enumerate() {
            let refusal = Refusal { path: "".into(), reason: Reason::NotABehaviour };
            mailbox.post(News {
                index,
                path: number.to_string().into(),
                behaviour: is_good.then(behaviour).ok_or(refusal),
            });
        }
        let waiting: Vec<_> =
            std::iter::from_fn(|| mailbox.take()).map(|news| news.path.display().to_string()).collect();
        assert_eq!(waiting, ["3", "5", "6"]);
    }
}
