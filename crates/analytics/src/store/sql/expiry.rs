//! Ending raw clicks once they are old enough. Their summaries stay.

use hoplet_db::Result;
use hoplet_domain::limits;
use sea_query::{Expr, ExprTrait, Order, Query};

use super::days::WorkspaceDay;
use super::segment_data::SegmentReader;
use super::segments::Segment;
use super::summaries::Span;
use super::writer::ClickWriter;
use super::{days, segment_data, segments, summaries, texts};
use crate::Archive;
use crate::encoding::columns::Columns;
use crate::event::click::{QUARTER_MILLISECONDS, date_of};
use crate::store::click_store::ClickStore;

impl ClickStore {
    /// `end` is the first quarter hour of the first day that stays.
    pub(crate) async fn expire_segments<Kept, E>(
        &self,
        end: i64,
        keep: Option<&impl Fn(Archive) -> Kept>,
    ) -> Result<(), E>
    where
        Kept: Future<Output = Result<(), E>>,
        E: From<hoplet_db::Error>,
    {
        let due = days::select_first(days::WITH_CLICKS, Expr::col("day").lt(end), Order::Asc);
        while let Some((mut writer, day)) = self.write_next_day(&due).await? {
            writer.state.raw_from = Ord::max(writer.state.raw_from, day.quarters().end);
            let segments = first_segments(segments::of_day(&mut writer.transaction, day).await?);
            if segments.is_empty() {
                writer.finish_day(day).await?;
                if writer.transaction.fetch_optional(&due).await?.is_none() {
                    writer.delete_unused_texts(end).await?;
                }
            } else if let Some(keep) = keep {
                keep(writer.archive(&segments).await?).await?;
            }
            writer.replace_by_summaries(&segments).await?;
            writer.commit().await?;
        }
        Ok(())
    }
}

impl ClickWriter {
    async fn archive(&mut self, segments: &[Segment]) -> Result<Archive> {
        let Segment { day, number, .. } = segments[0];
        let clicks = segment_data::read_all(&mut self.transaction, segments).await?;
        let batch = texts::with_texts(&mut self.transaction, clicks, Default::default()).await?;
        Ok(Archive {
            name: format!("clicks-{}-{}-{number}", date_of(day.day), day.workspace.0),
            clicks: batch.raw_clicks(),
        })
    }

    async fn replace_by_summaries(&mut self, segments: &[Segment]) -> Result<()> {
        let unsummarised = Vec::from_iter(
            segments
                .iter()
                .filter(|segment| !segment.is_summarised)
                .cloned(),
        );
        let mut reader = SegmentReader::new(&unsummarised, Columns::ForStatistics);
        while let Some((_, clicks)) = reader.next(&mut self.transaction).await? {
            self.summarise_links(&clicks, &Vec::from_iter(clicks.rows()))
                .await?;
        }
        segment_data::delete(&mut self.transaction, segments).await
    }

    async fn finish_day(&mut self, day: WorkspaceDay) -> Result<()> {
        let mut strip = Query::update();
        strip
            .table(summaries::TABLE)
            .value("breakdowns", Expr::null())
            .and_where(Expr::col("breakdowns").is_not_null());
        strip.and_where(summaries::is_in(
            day.workspace,
            Span::Quarter,
            &day.quarters(),
        ));
        self.transaction.execute(&strip).await?;
        days::remove(&mut self.transaction, days::WITH_CLICKS, day).await
    }

    /// No segment may be left before `end`.
    async fn delete_unused_texts(&mut self, end: i64) -> Result<()> {
        let unused = Expr::col("last_at").lt(end * QUARTER_MILLISECONDS);
        self.transaction
            .execute(Query::delete().from_table(texts::TABLE).and_where(unused))
            .await?;
        Ok(())
    }
}

/// Keeps as many as one step may hold in memory.
fn first_segments(mut segments: Vec<Segment>) -> Vec<Segment> {
    let mut visits = 0;
    segments.retain(|segment| {
        let has_room = visits < limits::EXPIRY_STEP_CLICKS;
        visits += segment.visits;
        has_room
    });
    segments
}
