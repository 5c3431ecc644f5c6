//! What an operator does with a whole installation: backups, copies, removals and health checks.

mod backup;
mod backup_folder;
mod backup_schedule;
mod clickhouse_backup;
mod databases;
mod domain_removal;
mod health;
mod jobs;
mod moved_buttons;
mod moving;
mod room;

pub use self::backup::{Backup, back_up, restore, verify_backup};
pub use self::backup_schedule::{BackupSchedule, BackupStatus};
pub use self::clickhouse_backup::ClickHouseOutcome;
pub use self::domain_removal::{DomainRemoval, MovedAddress};
pub use self::health::{BackEnd, BackupHealth, Check, Health};
pub use self::room::{Operations, OperationsConfig};
