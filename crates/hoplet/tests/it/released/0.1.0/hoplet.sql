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
INSERT INTO "api_keys" VALUES(6328029929042623055,X'196922F89199C7777B42D91D63417BBB69F691771303AC1A12B7FD9DF010BDCA','hop_G27v','First key',1,1,NULL,NULL,202612,12,NULL,1798317461135870,1798317456575274);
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
INSERT INTO "audit_log" VALUES(1798058253272646,1,1,1,'command',NULL,'link.create','4 links','{"links":["http://127.0.0.1:8080/launch","http://127.0.0.1:8080/pricing","http://127.0.0.1:8080/docs/start","http://127.0.0.1:8080/spring-sale"]}');
INSERT INTO "audit_log" VALUES(1798317456576174,2,1,1,'command',NULL,'key.create','First key','{"expiresAt":null,"id":"6328029929042623055","quota":null,"scopes":null}');
INSERT INTO "audit_log" VALUES(1798317456727472,3,0,1,'key',6328029929042623055,'user.create','ada@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798317456743199,4,0,1,'key',6328029929042623055,'user.reset','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798317456921887,5,0,4180025970775861172,'session',NULL,'user.set_password','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798317457002875,6,0,1,'key',6328029929042623055,'domain.create','go.example.com','{"interstitial":false,"site":{"appleAppSiteAssociation":null,"assetLinks":null,"notFoundUrl":null,"oldServiceUrl":null,"robotsTxt":null,"rootUrl":null},"workspaces":["1"]}');
INSERT INTO "audit_log" VALUES(1798317457032288,7,1,1,'key',6328029929042623055,'webhook.create','6100568721754956818','{"enabled":true,"events":["link.deleted"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798317457098217,8,1,1,'key',6328029929042623055,'link.create','https://s.example.com/Gr%C3%B6%C3%9Fe','{}');
INSERT INTO "audit_log" VALUES(1798317457239155,9,1,1,'key',6328029929042623055,'link.create','https://s.example.com/guarded','{}');
INSERT INTO "audit_log" VALUES(1798317457259747,10,1,1,'key',6328029929042623055,'link.create','https://s.example.com/private','{}');
INSERT INTO "audit_log" VALUES(1798317457297661,11,1,1,'key',6328029929042623055,'link.create','https://go.example.com/docs','{}');
INSERT INTO "audit_log" VALUES(1798317457320299,12,1,1,'key',6328029929042623055,'link.create','https://s.example.com/ruled','{}');
INSERT INTO "audit_log" VALUES(1798317457335511,13,1,1,'key',6328029929042623055,'link.create','https://s.example.com/split','{}');
INSERT INTO "audit_log" VALUES(1798317457347655,14,1,1,'key',6328029929042623055,'link.create','https://s.example.com/edited','{}');
INSERT INTO "audit_log" VALUES(1798317457359706,15,1,1,'key',6328029929042623055,'link.create','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798317457373005,16,1,1,'key',6328029929042623055,'link.create','https://s.example.com/blocked','{}');
INSERT INTO "audit_log" VALUES(1798317457398126,17,1,1,'key',6328029929042623055,'link.create','https://s.example.com/IvR5X3R','{}');
INSERT INTO "audit_log" VALUES(1798317457419578,18,1,1,'key',6328029929042623055,'link.create','https://s.example.com/5v6QuG9iJc5lrHr3Ybi57O','{}');
INSERT INTO "audit_log" VALUES(1798317457439178,19,1,1,'key',6328029929042623055,'link.create','https://s.example.com/darkradkw','{}');
INSERT INTO "audit_log" VALUES(1798317457471355,20,1,1,'key',6328029929042623055,'link.edit','https://s.example.com/edited','{"url":{"from":"https://example.com/page?a=1#top","to":"https://example.com/new"}}');
INSERT INTO "audit_log" VALUES(1798317457547896,21,1,1,'key',6328029929042623055,'link.delete','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798317457569100,22,0,1,'key',6328029929042623055,'block.create','https://s.example.com/blocked','{"kind":"link","reason":null}');
CREATE TABLE blocks (
                id BIGINT PRIMARY KEY,
                kind TEXT NOT NULL,
                target TEXT NOT NULL,
                label TEXT NOT NULL,
                reason TEXT,
                created_at BIGINT NOT NULL,
                UNIQUE (kind, target)
            );
INSERT INTO "blocks" VALUES(7038601642559953884,'link','3179146032384258584','https://s.example.com/blocked',NULL,1798317457568226);
CREATE TABLE bookmarks (name TEXT PRIMARY KEY, place TEXT NOT NULL);
CREATE TABLE changes (
                number BIGINT PRIMARY KEY,
                stamp BIGINT NOT NULL,
                domain_id BIGINT NOT NULL,
                folded_code TEXT NOT NULL
            ) WITHOUT ROWID;
INSERT INTO "changes" VALUES(1,2543861300483359284,1,'launch');
INSERT INTO "changes" VALUES(2,2543861300483359284,1,'pricing');
INSERT INTO "changes" VALUES(3,2543861300483359284,1,'docs/start');
INSERT INTO "changes" VALUES(4,2543861300483359284,1,'spring-sale');
INSERT INTO "changes" VALUES(5,-9154827452092133355,1,'grösse');
INSERT INTO "changes" VALUES(6,-9154827452092133355,1,'size');
INSERT INTO "changes" VALUES(7,3397075656243215623,1,'guarded');
INSERT INTO "changes" VALUES(8,-3943560782326686453,1,'private');
INSERT INTO "changes" VALUES(9,-8641575669205705494,5372296589190079637,'docs');
INSERT INTO "changes" VALUES(10,-4095753920219902879,1,'ruled');
INSERT INTO "changes" VALUES(11,-6333994153363561225,1,'split');
INSERT INTO "changes" VALUES(12,-7775162171390190475,1,'edited');
INSERT INTO "changes" VALUES(13,2311092289385639283,1,'deleted');
INSERT INTO "changes" VALUES(14,-7531885073946989678,1,'blocked');
INSERT INTO "changes" VALUES(15,-6711168934491329493,1,'ivr5x3r');
INSERT INTO "changes" VALUES(16,3145134904632200850,1,'5v6qug9ijc5lrhr3ybi57o');
INSERT INTO "changes" VALUES(17,7645696767057635387,1,'darkradkw');
INSERT INTO "changes" VALUES(18,7109998759831197351,1,'edited');
INSERT INTO "changes" VALUES(19,-7592219229879696125,1,'deleted');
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
INSERT INTO "deliveries" VALUES(3774378901323566112,6100568721754956818,'link.deleted','{"data":{"changes":{},"link":{"activeFrom":null,"aliases":[],"allowedUsers":[],"blockedFor":null,"bots":0,"brokenBecause":null,"brokenSince":null,"cacheSeconds":null,"clicks":0,"code":"deleted","codeStyle":"custom","confirm":false,"createdAt":"2026-12-26T20:37:37.359706Z","createdBy":"1","deletedAt":"2026-12-26T20:37:37.547807Z","domain":"s.example.com","expiresAt":null,"fallbackUrl":null,"forwardPath":false,"forwardQuery":true,"hasPassword":false,"id":"3179146032384258583","interstitial":false,"maxClicks":null,"redirectStatus":302,"remainingClicks":null,"rules":[],"shortUrl":"https://s.example.com/deleted","state":"deleted","tags":[],"title":null,"tracking":"clicks","updatedAt":"2026-12-26T20:37:37.547896Z","url":"https://example.com/page?a=1#top","utm":null,"variants":[],"version":2,"visibility":"public"}},"timestamp":"2026-12-26T20:37:37.541561Z","type":"link.deleted","workspaceId":"1"}',1798317457541561,0,'[]',1798317457541561);
CREATE TABLE domains (
                id BIGINT PRIMARY KEY,
                host TEXT NOT NULL UNIQUE,
                url TEXT NOT NULL,
                workspaces TEXT,
                interstitial SMALLINT NOT NULL,
                site TEXT,
                created_at BIGINT NOT NULL
            );
INSERT INTO "domains" VALUES(1,'','',NULL,0,NULL,1798058253272646);
INSERT INTO "domains" VALUES(5372296589190079637,'go.example.com','https://go.example.com','[1]',0,NULL,1798317457002355);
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
INSERT INTO "installation" VALUES(1,X'F4ABA0E8EDD6EF564044474E560C40135279973EF7D46CE1C7E85FF67DB664E5',X'FF4AE868FB4106EF0F5795FD3CE6285DBDDA4155A8E0ECA1B9B89CD63D23699E',1000,19,-7592219229879696125,22,4531980171085377507,-6958551336606770769,1,1798058253272646);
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
INSERT INTO "link_tags" VALUES(1,'campaign',2309896573480103024,'campaign');
INSERT INTO "link_tags" VALUES(1,'campaign',2309896573480103027,'campaign');
INSERT INTO "link_tags" VALUES(1,'demo',2309896573480103024,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',2309896573480103025,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',2309896573480103026,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',2309896573480103027,'demo');
INSERT INTO "link_tags" VALUES(1,'docs',2309896573480103026,'docs');
INSERT INTO "link_tags" VALUES(1,'menu',3179146032384258576,'Menu');
INSERT INTO "link_tags" VALUES(1,'product',2309896573480103025,'product');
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
INSERT INTO "link_versions" VALUES(3179146032384258582,2,'edit',1,1798317457471355,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/new"}');
INSERT INTO "link_versions" VALUES(3179146032384258583,2,'delete',1,1798317457547896,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}');
CREATE TABLE link_words (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                block BIGINT NOT NULL,
                members BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, term, block)
            ) WITHOUT ROWID;
INSERT INTO "link_words" VALUES(1,'0',36665024975874651,2048);
INSERT INTO "link_words" VALUES(1,'1',36665024975874651,4096);
INSERT INTO "link_words" VALUES(1,'1',50462635434670771,32248);
INSERT INTO "link_words" VALUES(1,'2',36665024975874651,8192);
INSERT INTO "link_words" VALUES(1,'3',36665024975874651,16384);
INSERT INTO "link_words" VALUES(1,'a',50462635434670771,32248);
INSERT INTO "link_words" VALUES(1,'and',36665024975874651,4096);
INSERT INTO "link_words" VALUES(1,'announcement',36665024975874651,2048);
INSERT INTO "link_words" VALUES(1,'campaign',36665024975874651,18432);
INSERT INTO "link_words" VALUES(1,'com',36665024975874651,30720);
INSERT INTO "link_words" VALUES(1,'com',50462635434670771,32760);
INSERT INTO "link_words" VALUES(1,'demo',36665024975874651,30720);
INSERT INTO "link_words" VALUES(1,'docs',36665024975874651,8192);
INSERT INTO "link_words" VALUES(1,'example',36665024975874651,30720);
INSERT INTO "link_words" VALUES(1,'example',50462635434670771,32760);
INSERT INTO "link_words" VALUES(1,'getting',36665024975874651,8192);
INSERT INTO "link_words" VALUES(1,'hot',50462635434670771,8);
INSERT INTO "link_words" VALUES(1,'made',36665024975874651,30720);
INSERT INTO "link_words" VALUES(1,'menu',50462635434670771,8);
INSERT INTO "link_words" VALUES(1,'new',50462635434670771,512);
INSERT INTO "link_words" VALUES(1,'page',50462635434670771,32248);
INSERT INTO "link_words" VALUES(1,'plans',36665024975874651,4096);
INSERT INTO "link_words" VALUES(1,'product',36665024975874651,4096);
INSERT INTO "link_words" VALUES(1,'sale',36665024975874651,16384);
INSERT INTO "link_words" VALUES(1,'size',50462635434670771,8);
INSERT INTO "link_words" VALUES(1,'spring',36665024975874651,16384);
INSERT INTO "link_words" VALUES(1,'start',36665024975874651,8192);
INSERT INTO "link_words" VALUES(1,'started',36665024975874651,8192);
INSERT INTO "link_words" VALUES(1,'tea',50462635434670771,8);
INSERT INTO "link_words" VALUES(1,'top',50462635434670771,32248);
INSERT INTO "link_words" VALUES(1,'up',36665024975874651,30720);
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
INSERT INTO "links" VALUES('launch',1,'launch',1,'link','custom',2309896573480103024,1,1,1798058253272646,1798058253272646,58,1,0,NULL,NULL,'https://example.com/launch/0','Launch announcement (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' launch announcement made up demo campaign example com 0 #38414253b2926e5b #811717648744df4f');
INSERT INTO "links" VALUES('pricing',1,'pricing',1,'link','custom',2309896573480103025,1,1,1798058253272647,1798058253272647,25,3,0,NULL,NULL,'https://example.com/pricing/1','Plans and pricing (made up)','["demo","product"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' pricing plans and made up demo product example com 1 #811717648744df4f #c54e5e2f4fa58dbd');
INSERT INTO "links" VALUES('docs/start',1,'docs/start',1,'link','custom',2309896573480103026,1,1,1798058253272648,1798058253272648,14,2,0,NULL,NULL,'https://example.com/docs/start/2','Getting started (made up)','["demo","docs"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' docs start getting started made up demo example com 2 #811717648744df4f #c2824b75614d9c2b');
INSERT INTO "links" VALUES('spring-sale',1,'spring-sale',1,'link','custom',2309896573480103027,1,1,1798058253272649,1798058253272649,15,2,0,NULL,NULL,'https://example.com/spring-sale/3','Spring sale (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' spring sale made up demo campaign example com 3 #38414253b2926e5b #811717648744df4f');
INSERT INTO "links" VALUES('grösse',1,'Größe',1,'link','custom',3179146032384258576,1,1,1798317457098217,1798317457098217,0,0,0,NULL,NULL,'https://example.com/page?a=1#top','Tea, "hot"','["Menu"]',NULL,NULL,NULL,301,NULL,1,'clicks',1,0,NULL,NULL,'[{"any_case":true,"code":"size","domain":1}]',NULL,1,NULL,NULL,NULL,' grösse tea hot menu size example com page a 1 top #42391db06577e17b');
INSERT INTO "links" VALUES('size',1,'size',1,'alias','custom',3179146032384258576,1,1,1798317457098217,1798317457098217,0,0,0,1,'Größe',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "links" VALUES('guarded',1,'guarded',1,'link','custom',3179146032384258577,1,1,1798317457239155,1798317457239155,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,32472144000000000,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":null,"confirm":false,"max_clicks":5,"password":"$argon2id$v=19$m=19456,t=2,p=1$Vi6g/mzC9Xe8JQch/2O1HA$P0lwx6SdhThdWsh4vJEVLfue0oq5CyV5tWIAYaG7mRs"}',NULL,NULL,NULL,1,NULL,32472144000000000,NULL,' guarded example com page a 1 top');
INSERT INTO "links" VALUES('private',1,'private',1,'link','custom',3179146032384258578,1,1,1798317457259747,1798317457259747,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":["ada@example.com"],"confirm":false,"max_clicks":null,"password":null}',NULL,NULL,NULL,1,NULL,NULL,NULL,' private example com page a 1 top');
INSERT INTO "links" VALUES('docs',5372296589190079637,'docs',1,'link','custom',3179146032384258579,1,1,1798317457297661,1798317457297661,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":true,"rules":[],"utm":{"campaign":null,"content":null,"medium":null,"source":"print","term":null},"variants":[]}',NULL,NULL,1,NULL,NULL,NULL,' docs example com page a 1 top');
INSERT INTO "links" VALUES('ruled',1,'ruled',1,'link','custom',3179146032384258580,1,1,1798317457320299,1798317457320299,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[{"url":"https://example.com/linux","when":{"os":["Linux"]}}],"utm":null,"variants":[]}',NULL,NULL,1,NULL,NULL,NULL,' ruled example com page a 1 top');
INSERT INTO "links" VALUES('split',1,'split',1,'link','custom',3179146032384258581,1,1,1798317457335511,1798317457335511,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[],"utm":null,"variants":[{"name":"A","url":"https://example.com/a","weight":50},{"name":"B","url":"https://example.com/b","weight":50}]}',NULL,NULL,1,NULL,NULL,NULL,' split example com page a 1 top');
INSERT INTO "links" VALUES('edited',1,'edited',1,'link','custom',3179146032384258582,1,1,1798317457347655,1798317457471355,0,0,0,NULL,NULL,'https://example.com/new',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,NULL,NULL,NULL,' edited example com new');
INSERT INTO "links" VALUES('deleted',1,'deleted',1,'link','custom',3179146032384258583,1,1,1798317457359706,1798317457547896,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,1798317457547807,NULL,NULL,' deleted example com page a 1 top');
INSERT INTO "links" VALUES('blocked',1,'blocked',1,'link','custom',3179146032384258584,1,1,1798317457373005,1798317457373005,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' blocked example com page a 1 top');
INSERT INTO "links" VALUES('ivr5x3r',1,'IvR5X3R',NULL,'link','short',3179146032384258585,1,1,1798317457398126,1798317457398126,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,-8211555919452810557,' ivr5x3r example com page a 1 top');
INSERT INTO "links" VALUES('5v6qug9ijc5lrhr3ybi57o',1,'5v6QuG9iJc5lrHr3Ybi57O',NULL,'link','secret',3179146032384258586,1,1,1798317457419578,1798317457419578,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' 5v6qug9ijc5lrhr3ybi57o example com page a 1 top');
INSERT INTO "links" VALUES('darkradkw',1,'darkradkw',1,'link','readable',3179146032384258587,1,1,1798317457439178,1798317457439178,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,-459427385804756508,' darkradkw example com page a 1 top');
CREATE TABLE members (
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                role TEXT NOT NULL,
                created_at BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, user_id)
            );
INSERT INTO "members" VALUES(1,1,'owner',1798058253272646);
INSERT INTO "members" VALUES(1766858009384985,4180025970775861172,'owner',1798317456717447);
CREATE TABLE purges (link_id BIGINT PRIMARY KEY, changed_at BIGINT NOT NULL);
INSERT INTO "purges" VALUES(3179146032384258584,1798317457568486);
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
INSERT INTO "tokens" VALUES(X'807094A676320E0B04D93DDF3504EB2CFFCCE50D37DDF354896F2329318D84DD','set_up',1,1798403856547326);
INSERT INTO "tokens" VALUES(X'986A79E5A307D99B23C99D269ABE24907783C74313EB5EF3B490926CB794C0DA','session',4180025970775861172,1800909456919821);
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
INSERT INTO "users" VALUES(1,NULL,NULL,1,NULL,0,1,1,0,1798058253272646);
INSERT INTO "users" VALUES(4180025970775861172,'ada@example.com',NULL,1766858009384985,'$argon2id$v=19$m=19456,t=2,p=1$9nprXNibAGLIZw384B1B+g$NM3u8VD2OmtV1//ZEWpWRr891UxD46BXVlY5uueycuM',1,0,1,0,1798317456717447);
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
INSERT INTO "webhooks" VALUES(6100568721754956818,1,'https://example.com/hook','whsec_q4ogzEVuQxfNxhFA+zc6rfDGuI1JxESEOGfPkdJqfeU=','link.deleted',1,'1a2b412be86-7fffffffffffffff-ffffffff',1798317457031735);
CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name TEXT NOT NULL,
                is_personal SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "workspaces" VALUES(1,'Default',0,1798058253272646);
INSERT INTO "workspaces" VALUES(1766858009384985,'Personal',1,1798317456717447);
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
