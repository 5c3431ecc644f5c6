//! Measuring a workbook before it is opened, as a few kilobytes can unpack to more than the memory
//! holds.

use std::fs::File;
use std::io::{BufReader, Read};

use hoplet_domain::{Refusal, limits};
use quick_xml::events::Event;
use zip::ZipArchive;

use crate::text::{BoundedRows, Progress};
use crate::{Result, refuse_file};

/// The reader of workbooks collects what is within one of these, whatever other tags stand there.
const TEXT_ELEMENTS: [&str; 6] = ["c", "f", "is", "si", "t", "v"];
/// What the reader needs for an element that it keeps, beside the text.
const ELEMENT_BYTES: u64 = 32;
const STYLE_BYTES: u64 = 512;

#[derive(Default)]
struct Size {
    unpacked_bytes: u64,
    held_bytes: u64,
    sheets: u64,
    longest_relationship_bytes: u64,
}

pub(crate) fn check(archive: &mut ZipArchive<File>) -> Result<()> {
    let mut size = Size::default();
    for index in 0..archive.len() {
        // A part that cannot be unpacked here cannot be read later either.
        let Ok(part) = archive.by_index(index) else {
            continue;
        };
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let progress = Progress::default();
        if name.ends_with(".xml") {
            size.add_part(BoundedRows(part, &progress), &progress, is_sheet(&name))?;
        } else {
            // A picture has no cells to limit. It is measured all the same, as a sheet can have any
            // name.
            size.add_part(part.take(limits::WORKBOOK_TEXT_BYTES + 1), &progress, false)?;
        }
    }
    // Each sheet gets a copy of its path, which is put together from two relationships.
    size.add(0, size.sheets * 2 * size.longest_relationship_bytes)
}

/// A sheet is read a cell at a time, and so takes no memory.
fn is_sheet(name: &str) -> bool {
    let Some((_, file)) = name.rsplit_once("worksheets/sheet") else {
        return false;
    };
    file.trim_start_matches(|c: char| c.is_ascii_digit()) == ".xml"
}

impl Size {
    fn add_part(
        &mut self,
        part: impl Read,
        progress: &Progress,
        mut is_streamed: bool,
    ) -> Result<()> {
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(part));
        xml.config_mut().check_end_names = false;
        xml.config_mut().allow_unmatched_ends = true;
        xml.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        let mut open_elements = [0u32; TEXT_ELEMENTS.len()];
        let mut longest_event = 0;
        loop {
            buffer.clear();
            let start = xml.buffer_position();
            let event = xml.read_event_into(&mut buffer);
            let event_bytes = xml.buffer_position() - start;
            let mut held_bytes = event_bytes;
            match event {
                Ok(Event::Start(tag)) => {
                    let name = tag.local_name();
                    let name: &str = name.as_ref();
                    held_bytes += ELEMENT_BYTES;
                    if let Some(index) = TEXT_ELEMENTS.iter().position(|known| *known == name) {
                        open_elements[index] += 1;
                    } else if name == "xf" {
                        // A style gets a copy of its font's name and of its number format.
                        held_bytes += STYLE_BYTES + 2 * longest_event;
                    } else if name == "Relationship" {
                        self.longest_relationship_bytes =
                            self.longest_relationship_bytes.max(event_bytes);
                    } else if ["sheet", "definedName"].contains(&name) {
                        self.sheets += u64::from(name == "sheet");
                        // These are in the list of sheets, which is held whatever it is called.
                        is_streamed = false;
                    }
                }
                Ok(Event::End(tag)) => {
                    if let Some(index) = TEXT_ELEMENTS
                        .iter()
                        .position(|known| *known == tag.local_name().as_ref())
                    {
                        open_elements[index] = open_elements[index].saturating_sub(1);
                    }
                }
                Err(_) if progress.is_row_too_long() => {
                    return Err(refuse_file(Refusal::CellTooLarge {
                        limit: limits::IMPORT_ROW_BYTES,
                    }));
                }
                // The part is a picture, or the reader of workbooks will name its fault.
                Ok(Event::Eof) | Err(_) => return self.add(event_bytes, held_bytes),
                Ok(_) => {}
            }
            longest_event = longest_event.max(event_bytes);
            if open_elements == [0; TEXT_ELEMENTS.len()] {
                progress.end_row();
            }
            self.add(event_bytes, if is_streamed { 0 } else { held_bytes })?;
        }
    }

    fn add(&mut self, unpacked_bytes: u64, held_bytes: u64) -> Result<()> {
        self.unpacked_bytes += unpacked_bytes;
        self.held_bytes += held_bytes;
        if self.held_bytes > limits::WORKBOOK_TEXT_BYTES {
            return Err(refuse_file(Refusal::WorkbookTextTooLarge {
                limit: limits::WORKBOOK_TEXT_BYTES,
            }));
        }
        if self.unpacked_bytes > limits::WORKBOOK_UNPACKED_BYTES {
            return Err(refuse_file(Refusal::WorkbookTooLarge {
                limit: limits::WORKBOOK_UNPACKED_BYTES,
            }));
        }
        Ok(())
    }
}
