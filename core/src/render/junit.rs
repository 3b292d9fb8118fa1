//! JUnit XML: a suite for each input, and a test for each finding or caveat.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::annotation::{self, Annotation, UNREADABLE};
use super::escape::visible;
use super::{glance, words};
use crate::report::{Look, Report};

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(&mut *out, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let suites = xml.create_element("testsuites").with_attribute(("name", "planlens"));
    suites.write_inner_content(|xml| {
        let maker = words::maker(report);
        for error in &report.errors {
            suite(xml, &maker, &error.source, Look::Blocked, &[Annotation::of_error(error)], &[])?;
        }
        for plan in &report.plans {
            let annotations: Vec<_> = annotation::of_plan(plan).collect();
            suite(xml, &maker, &plan.source, plan.look(), &annotations, &glance::overview(plan))?;
        }
        notices(xml, report)
    })?;
    out.write_all(b"\n")
}

fn suite(
    xml: &mut Writer<impl Write>,
    maker: &str,
    source: &str,
    look: Look,
    annotations: &[Annotation],
    overview: &[String],
) -> io::Result<()> {
    let name = visible(source);
    let count = |wanted| annotations.iter().filter(|each| outcome(each) == Some(wanted)).count();
    let counts = [
        ("tests", annotations.len().max(1)),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
    ]
    .map(|(key, number)| (key, number.to_string()));
    xml.create_element("testsuite")
        .with_attribute(("name", name.as_str()))
        .with_attributes(counts.iter().map(|(key, number)| (*key, number.as_str())))
        .write_inner_content(|xml| {
            xml.create_element("properties").write_inner_content(|xml| {
                [("look", look.as_str()), ("generator", maker)].into_iter().try_for_each(
                    |(name, value)| {
                        let property = [("name", name), ("value", value)];
                        xml.create_element("property")
                            .with_attributes(property)
                            .write_empty()
                            .map(drop)
                    },
                )
            })?;
            if annotations.is_empty() {
                let names = [("classname", name.as_str()), ("name", "no findings")];
                xml.create_element("testcase").with_attributes(names).write_empty()?;
            }
            annotations.iter().try_for_each(|annotation| test(xml, &name, annotation))?;
            output(xml, overview)
        })?;
    Ok(())
}

fn test(xml: &mut Writer<impl Write>, suite: &str, annotation: &Annotation) -> io::Result<()> {
    let name = [annotation.rule, annotation.address.unwrap_or_default()].join(" ");
    xml.create_element("testcase")
        .with_attributes([("classname", suite), ("name", &visible(name.trim_end()))])
        .write_inner_content(|xml| {
            let body = match outcome(annotation) {
                Some(tag) => {
                    xml.create_element(tag).with_attribute(("message", &*annotation.title()))
                }
                None => xml.create_element("system-out"),
            };
            body.write_text_content(BytesText::new(&annotation.description())).map(drop)
        })?;
    Ok(())
}

fn notices(xml: &mut Writer<impl Write>, report: &Report) -> io::Result<()> {
    let lines: Vec<_> = words::remarks(report).map(|remark| visible(&remark)).collect();
    if lines.is_empty() {
        return Ok(());
    }
    xml.create_element("testsuite")
        .with_attributes([("name", "notices"), ("tests", "0")])
        .write_inner_content(|xml| output(xml, &lines))?;
    Ok(())
}

fn output(xml: &mut Writer<impl Write>, lines: &[String]) -> io::Result<()> {
    if !lines.is_empty() {
        xml.create_element("system-out").write_text_content(BytesText::new(&lines.join("\n")))?;
    }
    Ok(())
}

/// The element that marks a test that did not pass.
fn outcome(annotation: &Annotation) -> Option<&'static str> {
    if annotation.rule == UNREADABLE {
        Some("error")
    } else if annotation.blocks {
        Some("failure")
    } else {
        annotation.waiver().map(|_| "skipped")
    }
}
