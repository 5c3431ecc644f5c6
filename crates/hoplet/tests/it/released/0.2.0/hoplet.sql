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
INSERT INTO "api_keys" VALUES(9204289388411950956,X'FA52B7FF6F1DD2818603A8644C74BEBCD99EB46AF74AF3684AE1724F16B9EC23','hop_10BR','First key',1,1,NULL,NULL,202701,12,NULL,1798796425559865,1798796424401569,'user');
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
INSERT INTO "audit_log" VALUES(1798537223702090,1,1,1,'command',NULL,'link.create','4 links','{"links":["http://127.0.0.1:8080/launch","http://127.0.0.1:8080/pricing","http://127.0.0.1:8080/docs/start","http://127.0.0.1:8080/spring-sale"]}');
INSERT INTO "audit_log" VALUES(1798796424402179,2,1,1,'command',NULL,'key.create','First key','{"belongsTo":"user","expiresAt":null,"id":"9204289388411950956","quota":null,"scopes":null}');
INSERT INTO "audit_log" VALUES(1798796424447548,3,0,1,'key',9204289388411950956,'user.create','ada@example.com','{"administrator":false}');
INSERT INTO "audit_log" VALUES(1798796424452715,4,0,1,'key',9204289388411950956,'user.reset','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798796424491818,5,0,5093449385140257651,'session',NULL,'user.set_password','ada@example.com','{}');
INSERT INTO "audit_log" VALUES(1798796424498491,6,0,1,'key',9204289388411950956,'domain.create','go.example.com','{"interstitial":false,"site":{"appleAppSiteAssociation":null,"assetLinks":null,"notFoundUrl":null,"oldServiceUrl":null,"robotsTxt":null,"rootUrl":null},"workspaceNames":["Default"],"workspaces":["1"]}');
INSERT INTO "audit_log" VALUES(1798796424503926,7,1,1,'key',9204289388411950956,'webhook.create','7216987188348380473','{"enabled":true,"events":["link.deleted"],"host":"example.com"}');
INSERT INTO "audit_log" VALUES(1798796424509350,8,1,1,'key',9204289388411950956,'link.create','https://s.example.com/Gr%C3%B6%C3%9Fe','{}');
INSERT INTO "audit_log" VALUES(1798796424537417,9,1,1,'key',9204289388411950956,'link.create','https://s.example.com/guarded','{}');
INSERT INTO "audit_log" VALUES(1798796424544127,10,1,1,'key',9204289388411950956,'link.create','https://s.example.com/private','{}');
INSERT INTO "audit_log" VALUES(1798796424551407,11,1,1,'key',9204289388411950956,'link.create','https://go.example.com/docs','{}');
INSERT INTO "audit_log" VALUES(1798796424557615,12,1,1,'key',9204289388411950956,'link.create','https://s.example.com/ruled','{}');
INSERT INTO "audit_log" VALUES(1798796424564807,13,1,1,'key',9204289388411950956,'link.create','https://s.example.com/split','{}');
INSERT INTO "audit_log" VALUES(1798796424571540,14,1,1,'key',9204289388411950956,'link.create','https://s.example.com/edited','{}');
INSERT INTO "audit_log" VALUES(1798796424577898,15,1,1,'key',9204289388411950956,'link.create','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798796424584715,16,1,1,'key',9204289388411950956,'link.create','https://s.example.com/blocked','{}');
INSERT INTO "audit_log" VALUES(1798796424591850,17,1,1,'key',9204289388411950956,'link.create','https://s.example.com/Up7719F','{}');
INSERT INTO "audit_log" VALUES(1798796424598720,18,1,1,'key',9204289388411950956,'link.create','https://s.example.com/4MqlC2RMsT7qJtQ2v6i0gr','{}');
INSERT INTO "audit_log" VALUES(1798796424605433,19,1,1,'key',9204289388411950956,'link.create','https://s.example.com/jp3hjq785','{}');
INSERT INTO "audit_log" VALUES(1798796424616329,20,1,1,'key',9204289388411950956,'link.edit','https://s.example.com/edited','{"url":{"from":"https://example.com/page?a=1#top","to":"https://example.com/new"}}');
INSERT INTO "audit_log" VALUES(1798796424623557,21,1,1,'key',9204289388411950956,'link.delete','https://s.example.com/deleted','{}');
INSERT INTO "audit_log" VALUES(1798796424629453,22,0,1,'key',9204289388411950956,'block.create','https://s.example.com/blocked','{"kind":"link","reason":null}');
CREATE TABLE blocks (
                id BIGINT PRIMARY KEY,
                kind TEXT NOT NULL,
                target TEXT NOT NULL,
                label TEXT NOT NULL,
                reason TEXT,
                created_at BIGINT NOT NULL,
                UNIQUE (kind, target)
            );
INSERT INTO "blocks" VALUES(994787685455864744,'link','597248301766705910','https://s.example.com/blocked',NULL,1798796424628876);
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
                refusals BIGINT NOT NULL,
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
INSERT INTO "changes" VALUES(1,-2026237886248585613,1,'launch');
INSERT INTO "changes" VALUES(2,-2026237886248585613,1,'pricing');
INSERT INTO "changes" VALUES(3,-2026237886248585613,1,'docs/start');
INSERT INTO "changes" VALUES(4,-2026237886248585613,1,'spring-sale');
INSERT INTO "changes" VALUES(5,-162853681035973503,1,'grösse');
INSERT INTO "changes" VALUES(6,-162853681035973503,1,'size');
INSERT INTO "changes" VALUES(7,-6862355216821828348,1,'guarded');
INSERT INTO "changes" VALUES(8,-3597727002535422482,1,'private');
INSERT INTO "changes" VALUES(9,-1143294634403220907,8692643387279637481,'docs');
INSERT INTO "changes" VALUES(10,3924434864385236344,1,'ruled');
INSERT INTO "changes" VALUES(11,-3254967238684782625,1,'split');
INSERT INTO "changes" VALUES(12,8992479861283904820,1,'edited');
INSERT INTO "changes" VALUES(13,-1223675418624486051,1,'deleted');
INSERT INTO "changes" VALUES(14,-579526475199766486,1,'blocked');
INSERT INTO "changes" VALUES(15,-5714765599971387357,1,'up7719f');
INSERT INTO "changes" VALUES(16,-2151861970101005834,1,'4mqlc2rmst7qjtq2v6i0gr');
INSERT INTO "changes" VALUES(17,3786045396393694856,1,'jp3hjq785');
INSERT INTO "changes" VALUES(18,4431670453192197082,1,'edited');
INSERT INTO "changes" VALUES(19,1373582446933011087,1,'deleted');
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
                passes BIGINT NOT NULL,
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
INSERT INTO "conversions" VALUES(1,3304039196044121951,1798796423702090,1798626409286822,1798625902286000,'32cc3a3385129cd5000001a2c6753ecea0586e4a',1,'signup','server','demo-1',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3304039196044121952,1798796423702090,1798638751152750,1798638189152000,'32cc3a3385129cd6000001a2c730ba602fe7a6ff',1,'signup','server','demo-2',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3304039196044121953,1798796423702090,1798663492579590,1798662936579000,'32cc3a3385129cd5000001a2c8aa5803b95a407d',1,'signup','server','demo-3',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3304039196044121954,1798796423702090,1798665397523209,1798665149523000,'32cc3a3385129cd6000001a2c8cc1c532a1d66ba',1,'signup','server','demo-4',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3304039196044121955,1798796423702090,1798675366535744,1798674844535000,'32cc3a3385129cd8000001a2c9600b77aa53e93c',1,'signup','server','demo-5',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3304039196044121956,1798796423702090,1798722069474492,1798721635474000,'32cc3a3385129cd5000001a2cc2a0492b7e08b12',1,'signup','server','demo-6',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3304039196044121957,1798796423702090,1798728668948134,1798728373948000,'32cc3a3385129cd6000001a2cc90d6bcd6edb721',1,'signup','server','demo-7',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "conversions" VALUES(1,3304039196044121958,1798796423702090,1798744040230936,1798743782230000,'32cc3a3385129cd8000001a2cd7bf3568a192c2b',1,'signup','server','demo-8',NULL,NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "converted_clicks" VALUES(1,'32cc3a3385129cd5000001a2c6753ecea0586e4a',1,1798796423702090,'{"values":{"browser":"Chrome","country":"DE","device":"desktop","language":"de","os":"Windows","referrer":"t.co","screen":"1920x1080","source":"social","utmCampaign":"launch","utmMedium":"email","utmSource":"newsletter","variant":"short"},"visitor":15001211853178114649}',1,-6555831744414670264,NULL);
INSERT INTO "converted_clicks" VALUES(1,'32cc3a3385129cd5000001a2c8aa5803b95a407d',1,1798796423702090,'{"values":{"browser":"Chrome Mobile","country":"US","device":"mobile","language":"en","network":"wifi","os":"Android","screen":"412x915","source":"direct","utmCampaign":"launch","utmMedium":"email","utmSource":"newsletter","variant":"short"},"visitor":1361342847581000138}',1,-6555831744414670264,NULL);
INSERT INTO "converted_clicks" VALUES(1,'32cc3a3385129cd5000001a2cc2a0492b7e08b12',1,1798796423702090,'{"values":{"browser":"Chrome","country":"GB","device":"desktop","language":"en","os":"Windows","screen":"1920x1080","source":"direct","utmCampaign":"launch","utmMedium":"email","utmSource":"newsletter","variant":"short"},"visitor":14530117894772211097}',0,-6555831744414670264,1798796453702090);
INSERT INTO "converted_clicks" VALUES(1,'32cc3a3385129cd6000001a2c730ba602fe7a6ff',1,1798796423702090,'{"values":{"browser":"Mobile Safari","country":"US","device":"tablet","language":"en","os":"iOS","referrer":"mail.google.com","screen":"820x1180","source":"email"},"visitor":12894279503189924382}',1,-6555831744414670264,NULL);
INSERT INTO "converted_clicks" VALUES(1,'32cc3a3385129cd6000001a2c8cc1c532a1d66ba',1,1798796423702090,'{"values":{"browser":"Mobile Safari","country":"DE","device":"tablet","language":"de","os":"iOS","screen":"820x1180","source":"direct"},"visitor":7371283449338705065}',1,-6555831744414670264,NULL);
INSERT INTO "converted_clicks" VALUES(1,'32cc3a3385129cd6000001a2cc90d6bcd6edb721',1,1798796423702090,'{"values":{"browser":"Chrome Mobile","country":"BR","device":"mobile","language":"pt","network":"wifi","os":"Android","screen":"412x915","source":"direct"},"visitor":2586546455550557743}',0,-6555831744414670264,1798796453702090);
INSERT INTO "converted_clicks" VALUES(1,'32cc3a3385129cd8000001a2c9600b77aa53e93c',1,1798796423702090,'{"values":{"browser":"Edge","country":"JP","device":"desktop","language":"ja","os":"Windows","referrer":"google.com","screen":"1536x864","source":"search","utmCampaign":"spring-sale","utmMedium":"email","utmSource":"newsletter"},"visitor":1935560468807131771}',1,-6555831744414670264,NULL);
INSERT INTO "converted_clicks" VALUES(1,'32cc3a3385129cd8000001a2cd7bf3568a192c2b',1,1798796423702090,'{"values":{"browser":"Mobile Safari","country":"US","device":"tablet","language":"en","os":"iOS","referrer":"linkedin.com","screen":"820x1180","source":"social","utmCampaign":"spring-sale","utmMedium":"email","utmSource":"newsletter"},"visitor":16650620805631105927}',0,-6555831744414670264,1798796453702090);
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
INSERT INTO "deliveries" VALUES(2843892086970108126,7216987188348380473,'link.deleted','{"type":"link.deleted","timestamp":"2027-01-01T09:40:24.623344Z","workspaceId":"1","data":{"link":{"id":"597248301766705909","code":"deleted","domain":"s.example.com","shortUrl":"https://s.example.com/deleted","url":"https://example.com/page?a=1#top","title":null,"tags":[],"state":"deleted","blockedFor":null,"codeStyle":"custom","expiresAt":null,"activeFrom":null,"fallbackUrl":null,"redirectStatus":302,"cacheSeconds":null,"forwardQuery":true,"tracking":"clicks","interstitial":false,"visibility":"public","allowedUsers":[],"hasPassword":false,"maxClicks":null,"remainingClicks":null,"confirm":false,"aliases":[],"forwardPath":false,"utm":null,"rules":[],"variants":[],"template":false,"card":null,"page":null,"externalId":null,"metadata":null,"notes":null,"brokenSince":null,"brokenBecause":null,"version":2,"createdBy":"1","createdAt":"2027-01-01T09:40:24.576927Z","updatedAt":"2027-01-01T09:40:24.621511Z","deletedAt":"2027-01-01T09:40:24.62147Z","clicks":0,"bots":0},"changes":{}}}',1798796424623344,0,'[]',1798796424623344,NULL);
CREATE TABLE domains (
                id BIGINT PRIMARY KEY,
                host TEXT NOT NULL UNIQUE,
                url TEXT NOT NULL,
                workspaces TEXT,
                interstitial SMALLINT NOT NULL,
                site TEXT,
                created_at BIGINT NOT NULL
            , is_removed SMALLINT NOT NULL DEFAULT 0);
INSERT INTO "domains" VALUES(1,'','',NULL,0,NULL,1798537223702090,0);
INSERT INTO "domains" VALUES(8692643387279637481,'go.example.com','https://go.example.com','[1]',0,NULL,1798796424497550,0);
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
INSERT INTO "installation" VALUES(1,X'88DCFD48B7C9F153ED6495C2FE6AFFB2C274534E428C67BC9E4DCED7AB7204F4',X'5CE186B167B4FC3F024BE0BAA58CF8181C6D9BEF39650A8B71B4D76CAF09B5BD',0,19,1373582446933011087,22,-758970806043054146,1058777233008003217,1,1798537223702090);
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
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424507863,597248301766705902,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424535997,597248301766705903,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424543437,597248301766705904,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424550527,597248301766705905,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424556671,597248301766705906,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424563681,597248301766705907,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424570481,597248301766705908,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424576927,597248301766705909,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424583609,597248301766705910,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424590501,597248301766705911,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424597610,597248301766705912,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424604137,597248301766705913,1,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424613820,597248301766705908,2,1,1);
INSERT INTO "key_changes" VALUES(9204289388411950956,1798796424621511,597248301766705909,2,1,1);
CREATE TABLE leases (name TEXT PRIMARY KEY, holder BIGINT NOT NULL, expires_at BIGINT NOT NULL);
CREATE TABLE link_tags (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                link_id BIGINT NOT NULL,
                name TEXT,
                PRIMARY KEY (workspace_id, term, link_id)
            ) WITHOUT ROWID;
INSERT INTO "link_tags" VALUES(1,'campaign',3660364590095703253,'campaign');
INSERT INTO "link_tags" VALUES(1,'campaign',3660364590095703256,'campaign');
INSERT INTO "link_tags" VALUES(1,'demo',3660364590095703253,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',3660364590095703254,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',3660364590095703255,'demo');
INSERT INTO "link_tags" VALUES(1,'demo',3660364590095703256,'demo');
INSERT INTO "link_tags" VALUES(1,'docs',3660364590095703255,'docs');
INSERT INTO "link_tags" VALUES(1,'menu',597248301766705902,'Menu');
INSERT INTO "link_tags" VALUES(1,'product',3660364590095703254,'product');
CREATE TABLE link_totals (
                id BIGINT PRIMARY KEY,
                workspace_id BIGINT NOT NULL,
                created_at BIGINT NOT NULL,
                clicks BIGINT NOT NULL,
                bots BIGINT NOT NULL
            ) WITHOUT ROWID;
INSERT INTO "link_totals" VALUES(3660364590095703253,1,1798537223702090,46,4);
INSERT INTO "link_totals" VALUES(3660364590095703254,1,1798537223702091,28,3);
INSERT INTO "link_totals" VALUES(3660364590095703255,1,1798537223702092,15,2);
INSERT INTO "link_totals" VALUES(3660364590095703256,1,1798537223702093,20,2);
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
INSERT INTO "link_versions" VALUES(597248301766705908,2,'edit',1,1798796424613820,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/new"}',9204289388411950956,0);
INSERT INTO "link_versions" VALUES(597248301766705909,2,'delete',1,1798796424621511,'{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}','{"active_from":null,"aliases":[],"cache_seconds":null,"expires_at":null,"fallback_url":null,"forward_query":true,"guards":{"allowed_users":null,"confirm":false,"max_clicks":null,"password":null},"interstitial":false,"redirect_status":302,"routing":{"forward_path":false,"rules":[],"utm":null,"variants":[]},"tags":[],"title":null,"tracking":"Clicks","url":"https://example.com/page?a=1#top"}',9204289388411950956,0);
CREATE TABLE link_words (
                workspace_id BIGINT NOT NULL,
                term TEXT NOT NULL,
                block BIGINT NOT NULL,
                members BIGINT NOT NULL,
                PRIMARY KEY (workspace_id, term, block)
            ) WITHOUT ROWID;
INSERT INTO "link_words" VALUES(1,'0',58101025239614337,4194304);
INSERT INTO "link_words" VALUES(1,'1',9480131774074696,8052436133738446848);
INSERT INTO "link_words" VALUES(1,'1',9480131774074697,7);
INSERT INTO "link_words" VALUES(1,'1',58101025239614337,8388608);
INSERT INTO "link_words" VALUES(1,'2',58101025239614337,16777216);
INSERT INTO "link_words" VALUES(1,'3',58101025239614337,33554432);
INSERT INTO "link_words" VALUES(1,'@1',9480131774074696,9061242450269437952);
INSERT INTO "link_words" VALUES(1,'@1',9480131774074697,7);
INSERT INTO "link_words" VALUES(1,'@1',58101025239614337,62914560);
INSERT INTO "link_words" VALUES(1,'@8692643387279637481',9480131774074696,144115188075855872);
INSERT INTO "link_words" VALUES(1,'a',9480131774074696,8052436133738446848);
INSERT INTO "link_words" VALUES(1,'a',9480131774074697,7);
INSERT INTO "link_words" VALUES(1,'and',58101025239614337,8388608);
INSERT INTO "link_words" VALUES(1,'announcement',58101025239614337,4194304);
INSERT INTO "link_words" VALUES(1,'campaign',58101025239614337,37748736);
INSERT INTO "link_words" VALUES(1,'com',9480131774074696,9205357638345293824);
INSERT INTO "link_words" VALUES(1,'com',9480131774074697,7);
INSERT INTO "link_words" VALUES(1,'com',58101025239614337,62914560);
INSERT INTO "link_words" VALUES(1,'demo',58101025239614337,62914560);
INSERT INTO "link_words" VALUES(1,'docs',58101025239614337,16777216);
INSERT INTO "link_words" VALUES(1,'example',9480131774074696,9205357638345293824);
INSERT INTO "link_words" VALUES(1,'example',9480131774074697,7);
INSERT INTO "link_words" VALUES(1,'example',58101025239614337,62914560);
INSERT INTO "link_words" VALUES(1,'getting',58101025239614337,16777216);
INSERT INTO "link_words" VALUES(1,'grosse',9480131774074696,18014398509481984);
INSERT INTO "link_words" VALUES(1,'hot',9480131774074696,18014398509481984);
INSERT INTO "link_words" VALUES(1,'made',58101025239614337,62914560);
INSERT INTO "link_words" VALUES(1,'menu',9480131774074696,18014398509481984);
INSERT INTO "link_words" VALUES(1,'new',9480131774074696,1152921504606846976);
INSERT INTO "link_words" VALUES(1,'page',9480131774074696,8052436133738446848);
INSERT INTO "link_words" VALUES(1,'page',9480131774074697,7);
INSERT INTO "link_words" VALUES(1,'plans',58101025239614337,8388608);
INSERT INTO "link_words" VALUES(1,'product',58101025239614337,8388608);
INSERT INTO "link_words" VALUES(1,'sale',58101025239614337,33554432);
INSERT INTO "link_words" VALUES(1,'size',9480131774074696,18014398509481984);
INSERT INTO "link_words" VALUES(1,'spring',58101025239614337,33554432);
INSERT INTO "link_words" VALUES(1,'start',58101025239614337,16777216);
INSERT INTO "link_words" VALUES(1,'started',58101025239614337,16777216);
INSERT INTO "link_words" VALUES(1,'tea',9480131774074696,18014398509481984);
INSERT INTO "link_words" VALUES(1,'top',9480131774074696,8052436133738446848);
INSERT INTO "link_words" VALUES(1,'top',9480131774074697,7);
INSERT INTO "link_words" VALUES(1,'up',58101025239614337,62914560);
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
INSERT INTO "links" VALUES('launch',1,'launch',1,'link','custom',3660364590095703253,1,1,1798537223702090,1798537223702090,0,0,0,NULL,NULL,'https://example.com/launch/0','Launch announcement (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,'{"forward_path":false,"rules":[],"utm":{"campaign":"launch","content":null,"medium":"email","source":"newsletter","term":null},"variants":[{"name":"long","url":"https://example.com/launch/long","weight":1},{"name":"short","url":"https://example.com/launch/short","weight":1}]}',NULL,NULL,1,NULL,NULL,9198139340213977088,' launch announcement made up demo campaign example com 0 #38414253b2926e5b #811717648744df4f',NULL,NULL);
INSERT INTO "links" VALUES('pricing',1,'pricing',1,'link','custom',3660364590095703254,1,1,1798537223702091,1798537223702091,0,0,0,NULL,NULL,'https://example.com/pricing/1','Plans and pricing (made up)','["demo","product"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,-4585462172183691264,' pricing plans and made up demo product example com 1 #811717648744df4f #c54e5e2f4fa58dbd',NULL,NULL);
INSERT INTO "links" VALUES('docs/start',1,'docs/start',1,'link','custom',3660364590095703255,1,1,1798537223702092,1798537223702092,0,0,0,NULL,NULL,'https://example.com/docs/start/2','Getting started (made up)','["demo","docs"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,3954205505563394048,' docs start getting started made up demo example com 2 #811717648744df4f #c2824b75614d9c2b',NULL,NULL);
INSERT INTO "links" VALUES('spring-sale',1,'spring-sale',1,'link','custom',3660364590095703256,1,1,1798537223702093,1798537223702093,0,0,0,NULL,NULL,'https://example.com/spring-sale/3','Spring sale (made up)','["demo","campaign"]',NULL,NULL,NULL,302,NULL,1,'engagement',1,0,NULL,'{"forward_path":false,"rules":[],"utm":{"campaign":"spring-sale","content":null,"medium":"email","source":"newsletter","term":null},"variants":[]}',NULL,NULL,1,NULL,NULL,-5284870632532606976,' spring sale made up demo campaign example com 3 #38414253b2926e5b #811717648744df4f',NULL,NULL);
INSERT INTO "links" VALUES('grösse',1,'Größe',1,'link','custom',597248301766705902,1,1,1798796424507863,1798796424507863,0,0,0,NULL,NULL,'https://example.com/page?a=1#top','Tea, "hot"','["Menu"]',NULL,NULL,NULL,301,NULL,1,'clicks',1,0,NULL,NULL,'[{"any_case":true,"code":"size","domain":1}]',NULL,1,NULL,NULL,2684416192780697600,' grosse tea hot menu size example com page a 1 top #42391db06577e17b',NULL,NULL);
INSERT INTO "links" VALUES('size',1,'size',1,'alias','custom',597248301766705902,1,1,1798796424507863,1798796424507863,0,0,0,1,'Größe',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "links" VALUES('guarded',1,'guarded',1,'link','custom',597248301766705903,1,1,1798796424535997,1798796424535997,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,32472144000000000,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":null,"confirm":false,"max_clicks":5,"password":"$argon2id$v=19$m=19456,t=2,p=1$mXuLRzcoj7ILEchxpZzjug$gSJg2oEm3MMfnUzLkXYTVjgcMb9MVMLIvxBu2A40uLs"}',NULL,NULL,NULL,1,NULL,32472144000000000,2684416192780697600,' guarded example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('private',1,'private',1,'link','custom',597248301766705904,1,1,1798796424543437,1798796424543437,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,'{"allowed_users":["ada@example.com"],"confirm":false,"max_clicks":null,"password":null}',NULL,NULL,NULL,1,NULL,NULL,2684416192780697600,' private example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('docs',8692643387279637481,'docs',1,'link','custom',597248301766705905,1,1,1798796424550527,1798796424550527,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":true,"rules":[],"utm":{"campaign":null,"content":null,"medium":null,"source":"print","term":null},"variants":[]}',NULL,NULL,1,NULL,NULL,2684416192780697600,' docs example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('ruled',1,'ruled',1,'link','custom',597248301766705906,1,1,1798796424556671,1798796424556671,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[{"url":"https://example.com/linux","when":{"os":["Linux"]}}],"utm":null,"variants":[]}',NULL,NULL,1,NULL,NULL,2684416192780697600,' ruled example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('split',1,'split',1,'link','custom',597248301766705907,1,1,1798796424563681,1798796424563681,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,'{"forward_path":false,"rules":[],"utm":null,"variants":[{"name":"A","url":"https://example.com/a","weight":50},{"name":"B","url":"https://example.com/b","weight":50}]}',NULL,NULL,1,NULL,NULL,2684416192780697600,' split example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('edited',1,'edited',1,'link','custom',597248301766705908,1,1,1798796424570481,1798796424613820,0,0,0,NULL,NULL,'https://example.com/new',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,NULL,NULL,5438414905910755328,' edited example com new',NULL,NULL);
INSERT INTO "links" VALUES('deleted',1,'deleted',1,'link','custom',597248301766705909,1,1,1798796424576927,1798796424621511,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,2,1798796424621470,NULL,2684416192780697600,' deleted example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('blocked',1,'blocked',1,'link','custom',597248301766705910,1,1,1798796424583609,1798796424583609,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,2684416192780697600,' blocked example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('up7719f',1,'Up7719F',NULL,'link','short',597248301766705911,1,1,1798796424590501,1798796424590501,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,2684416196534751939,' up7719f example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('4mqlc2rmst7qjtq2v6i0gr',1,'4MqlC2RMsT7qJtQ2v6i0gr',NULL,'link','secret',597248301766705912,1,1,1798796424597610,1798796424597610,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,2684416192780697600,' 4mqlc2rmst7qjtq2v6i0gr example com page a 1 top',NULL,NULL);
INSERT INTO "links" VALUES('jp3hjq785',1,'jp3hjq785',1,'link','readable',597248301766705913,1,1,1798796424604137,1798796424604137,0,0,0,NULL,NULL,'https://example.com/page?a=1#top',NULL,NULL,NULL,NULL,NULL,302,NULL,1,'clicks',1,0,NULL,NULL,NULL,NULL,1,NULL,NULL,2684416192999156196,' jp3hjq785 example com page a 1 top',NULL,NULL);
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
INSERT INTO "members" VALUES(1,1,'owner',1798537223702090);
INSERT INTO "members" VALUES(7605737479789831170,5093449385140257651,'owner',1798796424445572);
CREATE TABLE purges (link_id BIGINT PRIMARY KEY, changed_at BIGINT NOT NULL);
INSERT INTO "purges" VALUES(597248301766705910,1798796424629171);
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
INSERT INTO "tokens" VALUES(X'3226873BB47605FD756FA71B0A53C89C7C792DD27A1152EDE2BDDD5640949CB8','set_up',1,1798882824399166,NULL);
INSERT INTO "tokens" VALUES(X'67F88F6F745D8694A7DCCF5EE3CD120551D867709F406FF90D0600B0F50D2BCF','session',5093449385140257651,1801388424490925,'{"is_single_sign_on":false,"user_agent":""}');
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
INSERT INTO "users" VALUES(1,NULL,NULL,1,NULL,0,1,1,0,1798537223702090,NULL,0,NULL,NULL,0);
INSERT INTO "users" VALUES(5093449385140257651,'ada@example.com',NULL,7605737479789831170,'$argon2id$v=19$m=19456,t=2,p=1$FeMyKcsUBo+6DqRxAdUcyA$7jod97jsnIrUfMyNsKWSoekKxBW4M7nYJsShcpX5I98',1,0,1,0,1798796424445572,NULL,0,NULL,NULL,0);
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
INSERT INTO "webhooks" VALUES(7216987188348380473,1,'https://example.com/hook','whsec_8C2AzNLgVQvc+QIq4A+o0Y+BbPD6KnWRilgiw258Tmg=','link.deleted',1,'1a2d09f3536-7fffffffffffffff-ffffffff',1798796424503043,1,0,NULL,NULL,NULL,NULL,'[]');
CREATE TABLE workspaces (
                id BIGINT PRIMARY KEY,
                name TEXT NOT NULL,
                is_personal SMALLINT NOT NULL,
                created_at BIGINT NOT NULL
            );
INSERT INTO "workspaces" VALUES(1,'Default',0,1798537223702090);
INSERT INTO "workspaces" VALUES(7605737479789831170,'Personal',1,1798796424445572);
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
