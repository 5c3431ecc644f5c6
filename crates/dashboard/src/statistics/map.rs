//! The world, shaded by clicks.

use hoplet_domain::Dimension;
use hoplet_service::Breakdown;

use super::question::StatsRequest;
use crate::href::Href;

const OUTLINES: &str = include_str!("../../assets/world.txt");
/// The style sheet has a class for each.
const SHADES: f64 = 5.0;

pub(super) struct Country {
    pub outline: &'static str,
    /// A country with clicks has a shade from 1, a tooltip, and a link to the page filtered by it.
    pub clicks: Option<(u8, String, Option<Href>)>,
}

pub(super) fn countries(
    question: &StatsRequest<'_>,
    breakdown: &Breakdown<String>,
) -> Vec<Country> {
    let most = breakdown.values.first().map_or(1, |(_, clicks)| *clicks) as f64;
    let shaded = |(code, clicks): &(String, u64)| {
        // By the square root, or one large country would leave all others pale.
        let shade = (SHADES * (*clicks as f64 / most).sqrt()).ceil() as u8;
        let tip = format!(
            "{}\n{}",
            question.cx.locale.country(code),
            question.cx.locale.count("clicks", *clicks)
        );
        (shade, tip, question.filtered(Dimension::Country, code))
    };
    let country = |(code, outline)| Country {
        outline,
        clicks: breakdown
            .values
            .iter()
            .find(|(known, _)| known == code)
            .map(shaded),
    };
    OUTLINES
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(' '))
        .map(country)
        .collect()
}
