//! A connection that can change hands without losing a byte.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, ready};

use bytes::{Buf, BytesMut};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::Instant;

use super::activity::Activity;
use super::head_timer::HeadTimer;

pub(super) trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

pub(super) struct Wire<S> {
    pub stream: S,
    /// Has been taken from the stream, and is read before it.
    pub unread: BytesMut,
    /// The last write or flush could not finish, so the writer may still hold something.
    pub is_congested: Arc<AtomicBool>,
    pub head_timer: Arc<HeadTimer>,
    activity: Arc<Activity>,
}

impl<S> Wire<S> {
    pub(super) fn new(stream: S, activity: Arc<Activity>) -> Self {
        Self {
            stream,
            unread: BytesMut::new(),
            is_congested: Arc::default(),
            head_timer: Arc::default(),
            activity,
        }
    }

    fn noting<T>(&self, outcome: Poll<T>) -> Poll<T> {
        self.is_congested
            .store(outcome.is_pending(), Ordering::Relaxed);
        outcome
    }
}

impl<S: Stream> AsyncRead for Wire<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.unread.is_empty() {
            ready!(Pin::new(&mut self.stream).poll_read(context, into))?;
            self.head_timer.note_bytes();
            return Poll::Ready(Ok(()));
        }
        self.head_timer.note_bytes();
        let length = self.unread.len().min(into.remaining());
        into.put_slice(&self.unread[..length]);
        self.unread.advance(length);
        Poll::Ready(Ok(()))
    }
}

impl<S: Stream> AsyncWrite for Wire<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let outcome = Pin::new(&mut self.stream).poll_write(context, bytes);
        // A download is not idle, though its request has been answered.
        if outcome.is_ready() {
            self.activity.note_progress(Instant::now());
        }
        self.noting(outcome)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let outcome = Pin::new(&mut self.stream).poll_flush(context);
        self.noting(outcome)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let outcome = Pin::new(&mut self.stream).poll_shutdown(context);
        self.noting(outcome)
    }
}
