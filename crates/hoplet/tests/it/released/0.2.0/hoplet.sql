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
            , belongs_to TEXT NOT NULL DEFAULT 'user');
INSERT INTO "api_keys" VALUES(4153895103366693291,X'02E0FDD83A3CAD62D414F083CE98E7696F1858DF8A353C6D4B8B86BB512D553A','hop_Z1n9','First key',1,1,NULL,NULL,202701,12,NULL,1798789372966216,1798789371761796,'user');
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
INSERT INTO "audit_log" VALUES(1798530170995856,1,1,1,'command',NULL,'link.create','4 links','{"links":["http://127.0.0.1:8080/launch","http://127.0.0.1:8080/pricing","http://127.0.0.1:8080/docs/start","http://127.0.0.1:8080/spring-sale"]}');
INSERT INTO "audit_log" VALUES(1798789371762567,2,1,1,'command',NULL,'key.create','First key','{"belongsTo":"user","expiresAt":null,"id":"4153895103366693291","quota":null,"scopes":null}');
INSERT INTO "audit_log" VALUES(1798789371798500,3,0,1,'key',4153895103366693291,'user.create','ada@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798789371805475,4,0,1,'key',4153895103366693291,'user.reset','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798789371856109,5,0,7212063804152075830,'session',NULL,'user.set_password','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798789371864819,6,0,1,'key',4153895103366693291,'domain.create','go.example.com','{"interstitial":false,"site":{"appleAppSiteAssociation":null,"assetLinks":null,"notFoundUrl":null,"oldServiceUrl":null,"robotsTxt":null,"rootUrl":null},"workspaceNames":["Default"],"workspaces":["1"]}');
INSERT INTO "audit_log" VALUES(1798789371872820,7,1,1,'key',4153895103366693291,'webhook.create','9013619104465450676','{"enabled":true,"events":["link.deleted"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798789371880385,8,1,1,'key',4153895103366693291,'link.create','https://s.example.com/Gr%C3%B6%C3%9Fe','{}');
INSERT INTO "audit_log" VALUES(1798789371917984,9,1,1,'key',4153895103366693291,'link.create','https://s.example.com/guarded','{}');
INSERT INTO "audit_log" VALUES(1798789371929960,10,1,1,'key',4153895103366693291,'link.create','https://s.example.com/private','{}');
INSERT INTO "audit_log" VALUES(1798789371940922,11,1,1,'key',4153895103366693291,'link.create','https://go.example.com/docs','{}');
INSERT INTO "audit_log" VALUES(1798789371949957,12,1,1,'key',4153895103366693291,'link.create','https://s.example.com/ruled','{}');
INSERT INTO "audit_log" VALUES(1798789371958431,13,1,1,'key',4153895103366693291,'link.create','https://s.example.com/split','{}');
INSERT INTO "audit_log" VALUES(1798789371967519,14,1,1,'key',4153895103366693291,'link.create','https://s.example.com/edited','{}');
INSERT INTO "audit_log" VALUES(1798789371978176,15,1,1,'key',4153895103366693291,'link.create','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798789371986503,16,1,1,'key',4153895103366693291,'link.create','https://s.example.com/blocked','{}');
INSERT INTO "audit_log" VALUES(1798789371995019,17,1,1,'key',4153895103366693291,'link.create','https://s.example.com/WXzQilT','{}');
INSERT INTO "audit_log" VALUES(1798789372002727,18,1,1,'key',4153895103366693291,'link.create','https://s.example.com/1AZnuuqCxDb1eD7DmyiTaW','{}');
INSERT INTO "audit_log" VALUES(1798789372010542,19,1,1,'key',4153895103366693291,'link.create','https://s.example.com/cg6njg8gk','{}');
INSERT INTO "audit_log" VALUES(1798789372020411,20,1,1,'key',4153895103366693291,'link.edit','https://s.example.com/edited','{"url":{"from":"https://example.com/page?a=1#top","to":"https://example.com/new"}}');
INSERT INTO "audit_log" VALUES(1798789372026733,21,1,1,'key',4153895103366693291,'link.delete','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798789372031660,22,0,1,'key',4153895103366693291,'block.create','https://s.example.com/blocked','{"kind":"link","reason":null}');
CREATE TABLE blocks (
                id BIGINT PRIMARY KEY,
                kind TEXT NOT NULL,
                target TEXT NOT NULL,
                label TEXT NOT NULL,
                reason TEXT,
                created_at BIGINT NOT NULL,
                UNIQUE (kind, target)
            );
INSERT INTO "blocks" VALUES(6500214909540359811,'link','3947319792888053054','https://s.example.com/blocked',NULL,1798789372031214);
CREATE TABLE bookmarks (name TEXT PRIMARY KEY, place TEXT NOT NULL);
CREATE TABLE bulk_edit_parts (
                bulk_edit_id BIGINT NOT NULL,
                part BIGINT NOT NULL,
                link_ids TEXT NOT NULL,
                PRIMARY KEY (bulk_edit_id, part)
            );
CREATE TABLE bulk_edits (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                action TEXT NOT NULL,
                total BIGINT NOT NULL,
                changed BIGINT NOT NULL,
                unchanged BIGINT NOT NULL,
                failed BIGINT NOT NULL,
                first_failure TEXT,
                ended_at BIGINT
            );
CREATE TABLE certificates (
                host TEXT PRIMARY KEY,
                directory TEXT NOT NULL,
                revision BIGINT,
                certificate_chain TEXT,
                private_key TEXT,
                expires_at BIGINT,
                due_at BIGINT NOT NULL,
                attempted_at BIGINT NOT NULL,
                failures BIGINT NOT NULL,
                last_error TEXT,
                challenge_token TEXT,
                challenge_answer TEXT
            );
CREATE TABLE changes (
                number BIGINT PRIMARY KEY,
                stamp BIGINT NOT NULL,
                domain_id BIGINT NOT NULL,
                folded_code TEXT NOT NULL
            ) WITHOUT ROWID;
INSERT INTO "changes" VALUES(1,8823664665653980084,1,'launch');
INSERT INTO "changes" VALUES(2,8823664665653980084,1,'pricing');
INSERT INTO "changes" VALUES(3,8823664665653980084,1,'docs/start');
INSERT INTO "changes" VALUES(4,8823664665653980084,1,'spring-sale');
INSERT INTO "changes" VALUES(5,-4992502949475164361,1,'grösse');
INSERT INTO "changes" VALUES(6,-4992502949475164361,1,'size');
INSERT INTO "changes" VALUES(7,913389221761408835,1,'guarded');
INSERT INTO "changes" VALUES(8,1920021980850189500,1,'private');
INSERT INTO "changes" VALUES(9,-8798886027958645353,7789289790503606223,'docs');
INSERT INTO "changes" VALUES(10,-5891918364197830390,1,'ruled');
INSERT INTO "changes" VALUES(11,7516324827606640322,1,'split');
INSERT INTO "changes" VALUES(12,8205957772951380631,1,'edited');
INSERT INTO "changes" VALUES(13,4843197799230699344,1,'deleted');
INSERT INTO "changes" VALUES(14,3667467311746993539,1,'blocked');
INSERT INTO "changes" VALUES(15,-4219026619314103456,1,'wxzqilt');
INSERT INTO "changes" VALUES(16,-6932151969849394726,1,'1aznuuqcxdb1ed7dmyitaw');
INSERT INTO "changes" VALUES(17,8324370574362381626,1,'cg6njg8gk');
INSERT INTO "changes" VALUES(18,4622050793363767938,1,'edited');
INSERT INTO "changes" VALUES(19,-1566292346564221058,1,'deleted');
CREATE TABLE channels (
                workspace_id BIGINT NOT NULL,
                folded_name TEXT NOT NULL,
                name TEXT NOT NULL,
                utm TEXT NOT NULL,
                PRIMARY KEY (workspace_id, folded_name)
            );
CREATE TABLE click_tasks (
                id BIGINT PRIMARY KEY,
                kind TEXT NOT NULL,
                workspace_id BIGINT NOT NULL,
                link_ids TEXT NOT NULL,
                due_at BIGINT NOT NULL
            );
CREATE TABLE code_pool (id BIGINT PRIMARY KEY, code TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE conversion_events (
                workspace_id BIGINT NOT NULL,
                event TEXT NOT NULL,
                PRIMARY KEY (workspace_id, event)
            ) WITHOUT ROWID;
INSERT INTO "conversion_events" VALUES(1,'signup');
CREATE TABLE conversions (
                workspace_id BIGINT NOT NULL,
                id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                happened_at BIGINT NOT NULL,
                clicked_at BIGINT NOT NULL,
                click_key TEXT NOT NULL,
                had_click_id SMALLINT NOT NULL,
                event TEXT NOT NULL,
                source TEXT NOT NULL,
                customer_id TEXT,
                external_id TEXT,
                unique_key TEXT,
                fingerprint BIGINT,
                amount BIGINT,
                currency TEXT,
                metadata TEXT,
                PRIMARY KEY (workspace_id, id)
            );
INSERT INTO "conversions" VALUES(1,3092064625783932504,1798789370995856,1798620256580588,1798619749580000,'27588837ac524895000001a2c6175ccc3d490793',1,'signup','server','demo-1',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3092064625783932505,1798789370995856,1798634398446516,1798633836446000,'27588837ac524896000001a2c6ee4f9e7a5fddaa',1,'signup','server','demo-2',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3092064625783932506,1798789370995856,1798662938361986,1798662690361000,'27588837ac524895000001a2c8a696397721f7e2',1,'signup','server','demo-3',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3092064625783932507,1798789370995856,1798671942862619,1798671420862000,'27588837ac524897000001a2c92bcdbed4194068',1,'signup','server','demo-4',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3092064625783932508,1798789370995856,1798721241659944,1798720807659000,'27588837ac524897000001a2cc1d62eb66835c5d',1,'signup','server','demo-5',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3092064625783932510,1798789370995856,1798742499366336,1798742241366000,'27588837ac524895000001a2cd6470565b22af05',1,'signup','server','demo-7',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE converted_clicks (
                workspace_id BIGINT NOT NULL,
                click_key TEXT NOT NULL,
                domain_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                details TEXT,
                is_final SMALLINT NOT NULL,
                revision BIGINT NOT NULL,
                due_at BIGINT,
                PRIMARY KEY (workspace_id, click_key)
            ) WITHOUT ROWID;
INSERT INTO "converted_clicks" VALUES(1,'27588837ac524895000001a2c6175ccc3d490793',1,1798789370995856,'{"values":{"browser":"Chrome","country":"DE","device":"desktop","language":"de","os":"Windows","referrer":"t.co","screen":"1920x1080","source":"social","utmCampaign":"launch","utmMedium":"email","utmSource":"newsletter","variant":"long"},"visitor":5271163621522176594}',1,4532881775298985785,NULL);
INSERT INTO "converted_clicks" VALUES(1,'27588837ac524895000001a2c8a696397721f7e2',1,1798789370995856,'{"values":{"browser":"Chrome Mobile","country":"DE","device":"mobile","language":"de","network":"cellular","os":"Android","referrer":"linkedin.com","screen":"412x915","source":"social","utmCampaign":"launch","utmMedium":"email","utmSource":"newsletter","variant":"short"},"visitor":2989193264686309089}',1,4532881775298985785,NULL);
INSERT INTO "converted_clicks" VALUES(1,'27588837ac524895000001a2cd6470565b22af05',1,1798789370995856,'{"values":{"browser":"Chrome Mobile","country":"CA","device":"mobile","language":"en","network":"wifi","os":"Android","screen":"412x915","source":"qr","utmCampaign":"launch","utmMedium":"email","utmSource":"newsletter","variant":"long"},"visitor":18411227479789582808}',0,4532881775298985785,1798789400995856);
INSERT INTO "converted_clicks" VALUES(1,'27588837ac524896000001a2c6ee4f9e7a5fddaa',1,1798789370995856,'{"values":{"browser":"Mobile Safari","country":"US","device":"tablet","language":"en","os":"iOS","referrer":"mail.google.com","screen":"820x1180","source":"email"},"visitor":2475548725773065393}',1,4532881775298985785,NULL);
INSERT INTO "converted_clicks" VALUES(1,'27588837ac524897000001a2c92bcdbed4194068',1,1798789370995856,'{"values":{"browser":"Chrome","country":"BR","device":"desktop","language":"pt","os":"Windows","referrer":"linkedin.com","screen":"1920x1080","source":"social"},"visitor":11241517008968316592}',1,4532881775298985785,NULL);
INSERT INTO "converted_clicks" VALUES(1,'27588837ac524897000001a2cc1d62eb66835c5d',1,1798789370995856,'{"values":{"browser":"Edge","country":"DE","device":"desktop","language":"de","os":"Windows","referrer":"blog.example.org","screen":"1536x864","source":"external"},"visitor":13232337823713107287}',0,4532881775298985785,1798789400995856);
CREATE TABLE deliveries (
                id BIGINT PRIMARY KEY,
                webhook_id BIGINT NOT NULL,
                event TEXT NOT NULL,
                body TEXT NOT NULL,
                due_at BIGINT,
                failures BIGINT NOT NULL,
                attempts TEXT NOT NULL,
                created_at BIGINT NOT NULL
            , conversion_id BIGINT);
INSERT INTO "deliveries" VALUES(3991069773594555714,9013619104465450676,'link.deleted','{"type":"link.deleted","timestamp":"2027-01-01T07:42:52.026548Z","workspaceId":"1","data":{"link":{"id":"3947319792888053053","code":"deleted","domain":"s.example.com","shortUrl":"https://s.example.com/deleted","url":"https://example.com/page?a=1#top","title":null,"tags":[],"state":"deleted","blockedFor":null,"codeStyle":"custom","expiresAt":null,"activeFrom":null,"fallbackUrl":null,"redirectStatus":302,"cacheSeconds":null,"forwardQuery":true,"tracking":"clicks","interstitial":false,"visibility":"public","allowedUsers":[],"hasPassword":false,"maxClicks":null,"remainingClicks":null,"confirm":false,"aliases":[],"forwardPath":false,"utm":null,"rules":[],"variants":[],"template":false,"card":null,"page":null,"externalId":null,"metadata":null,"notes":null,"brokenSince":null,"brokenBecause":null,"version":2,"createdBy":"1","createdAt":"2027-01-01T07:42:51.977022Z","updatedAt":"2027-01-01T07:42:52.025027Z","deletedAt":"2027-01-01T07:42:52.024992Z","clicks":0,"bots":0},"changes":{}}}',1798789372026548,0,'[]',1798789372026548,NULL);
CREATE TABLE domains (
                id BIGINT PRIMARY KEY,
                host TEXT NOT NULL UNIQUE,
                url TEXT NOT NULL,
                workspaces TEXT,
                interstitial SMALLINT NOT NULL,
                site TEXT,
                created_at BIGINT NOT NULL
            , is_removed SMALLINT NOT NULL DEFAULT 0);
INSERT INTO "domains" VALUES(1,'','',NULL,0,NULL,1798530170995856,0);
INSERT INTO "domains" VALUES(7789289790503606223,'go.example.com','https://go.example.com','[1]',0,NULL,1798789371863437,0);
CREATE TABLE erasures_of_clicks (
                link_id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                erased_at BIGINT NOT NULL,
                due_at BIGINT
            );
CREATE TABLE external_ids (
                workspace_id BIGINT NOT NULL,
                external_id TEXT NOT NULL,
                link_id BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, external_id)
            ) WITHOUT ROWID;
CREATE TABLE idempotency_records (
                id BLOB NOT NULL,
                part SMALLINT NOT NULL,
                fingerprint BLOB NOT NULL,
                status SMALLINT NOT NULL,
                body BLOB NOT NULL,
                expires_at BIGINT NOT NULL,
                PRIMARY KEY (id, part)
            );
CREATE TABLE images (
                name TEXT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                id BIGINT NOT NULL,
                created_by BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                width BIGINT NOT NULL,
                height BIGINT NOT NULL,
                size BIGINT NOT NULL,
                content BLOB NOT NULL
            );
CREATE TABLE inspections (link_id BIGINT PRIMARY KEY, due_at BIGINT NOT NULL);
CREATE TABLE installation (
                id BIGINT PRIMARY KEY,
                code_key BLOB NOT NULL,
                secret BLOB NOT NULL,
                next_code_number BIGINT NOT NULL,
                last_change BIGINT NOT NULL,
                last_stamp BIGINT NOT NULL,
                last_audit_id BIGINT NOT NULL,
                policy_version BIGINT NOT NULL,
                access_version BIGINT NOT NULL,
                has_had_keys SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "installation" VALUES(1,X'5CDC6AE50132D77113D89172F856EB1F0811CC97B29E5B682D2604720DEC2539',X'834A44BA990B4A20419136AC994423E530C0A0ABB4E5504750B43F953A76C7BD',0,19,-1566292346564221058,22,-5575043990636372815,-7323337055802115264,1,1798530170995856);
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
CREATE TABLE key_changes (
                key_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                link_id BIGINT NOT NULL,
                version BIGINT NOT NULL,
                links BIGINT NOT NULL,
                workspace_id BIGINT NOT NULL,
                PRIMARY KEY (key_id, created_at, link_id, version)
            ) WITHOUT ROWID;
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371878786,3947319792888053046,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371916309,3947319792888053047,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371928274,3947319792888053048,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371939745,3947319792888053049,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371948812,3947319792888053050,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371957136,3947319792888053051,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371966038,3947319792888053052,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371977022,3947319792888053053,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371985276,3947319792888053054,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789371993585,3947319792888053055,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789372001594,3947319792888053056,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789372009037,3947319792888053057,1,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789372018345,3947319792888053052,2,1,1);
INSERT INTO "key_changes" VALUES(4153895103366693291,1798789372025027,3947319792888053053,2,1,1);
CREATE TABLE leases (name TEXT PRIMARY KEY, holder BIGINT NOT NULL, expires_at BIGINT NOT NULL);
CREATE TABLE link_tags (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                link_id BIGINT NOT NULL,
                name TEXT,
                PRIMARY KEY (workspace_id, term, link_id)
            ) WITHOUT ROWID;
INSERT INTO "link_tags" VALUES(1,'campaign',2835165738125379733,'campaign');
INSERT INTO "link_tags" VALUES(1,'campaign',2835165738125379736,'campaign');
INSERT INTO "link_tags" VALUES(1,'demo',2835165738125379733,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',2835165738125379734,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',2835165738125379735,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',2835165738125379736,'demo');
INSERT INTO "link_tags" VALUES(1,'docs',2835165738125379735,'docs');
INSERT INTO "link_tags" VALUES(1,'menu',3947319792888053046,'Menu');
INSERT INTO "link_tags" VALUES(1,'product',2835165738125379734,'product');
CREATE TABLE link_totals (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                clicks BIGINT NOT NULL,
                bots BIGINT NOT NULL
            ) WITHOUT ROWID;
INSERT INTO "link_totals" VALUES(2835165738125379733,1,1798530170995856,46,4);
INSERT INTO "link_totals" VALUES(2835165738125379734,1,1798530170995857,28,3);
INSERT INTO "link_totals" VALUES(2835165738125379735,1,1798530170995858,15,2);
INSERT INTO "link_totals" VALUES(2835165738125379736,1,1798530170995859,20,2);
CREATE TABLE link_versions (
                link_id BIGINT NOT NULL,
                version BIGINT NOT NULL,
                action TEXT NOT NULL,
                user_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                options_before TEXT NOT NULL,
                options_after TEXT NOT NULL, key_id BIGINT, is_undo SMALLINT NOT NULL DEFAULT 0,
                PRIMARY KEY (link_id, version)
            );
INSERT INTO "link_versions" VALUES(3947319792888053052,2,'edit',1,1798789372018345,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/new"}',4153895103366693291,0);
INSERT INTO "link_versions" VALUES(3947319792888053053,2,'delete',1,1798789372025027,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}',4153895103366693291,0);
CREATE TABLE link_words (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                block BIGINT NOT NULL,
                members BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, term, block)
            ) WITHOUT ROWID;
INSERT INTO "link_words" VALUES(1,'0',45002630763894916,33554432);
INSERT INTO "link_words" VALUES(1,'1',45002630763894916,67108864);
INSERT INTO "link_words" VALUES(1,'1',62655869728381794,67628957696);
INSERT INTO "link_words" VALUES(1,'2',45002630763894916,134217728);
INSERT INTO "link_words" VALUES(1,'3',45002630763894916,268435456);
INSERT INTO "link_words" VALUES(1,'@1',45002630763894916,503316480);
INSERT INTO "link_words" VALUES(1,'@1',62655869728381794,68568481792);
INSERT INTO "link_words" VALUES(1,'@7789289790503606223',62655869728381794,134217728);
INSERT INTO "link_words" VALUES(1,'a',62655869728381794,67628957696);
INSERT INTO "link_words" VALUES(1,'and',45002630763894916,67108864);
INSERT INTO "link_words" VALUES(1,'announcement',45002630763894916,33554432);
INSERT INTO "link_words" VALUES(1,'campaign',45002630763894916,301989888);
INSERT INTO "link_words" VALUES(1,'com',45002630763894916,503316480);
INSERT INTO "link_words" VALUES(1,'com',62655869728381794,68702699520);
INSERT INTO "link_words" VALUES(1,'demo',45002630763894916,503316480);
INSERT INTO "link_words" VALUES(1,'docs',45002630763894916,134217728);
INSERT INTO "link_words" VALUES(1,'example',45002630763894916,503316480);
INSERT INTO "link_words" VALUES(1,'example',62655869728381794,68702699520);
INSERT INTO "link_words" VALUES(1,'getting',45002630763894916,134217728);
INSERT INTO "link_words" VALUES(1,'grosse',62655869728381794,16777216);
INSERT INTO "link_words" VALUES(1,'hot',62655869728381794,16777216);
INSERT INTO "link_words" VALUES(1,'made',45002630763894916,503316480);
INSERT INTO "link_words" VALUES(1,'menu',62655869728381794,16777216);
INSERT INTO "link_words" VALUES(1,'new',62655869728381794,1073741824);
INSERT INTO "link_words" VALUES(1,'page',62655869728381794,67628957696);
INSERT INTO "link_words" VALUES(1,'plans',45002630763894916,67108864);
INSERT INTO "link_words" VALUES(1,'product',45002630763894916,67108864);
INSERT INTO "link_words" VALUES(1,'sale',45002630763894916,268435456);
INSERT INTO "link_words" VALUES(1,'size',62655869728381794,16777216);
INSERT INTO "link_words" VALUES(1,'spring',45002630763894916,268435456);
INSERT INTO "link_words" VALUES(1,'start',45002630763894916,134217728);
INSERT INTO "link_words" VALUES(1,'started',45002630763894916,134217728);
INSERT INTO "link_words" VALUES(1,'tea',62655869728381794,16777216);
INSERT INTO "link_words" VALUES(1,'top',62655869728381794,67628957696);
INSERT INTO "link_words" VALUES(1,'up',45002630763894916,503316480);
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
        words TEXT, presentation TEXT, annotations TEXT,
        PRIMARY KEY (folded_code, domain_id, code));
INSERT INTO "links" VALUES('launch',1,'launch',1,'link','custom',2835165738125379733,1,1,1798530170995856,1798530170995856,0,0,0,NULL,NULL,'https://example.com/launch/0','Launch announcement (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,'{"forward_path":false,"rules":[],"utm":{"campaign":"launch","content":null,"medium":"email","source":"newsletter","term":null},"variants":[{"name":"long","url":"https://example.com/launch/long","weight":1},{"name":"short","url":"https://example.com/launch/short","weight":1}]}',NULL,NULL,1,NULL,NULL,9198139340213977088,' launch announcement made up demo campaign example com 0 #38414253b2926e5b #811717648744df4f',NULL,NULL);
INSERT INTO "links" VALUES('pricing',1,'pricing',1,'link','custom',2835165738125379734,1,1,1798530170995857,1798530170995857,0,0,0,NULL,NULL,'https://example.com/pricing/1','Plans and pricing (made up)','["demo","product"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,-4585462172183691264,' pricing plans and made up demo product example com 1 #811717648744df4f #c54e5e2f4fa58dbd',NULL,NULL);
INSERT INTO "links" VALUES('docs/start',1,'docs/start',1,'link','custom',2835165738125379735,1,1,1798530170995858,1798530170995858,0,0,0,NULL,NULL,'https://example.com/docs/start/2','Getting started (made up)','["demo","docs"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,3954205505563394048,' docs start getting started made up demo example com 2 #811717648744df4f #c2824b75614d9c2b',NULL,NULL);
INSERT INTO "links" VALUES('spring-sale',1,'spring-sale',1,'link','custom',2835165738125379736,1,1,1798530170995859,1798530170995859,0,0,0,NULL,NULL,'https://example.com/spring-sale/3','Spring sale (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,'{"forward_path":false,"rules":[],"utm":{"campaign":"spring-sale","content":null,"medium":"email","source":"newsletter","term":null},"variants":[]}',NULL,NULL,1,NULL,NULL,-5284870632532606976,' spring sale made up demo campaign example com 3 #38414253b2926e5b #811717648744df4f',NULL,NULL);
INSERT INTO "links" VALUES('grösse',1,'Größe',1,'link','custom',3947319792888053046,1,1,1798789371878786,1798789371878786,0,0,0,NULL,NULL,'https://example.com/page?a=1#top','Tea, "hot"','["Menu"]',NULL,NULL,NULL,301,NULL,1,'clicks',1,0,NULL,NULL,'[{"any_case":true,"code":"size","domain":1}]',NULL,1,NULL,NULL,2684416192780697600,' grosse tea hot menu size example com page a 1 top #42391db06577e17b',NULL,NULL);
INSERT INTO "links" VALUES('size',1,'size',1,'alias','custom',3947319792888053046,1,1,1798789371878786,1798789371878786,0,0,0,1,'Größe',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "links" VALUES('guarded',1,'guarded',1,'link','custom',3947319792888053047,1,1,1798789371916309,1798789371916309,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,32472144000000000,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":null,"confirm":false,"max_clicks":5,"password":"$argon2id$v=19$m=19456,t=2,p=1$AEJ/3Gn/iJntdmEXH9mMSg$wS+A3Rsrpkp9GAwkKH5sUpKMr7n6h36xcQlT9cEl7pI"}',NULL,NULL,NULL,1,NULL,32472144000000000,2684416192780697600,' guarded example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('private',1,'private',1,'link','custom',3947319792888053048,1,1,1798789371928274,1798789371928274,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":["ada@example.com"],"confirm":false,"max_clicks":null,"password":null}',NULL,NULL,NULL,1,NULL,NULL,2684416192780697600,' private example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('docs',7789289790503606223,'docs',1,'link','custom',3947319792888053049,1,1,1798789371939745,1798789371939745,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":true,"rules":[],"utm":{"campaign":null,"content":null,"medium":null,"source":"print","term":null},"variants":[]}',NULL,NULL,1,NULL,NULL,2684416192780697600,' docs example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('ruled',1,'ruled',1,'link','custom',3947319792888053050,1,1,1798789371948812,1798789371948812,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[{"url":"https://example.com/linux","when":{"os":["Linux"]}}],"utm":null,"variants":[]}',NULL,NULL,1,NULL,NULL,2684416192780697600,' ruled example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('split',1,'split',1,'link','custom',3947319792888053051,1,1,1798789371957136,1798789371957136,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[],"utm":null,"variants":[{"name":"A","url":"https://example.com/a","weight":50},{"name":"B","url":"https://example.com/b","weight":50}]}',NULL,NULL,1,NULL,NULL,2684416192780697600,' split example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('edited',1,'edited',1,'link','custom',3947319792888053052,1,1,1798789371966038,1798789372018345,0,0,0,NULL,NULL,'https://example.com/new',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,NULL,NULL,5438414905910755328,' edited example com new',NULL,NULL);
INSERT INTO "links" VALUES('deleted',1,'deleted',1,'link','custom',3947319792888053053,1,1,1798789371977022,1798789372025027,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,1798789372024992,NULL,2684416192780697600,' deleted example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('blocked',1,'blocked',1,'link','custom',3947319792888053054,1,1,1798789371985276,1798789371985276,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,2684416192780697600,' blocked example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('wxzqilt',1,'WXzQilT',NULL,'link','short',3947319792888053055,1,1,1798789371993585,1798789371993585,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,2684416196534751939,' wxzqilt example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('1aznuuqcxdb1ed7dmyitaw',1,'1AZnuuqCxDb1eD7DmyiTaW',NULL,'link','secret',3947319792888053056,1,1,1798789372001594,1798789372001594,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,2684416192780697600,' 1aznuuqcxdb1ed7dmyitaw example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('cg6njg8gk',1,'cg6njg8gk',1,'link','readable',3947319792888053057,1,1,1798789372009037,1798789372009037,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,2684416192999156196,' cg6njg8gk example com page a 1 top',NULL,NULL);
CREATE TABLE locks (name TEXT PRIMARY KEY);
CREATE TABLE mails (
                id BIGINT PRIMARY KEY,
                recipient TEXT NOT NULL,
                kind TEXT NOT NULL,
                asked_by BIGINT,
                subject TEXT NOT NULL,
                body TEXT NOT NULL,
                footer TEXT NOT NULL,
                due_at BIGINT,
                failures BIGINT NOT NULL,
                last_error TEXT,
                created_at BIGINT NOT NULL
            );
CREATE TABLE members (
                workspace_id BIGINT NOT NULL,
                user_id BIGINT NOT NULL,
                role TEXT NOT NULL,
                created_at BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, user_id)
            );
INSERT INTO "members" VALUES(1,1,'owner',1798530170995856);
INSERT INTO "members" VALUES(3767619401935894057,7212063804152075830,'owner',1798789371796255);
CREATE TABLE purges (link_id BIGINT PRIMARY KEY, changed_at BIGINT NOT NULL);
INSERT INTO "purges" VALUES(3947319792888053054,1798789372031471);
CREATE TABLE qr_styles (workspace_id BIGINT PRIMARY KEY, style TEXT NOT NULL);
CREATE TABLE quotas (
                id BIGINT NOT NULL,
                kind TEXT NOT NULL,
                links_per_month BIGINT NOT NULL,
                month BIGINT NOT NULL DEFAULT 0,
                month_links BIGINT NOT NULL DEFAULT 0,
                created_at BIGINT NOT NULL,
                PRIMARY KEY (id, kind)
            );
CREATE TABLE reports (
                id BIGINT PRIMARY KEY,
                link_id BIGINT NOT NULL,
                url TEXT NOT NULL,
                reason TEXT NOT NULL,
                details TEXT,
                contact TEXT,
                status TEXT NOT NULL,
                created_at BIGINT NOT NULL
            , other_destinations TEXT);
CREATE TABLE schema_versions (
            name TEXT PRIMARY KEY,
            version BIGINT NOT NULL,
            oldest_compatible BIGINT NOT NULL
        );
INSERT INTO "schema_versions" VALUES('links',19,18);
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
            , suspended_at BIGINT, first_view TEXT, shows_revenue SMALLINT NOT NULL DEFAULT 0);
CREATE TABLE stripe_endpoints (
                workspace_id BIGINT PRIMARY KEY,
                secret TEXT NOT NULL,
                last_event_at BIGINT,
                last_event TEXT,
                last_outcome TEXT
            );
CREATE TABLE stripe_invoice_payments (
                workspace_id BIGINT NOT NULL,
                payment_intent TEXT NOT NULL,
                invoice TEXT NOT NULL,
                PRIMARY KEY (workspace_id, payment_intent)
            ) WITHOUT ROWID;
CREATE TABLE tokens (
                token_hash BLOB PRIMARY KEY,
                purpose TEXT NOT NULL,
                user_id BIGINT NOT NULL,
                expires_at BIGINT NOT NULL
            , origin TEXT);
INSERT INTO "tokens" VALUES(X'4192514E78D7FE41DE04DCB88E69F6EACC0E623E723AF034F9134D15ABA36ABE','set_up',1,1798875771758068,NULL);
INSERT INTO "tokens" VALUES(X'773CD004D61FE9750FEDE46C2A8E0B2106977ECB29A33D7A199BA1613F6F9EB4','session',7212063804152075830,1801381371854924,'{"is_single_sign_on":false,"user_agent":""}');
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
            , second_factor TEXT, requires_second_factor SMALLINT NOT NULL DEFAULT 0, mail_preferences TEXT, digest_due_at BIGINT, is_deleted SMALLINT NOT NULL DEFAULT 0);
INSERT INTO "users" VALUES(1,NULL,NULL,1,NULL,0,1,1,0,1798530170995856,NULL,0,NULL,NULL,0);
INSERT INTO "users" VALUES(7212063804152075830,'ada@example.com',NULL,3767619401935894057,'$argon2id$v=19$m=19456,t=2,p=1$oMoIsIh22JvO0mJCzA4AnA$Ms8hUZiMRE6OdG1dGvbsHUi/kDMRXTVXbq7gEaDaTPg',1,0,1,0,1798789371796255,NULL,0,NULL,NULL,0);
CREATE TABLE waiting_stripe_events (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                customer_id TEXT,
                body TEXT NOT NULL,
                created_at BIGINT NOT NULL,
                due_at BIGINT NOT NULL
            );
CREATE TABLE webhooks (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                url TEXT NOT NULL,
                secret TEXT NOT NULL,
                events TEXT NOT NULL,
                is_enabled SMALLINT NOT NULL,
                last_click TEXT NOT NULL,
                created_at BIGINT NOT NULL
            , owner_id BIGINT NOT NULL DEFAULT 1, needs_owner SMALLINT NOT NULL DEFAULT 0, disabled_because TEXT, last_error TEXT, failing_since BIGINT, paused_until BIGINT, old_secrets TEXT);
INSERT INTO "webhooks" VALUES(9013619104465450676,1,'https://example.com/hook','whsec_xmK/FtSHnx1dOl2uFGakUb+KKNXd/n9KBDKk2J0d+Wc=','link.deleted',1,'1a2d03397df-7fffffffffffffff-ffffffff',1798789371871648,1,0,NULL,NULL,NULL,NULL,'[]');
CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name TEXT NOT NULL,
                is_personal SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "workspaces" VALUES(1,'Default',0,1798530170995856);
INSERT INTO "workspaces" VALUES(3767619401935894057,'Personal',1,1798789371796255);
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
CREATE INDEX link_totals_by_clicks ON link_totals (workspace_id, clicks, created_at, id);
CREATE INDEX conversions_by_age ON conversions (workspace_id, created_at, id);
CREATE INDEX conversions_by_click ON conversions (workspace_id, click_key);
CREATE INDEX conversions_by_customer ON conversions (workspace_id, customer_id, had_click_id, happened_at) WHERE customer_id IS NOT NULL;
CREATE UNIQUE INDEX conversions_once ON conversions (workspace_id, unique_key) WHERE unique_key IS NOT NULL;
CREATE INDEX converted_clicks_by_turn ON converted_clicks (due_at, workspace_id, click_key) WHERE due_at IS NOT NULL;
CREATE INDEX erasures_of_clicks_by_turn ON erasures_of_clicks (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX waiting_stripe_events_by_turn ON waiting_stripe_events (due_at);
CREATE INDEX waiting_stripe_events_by_customer ON waiting_stripe_events (workspace_id, customer_id);
CREATE INDEX deliveries_by_conversion ON deliveries (conversion_id) WHERE conversion_id IS NOT NULL;
CREATE INDEX images_by_age ON images (workspace_id, created_at, id);
CREATE INDEX key_changes_by_age ON key_changes (created_at);
CREATE INDEX key_changes_by_link ON key_changes (version, link_id);
CREATE INDEX certificates_by_challenge ON certificates (challenge_token);
CREATE INDEX mails_by_recipient ON mails (recipient, kind, created_at);
CREATE INDEX mails_by_asker ON mails (asked_by, created_at);
CREATE INDEX mails_by_turn ON mails (due_at);
CREATE INDEX mails_by_age ON mails (created_at);
CREATE INDEX users_by_digest ON users (digest_due_at);
CREATE INDEX click_tasks_by_turn ON click_tasks (due_at);
COMMIT;
