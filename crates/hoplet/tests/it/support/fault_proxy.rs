//! A proxy in front of a database server, which can fail as a network does.

use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use url::Url;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    /// Connections are closed, as when the server stops.
    Cut,
    /// Connections stay open and never carry another byte, even after the fault has ended.
    Hang,
}

pub(crate) struct FaultProxy {
    /// The database's URL by way of the proxy.
    pub url: String,
    fault: watch::Sender<Option<Fault>>,
}

impl FaultProxy {
    pub(crate) async fn before(database_url: &str) -> Self {
        let mut url = Url::parse(database_url).unwrap();
        let server = format!(
            "{}:{}",
            url.host_str().unwrap(),
            url.port().expect("a server's URL, with a port")
        );
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port()))
            .unwrap();

        let (fault, faults) = watch::channel(None);
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, server.clone(), faults.clone()));
            }
        });
        Self {
            url: url.into(),
            fault,
        }
    }

    pub(crate) fn set(&self, fault: Option<Fault>) {
        self.fault.send_replace(fault);
    }
}

async fn relay(mut client: TcpStream, server: String, mut faults: watch::Receiver<Option<Fault>>) {
    let mut server = TcpStream::connect(server).await.unwrap();
    for stream in [&client, &server].iter() {
        stream.set_nodelay(true).unwrap();
    }
    let fault = tokio::select! {
        biased;
        fault = faults.wait_for(Option::is_some) => fault.ok().and_then(|fault| *fault),
        _ = copy_bidirectional(&mut client, &mut server) => None,
    };
    if fault == Some(Fault::Hang) {
        drop(server);
        std::future::pending::<()>().await;
    }
}
