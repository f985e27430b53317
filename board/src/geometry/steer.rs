//! A pen that follows a finger, but slides along the lines that the finger brushes.

use super::point::{Point, Segment};

/// How far the pen keeps from a line, where there is room.
const MARGIN: f64 = 4.0;
/// Less than the margin, so that a stride cannot end beyond a line.
const STRIDE: f64 = 2.5;
/// The least distance between two points of the pen's line.
const SPACING: f64 = 6.0;
/// How many of its latest points the pen may go back over.
const RECENT: usize = 3;

/// Something to keep off, and how far beyond the margin.
#[derive(Clone, Copy)]
pub(crate) struct Wall {
    pub segment: Segment,
    pub thickness: f64,
}

/// The pen's line for a trail, unless the finger gets further than `leash` from the pen.
/// The result is only a suggestion: it has yet to pass the exact test for crossings.
pub(crate) fn steer(trail: &[Point], walls: &[Wall], leash: f64) -> Option<Vec<Point>> {
    let mut pen = *trail.first()?;
    let mut line = vec![pen];
    for &finger in &trail[1..] {
        let own = Segment::along(&line[..line.len().saturating_sub(RECENT)]).map(|segment| Wall {
            segment,
            thickness: 0.0,
        });
        let leg = Segment(pen, finger);
        let is_near = |wall: &Wall| wall.segment.is_near(leg, leash + wall.thickness + MARGIN);
        let near: Vec<Wall> = walls.iter().copied().chain(own).filter(is_near).collect();
        for _ in 0..=(pen.distance(finger) / STRIDE) as usize {
            let wanted = pen + (finger - pen).unit() * STRIDE.min(pen.distance(finger));
            let next = keep_off(wanted, &near);
            if near.iter().any(|w| w.segment.crosses(Segment(pen, next))) {
                break;
            }
            pen = next;
            extend(&mut line, pen);
        }
        if pen.distance(finger) > leash {
            return None;
        }
    }
    Some(line)
}

fn keep_off(mut point: Point, walls: &[Wall]) -> Point {
    for wall in walls {
        let away = point - wall.segment.nearest(point);
        point += away.unit() * (wall.thickness + MARGIN - away.norm()).max(0.0);
    }
    point
}

/// Adds a point that is far enough on, and drops those from which the pen has turned back.
fn extend(line: &mut Vec<Point>, pen: Point) {
    if line.last().is_some_and(|last| last.distance(pen) < SPACING) {
        return;
    }
    while let [.., before, last] = line[..]
        && (last - before).unit().dot((pen - last).unit()) < -0.5
    {
        line.pop();
    }
    line.push(pen);
}
