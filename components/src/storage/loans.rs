//! The values of one store that are moved out for their hooks to run.

use crate::EndReason;

#[derive(Clone, Copy)]
pub(super) struct Loan {
    pub index: u32,
    /// Set when the component left its entity during the loan, which then has no row to return to.
    pub ended: Option<EndReason>,
}

/// A stack whose bottom is kept in place, since hooks of one type seldom nest.
#[derive(Default)]
pub(super) struct Loans {
    first: Option<Loan>,
    nested: Vec<Loan>,
}

impl Loans {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    /// Fails if the member is on loan already.
    #[inline(always)]
    pub fn open(&mut self, index: u32) -> Option<()> {
        let loan = Loan { index, ended: None };
        if !self.is_empty() {
            return self.nest(loan);
        }
        self.first = Some(loan);
        Some(())
    }

    #[cold]
    fn nest(&mut self, loan: Loan) -> Option<()> {
        self.find(loan.index).is_none().then(|| self.nested.push(loan))
    }

    /// Takes off the latest loan. It is that of `index` unless a hook has swapped its whole world.
    #[inline(always)]
    pub fn close(&mut self, index: u32) -> Option<Loan> {
        if !self.nested.is_empty() {
            std::hint::cold_path();
            return self.nested.pop_if(|loan| loan.index == index);
        }
        self.first.take_if(|loan| loan.index == index)
    }

    /// The members of a word that are on loan.
    #[cold]
    pub fn word(&self, word: usize) -> u64 {
        let open = self.first.iter().chain(&self.nested).filter(|loan| loan.ended.is_none());
        open.filter(|loan| loan.index as usize / 64 == word)
            .fold(0, |bits, loan| bits | 1 << (loan.index % 64))
    }

    pub fn find(&mut self, index: u32) -> Option<&mut Loan> {
        let mut all = self.first.iter_mut().chain(&mut self.nested);
        all.find(|loan| loan.index == index && loan.ended.is_none())
    }
}
