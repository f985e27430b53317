//! Files for figures, whose extension chooses their format.

use std::path::Path;

use sprouts_board::figure::{Figure, Format, MAKER};

use crate::exit::bad_input;
use crate::output::Output;

pub struct FigureFile {
    pub format: Format,
    pub file: Output,
}

impl FigureFile {
    /// A name with no extension, such as `/dev/stdout`, gets SVG.
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let format = match extension(path).as_str() {
            "" => Some(Format::Svg),
            extension => Format::of_extension(extension),
        };
        let unknown = || {
            format!(
                "cannot write {}: a figure is .svg, .pdf, .tikz or .tex",
                path.display()
            )
        };
        let is_ours = |head: &[u8]| {
            let head = String::from_utf8_lossy(head);
            head.contains(MAKER) || head.starts_with("<svg") && head.contains("class=\"drawing")
        };
        Ok(Self {
            format: format.ok_or_else(|| bad_input(unknown()))?,
            file: Output::new(path, "a figure by sprouts", is_ours)?,
        })
    }

    pub fn write(self, figure: &Figure) -> anyhow::Result<()> {
        self.file.write(self.format.write(figure))
    }
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}
