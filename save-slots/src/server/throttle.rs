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
    failures: VecDeque<FailedSignIn>,
}

struct FailedSignIn {
    time: Instant,
    user: String,
    address: IpAddr,
}

impl Throttle {
    /// How long this user must wait before trying from this address, if at all.
    pub(super) fn wait(&mut self, user: &str, address: IpAddr, now: Instant) -> Option<Duration> {
        self.failures
            .retain(|failure| now.duration_since(failure.time) < WINDOW);
        let wait = |most: usize, counts: &dyn Fn(&FailedSignIn) -> bool| {
            let mut counted = self.failures.iter().rev().filter(|failure| counts(failure));
            let oldest = counted.nth(most - 1)?;
            Some(WINDOW - now.duration_since(oldest.time))
        };
        let for_both = wait(MOST_FOR_BOTH, &|failure| {
            failure.user == user && failure.address == address
        });
        let for_user = wait(MOST_FOR_EITHER, &|failure| failure.user == user);
        let for_address = wait(MOST_FOR_EITHER, &|failure| failure.address == address);
        for_both.max(for_user).max(for_address)
    }

    pub(super) fn fail(&mut self, user: String, address: IpAddr, now: Instant) {
        self.failures.push_back(FailedSignIn {
            time: now,
            user,
            address,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guesses_wait_out_the_window_and_do_not_shut_out_other_addresses() {
        let mut throttle = Throttle::default();
        let start = Instant::now();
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
