//! Finds what a newer release has added to the format, which protobuf would pass over in silence.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

use crate::sorting::Sorting;
use crate::terms::{Caveat, CaveatCode};
use crate::wording::list_if_any;

/// What the messages hold in Terraform 1.1 to 1.17 and OpenTofu 1.6 to 1.13.
struct Known {
    name: &'static str,
    fields: &'static [u32],
    /// Each enumeration's field, its name and its greatest value. Actions are checked when read.
    enums: &'static [(u32, &'static str, u64)],
    messages: &'static [(u32, &'static Known)],
}

const PLAN: Known = Known {
    name: "plan",
    fields: &[1, 2, 5, 6, 13, 14, 15, 16, 20, 21, 22, 25, 26, 27, 28, 29, 30, 31, 32],
    enums: &[(17, "mode", 2)],
    messages: &[(3, &RESOURCE), (4, &OUTPUT), (18, &RESOURCE), (19, &CHECK)],
};
const RESOURCE: Known = Known {
    name: "resource",
    fields: &[7, 8, 10, 11, 13, 14],
    enums: &[(12, "reason", 16)],
    messages: &[(9, &CHANGE)],
};
const OUTPUT: Known =
    Known { name: "output", fields: &[1, 3], enums: &[], messages: &[(2, &CHANGE)] };
const CHECK: Known = Known {
    name: "check",
    // Terraform 1.2 had another message here, with six fields.
    fields: &[1, 2, 3, 4, 5, 6],
    enums: &[(1, "check kind", 4), (3, "check status", 3)],
    messages: &[],
};
const CHANGE: Known =
    Known { name: "change", fields: &[1, 2, 3, 4, 5, 6, 7, 8], enums: &[], messages: &[] };

/// The parts that are not known.
#[derive(Default)]
struct News {
    names: Vec<String>,
    /// Whether one says what happens, as a mode or a check's status does. Nearly every release
    /// adds a field or a reason, which only adds detail, and the JSON's new keys are ignored too.
    is_decisive: bool,
}

/// The caveat for a plan's message, which has been decoded, if it has anything unknown.
pub fn caveat(message: &[u8]) -> Option<Caveat> {
    let mut news = News::default();
    find(message, &PLAN, &mut news);
    news.names.order();
    news.names.dedup();
    let message = format!(
        "This saved plan has parts that planlens does not know ({}), so it may be misread. \
         Check the output of `terraform show -json tfplan`, or update planlens.",
        list_if_any(news.names.iter().map(String::as_str))?
    );
    Some(Caveat { blocks: news.is_decisive, ..Caveat::new(CaveatCode::UnknownAction, message) })
}

fn find(mut rest: &[u8], known: &Known, news: &mut News) -> Option<()> {
    while !rest.is_empty() {
        let (field, kind) = decode_key(&mut rest).ok()?;
        let mut value = rest;
        skip_field(kind, field, &mut rest, DecodeContext::default()).ok()?;
        let inner = known.messages.iter().find(|(number, _)| *number == field);
        if let Some((_, inner)) = inner.filter(|_| kind == WireType::LengthDelimited) {
            let length = decode_varint(&mut value).ok()?;
            find(value.get(..length.try_into().ok()?)?, inner, news);
        } else if let Some((_, name, last)) =
            known.enums.iter().find(|(number, ..)| *number == field && kind == WireType::Varint)
        {
            let number = decode_varint(&mut value).ok()?;
            if number > *last {
                news.names.push(format!("{name} {number}"));
                news.is_decisive |= *name != "reason";
            }
        } else if !known.fields.contains(&field) {
            news.names.push(format!("{} field {field}", known.name));
        }
    }
    Some(())
}
