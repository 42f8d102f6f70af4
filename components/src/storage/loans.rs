//! The values of one store that are moved out for their hooks to run.

use crate::EndReason;

#[derive(Clone, Copy)]
pub(super) struct Loan {
    pub index: u32,
    /// Set when the component left its entity during the loan, which then has no row to return to.
    pub ended: Option<EndReason>,
}

/// A member's index and the row that it was lent from, as one number to compare.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ticket(u64);

impl Ticket {
    const NONE: Self = Self(u64::MAX);
    const LISTED: Self = Self(u64::MAX - 1);

    #[inline(always)]
    pub fn new(index: u32, row: usize) -> Self {
        Self((row as u64) << 32 | u64::from(index))
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        (self.0 >> 32) as usize
    }
}

pub(super) struct Loans {
    /// The one loan, for as long as no other is made and no row changes. That is the usual case.
    /// Otherwise it says whether there are any.
    sole: Ticket,
    /// The loans in every other case, innermost last.
    list: Vec<Loan>,
}

impl Default for Loans {
    fn default() -> Self {
        Self { sole: Ticket::NONE, list: Vec::new() }
    }
}

impl Loans {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.sole == Ticket::NONE
    }

    fn sole(&self) -> Option<Loan> {
        let is_sole = !self.is_empty() && self.sole != Ticket::LISTED;
        is_sole.then_some(Loan { index: self.sole.index(), ended: None })
    }

    /// Forgets where the loans came from. It must be called before any row changes.
    #[inline(always)]
    pub fn forget_rows(&mut self) {
        if !self.is_empty() {
            self.list_all();
        }
    }

    #[cold]
    fn list_all(&mut self) {
        self.list.extend(self.sole());
        self.sole = Ticket::LISTED;
    }

    /// Fails if the member is on loan already.
    #[inline(always)]
    pub fn open(&mut self, ticket: Ticket) -> Option<()> {
        if !self.is_empty() {
            return self.nest(ticket.index());
        }
        self.sole = ticket;
        Some(())
    }

    #[cold]
    fn nest(&mut self, index: u32) -> Option<()> {
        self.find(index).is_none().then(|| self.list.push(Loan { index, ended: None }))
    }

    /// Closes a loan if it is the only one, and its row is still the ticket's.
    #[inline(always)]
    pub fn redeem(&mut self, ticket: Ticket) -> bool {
        let is_sole = self.sole == ticket;
        if is_sole {
            self.sole = Ticket::NONE;
        }
        is_sole
    }

    /// Takes off the latest loan. It is that of `index` unless a hook has swapped its whole world.
    pub fn close(&mut self, index: u32) -> Option<Loan> {
        self.forget_rows();
        let loan = self.list.pop_if(|loan| loan.index == index);
        if self.list.is_empty() {
            self.sole = Ticket::NONE;
        }
        loan
    }

    /// The members of a word that are on loan.
    #[cold]
    pub fn word(&self, word: usize) -> u64 {
        let all = self.sole().into_iter().chain(self.list.iter().copied());
        all.filter(|loan| loan.ended.is_none() && loan.index as usize / 64 == word)
            .fold(0, |bits, loan| bits | 1 << (loan.index % 64))
    }

    pub fn find(&mut self, index: u32) -> Option<&mut Loan> {
        self.forget_rows();
        self.list.iter_mut().find(|loan| loan.index == index && loan.ended.is_none())
    }
}
