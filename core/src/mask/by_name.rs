//! Masks the values whose attribute names, labels or surrounding text suggest a secret.

use std::rc::Rc;

use super::embeds_a_secret;
use crate::plan::{
    Object, PerNames, Secrets, Value, describes_a_secret, is_secret_name, may_be_numeric_secret,
};

/// Resource types, by a part of their name, whose plainly named attributes hold the secret.
const SECRET_HOLDERS: [&str; 6] =
    ["secret", "ssm_parameter", "password", "_token", "vault_generic", "sensitive"];
const PAYLOADS: [&str; 8] =
    ["value", "values", "data", "data_json", "binary_data", "result", "bcrypt_hash", "content"];

/// A shorter number is a count or a limit.
const SHORTEST_NUMBER: usize = 4;

pub struct ByName<'s> {
    secrets: &'s mut Secrets,
    /// For each name of an object, whether it suggests a secret.
    verdicts: PerNames<Rc<[bool]>>,
}

impl<'s> ByName<'s> {
    pub fn new(secrets: &'s mut Secrets) -> Self {
        Self { secrets, verdicts: PerNames::default() }
    }

    /// Masks one side of a resource, or its import id. `holds_secret` says that its type is made
    /// to hold one.
    pub fn mask_side(&mut self, side: &mut Value, holds_secret: bool) {
        let Value::Object(object) = side else { return self.mask(side, false) };
        let verdicts = self.secret_names(object);
        for ((name, value), &is_named) in object.iter_mut().zip(verdicts.iter()) {
            let is_payload = holds_secret && PAYLOADS.contains(&name);
            self.mask_member(name, value, is_named, is_payload);
        }
    }

    fn secret_names(&mut self, object: &Object) -> Rc<[bool]> {
        self.verdicts.get(object, |list| list.iter().map(|name| is_secret_name(name)).collect())
    }

    fn mask(&mut self, value: &mut Value, is_secret: bool) {
        match value {
            // The 0.11 form prints flags as strings, and an ARN only points at a secret.
            Value::String(text)
                if text
                    .shown()
                    .is_none_or(|it| matches!(it, "true" | "false") || it.starts_with("arn:")) => {}
            Value::String(_) if is_secret => self.secrets.conceal(value),
            Value::String(text) if text.content().is(embeds_a_secret) => value.conceal(),
            Value::List(items) => items.iter_mut().for_each(|item| self.mask(item, is_secret)),
            Value::Object(object) => self.mask_members(object, is_secret),
            _ => {}
        }
    }

    fn mask_members(&mut self, object: &mut Object, inside_secret: bool) {
        let label =
            object.member("value").and_then(|_| object.member("name").or(object.member("key")));
        let is_labelled_secret = label.is_some_and(|label| label.text_is(is_secret_name));
        let verdicts = self.secret_names(object);
        for ((name, member), &is_named) in object.iter_mut().zip(verdicts.iter()) {
            if inside_secret && can_hold_text(member) && !describes_a_secret(name) {
                self.mask(member, true);
            } else {
                self.mask_member(name, member, is_named, is_labelled_secret && name == "value");
            }
        }
    }

    /// `is_payload` says that its surroundings, and not its name, suggest a secret.
    #[inline(always)]
    fn mask_member(&mut self, name: &str, value: &mut Value, is_named: bool, is_payload: bool) {
        if can_hold_text(value) {
            self.mask(value, is_named || is_payload);
        } else if (is_payload || (is_named && may_be_numeric_secret(name)))
            && value.text_is(|number| number.len() >= SHORTEST_NUMBER)
        {
            self.secrets.conceal(value);
        }
    }
}

/// Whether a resource type is made to hold secrets.
pub fn is_secret_holder(type_name: &str) -> bool {
    SECRET_HOLDERS.iter().any(|part| type_name.contains(part))
}

fn can_hold_text(value: &Value) -> bool {
    matches!(value, Value::String(_) | Value::List(_) | Value::Object(_)) && !value.is_blank()
}
