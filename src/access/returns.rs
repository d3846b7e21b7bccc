//! Players who ask to come back as themselves, from a browser that lacks their key.
//!
//! A browser keeps keys by the server's address, so a whole class loses them when that changes. A name alone proves
//! nothing: the host decides, and only the browser that asked can fetch the key. Requests are not stored.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use rand::Rng;

use super::Key;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

/// A request lapses when its page has not asked after it for this long. A phone's screen may be off meanwhile.
const PATIENCE: Duration = Duration::from_secs(120);

/// One browser's request to be a player again.
#[derive(Clone)]
pub struct ReturnRequest {
    /// The number that both the player and the host are shown, so that two who give one name can be told apart.
    pub number: u32,
    /// The player's id.
    pub player: String,
    pub address: IpAddr,
    /// The secret that only the browser which asked has.
    pub ticket: Key,
    is_approved: bool,
    last_heard: Instant,
}

/// A class's open requests, oldest first. It is told the time, so that tests can set it.
#[derive(Default)]
pub struct Returns(Vec<ReturnRequest>);

impl Returns {
    fn open(&mut self, now: Instant) -> &mut Vec<ReturnRequest> {
        self.0.retain(|request| now - request.last_heard < PATIENCE);
        &mut self.0
    }

    pub fn ask(&mut self, player: String, address: IpAddr, now: Instant) -> Result<ReturnRequest> {
        let open = self.open(now);
        if open.len() >= LIMITS.players {
            return Err(Code::Busy.because("Too many are waiting for the host.").retry_in(PATIENCE));
        }
        let mut numbers = std::iter::repeat_with(|| rand::rng().random_range(1000..10_000));
        let number = numbers.find(|&number| open.iter().all(|other| other.number != number)).expect("there is no end");
        let request =
            ReturnRequest { number, player, address, ticket: Key::fresh(), is_approved: false, last_heard: now };
        open.push(request.clone());
        Ok(request)
    }

    /// Returns the requests that the host has yet to decide.
    pub fn waiting(&mut self, now: Instant) -> Vec<ReturnRequest> {
        self.open(now).iter().filter(|request| !request.is_approved).cloned().collect()
    }

    /// Approves and refuses requests by their numbers. One that has lapsed meanwhile is passed over.
    pub fn decide(&mut self, approved: &[u32], refused: &[u32]) {
        self.0.retain(|request| !refused.contains(&request.number));
        for request in &mut self.0 {
            request.is_approved |= approved.contains(&request.number);
        }
    }

    /// Returns the player's id if the ticket's request is approved, or `None` while it waits. A ticket works until it
    /// lapses, since the answer may get lost on its way.
    pub fn claim(&mut self, ticket: &str, now: Instant) -> Result<Option<String>> {
        let gone = || Code::NotFound.because("The host has not let you in. You can ask again.");
        let request = self.open(now).iter_mut().find(|request| request.ticket.is(ticket)).ok_or_else(gone)?;
        if request.is_approved {
            return Ok(Some(request.player.clone()));
        }
        request.last_heard = now;
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn a_request_lasts_while_its_page_waits_and_an_approved_one_lapses_in_any_case() {
        let (mut returns, start) = (Returns::default(), Instant::now());
        let after = |seconds| start + Duration::from_secs(seconds);
        let [patient, gone] =
            ["Anna", "Ben"].map(|name| returns.ask(name.into(), Ipv4Addr::LOCALHOST.into(), start).unwrap());
        assert_eq!(returns.claim(patient.ticket.reveal(), after(100)), Ok(None));
        assert_eq!(Vec::from_iter(returns.waiting(after(200)).iter().map(|one| one.number)), [patient.number]);
        returns.decide(&[patient.number, gone.number], &[]);
        assert!(returns.claim(gone.ticket.reveal(), after(200)).is_err());
        assert_eq!(returns.claim(patient.ticket.reveal(), after(210)), Ok(Some("Anna".into())));
        assert!(returns.claim(patient.ticket.reveal(), after(230)).is_err());
    }
}
