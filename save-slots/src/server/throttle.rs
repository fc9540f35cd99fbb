//! Counts wrong passwords, so that guessing is slow.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_secs(60);
/// How many wrong passwords are allowed within the window: for one user from one address, and for either alone. The
/// first is lowest, so that someone else's guesses do not shut a user out.
const MOST_FOR_BOTH: usize = 5;
const MOST_FOR_EITHER: usize = 30;

#[derive(Default)]
pub(super) struct Throttle {
    /// The wrong passwords within the window, the oldest first.
    failures: VecDeque<(Instant, String, IpAddr)>,
}

impl Throttle {
    /// How long this user must wait before trying from this address, if at all.
    pub(super) fn wait(&mut self, user: &str, address: IpAddr, now: Instant) -> Option<Duration> {
        self.failures
            .retain(|(time, ..)| now.duration_since(*time) < WINDOW);
        let limits = [
            (true, true, MOST_FOR_BOTH),
            (true, false, MOST_FOR_EITHER),
            (false, true, MOST_FOR_EITHER),
        ];
        let wait = |(by_user, by_address, most): (bool, bool, usize)| {
            let mut counted = self.failures.iter().rev().filter(|(_, other, from)| {
                (!by_user || other == user) && (!by_address || *from == address)
            });
            counted
                .nth(most - 1)
                .map(|(time, ..)| WINDOW - now.duration_since(*time))
        };
        limits.into_iter().filter_map(wait).max()
    }

    pub(super) fn fail(&mut self, user: String, address: IpAddr, now: Instant) {
        self.failures.push_back((now, user, address));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guesses_wait_out_the_window_and_do_not_shut_out_other_addresses() {
        let (mut throttle, start) = (Throttle::default(), Instant::now());
        let (here, there) = (IpAddr::from([10, 0, 0, 1]), IpAddr::from([10, 0, 0, 2]));
        for _ in 0..MOST_FOR_BOTH {
            assert_eq!(throttle.wait("joy", here, start), None);
            throttle.fail("joy".to_owned(), here, start);
        }
        assert_eq!(throttle.wait("joy", here, start), Some(WINDOW));
        assert_eq!(throttle.wait("joy", there, start), None);
        for number in 0..MOST_FOR_EITHER {
            throttle.fail(number.to_string(), there, start);
        }
        assert_eq!(throttle.wait("admin", there, start), Some(WINDOW));
        assert_eq!(throttle.wait("joy", here, start + WINDOW), None);
    }
}
