//! A cursor over lines.

/// The lines that are still to be read.
#[derive(Clone)]
pub struct Lines<'a>(pub &'a [&'a str]);

impl<'a> Lines<'a> {
    pub fn peek(&self) -> Option<&'a str> {
        self.0.first().copied()
    }

    pub fn peek_second(&self) -> Option<&'a str> {
        self.0.get(1).copied()
    }

    /// Passes over blank lines, and shows the next one that is not.
    pub fn peek_filled(&mut self) -> Option<&'a str> {
        while self.peek()?.trim_start().is_empty() {
            self.next();
        }
        self.peek()
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.0.split_off_first().copied()
    }
}
