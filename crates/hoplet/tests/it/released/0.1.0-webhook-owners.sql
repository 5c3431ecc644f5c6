BEGIN TRANSACTION;
CREATE TABLE api_keys (
                id BIGINT PRIMARY KEY,
                token_hash BLOB NOT NULL UNIQUE,
                hint TEXT NOT NULL,
                name TEXT NOT NULL,
                user_id BIGINT NOT NULL,
                workspace_id BIGINT NOT NULL,
                scopes TEXT,
                quota BIGINT,
                month BIGINT NOT NULL DEFAULT 0,
                month_links BIGINT NOT NULL DEFAULT 0,
                expires_at BIGINT,
                last_used_at BIGINT,
                created_at BIGINT NOT NULL
            );
CREATE TABLE audit_log (
                created_at BIGINT NOT NULL,
                id BIGINT NOT NULL,
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                via TEXT NOT NULL,
                key_id BIGINT,
                action TEXT NOT NULL,
                subject TEXT NOT NULL,
                details TEXT NOT NULL,
                PRIMARY KEY (created_at, id)
            );
INSERT INTO "audit_log" VALUES(1798615505163797,1,5430348338071718502,1,'command',NULL,'workspace.create','Team','{}');
INSERT INTO "audit_log" VALUES(1798615505187348,2,0,1,'command',NULL,'user.create','stays@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798615505223963,3,5430348338071718502,1,'command',NULL,'member.set_role','stays@example.com','{"role":{"from":null,"to":"owner"}}');
INSERT INTO "audit_log" VALUES(1798615505250674,4,5430348338071718502,8399520843540191732,'command',NULL,'webhook.create','7704855009413409350','{"enabled":true,"events":["link.created","link.updated","link.deleted","link.restored","link.expired","link.broken","link.recovered"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798615505274611,5,0,1,'command',NULL,'user.create','removed@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798615505301864,6,5430348338071718502,1,'command',NULL,'member.set_role','removed@example.com','{"role":{"from":null,"to":"owner"}}');
INSERT INTO "audit_log" VALUES(1798615505319626,7,5430348338071718502,5703138924005293243,'command',NULL,'webhook.create','5225003723901103515','{"enabled":true,"events":["link.created","link.updated","link.deleted","link.restored","link.expired","link.broken","link.recovered"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798615505340710,8,0,1,'command',NULL,'user.create','demoted@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798615505360072,9,5430348338071718502,1,'command',NULL,'member.set_role','demoted@example.com','{"role":{"from":null,"to":"owner"}}');
INSERT INTO "audit_log" VALUES(1798615505380349,10,5430348338071718502,3675300941351090137,'command',NULL,'webhook.create','8968891831172186948','{"enabled":true,"events":["link.created","link.updated","link.deleted","link.restored","link.expired","link.broken","link.recovered"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798615505400587,11,0,1,'command',NULL,'user.create','disabled@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798615505419157,12,5430348338071718502,1,'command',NULL,'member.set_role','disabled@example.com','{"role":{"from":null,"to":"owner"}}');
INSERT INTO "audit_log" VALUES(1798615505436749,13,5430348338071718502,1470849637564158087,'command',NULL,'webhook.create','3553015949962072103','{"enabled":true,"events":["link.created","link.updated","link.deleted","link.restored","link.expired","link.broken","link.recovered"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798615505456112,14,0,1,'command',NULL,'user.create','blocked@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798615505476956,15,5430348338071718502,1,'command',NULL,'member.set_role','blocked@example.com','{"role":{"from":null,"to":"owner"}}');
INSERT INTO "audit_log" VALUES(1798615505497190,16,5430348338071718502,5826574945154122712,'command',NULL,'webhook.create','5430726962517074952','{"enabled":true,"events":["link.created","link.updated","link.deleted","link.restored","link.expired","link.broken","link.recovered"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798615505522883,17,5430348338071718502,1,'command',NULL,'webhook.create','6818349807744265211','{"enabled":true,"events":["link.created","link.updated","link.deleted","link.restored","link.expired","link.broken","link.recovered"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798615505547152,18,5430348338071718502,1,'command',NULL,'member.remove','removed@example.com','{}');
INSERT INTO "audit_log" VALUES(1798615505571471,19,5430348338071718502,1,'command',NULL,'member.set_role','demoted@example.com','{"role":{"from":"owner","to":"editor"}}');
INSERT INTO "audit_log" VALUES(1798615505594154,20,0,1,'command',NULL,'user.edit','disabled@example.com','{"administrator":false,"disabled":true,"trusted":true}');
INSERT INTO "audit_log" VALUES(1798615505618692,21,0,1,'command',NULL,'block.create','blocked@example.com','{"kind":"user","reason":null}');
CREATE TABLE blocks (
                id BIGINT PRIMARY KEY,
                kind TEXT NOT NULL,
                target TEXT NOT NULL,
                label TEXT NOT NULL,
                reason TEXT,
                created_at BIGINT NOT NULL,
                UNIQUE (kind, target)
            );
INSERT INTO "blocks" VALUES(9066242596682952353,'user','5826574945154122712','blocked@example.com',NULL,1798615505618438);
CREATE TABLE bookmarks (name TEXT PRIMARY KEY, place TEXT NOT NULL);
CREATE TABLE changes (
                number BIGINT PRIMARY KEY,
                stamp BIGINT NOT NULL,
                domain_id BIGINT NOT NULL,
                folded_code TEXT NOT NULL
            ) WITHOUT ROWID;
CREATE TABLE code_pool (id BIGINT PRIMARY KEY, code TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE deliveries (
                id BIGINT PRIMARY KEY,
                webhook_id BIGINT NOT NULL,
                event TEXT NOT NULL,
                body TEXT NOT NULL,
                due_at BIGINT,
                failures BIGINT NOT NULL,
                attempts TEXT NOT NULL,
                created_at BIGINT NOT NULL
            );
CREATE TABLE domains (
                id BIGINT PRIMARY KEY,
                host TEXT NOT NULL UNIQUE,
                url TEXT NOT NULL,
                workspaces TEXT,
                interstitial SMALLINT NOT NULL,
                site TEXT,
                created_at BIGINT NOT NULL
            );
INSERT INTO "domains" VALUES(1,'','',NULL,0,NULL,1798615505125246);
CREATE TABLE idempotency_records (
                id BLOB NOT NULL,
                part SMALLINT NOT NULL,
                fingerprint BLOB NOT NULL,
                status SMALLINT NOT NULL,
                body BLOB NOT NULL,
                expires_at BIGINT NOT NULL,
                PRIMARY KEY (id, part)
            );
CREATE TABLE inspections (link_id BIGINT PRIMARY KEY, due_at BIGINT NOT NULL);
CREATE TABLE installation (
                id BIGINT PRIMARY KEY,
                code_key BLOB NOT NULL,
                secret BLOB NOT NULL,
                next_code_number BIGINT NOT NULL,
                last_change BIGINT NOT NULL,
                last_stamp BIGINT NOT NULL,
                last_audit_entry BIGINT NOT NULL,
                policy_version BIGINT NOT NULL,
                access_version BIGINT NOT NULL,
                has_had_keys SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "installation" VALUES(1,X'6FE6DE59E55451BC012E8C82402D604F539B6B8BA76FE9B8BFC089EB25012BFE',X'F60E65CBA30173E9CA0BD67855D9FCBF6F40BBDEFE323F69718EE018E34E1441',0,0,-4045980168572055976,21,-1129562619088764849,-825227057597497508,0,1798615505125246);
CREATE TABLE invitations (
                id BIGINT PRIMARY KEY,
                token_hash BLOB NOT NULL UNIQUE,
                workspace_id BIGINT NOT NULL,
                role TEXT NOT NULL,
                email TEXT,
                created_by BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                expires_at BIGINT NOT NULL
            );
CREATE TABLE leases (name TEXT PRIMARY KEY, holder BIGINT NOT NULL, expires_at BIGINT NOT NULL);
CREATE TABLE link_tags (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                link_id BIGINT NOT NULL,
                name TEXT,
                PRIMARY KEY (workspace_id, term, link_id)
            ) WITHOUT ROWID;
CREATE TABLE link_versions (
                link_id BIGINT NOT NULL,
                version BIGINT NOT NULL,
                action TEXT NOT NULL,
                user_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                options_before TEXT NOT NULL,
                options_after TEXT NOT NULL,
                PRIMARY KEY (link_id, version)
            );
CREATE TABLE link_words (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                block BIGINT NOT NULL,
                members BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, term, block)
            ) WITHOUT ROWID;
CREATE TABLE links (folded_code TEXT NOT NULL,
        domain_id BIGINT NOT NULL,
        code TEXT NOT NULL,
        any_case SMALLINT,
        kind TEXT NOT NULL,
        style TEXT NOT NULL,
        id BIGINT NOT NULL,
        workspace_id BIGINT NOT NULL,
        created_by BIGINT NOT NULL,
        created_at BIGINT NOT NULL,
        updated_at BIGINT NOT NULL,
        clicks BIGINT NOT NULL DEFAULT 0,
        bots BIGINT NOT NULL DEFAULT 0,
        uses BIGINT NOT NULL DEFAULT 0,
        target_domain_id BIGINT,
        target_code TEXT,
        url TEXT,
        title TEXT,
        tags TEXT,
        expires_at BIGINT,
        active_from BIGINT,
        fallback_url TEXT,
        redirect_status SMALLINT,
        cache_seconds INTEGER,
        forward_query SMALLINT,
        tracking TEXT,
        author BIGINT,
        interstitial SMALLINT,
        guards TEXT,
        routing TEXT,
        aliases TEXT,
        inspection TEXT,
        version BIGINT,
        deleted_at BIGINT,
        idle_since BIGINT,
        reuse_digest BIGINT,
        words TEXT,
        PRIMARY KEY (folded_code, domain_id, code));
CREATE TABLE members (
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                role TEXT NOT NULL,
                created_at BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, user_id)
            );
INSERT INTO "members" VALUES(1,1,'owner',1798615505125246);
INSERT INTO "members" VALUES(5430348338071718502,1,'owner',1798615505162266);
INSERT INTO "members" VALUES(538771411478479898,8399520843540191732,'owner',1798615505185656);
INSERT INTO "members" VALUES(5430348338071718502,8399520843540191732,'owner',1798615505223815);
INSERT INTO "members" VALUES(8538133212714324727,5703138924005293243,'owner',1798615505272875);
INSERT INTO "members" VALUES(7758310757276632883,3675300941351090137,'owner',1798615505337810);
INSERT INTO "members" VALUES(5430348338071718502,3675300941351090137,'editor',1798615505359936);
INSERT INTO "members" VALUES(8408076595818311322,1470849637564158087,'owner',1798615505397178);
INSERT INTO "members" VALUES(5430348338071718502,1470849637564158087,'owner',1798615505419029);
INSERT INTO "members" VALUES(9012845194250835996,5826574945154122712,'owner',1798615505455217);
INSERT INTO "members" VALUES(5430348338071718502,5826574945154122712,'owner',1798615505476859);
CREATE TABLE purges (link_id BIGINT PRIMARY KEY, changed_at BIGINT NOT NULL);
INSERT INTO "purges" VALUES(0,1798615505618566);
CREATE TABLE reports (
                id BIGINT PRIMARY KEY,
                link_id BIGINT NOT NULL,
                url TEXT NOT NULL,
                reason TEXT NOT NULL,
                details TEXT,
                contact TEXT,
                status TEXT NOT NULL,
                created_at BIGINT NOT NULL
            );
CREATE TABLE schema_versions (
            name TEXT PRIMARY KEY,
            version BIGINT NOT NULL,
            oldest_compatible BIGINT NOT NULL
        );
INSERT INTO "schema_versions" VALUES('links',1,1);
CREATE TABLE shares (
                id BIGINT PRIMARY KEY,
                token TEXT NOT NULL UNIQUE,
                name TEXT NOT NULL,
                workspace_id BIGINT NOT NULL,
                link_id BIGINT,
                domain_id BIGINT,
                tag TEXT,
                created_by BIGINT NOT NULL,
                created_at BIGINT NOT NULL
            );
CREATE TABLE tokens (
                token_hash BLOB PRIMARY KEY,
                purpose TEXT NOT NULL,
                user_id BIGINT NOT NULL,
                expires_at BIGINT NOT NULL
            );
CREATE TABLE users (
                id BIGINT PRIMARY KEY,
                email TEXT UNIQUE,
                identity BLOB UNIQUE,
                home_workspace_id BIGINT NOT NULL,
                password_hash TEXT,
                is_email_verified SMALLINT NOT NULL,
                is_administrator SMALLINT NOT NULL,
                is_trusted SMALLINT NOT NULL,
                is_disabled SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "users" VALUES(1,NULL,NULL,1,NULL,0,1,1,0,1798615505125246);
INSERT INTO "users" VALUES(8399520843540191732,'stays@example.com',NULL,538771411478479898,NULL,1,0,1,0,1798615505185656);
INSERT INTO "users" VALUES(5703138924005293243,'removed@example.com',NULL,8538133212714324727,NULL,1,0,1,0,1798615505272875);
INSERT INTO "users" VALUES(3675300941351090137,'demoted@example.com',NULL,7758310757276632883,NULL,1,0,1,0,1798615505337810);
INSERT INTO "users" VALUES(1470849637564158087,'disabled@example.com',NULL,8408076595818311322,NULL,1,0,1,1,1798615505397178);
INSERT INTO "users" VALUES(5826574945154122712,'blocked@example.com',NULL,9012845194250835996,NULL,1,0,1,0,1798615505455217);
CREATE TABLE webhooks (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                url TEXT NOT NULL,
                secret TEXT NOT NULL,
                events TEXT NOT NULL,
                is_enabled SMALLINT NOT NULL,
                last_click TEXT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "webhooks" VALUES(7704855009413409350,5430348338071718502,'https://example.com/stays','whsec_tvqDWV0+gaMKcYa+RpEo6qRwfGEbaGp/AmJ6ZPBXutk=','link.created link.updated link.deleted link.restored link.expired link.broken link.recovered',1,'1a2c5d69961-7fffffffffffffff-ffffffff',1798615505250515);
INSERT INTO "webhooks" VALUES(5225003723901103515,5430348338071718502,'https://example.com/removed','whsec_QBpkd5i+VnBZ0Fs2NpRkLHfuBiGzbG+PqYMaCQoFO0U=','link.created link.updated link.deleted link.restored link.expired link.broken link.recovered',1,'1a2c5d699a6-7fffffffffffffff-ffffffff',1798615505319503);
INSERT INTO "webhooks" VALUES(8968891831172186948,5430348338071718502,'https://example.com/demoted','whsec_uBWT7zw4cwztuiSWRFuksDexj9SmEeKCl0tx+kBAL14=','link.created link.updated link.deleted link.restored link.expired link.broken link.recovered',1,'1a2c5d699e3-7fffffffffffffff-ffffffff',1798615505380201);
INSERT INTO "webhooks" VALUES(3553015949962072103,5430348338071718502,'https://example.com/disabled','whsec_5ePg85SYmofi4CdSLJ2daRvP4C797FaCE6cSID+xNKQ=','link.created link.updated link.deleted link.restored link.expired link.broken link.recovered',1,'1a2c5d69a1b-7fffffffffffffff-ffffffff',1798615505436623);
INSERT INTO "webhooks" VALUES(5430726962517074952,5430348338071718502,'https://example.com/blocked','whsec_LEHUWQGi/jTo0J6Qf/9dOGR/212zXfKxs5combnV+7g=','link.created link.updated link.deleted link.restored link.expired link.broken link.recovered',1,'1a2c5d69a58-7fffffffffffffff-ffffffff',1798615505497005);
INSERT INTO "webhooks" VALUES(6818349807744265211,5430348338071718502,'https://example.com/built-in','whsec_TrorfuWDAEWzxFgmUQyMy8tk0aK8tkaAdxFw2fUUxag=','link.created link.updated link.deleted link.restored link.expired link.broken link.recovered',1,'1a2c5d69a71-7fffffffffffffff-ffffffff',1798615505522710);
CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name TEXT NOT NULL,
                is_personal SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "workspaces" VALUES(1,'Default',0,1798615505125246);
INSERT INTO "workspaces" VALUES(5430348338071718502,'Team',0,1798615505162266);
INSERT INTO "workspaces" VALUES(538771411478479898,'Personal',1,1798615505185656);
INSERT INTO "workspaces" VALUES(8538133212714324727,'Personal',1,1798615505272875);
INSERT INTO "workspaces" VALUES(7758310757276632883,'Personal',1,1798615505337810);
INSERT INTO "workspaces" VALUES(8408076595818311322,'Personal',1,1798615505397178);
INSERT INTO "workspaces" VALUES(9012845194250835996,'Personal',1,1798615505455217);
CREATE INDEX users_by_age ON users (created_at, id);
CREATE INDEX users_by_trust ON users (is_trusted, id);
CREATE INDEX members_by_user ON members (user_id);
CREATE INDEX audit_log_by_workspace ON audit_log (workspace_id, created_at, id);
CREATE INDEX api_keys_by_workspace ON api_keys (workspace_id);
CREATE INDEX tokens_by_user ON tokens (user_id, purpose, expires_at);
CREATE INDEX tokens_by_expiry ON tokens (expires_at);
CREATE INDEX invitations_by_workspace ON invitations (workspace_id);
CREATE INDEX shares_by_workspace ON shares (workspace_id);
CREATE INDEX blocks_by_age ON blocks (created_at, id);
CREATE INDEX reports_by_status ON reports (status, created_at, id);
CREATE INDEX reports_by_link ON reports (link_id);
CREATE UNIQUE INDEX links_any_case ON links (folded_code, domain_id, any_case) WHERE any_case IS NOT NULL;
CREATE INDEX links_by_id ON links (id);
CREATE INDEX links_by_age ON links (workspace_id, created_at, id);
CREATE INDEX links_by_clicks ON links (workspace_id, clicks, created_at, id);
CREATE INDEX links_by_digest ON links (reuse_digest, created_at) WHERE reuse_digest IS NOT NULL;
CREATE INDEX links_by_idleness ON links (idle_since) WHERE idle_since IS NOT NULL;
CREATE INDEX links_by_deletion ON links (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX links_by_expiry ON links (expires_at, id) WHERE expires_at IS NOT NULL;
CREATE INDEX idempotency_records_by_expiry ON idempotency_records (expires_at);
CREATE INDEX inspections_by_time ON inspections (due_at);
CREATE INDEX webhooks_by_workspace ON webhooks (workspace_id);
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id, created_at, id);
CREATE INDEX deliveries_by_turn ON deliveries (webhook_id, due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX deliveries_by_time ON deliveries (due_at, webhook_id) WHERE due_at IS NOT NULL;
CREATE INDEX deliveries_by_age ON deliveries (created_at);
COMMIT;
