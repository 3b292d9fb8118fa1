//! The blocks that take an inline disk's place, both as shown in a report and as written to a file.

use super::InlineDisk;
use crate::plan::quote;

/// Where a disk's blocks go, and what they refer to.
pub(crate) struct Placement<'a> {
    /// The name of both resources.
    pub name: &'a str,
    /// The address of their module with a dot after it; empty at the root.
    pub module: &'a str,
    /// Their provider configuration, unless it is the default one.
    pub provider: Option<&'a str>,
    /// An expression for the instance's id.
    pub instance: &'a str,
    pub instance_id: &'a str,
    pub zone: &'a str,
}

impl InlineDisk {
    /// A volume and an attachment in HCL, each with an `import` block if the disk exists.
    pub(crate) fn blocks(&self, place: &Placement<'_>) -> String {
        let Placement { name, module, instance_id, .. } = place;
        // A zone taken from the instance would replace the volume whenever the instance is.
        let mut volume = vec![("availability_zone", quote(place.zone))];
        volume.extend(self.arguments.iter().map(|(name, value)| (name.as_str(), value.clone())));
        let attachment = vec![
            ("device_name", quote(&self.device)),
            ("volume_id", format!("aws_ebs_volume.{name}.id")),
            ("instance_id", place.instance.to_owned()),
            ("stop_instance_before_detaching", "true".to_owned()),
        ];
        let attachment_id =
            self.volume_id.as_ref().map(|id| format!("{}:{id}:{instance_id}", self.device));
        let mut blocks = Vec::new();
        for (type_name, mut arguments, id) in [
            ("aws_ebs_volume", volume, &self.volume_id),
            ("aws_volume_attachment", attachment, &attachment_id),
        ] {
            arguments.splice(..0, place.provider.map(|provider| ("provider", provider.to_owned())));
            blocks.push(block(&format!("resource \"{type_name}\" \"{name}\""), &arguments));
            let to = format!("{module}{type_name}.{name}");
            blocks.extend(id.as_ref().map(|id| block("import", &[("to", to), ("id", quote(id))])));
        }
        blocks.join("\n\n")
    }
}

fn block(heading: &str, arguments: &[(&str, String)]) -> String {
    let width = arguments.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let lines: String =
        arguments.iter().map(|(name, value)| format!("  {name:width$} = {value}\n")).collect();
    format!("{heading} {{\n{lines}}}")
}
