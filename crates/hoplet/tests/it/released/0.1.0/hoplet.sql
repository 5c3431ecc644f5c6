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
INSERT INTO "api_keys" VALUES(6861611923545425816,X'ACF394921D2B53AEABD00305EBC8CD2CAA503ED80B8ED1AB2B05DD1B21699698','hop_HMPd','First key',1,1,NULL,NULL,202612,12,NULL,1798543800183205,1798543797715085);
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
INSERT INTO "audit_log" VALUES(1798284596459925,1,1,1,'command',NULL,'link.create','4 links','{"links":["http://127.0.0.1:8080/launch","http://127.0.0.1:8080/pricing","http://127.0.0.1:8080/docs/start","http://127.0.0.1:8080/spring-sale"]}');
INSERT INTO "audit_log" VALUES(1798543797716135,2,1,1,'command',NULL,'key.create','First key','{"expiresAt":null,"id":"6861611923545425816","quota":null,"scopes":null}');
INSERT INTO "audit_log" VALUES(1798543797823983,3,0,1,'key',6861611923545425816,'user.create','ada@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798543797832828,4,0,1,'key',6861611923545425816,'user.reset','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798543797898344,5,0,6286247405964640506,'session',NULL,'user.set_password','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798543797906699,6,0,1,'key',6861611923545425816,'domain.create','go.example.com','{"interstitial":false,"site":{"appleAppSiteAssociation":null,"assetLinks":null,"notFoundUrl":null,"oldServiceUrl":null,"robotsTxt":null,"rootUrl":null},"workspaces":["1"]}');
INSERT INTO "audit_log" VALUES(1798543797914190,7,1,1,'key',6861611923545425816,'webhook.create','1871855609985504389','{"enabled":true,"events":["link.deleted"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798543797919770,8,1,1,'key',6861611923545425816,'link.create','https://s.example.com/Gr%C3%B6%C3%9Fe','{}');
INSERT INTO "audit_log" VALUES(1798543797974906,9,1,1,'key',6861611923545425816,'link.create','https://s.example.com/guarded','{}');
INSERT INTO "audit_log" VALUES(1798543797984678,10,1,1,'key',6861611923545425816,'link.create','https://s.example.com/private','{}');
INSERT INTO "audit_log" VALUES(1798543797994077,11,1,1,'key',6861611923545425816,'link.create','https://go.example.com/docs','{}');
INSERT INTO "audit_log" VALUES(1798543798002944,12,1,1,'key',6861611923545425816,'link.create','https://s.example.com/ruled','{}');
INSERT INTO "audit_log" VALUES(1798543798011813,13,1,1,'key',6861611923545425816,'link.create','https://s.example.com/split','{}');
INSERT INTO "audit_log" VALUES(1798543798020093,14,1,1,'key',6861611923545425816,'link.create','https://s.example.com/edited','{}');
INSERT INTO "audit_log" VALUES(1798543798028178,15,1,1,'key',6861611923545425816,'link.create','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798543798036218,16,1,1,'key',6861611923545425816,'link.create','https://s.example.com/blocked','{}');
INSERT INTO "audit_log" VALUES(1798543798044276,17,1,1,'key',6861611923545425816,'link.create','https://s.example.com/kYc7wzo','{}');
INSERT INTO "audit_log" VALUES(1798543798053515,18,1,1,'key',6861611923545425816,'link.create','https://s.example.com/19Fd1e51TG1c2AR519vxVr','{}');
INSERT INTO "audit_log" VALUES(1798543798061185,19,1,1,'key',6861611923545425816,'link.create','https://s.example.com/wc89gqhtm','{}');
INSERT INTO "audit_log" VALUES(1798543798072835,20,1,1,'key',6861611923545425816,'link.edit','https://s.example.com/edited','{"url":{"from":"https://example.com/page?a=1#top","to":"https://example.com/new"}}');
INSERT INTO "audit_log" VALUES(1798543798083522,21,1,1,'key',6861611923545425816,'link.delete','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798543798094236,22,0,1,'key',6861611923545425816,'block.create','https://s.example.com/blocked','{"kind":"link","reason":null}');
CREATE TABLE blocks (
                id BIGINT PRIMARY KEY,
                kind TEXT NOT NULL,
                target TEXT NOT NULL,
                label TEXT NOT NULL,
                reason TEXT,
                created_at BIGINT NOT NULL,
                UNIQUE (kind, target)
            );
INSERT INTO "blocks" VALUES(4233879268403238993,'link','2746033159002561325','https://s.example.com/blocked',NULL,1798543798093540);
CREATE TABLE bookmarks (name TEXT PRIMARY KEY, place TEXT NOT NULL);
CREATE TABLE changes (
                number BIGINT PRIMARY KEY,
                stamp BIGINT NOT NULL,
                domain_id BIGINT NOT NULL,
                folded_code TEXT NOT NULL
            ) WITHOUT ROWID;
INSERT INTO "changes" VALUES(1,-6314792094581069381,1,'launch');
INSERT INTO "changes" VALUES(2,-6314792094581069381,1,'pricing');
INSERT INTO "changes" VALUES(3,-6314792094581069381,1,'docs/start');
INSERT INTO "changes" VALUES(4,-6314792094581069381,1,'spring-sale');
INSERT INTO "changes" VALUES(5,5302883222865324797,1,'grösse');
INSERT INTO "changes" VALUES(6,5302883222865324797,1,'size');
INSERT INTO "changes" VALUES(7,-7342236033459559972,1,'guarded');
INSERT INTO "changes" VALUES(8,4373047254758631651,1,'private');
INSERT INTO "changes" VALUES(9,4327532874888893042,8890036872731094065,'docs');
INSERT INTO "changes" VALUES(10,-2632692081670323586,1,'ruled');
INSERT INTO "changes" VALUES(11,575404456864657881,1,'split');
INSERT INTO "changes" VALUES(12,-5606930431155422883,1,'edited');
INSERT INTO "changes" VALUES(13,-1067710289382381113,1,'deleted');
INSERT INTO "changes" VALUES(14,58685255184669222,1,'blocked');
INSERT INTO "changes" VALUES(15,-4987856184532008216,1,'kyc7wzo');
INSERT INTO "changes" VALUES(16,4510149240852697621,1,'19fd1e51tg1c2ar519vxvr');
INSERT INTO "changes" VALUES(17,-4856620243536740304,1,'wc89gqhtm');
INSERT INTO "changes" VALUES(18,-5191035266707311270,1,'edited');
INSERT INTO "changes" VALUES(19,-607271651564795405,1,'deleted');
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
INSERT INTO "deliveries" VALUES(1863389557897233682,1871855609985504389,'link.deleted','{"data":{"changes":{},"link":{"activeFrom":null,"aliases":[],"allowedUsers":[],"blockedFor":null,"bots":0,"brokenBecause":null,"brokenSince":null,"cacheSeconds":null,"clicks":0,"code":"deleted","codeStyle":"custom","confirm":false,"createdAt":"2026-12-29T11:29:58.028178Z","createdBy":"1","deletedAt":"2026-12-29T11:29:58.083469Z","domain":"s.example.com","expiresAt":null,"fallbackUrl":null,"forwardPath":false,"forwardQuery":true,"hasPassword":false,"id":"2746033159002561324","interstitial":false,"maxClicks":null,"redirectStatus":302,"remainingClicks":null,"rules":[],"shortUrl":"https://s.example.com/deleted","state":"deleted","tags":[],"title":null,"tracking":"clicks","updatedAt":"2026-12-29T11:29:58.083522Z","url":"https://example.com/page?a=1#top","utm":null,"variants":[],"version":2,"visibility":"public"}},"timestamp":"2026-12-29T11:29:58.082804Z","type":"link.deleted","workspaceId":"1"}',1798543798082804,0,'[]',1798543798082804);
CREATE TABLE domains (
                id BIGINT PRIMARY KEY,
                host TEXT NOT NULL UNIQUE,
                url TEXT NOT NULL,
                workspaces TEXT,
                interstitial SMALLINT NOT NULL,
                site TEXT,
                created_at BIGINT NOT NULL
            );
INSERT INTO "domains" VALUES(1,'','',NULL,0,NULL,1798284596459925);
INSERT INTO "domains" VALUES(8890036872731094065,'go.example.com','https://go.example.com','[1]',0,NULL,1798543797905324);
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
INSERT INTO "installation" VALUES(1,X'9A6B44EAF4F3A38C9A79AEF3D5B373A53A01FD24DDEA57C1FB9C0A807B1C750C',X'F7B02FA654F4BA5AE8D6E46183281503EEDE750AB3B2B940CE58AD334FC39B05',1000,19,-607271651564795405,22,3420619368408702828,3366911627690325006,1,1798284596459925);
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
INSERT INTO "link_tags" VALUES(1,'campaign',1561367306553888025,'campaign');
INSERT INTO "link_tags" VALUES(1,'campaign',1561367306553888028,'campaign');
INSERT INTO "link_tags" VALUES(1,'demo',1561367306553888025,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',1561367306553888026,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',1561367306553888027,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',1561367306553888028,'demo');
INSERT INTO "link_tags" VALUES(1,'docs',1561367306553888027,'docs');
INSERT INTO "link_tags" VALUES(1,'menu',2746033159002561317,'Menu');
INSERT INTO "link_tags" VALUES(1,'product',1561367306553888026,'product');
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
INSERT INTO "link_versions" VALUES(2746033159002561323,2,'edit',1,1798543798072835,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/new"}');
INSERT INTO "link_versions" VALUES(2746033159002561324,2,'delete',1,1798543798083522,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}');
CREATE TABLE link_words (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                block BIGINT NOT NULL,
                members BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, term, block)
            ) WITHOUT ROWID;
INSERT INTO "link_words" VALUES(1,'0',24783608040537905,1024);
INSERT INTO "link_words" VALUES(1,'1',24783608040537905,2048);
INSERT INTO "link_words" VALUES(1,'1',43587827920675576,2164126646272);
INSERT INTO "link_words" VALUES(1,'2',24783608040537905,4096);
INSERT INTO "link_words" VALUES(1,'3',24783608040537905,8192);
INSERT INTO "link_words" VALUES(1,'@1',24783608040537905,15360);
INSERT INTO "link_words" VALUES(1,'@1',43587827920675576,2194191417344);
INSERT INTO "link_words" VALUES(1,'@8890036872731094065',43587827920675576,4294967296);
INSERT INTO "link_words" VALUES(1,'a',43587827920675576,2164126646272);
INSERT INTO "link_words" VALUES(1,'and',24783608040537905,2048);
INSERT INTO "link_words" VALUES(1,'announcement',24783608040537905,1024);
INSERT INTO "link_words" VALUES(1,'campaign',24783608040537905,9216);
INSERT INTO "link_words" VALUES(1,'com',24783608040537905,15360);
INSERT INTO "link_words" VALUES(1,'com',43587827920675576,2198486384640);
INSERT INTO "link_words" VALUES(1,'demo',24783608040537905,15360);
INSERT INTO "link_words" VALUES(1,'docs',24783608040537905,4096);
INSERT INTO "link_words" VALUES(1,'example',24783608040537905,15360);
INSERT INTO "link_words" VALUES(1,'example',43587827920675576,2198486384640);
INSERT INTO "link_words" VALUES(1,'getting',24783608040537905,4096);
INSERT INTO "link_words" VALUES(1,'hot',43587827920675576,536870912);
INSERT INTO "link_words" VALUES(1,'made',24783608040537905,15360);
INSERT INTO "link_words" VALUES(1,'menu',43587827920675576,536870912);
INSERT INTO "link_words" VALUES(1,'new',43587827920675576,34359738368);
INSERT INTO "link_words" VALUES(1,'page',43587827920675576,2164126646272);
INSERT INTO "link_words" VALUES(1,'plans',24783608040537905,2048);
INSERT INTO "link_words" VALUES(1,'product',24783608040537905,2048);
INSERT INTO "link_words" VALUES(1,'sale',24783608040537905,8192);
INSERT INTO "link_words" VALUES(1,'size',43587827920675576,536870912);
INSERT INTO "link_words" VALUES(1,'spring',24783608040537905,8192);
INSERT INTO "link_words" VALUES(1,'start',24783608040537905,4096);
INSERT INTO "link_words" VALUES(1,'started',24783608040537905,4096);
INSERT INTO "link_words" VALUES(1,'tea',43587827920675576,536870912);
INSERT INTO "link_words" VALUES(1,'top',43587827920675576,2164126646272);
INSERT INTO "link_words" VALUES(1,'up',24783608040537905,15360);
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
INSERT INTO "links" VALUES('launch',1,'launch',1,'link','custom',1561367306553888025,1,1,1798284596459925,1798284596459925,58,1,0,NULL,NULL,'https://example.com/launch/0','Launch announcement (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' launch announcement made up demo campaign example com 0 #38414253b2926e5b #811717648744df4f');
INSERT INTO "links" VALUES('pricing',1,'pricing',1,'link','custom',1561367306553888026,1,1,1798284596459926,1798284596459926,25,3,0,NULL,NULL,'https://example.com/pricing/1','Plans and pricing (made up)','["demo","product"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' pricing plans and made up demo product example com 1 #811717648744df4f #c54e5e2f4fa58dbd');
INSERT INTO "links" VALUES('docs/start',1,'docs/start',1,'link','custom',1561367306553888027,1,1,1798284596459927,1798284596459927,14,2,0,NULL,NULL,'https://example.com/docs/start/2','Getting started (made up)','["demo","docs"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' docs start getting started made up demo example com 2 #811717648744df4f #c2824b75614d9c2b');
INSERT INTO "links" VALUES('spring-sale',1,'spring-sale',1,'link','custom',1561367306553888028,1,1,1798284596459928,1798284596459928,15,2,0,NULL,NULL,'https://example.com/spring-sale/3','Spring sale (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' spring sale made up demo campaign example com 3 #38414253b2926e5b #811717648744df4f');
INSERT INTO "links" VALUES('grösse',1,'Größe',1,'link','custom',2746033159002561317,1,1,1798543797919770,1798543797919770,0,0,0,NULL,NULL,'https://example.com/page?a=1#top','Tea, "hot"','["Menu"]',NULL,NULL,NULL,301,NULL,1,'clicks',1,0,NULL,NULL,'[{"any_case":true,"code":"size","domain":1}]',NULL,1,NULL,NULL,NULL,' grösse tea hot menu size example com page a 1 top #42391db06577e17b');
INSERT INTO "links" VALUES('size',1,'size',1,'alias','custom',2746033159002561317,1,1,1798543797919770,1798543797919770,0,0,0,1,'Größe',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "links" VALUES('guarded',1,'guarded',1,'link','custom',2746033159002561318,1,1,1798543797974906,1798543797974906,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,32472144000000000,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":null,"confirm":false,"max_clicks":5,"password":"$argon2id$v=19$m=19456,t=2,p=1$yXoQu/ZP2gn2aBO7xmugGA$zql5tI1LUbmQjU8kYp1RFxpl9bwTBz8X80q0ATixCL8"}',NULL,NULL,NULL,1,NULL,32472144000000000,NULL,' guarded example com page a 1 top');
INSERT INTO "links" VALUES('private',1,'private',1,'link','custom',2746033159002561319,1,1,1798543797984678,1798543797984678,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":["ada@example.com"],"confirm":false,"max_clicks":null,"password":null}',NULL,NULL,NULL,1,NULL,NULL,NULL,' private example com page a 1 top');
INSERT INTO "links" VALUES('docs',8890036872731094065,'docs',1,'link','custom',2746033159002561320,1,1,1798543797994077,1798543797994077,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":true,"rules":[],"utm":{"campaign":null,"content":null,"medium":null,"source":"print","term":null},"variants":[]}',NULL,NULL,1,NULL,NULL,NULL,' docs example com page a 1 top');
INSERT INTO "links" VALUES('ruled',1,'ruled',1,'link','custom',2746033159002561321,1,1,1798543798002944,1798543798002944,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[{"url":"https://example.com/linux","when":{"os":["Linux"]}}],"utm":null,"variants":[]}',NULL,NULL,1,NULL,NULL,NULL,' ruled example com page a 1 top');
INSERT INTO "links" VALUES('split',1,'split',1,'link','custom',2746033159002561322,1,1,1798543798011813,1798543798011813,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[],"utm":null,"variants":[{"name":"A","url":"https://example.com/a","weight":50},{"name":"B","url":"https://example.com/b","weight":50}]}',NULL,NULL,1,NULL,NULL,NULL,' split example com page a 1 top');
INSERT INTO "links" VALUES('edited',1,'edited',1,'link','custom',2746033159002561323,1,1,1798543798020093,1798543798072835,0,0,0,NULL,NULL,'https://example.com/new',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,NULL,NULL,NULL,' edited example com new');
INSERT INTO "links" VALUES('deleted',1,'deleted',1,'link','custom',2746033159002561324,1,1,1798543798028178,1798543798083522,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,1798543798083469,NULL,NULL,' deleted example com page a 1 top');
INSERT INTO "links" VALUES('blocked',1,'blocked',1,'link','custom',2746033159002561325,1,1,1798543798036218,1798543798036218,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' blocked example com page a 1 top');
INSERT INTO "links" VALUES('kyc7wzo',1,'kYc7wzo',NULL,'link','short',2746033159002561326,1,1,1798543798044276,1798543798044276,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,-8211555919452810557,' kyc7wzo example com page a 1 top');
INSERT INTO "links" VALUES('19fd1e51tg1c2ar519vxvr',1,'19Fd1e51TG1c2AR519vxVr',NULL,'link','secret',2746033159002561327,1,1,1798543798053515,1798543798053515,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' 19fd1e51tg1c2ar519vxvr example com page a 1 top');
INSERT INTO "links" VALUES('wc89gqhtm',1,'wc89gqhtm',1,'link','readable',2746033159002561328,1,1,1798543798061185,1798543798061185,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,-459427385804756508,' wc89gqhtm example com page a 1 top');
CREATE TABLE members (
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                role TEXT NOT NULL,
                created_at BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, user_id)
            );
INSERT INTO "members" VALUES(1,1,'owner',1798284596459925);
INSERT INTO "members" VALUES(4141870369568706481,6286247405964640506,'owner',1798543797821912);
CREATE TABLE purges (link_id BIGINT PRIMARY KEY, changed_at BIGINT NOT NULL);
INSERT INTO "purges" VALUES(2746033159002561325,1798543798093917);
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
INSERT INTO "tokens" VALUES(X'4727162BE5843033D5A253AE0EFC4E4BE5B95328C869B36DA7D70C49FE8B4D63','set_up',1,1798630197710309);
INSERT INTO "tokens" VALUES(X'6D3035389E323F1BDFA6F51B8A7643B5C261D770614D8ACD00A70A9DA586D431','session',6286247405964640506,1801135797897787);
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
INSERT INTO "users" VALUES(1,NULL,NULL,1,NULL,0,1,1,0,1798284596459925);
INSERT INTO "users" VALUES(6286247405964640506,'ada@example.com',NULL,4141870369568706481,'$argon2id$v=19$m=19456,t=2,p=1$chcVHREQ12kEw0RI9HT9eQ$ERRn7UrT6Uhhk1FsBwCNQGSAg/m5RskPObi9JlE7xCw',1,0,1,0,1798543797821912);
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
INSERT INTO "webhooks" VALUES(1871855609985504389,1,'https://example.com/hook','whsec_WoMujgBDlf7lbEhqT5uQhJRFsiDozfx8D42Z8wvRjpo=','link.deleted',1,'1a2c1906e98-7fffffffffffffff-ffffffff',1798543797913345);
CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name TEXT NOT NULL,
                is_personal SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "workspaces" VALUES(1,'Default',0,1798284596459925);
INSERT INTO "workspaces" VALUES(4141870369568706481,'Personal',1,1798543797821912);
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
