vcl 4.1;

# Varnish as a CDN for the links that have cacheSeconds. Start it with
#   -p http_req_hdr_len=32k -p http_resp_hdr_len=32k
# and give Hoplet HOPLET_PURGE_URL=http://VARNISH/ and HOPLET_PURGE_METHOD=PURGE.

backend hoplet {
    .host = "127.0.0.1:8080";
}

# Hoplet's workers. It must not hold a proxy through which visitors come.
acl workers {
    "127.0.0.1";
}

sub vcl_recv {
    if (req.method == "PURGE") {
        if (client.ip !~ workers || req.http.Surrogate-Key !~ "^[a-z0-9-]+$") {
            return (synth(403));
        }
        ban("obj.http.Surrogate-Key ~ (^|\s)" + req.http.Surrogate-Key + "(\s|$)");
        return (synth(200));
    }
}

sub vcl_backend_response {
    # Or a link would outlive its expiry by Varnish's ten seconds of grace.
    set beresp.grace = 0s;
    if (!beresp.http.Surrogate-Key) {
        return (pass(1s));
    }
}
