//! Ranges of network addresses.

use std::net::IpAddr;
use std::str::FromStr;
use std::sync::LazyLock;

use ipnet::IpNet;

/// A public range of this many bits or more belongs to no one organisation: a /12, or an IPv6 /16.
const VAST_BITS: [u32; 2] = [20, 112];

static PRIVATE: LazyLock<Vec<Addresses>> = LazyLock::new(|| {
    let ranges = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 169.254.0.0/16 \
        127.0.0.0/8 240.0.0.0/4 fc00::/7 fe80::/10";
    ranges.split_whitespace().filter_map(|range| range.parse().ok()).collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Addresses {
    is_v6: bool,
    first: u128,
    last: u128,
}

impl Addresses {
    pub const ALL: [Self; 2] = [
        Self { is_v6: false, first: 0, last: u32::MAX as u128 },
        Self { is_v6: true, first: 0, last: u128::MAX },
    ];

    fn only(address: IpAddr) -> Self {
        let number = match address {
            IpAddr::V4(address) => address.to_bits().into(),
            IpAddr::V6(address) => address.to_bits(),
        };
        Self { is_v6: address.is_ipv6(), first: number, last: number }
    }

    /// From its first address to the other's last.
    pub fn up_to(self, end: Self) -> Option<Self> {
        (self.is_v6 == end.is_v6 && self.first <= end.last)
            .then_some(Self { last: end.last, ..self })
    }

    /// The range that sorts before all those inside this one.
    pub fn start(self) -> Self {
        Self { last: self.first, ..self }
    }

    /// The CIDR ranges that hold it, the smallest first.
    pub fn blocks_around(self) -> impl Iterator<Item = Self> {
        let most = if self.is_v6 { u128::BITS } else { u32::BITS };
        (u128::BITS - (self.first ^ self.last).leading_zeros()..=most).map(move |bits| {
            let hosts = u128::MAX.checked_shr(u128::BITS - bits).unwrap_or(0);
            Self { first: self.first & !hosts, last: self.first | hosts, ..self }
        })
    }

    pub fn contains(self, other: Self) -> bool {
        self.is_v6 == other.is_v6 && self.first <= other.first && other.last <= self.last
    }

    /// How many bits it takes to number them.
    pub fn bits(self) -> u32 {
        u128::BITS - (self.last - self.first).leading_zeros()
    }

    /// Whether it is as good as the whole internet.
    pub fn is_vast(self) -> bool {
        self.bits() >= VAST_BITS[usize::from(self.is_v6)]
            && !PRIVATE.iter().any(|private| private.contains(self))
    }
}

/// An address, a CIDR range, or `first-last`.
impl FromStr for Addresses {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let address = |text: &str| text.trim().parse().ok().map(Self::only);
        let range = match (text.split_once('-'), text.trim().parse::<IpNet>()) {
            (_, Ok(net)) => Self::only(net.network()).up_to(Self::only(net.broadcast())),
            (Some((first, last)), _) => {
                address(first).zip(address(last)).and_then(|(a, b)| a.up_to(b))
            }
            (None, _) => address(text),
        };
        range.ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_large_public_ranges_are_vast() {
        let is_vast = |text: &str| text.parse::<Addresses>().unwrap().is_vast();
        for text in ["0.0.0.0/0", "128.0.0.0/1", "::/0", "2000::/3", "1.0.0.0-223.255.255.255"] {
            assert!(is_vast(text), "{text}");
        }
        for text in ["10.0.0.0/8", "172.16.0.0/12", "35.191.0.0/16", "0.0.0.0", "2001:db8::/32"] {
            assert!(!is_vast(text), "{text}");
        }
        for text in ["sg-0a1b", "10.0.0.0/33", "10.0.0.2-10.0.0.1", "10.0.0.1-::1", ""] {
            assert_eq!(text.parse::<Addresses>(), Err(()), "{text}");
        }
    }
}
