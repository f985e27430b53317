//! A strategy as one HTML file to click through. It has no script, and loads nothing.
//!
//! All its text is the notation or the program's own words, and neither holds `<` or `&`.

use sprouts_board::figure::svg;
use sprouts_engine::Position;
use sprouts_engine::analysis::{Choice, Step};

use super::album::{Album, SIDE};

pub const MAX_POSITIONS: usize = 5000;
pub const OPENING: &str = "<!doctype html>\n<!-- A strategy by sprouts -->\n";
/// The side of a picture in CSS pixels, which are 3/4 of a point.
const PIXELS: f64 = SIDE * 4.0 / 3.0;

pub fn page(album: &Album) -> String {
    let (strategy, title, style) = (album.strategy, album.title(), include_str!("page.css"));
    let mut sections = String::new();
    if strategy.opening.is_some() || strategy.stands.is_empty() {
        let opening = card(album, &strategy.position, "", strategy.opening.as_ref());
        sections +=
            &format!("<section id=\"p0\">\n<h2>The start</h2>\n<ul>\n{opening}</ul>\n</section>\n");
    }
    sections.extend(
        strategy
            .stands
            .iter()
            .map(|(stand, choices)| section(album, stand, choices)),
    );
    let symbol = |(index, picture)| {
        format!(
            "<symbol id=\"d{index}\" viewBox=\"0 0 {PIXELS} {PIXELS}\">{}</symbol>\n",
            svg(picture)
        )
    };
    let symbols: String = album.pictures.iter().enumerate().map(symbol).collect();
    format!(
        "{OPENING}<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n\
         <p>Choose the loser's moves, and follow the winner's replies. Each position is drawn afresh, \
         without its dead parts. <a href=\"#\">Start again</a></p>\n{sections}\
         <svg style=\"width:0;height:0\" aria-hidden=\"true\">\n{symbols}</svg>\n</html>\n"
    )
}

fn section(album: &Album, stand: &Position, choices: &[Choice]) -> String {
    let option = |Choice { step, reply, .. }: &Choice| {
        let words = format!("<p><b>Loser:</b> {}.</p>", step.words);
        card(album, &step.position, &words, reply.as_ref())
    };
    let rest = match choices.iter().map(option).collect::<String>() {
        cards if cards.is_empty() => "<p>The loser has no move. The game is over.</p>".into(),
        cards => format!("<p>The loser is to move, and has these options.</p>\n<ul>\n{cards}</ul>"),
    };
    let (number, picture) = (album.number(stand), picture(album, stand));
    format!(
        "<section id=\"p{number}\">\n<h2>{number}. <code>{stand}</code></h2>\n{picture}\n{rest}\n</section>\n"
    )
}

/// A position that the winner is to move in, as a link to the one after the reply.
fn card(album: &Album, position: &Position, words: &str, reply: Option<&Step>) -> String {
    let shown = format!("{}<code>{position}</code>{words}", picture(album, position));
    match reply {
        Some(Step {
            words, position, ..
        }) => format!(
            "<li><a href=\"#p{}\">{shown}<p><b>Winner:</b> {words}, leaving <code>{position}</code>.</p></a></li>\n",
            album.number(position)
        ),
        None => {
            format!("<li><div>{shown}<p>The winner has no move, and so has won.</p></div></li>\n")
        }
    }
}

fn picture(album: &Album, position: &Position) -> String {
    let index = album.picture(position);
    format!(
        "<svg role=\"img\" aria-label=\"A drawing of {position}\"><use href=\"#d{index}\"/></svg>"
    )
}
