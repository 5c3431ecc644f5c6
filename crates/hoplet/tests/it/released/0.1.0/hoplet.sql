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
INSERT INTO "api_keys" VALUES(4483251736732279980,X'16E9EA5CCCB2672715FD0284C1DEE017B92F2E8847B54617C769D76758072E35','hop_9e76','First key',1,1,NULL,NULL,202612,12,NULL,1798303308731673,1798303305943027);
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
INSERT INTO "audit_log" VALUES(1798044104582868,1,1,1,'command',NULL,'link.create','4 links','{"links":["http://127.0.0.1:8080/launch","http://127.0.0.1:8080/pricing","http://127.0.0.1:8080/docs/start","http://127.0.0.1:8080/spring-sale"]}');
INSERT INTO "audit_log" VALUES(1798303305944044,2,1,1,'command',NULL,'key.create','First key','{"expiresAt":null,"id":"4483251736732279980","quota":null,"scopes":null}');
INSERT INTO "audit_log" VALUES(1798303305968810,3,0,1,'key',4483251736732279980,'user.create','ada@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798303305978608,4,0,1,'key',4483251736732279980,'user.reset','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798303306054672,5,0,8236243993749322983,'session',NULL,'user.set_password','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798303306062912,6,0,1,'key',4483251736732279980,'domain.create','go.example.com','{"interstitial":false,"site":{"appleAppSiteAssociation":null,"assetLinks":null,"notFoundUrl":null,"oldServiceUrl":null,"robotsTxt":null,"rootUrl":null},"workspaces":["1"]}');
INSERT INTO "audit_log" VALUES(1798303306072846,7,1,1,'key',4483251736732279980,'webhook.create','4267128983327973918','{"enabled":true,"events":["link.deleted"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798303306080020,8,1,1,'key',4483251736732279980,'link.create','https://s.example.com/Gr%C3%B6%C3%9Fe','{}');
INSERT INTO "audit_log" VALUES(1798303306137517,9,1,1,'key',4483251736732279980,'link.create','https://s.example.com/guarded','{}');
INSERT INTO "audit_log" VALUES(1798303306149057,10,1,1,'key',4483251736732279980,'link.create','https://s.example.com/private','{}');
INSERT INTO "audit_log" VALUES(1798303306161824,11,1,1,'key',4483251736732279980,'link.create','https://go.example.com/docs','{}');
INSERT INTO "audit_log" VALUES(1798303306175327,12,1,1,'key',4483251736732279980,'link.create','https://s.example.com/ruled','{}');
INSERT INTO "audit_log" VALUES(1798303306188827,13,1,1,'key',4483251736732279980,'link.create','https://s.example.com/split','{}');
INSERT INTO "audit_log" VALUES(1798303306199287,14,1,1,'key',4483251736732279980,'link.create','https://s.example.com/edited','{}');
INSERT INTO "audit_log" VALUES(1798303306208847,15,1,1,'key',4483251736732279980,'link.create','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798303306220357,16,1,1,'key',4483251736732279980,'link.create','https://s.example.com/blocked','{}');
INSERT INTO "audit_log" VALUES(1798303306230862,17,1,1,'key',4483251736732279980,'link.create','https://s.example.com/0XePzhH','{}');
INSERT INTO "audit_log" VALUES(1798303306241059,18,1,1,'key',4483251736732279980,'link.create','https://s.example.com/1tx9tWOP38Zx2Ekhulns67','{}');
INSERT INTO "audit_log" VALUES(1798303306252967,19,1,1,'key',4483251736732279980,'link.create','https://s.example.com/kvhr5q5e3','{}');
INSERT INTO "audit_log" VALUES(1798303306267698,20,1,1,'key',4483251736732279980,'link.edit','https://s.example.com/edited','{"url":{"from":"https://example.com/page?a=1#top","to":"https://example.com/new"}}');
INSERT INTO "audit_log" VALUES(1798303306280269,21,1,1,'key',4483251736732279980,'link.delete','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798303306297762,22,0,1,'key',4483251736732279980,'block.create','https://s.example.com/blocked','{"kind":"link","reason":null}');
CREATE TABLE blocks (
                id BIGINT PRIMARY KEY,
                kind TEXT NOT NULL,
                target TEXT NOT NULL,
                label TEXT NOT NULL,
                reason TEXT,
                created_at BIGINT NOT NULL,
                UNIQUE (kind, target)
            );
INSERT INTO "blocks" VALUES(6445791864630464230,'link','1194817531420843126','https://s.example.com/blocked',NULL,1798303306296750);
CREATE TABLE bookmarks (name TEXT PRIMARY KEY, place TEXT NOT NULL);
CREATE TABLE changes (
                number BIGINT PRIMARY KEY,
                stamp BIGINT NOT NULL,
                domain_id BIGINT NOT NULL,
                folded_code TEXT NOT NULL
            ) WITHOUT ROWID;
INSERT INTO "changes" VALUES(1,3806379271268886116,1,'launch');
INSERT INTO "changes" VALUES(2,3806379271268886116,1,'pricing');
INSERT INTO "changes" VALUES(3,3806379271268886116,1,'docs/start');
INSERT INTO "changes" VALUES(4,3806379271268886116,1,'spring-sale');
INSERT INTO "changes" VALUES(5,-2025667429525579980,1,'grösse');
INSERT INTO "changes" VALUES(6,-2025667429525579980,1,'size');
INSERT INTO "changes" VALUES(7,2132569799220890928,1,'guarded');
INSERT INTO "changes" VALUES(8,-4681367328608292503,1,'private');
INSERT INTO "changes" VALUES(9,-4442232033641907915,6232838558061852236,'docs');
INSERT INTO "changes" VALUES(10,-6609162650453124003,1,'ruled');
INSERT INTO "changes" VALUES(11,2838894752713641423,1,'split');
INSERT INTO "changes" VALUES(12,2745696970567513255,1,'edited');
INSERT INTO "changes" VALUES(13,6384943106208808462,1,'deleted');
INSERT INTO "changes" VALUES(14,8629449056060925708,1,'blocked');
INSERT INTO "changes" VALUES(15,4560139804860665666,1,'0xepzhh');
INSERT INTO "changes" VALUES(16,-6036272956952280025,1,'1tx9twop38zx2ekhulns67');
INSERT INTO "changes" VALUES(17,7859779679346699583,1,'kvhr5q5e3');
INSERT INTO "changes" VALUES(18,-3533539849434842533,1,'edited');
INSERT INTO "changes" VALUES(19,-4629063198300646014,1,'deleted');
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
INSERT INTO "deliveries" VALUES(2985053932194244865,4267128983327973918,'link.deleted','{"data":{"changes":{},"link":{"activeFrom":null,"aliases":[],"allowedUsers":[],"blockedFor":null,"bots":0,"brokenBecause":null,"brokenSince":null,"cacheSeconds":null,"clicks":0,"code":"deleted","codeStyle":"custom","confirm":false,"createdAt":"2026-12-26T16:41:46.208847Z","createdBy":"1","deletedAt":"2026-12-26T16:41:46.280189Z","domain":"s.example.com","expiresAt":null,"fallbackUrl":null,"forwardPath":false,"forwardQuery":true,"hasPassword":false,"id":"1194817531420843125","interstitial":false,"maxClicks":null,"redirectStatus":302,"remainingClicks":null,"rules":[],"shortUrl":"https://s.example.com/deleted","state":"deleted","tags":[],"title":null,"tracking":"clicks","updatedAt":"2026-12-26T16:41:46.280269Z","url":"https://example.com/page?a=1#top","utm":null,"variants":[],"version":2,"visibility":"public"}},"timestamp":"2026-12-26T16:41:46.27928Z","type":"link.deleted","workspaceId":"1"}',1798303306279280,0,'[]',1798303306279280);
CREATE TABLE domains (
                id BIGINT PRIMARY KEY,
                host TEXT NOT NULL UNIQUE,
                url TEXT NOT NULL,
                workspaces TEXT,
                interstitial SMALLINT NOT NULL,
                site TEXT,
                created_at BIGINT NOT NULL
            );
INSERT INTO "domains" VALUES(1,'','',NULL,0,NULL,1798044104582868);
INSERT INTO "domains" VALUES(6232838558061852236,'go.example.com','https://go.example.com','[1]',0,NULL,1798303306062062);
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
INSERT INTO "installation" VALUES(1,X'62920E59956BAF15F765F1C7F5D3B9CA134EFCC90225A92925B632F579168DA6',X'2A5C13D3AAE0B7BAD81CBC4EF0B41FE3DE49F0D98F74BC60ED95031EE1D30B26',1000,19,-4629063198300646014,22,-3477133042588269013,-8483476594066194916,1,1798044104582868);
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
INSERT INTO "link_tags" VALUES(1,'campaign',799041057973482077,'campaign');
INSERT INTO "link_tags" VALUES(1,'campaign',799041057973482080,'campaign');
INSERT INTO "link_tags" VALUES(1,'demo',799041057973482077,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',799041057973482078,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',799041057973482079,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',799041057973482080,'demo');
INSERT INTO "link_tags" VALUES(1,'docs',799041057973482079,'docs');
INSERT INTO "link_tags" VALUES(1,'menu',1194817531420843118,'Menu');
INSERT INTO "link_tags" VALUES(1,'product',799041057973482078,'product');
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
INSERT INTO "link_versions" VALUES(1194817531420843124,2,'edit',1,1798303306267698,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/new"}');
INSERT INTO "link_versions" VALUES(1194817531420843125,2,'delete',1,1798303306280269,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}');
CREATE TABLE link_words (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                block BIGINT NOT NULL,
                members BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, term, block)
            ) WITHOUT ROWID;
INSERT INTO "link_words" VALUES(1,'0',12683191396404477,67108864);
INSERT INTO "link_words" VALUES(1,'1',12683191396404477,134217728);
INSERT INTO "link_words" VALUES(1,'1',18965357641600684,270515830784);
INSERT INTO "link_words" VALUES(1,'2',12683191396404477,268435456);
INSERT INTO "link_words" VALUES(1,'3',12683191396404477,536870912);
INSERT INTO "link_words" VALUES(1,'a',18965357641600684,270515830784);
INSERT INTO "link_words" VALUES(1,'and',12683191396404477,134217728);
INSERT INTO "link_words" VALUES(1,'announcement',12683191396404477,67108864);
INSERT INTO "link_words" VALUES(1,'campaign',12683191396404477,603979776);
INSERT INTO "link_words" VALUES(1,'com',12683191396404477,1006632960);
INSERT INTO "link_words" VALUES(1,'com',18965357641600684,274810798080);
INSERT INTO "link_words" VALUES(1,'demo',12683191396404477,1006632960);
INSERT INTO "link_words" VALUES(1,'docs',12683191396404477,268435456);
INSERT INTO "link_words" VALUES(1,'example',12683191396404477,1006632960);
INSERT INTO "link_words" VALUES(1,'example',18965357641600684,274810798080);
INSERT INTO "link_words" VALUES(1,'getting',12683191396404477,268435456);
INSERT INTO "link_words" VALUES(1,'hot',18965357641600684,67108864);
INSERT INTO "link_words" VALUES(1,'made',12683191396404477,1006632960);
INSERT INTO "link_words" VALUES(1,'menu',18965357641600684,67108864);
INSERT INTO "link_words" VALUES(1,'new',18965357641600684,4294967296);
INSERT INTO "link_words" VALUES(1,'page',18965357641600684,270515830784);
INSERT INTO "link_words" VALUES(1,'plans',12683191396404477,134217728);
INSERT INTO "link_words" VALUES(1,'product',12683191396404477,134217728);
INSERT INTO "link_words" VALUES(1,'sale',12683191396404477,536870912);
INSERT INTO "link_words" VALUES(1,'size',18965357641600684,67108864);
INSERT INTO "link_words" VALUES(1,'spring',12683191396404477,536870912);
INSERT INTO "link_words" VALUES(1,'start',12683191396404477,268435456);
INSERT INTO "link_words" VALUES(1,'started',12683191396404477,268435456);
INSERT INTO "link_words" VALUES(1,'tea',18965357641600684,67108864);
INSERT INTO "link_words" VALUES(1,'top',18965357641600684,270515830784);
INSERT INTO "link_words" VALUES(1,'up',12683191396404477,1006632960);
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
INSERT INTO "links" VALUES('launch',1,'launch',1,'link','custom',799041057973482077,1,1,1798044104582868,1798044104582868,58,1,0,NULL,NULL,'https://example.com/launch/0','Launch announcement (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' launch announcement made up demo campaign example com 0 #38414253b2926e5b #811717648744df4f');
INSERT INTO "links" VALUES('pricing',1,'pricing',1,'link','custom',799041057973482078,1,1,1798044104582869,1798044104582869,25,3,0,NULL,NULL,'https://example.com/pricing/1','Plans and pricing (made up)','["demo","product"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' pricing plans and made up demo product example com 1 #811717648744df4f #c54e5e2f4fa58dbd');
INSERT INTO "links" VALUES('docs/start',1,'docs/start',1,'link','custom',799041057973482079,1,1,1798044104582870,1798044104582870,14,2,0,NULL,NULL,'https://example.com/docs/start/2','Getting started (made up)','["demo","docs"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' docs start getting started made up demo example com 2 #811717648744df4f #c2824b75614d9c2b');
INSERT INTO "links" VALUES('spring-sale',1,'spring-sale',1,'link','custom',799041057973482080,1,1,1798044104582871,1798044104582871,15,2,0,NULL,NULL,'https://example.com/spring-sale/3','Spring sale (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' spring sale made up demo campaign example com 3 #38414253b2926e5b #811717648744df4f');
INSERT INTO "links" VALUES('grösse',1,'Größe',1,'link','custom',1194817531420843118,1,1,1798303306080020,1798303306080020,0,0,0,NULL,NULL,'https://example.com/page?a=1#top','Tea, "hot"','["Menu"]',NULL,NULL,NULL,301,NULL,1,'clicks',1,0,NULL,NULL,'[{"any_case":true,"code":"size","domain":1}]',NULL,1,NULL,NULL,NULL,' grösse tea hot menu size example com page a 1 top #42391db06577e17b');
INSERT INTO "links" VALUES('size',1,'size',1,'alias','custom',1194817531420843118,1,1,1798303306080020,1798303306080020,0,0,0,1,'Größe',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "links" VALUES('guarded',1,'guarded',1,'link','custom',1194817531420843119,1,1,1798303306137517,1798303306137517,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,32472144000000000,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":null,"confirm":false,"max_clicks":5,"password":"$argon2id$v=19$m=19456,t=2,p=1$HDDBccjy7UKBZEhhrwDOWA$XQPWFPnFm3olO8VIavt1xaVuJW5MbcWNIprtjlJBNVo"}',NULL,NULL,NULL,1,NULL,32472144000000000,NULL,' guarded example com page a 1 top');
INSERT INTO "links" VALUES('private',1,'private',1,'link','custom',1194817531420843120,1,1,1798303306149057,1798303306149057,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":["ada@example.com"],"confirm":false,"max_clicks":null,"password":null}',NULL,NULL,NULL,1,NULL,NULL,NULL,' private example com page a 1 top');
INSERT INTO "links" VALUES('docs',6232838558061852236,'docs',1,'link','custom',1194817531420843121,1,1,1798303306161824,1798303306161824,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":true,"rules":[],"utm":{"campaign":null,"content":null,"medium":null,"source":"print","term":null},"variants":[]}',NULL,NULL,1,NULL,NULL,NULL,' docs example com page a 1 top');
INSERT INTO "links" VALUES('ruled',1,'ruled',1,'link','custom',1194817531420843122,1,1,1798303306175327,1798303306175327,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[{"url":"https://example.com/linux","when":{"os":["Linux"]}}],"utm":null,"variants":[]}',NULL,NULL,1,NULL,NULL,NULL,' ruled example com page a 1 top');
INSERT INTO "links" VALUES('split',1,'split',1,'link','custom',1194817531420843123,1,1,1798303306188827,1798303306188827,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[],"utm":null,"variants":[{"name":"A","url":"https://example.com/a","weight":50},{"name":"B","url":"https://example.com/b","weight":50}]}',NULL,NULL,1,NULL,NULL,NULL,' split example com page a 1 top');
INSERT INTO "links" VALUES('edited',1,'edited',1,'link','custom',1194817531420843124,1,1,1798303306199287,1798303306267698,0,0,0,NULL,NULL,'https://example.com/new',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,NULL,NULL,NULL,' edited example com new');
INSERT INTO "links" VALUES('deleted',1,'deleted',1,'link','custom',1194817531420843125,1,1,1798303306208847,1798303306280269,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,1798303306280189,NULL,NULL,' deleted example com page a 1 top');
INSERT INTO "links" VALUES('blocked',1,'blocked',1,'link','custom',1194817531420843126,1,1,1798303306220357,1798303306220357,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' blocked example com page a 1 top');
INSERT INTO "links" VALUES('0xepzhh',1,'0XePzhH',NULL,'link','short',1194817531420843127,1,1,1798303306230862,1798303306230862,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,-8211555919452810557,' 0xepzhh example com page a 1 top');
INSERT INTO "links" VALUES('1tx9twop38zx2ekhulns67',1,'1tx9tWOP38Zx2Ekhulns67',NULL,'link','secret',1194817531420843128,1,1,1798303306241059,1798303306241059,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,' 1tx9twop38zx2ekhulns67 example com page a 1 top');
INSERT INTO "links" VALUES('kvhr5q5e3',1,'kvhr5q5e3',1,'link','readable',1194817531420843129,1,1,1798303306252967,1798303306252967,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,-459427385804756508,' kvhr5q5e3 example com page a 1 top');
CREATE TABLE members (
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                role TEXT NOT NULL,
                created_at BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, user_id)
            );
INSERT INTO "members" VALUES(1,1,'owner',1798044104582868);
INSERT INTO "members" VALUES(780858810649961623,8236243993749322983,'owner',1798303305966696);
CREATE TABLE purges (link_id BIGINT PRIMARY KEY, changed_at BIGINT NOT NULL);
INSERT INTO "purges" VALUES(1194817531420843126,1798303306297296);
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
INSERT INTO "tokens" VALUES(X'59FA337BB20B9FFD74E378A4260374B03D4B39C5981978C09CEC854FC55CE6E6','set_up',1,1798389705937896);
INSERT INTO "tokens" VALUES(X'0CF890BC5FB6F47143C24B034A574FEF0688AB5A7FBD4DFBFE94291832CD2584','session',8236243993749322983,1800895306053980);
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
INSERT INTO "users" VALUES(1,NULL,NULL,1,NULL,0,1,1,0,1798044104582868);
INSERT INTO "users" VALUES(8236243993749322983,'ada@example.com',NULL,780858810649961623,'$argon2id$v=19$m=19456,t=2,p=1$gdrORiOwzrySG7XQybaWmQ$3/cGgIrTnipuvewlE4wgI0o2YIqj+KukWsTn+Io4zW4',1,0,1,0,1798303305966696);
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
INSERT INTO "webhooks" VALUES(4267128983327973918,1,'https://example.com/hook','whsec_XmuUTKRZrl3uwHlMs7mQKEyydmc8rRoTEi/tKsDp1pg=','link.deleted',1,'1a2b33ad157-7fffffffffffffff-ffffffff',1798303306071926);
CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name TEXT NOT NULL,
                is_personal SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "workspaces" VALUES(1,'Default',0,1798044104582868);
INSERT INTO "workspaces" VALUES(780858810649961623,'Personal',1,1798303305966696);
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
