//! Plan text of Terraform 0.11 and older.

use crate::plan::{Reason, Reference};

use super::*;

pub const PLAN: &str = r#"aws_ebs_volume.old: Refreshing state... (ID: vol-0c4)

Terraform will perform the following actions:

  - aws_ebs_volume.old

-/+ module.ci.aws_instance.runner[1] (new resource required)
      id:                                         "i-07f" => <computed> (forces new resource)
      ebs_block_device.#:                         "2" => "1"
      ebs_block_device.184467.device_name:        "/dev/sdf" => "/dev/sdf"
      ebs_block_device.184467.encrypted:          "false" => <computed>
      ebs_block_device.9921.delete_on_termination: "true" => "true"
      ebs_block_device.9921.device_name:          "/dev/sdk" => "" (forces new resource)
      root_block_device.#:                        "1" => "1"
      root_block_device.0.volume_size:            "8" => "20" (forces new resource)
      security_groups.#:                          "0" => <computed>
      subnet_id:                                  "subnet-1" => "${element(aws_subnet.a.*.id, 1)}"
      tags.%:                                     "1" => "1"
      tags.k8s.io/Cost Centre:                    "a" => "${aws:username}"
      user_data:                                  <sensitive> => <sensitive> (attribute changed)

  ~ aws_security_group.web
      ingress.#:                 "3" => "3"
      ingress.2541.from_port:    "80" => "0"
      ingress.2541.protocol:     "tcp" => ""
      ingress.~7734.from_port:   "" => "443"

Plan: 1 to add, 1 to change, 2 to destroy.
"#;

#[test]
fn flat_keys_become_nested_values() {
    let plan = plan(PLAN);
    assert_eq!(blocking(&plan), []);
    let runner = resource(&plan, "module.ci.aws_instance.runner[1]");
    assert_eq!(forcing(runner), ["ebs_block_device", "root_block_device[0].volume_size"]);
    assert_eq!(runner.before.select("ebs_block_device.device_name").len(), 2);
    assert_eq!(
        runner.after.redacted().to_string(),
        r#"{ebs_block_device = [{device_name = "/dev/sdf", encrypted = (known after apply)}], "#
            .to_owned()
            + r#"id = (known after apply), root_block_device = [{volume_size = "20"}], "#
            + r#"security_groups = (known after apply), subnet_id = (known after apply), "#
            + r#"tags = {"k8s.io/Cost Centre" = "$${aws:username}"}, user_data = (sensitive value)}"#
    );
    assert_eq!(
        runner.interpolations,
        [("subnet_id".into(), Reference::parse("aws_subnet.a").unwrap())]
    );
}

#[test]
fn an_update_or_a_delete_hides_what_it_does_not_print() {
    let plan = plan(PLAN);
    let group = resource(&plan, "aws_security_group.web");
    let ingress =
        [&group.before, &group.after].map(|side| side.get("ingress").redacted().to_string());
    assert_eq!(ingress[0], r#"[{from_port = "80", protocol = "tcp"}, (not shown)]"#);
    assert_eq!(ingress[1], r#"[{from_port = "443"}, (not shown)]"#);
    let volume = &resource(&plan, "aws_ebs_volume.old").before;
    assert_eq!(
        (volume.get("id").shown_text(), volume.get("size").is_unseen()),
        (Some("vol-0c4"), true)
    );
}

#[test]
fn the_oldest_spellings_are_read() {
    let plan = plan(
        "-/+ module.a.b.aws_instance.x.2 (tainted, deposed)\n    tags.#: \"1\" => \"1\"\n    \
         tags.Name: \"x\" => \"<computed>\"\n\n- aws_eip.y (deposed)\n",
    );
    let instance = resource(&plan, "module.a.module.b.aws_instance.x[2]");
    assert_eq!((instance.reason, &instance.deposed), (Some(Reason::Tainted), &None));
    assert_eq!(instance.after.get("tags").redacted().to_string(), "{Name = (known after apply)}");
    assert!(resource(&plan, "aws_eip.y").deposed.is_some());
}

#[test]
fn elements_whose_hashes_were_redacted_alike_stay_apart() {
    let plan = plan(
        "-/+ a_b.c\n disk.#: \"1\" => \"1\"\n disk.xx.name: \"\" => \"new\"\n disk.xx.name: \"old\" => \"\"",
    );
    let disks = [&plan.resources[0].before, &plan.resources[0].after]
        .map(|side| side.get("disk").redacted().to_string());
    assert_eq!(disks, [r#"[{name = "old"}]"#, r#"[{name = "new"}]"#]);
}
