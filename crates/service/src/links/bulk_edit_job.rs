//! Carrying out the bulk edits that were too large for a request.

use hoplet_domain::limits;
use hoplet_store::{BulkEdit, Lock};

use super::bulk_edits::BulkResult;
use super::room::Links;
use crate::kernel::{Actor, Credential, Error, Lease, Permission, Result};

impl Links {
    /// The workspaces take turns, a commit each. It returns when none has work left.
    pub(super) async fn run_bulk_edits(&self, lease: &Lease<'_>) -> Result<()> {
        let mut has_worked = true;
        while has_worked && !lease.is_lost() {
            has_worked = false;
            for edit in self.kernel.store.bulk_edits(None).await? {
                match edit.ended_at {
                    None => {
                        self.edit_next_part(edit).await?;
                        has_worked = true;
                    }
                    Some(end) if end + limits::BULK_EDIT_RESULT_LIFETIME <= self.kernel.now() => {
                        let mut transaction = self.kernel.begin(Lock::Links).await?;
                        transaction.delete_ended_bulk_edit(edit.id).await?;
                        transaction.commit().await?;
                    }
                    Some(_) => {}
                }
            }
        }
        Ok(())
    }

    /// The links and the progress commit together, so a worker that is killed neither skips nor miscounts any.
    async fn edit_next_part(&self, edit: BulkEdit) -> Result<()> {
        let part = self.kernel.store.next_bulk_edit_part(edit.id).await?;
        let Some((actor, (number, ids))) = self.actor_of(&edit).await?.zip(part) else {
            let mut transaction = self.kernel.begin(Lock::Links).await?;
            if let Some(edit) = self.kernel.store.bulk_edit(edit.id).await? {
                transaction
                    .update_bulk_edit(&BulkEdit {
                        ended_at: Some(self.kernel.now()),
                        ..edit
                    })
                    .await?;
            }
            return transaction.commit().await;
        };
        let before = self.links_by_id(edit.workspace, &ids).await?;
        let change = self.edit_for(&edit.action, &before).await?;
        let checked = self.check_edit(before.clone(), &change, None).await?;

        let mut transaction = self.kernel.begin(Lock::Links).await?;
        let current = self.kernel.store.bulk_edit(edit.id).await?;
        let is_ours = transaction.take_bulk_edit_part(edit.id, number).await?;
        let Some(mut edit) = current.filter(|_| is_ours) else {
            return Ok(());
        };
        let after = self
            .store_edit(&mut transaction, &actor, checked, &change, None)
            .await?;
        let mut result = BulkResult {
            counts: edit.counts,
            ..BulkResult::default()
        };
        result.add(&edit.action, &before, after);
        edit.counts = result.counts;
        if let Some((Some(name), _)) = result.first_failure {
            edit.first_failure
                .get_or_insert(self.kernel.policy().domains.short_url(&name));
        }
        transaction.update_bulk_edit(&edit).await?;
        transaction.commit().await
    }

    /// `None` if whoever started the job may no longer change links.
    async fn actor_of(&self, edit: &BulkEdit) -> Result<Option<Actor>> {
        let user = self.accounts.user(edit.user).await?;
        let actor = self
            .accounts
            .actor(&user, edit.workspace, Credential::Job)
            .await;
        match actor.and_then(|actor| actor.may(Permission::WriteLinks).and(Ok(actor))) {
            Err(Error::Forbidden(_)) => Ok(None),
            outcome => outcome.map(Some),
        }
    }
}
