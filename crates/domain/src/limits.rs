//! Every limit, with its unit in its name. `docs/limits.md` lists those that users meet.

use std::time::Duration;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;
const DAY: Duration = Duration::from_hours(24);

// Links

/// A destination is measured as it is sent in `Location`, so after percent-encoding.
pub const DESTINATION_BYTES: usize = 8 * KIB;
pub const ALIAS_CHARS: usize = 128;
/// Case folding can lengthen a code, and the column that holds the result has a fixed size.
pub const FOLDED_CODE_BYTES: usize = KIB;
pub const TITLE_CHARS: usize = 512;
pub const TAG_CHARS: usize = 64;
pub const TAGS_PER_LINK: usize = 32;
pub const CACHE_SECONDS: u32 = 365 * 24 * 60 * 60;
pub const ALLOWED_USERS: usize = 200;
/// Each takes some 30 ms to hash.
pub const PASSWORDS_PER_BATCH: usize = 100;
pub const ALIASES_PER_LINK: usize = 100;
/// The segments of a name that forwards the rest of the path. Each may cost a visit one more
/// look-up.
pub const FORWARDING_SEGMENTS: usize = 8;
pub const RULES_PER_LINK: usize = 50;
pub const VALUES_PER_CONDITION: usize = 250;
pub const VARIANTS_PER_LINK: usize = 20;
pub const VARIANT_WEIGHT: i64 = 10_000;
/// The length of a value in a condition, and of a UTM field.
pub const PARAMETER_CHARS: usize = 256;
/// A link also keeps every version that an undo may need.
pub const VERSIONS_PER_LINK: u64 = 1_000;
pub const NOTES_CHARS: usize = 2_000;
/// What a key has changed can be undone for this long.
pub const UNDO_DAYS: i64 = 30;
/// The extra day lets a form that offers the whole period be sent a little later.
pub const UNDO_RECORD_LIFETIME: Duration = Duration::from_hours(24 * (UNDO_DAYS as u64 + 1));
pub const UNDO_LINKS: usize = 1_000_000;
/// A key's changes to other things than links are listed up to this number.
pub const UNDO_OTHER_ACTIONS: usize = 50;
/// An upsert starts again when another request has made or deleted its link meanwhile.
pub const UPSERT_ATTEMPTS: usize = 5;
/// Few enough for creates to get the lock on links in time.
pub const EDITS_PER_COMMIT: usize = 100;
/// The links that one action in the dashboard can change.
pub const BULK_EDIT_LINKS: usize = 100_000;
/// An action on more links than this becomes a job.
pub const IMMEDIATE_BULK_EDIT_LINKS: usize = 2 * EDITS_PER_COMMIT;
pub const BULK_EDIT_INTERVAL: Duration = Duration::from_secs(1);
/// The result of a job shows for this long, unless it is dismissed.
pub const BULK_EDIT_RESULT_LIFETIME: Duration = Duration::from_hours(24);
/// After an upgrade, the words of this many links are checked in each step.
pub const REINDEX_STEP_LINKS: usize = 1_000;
pub const REINDEX_INTERVAL: Duration = Duration::from_millis(100);
/// The size of a domain's robots.txt, and of each of its files for apps. Every node holds them all
/// in memory.
pub const SITE_FILE_BYTES: usize = 16 * KIB;
pub const QR_PIXELS: u32 = 4_096;
pub const QR_MARGIN_MODULES: u32 = 32;
pub const QR_CAPTION_CHARS: usize = 40;
/// The ZIP file of a campaign's QR codes is put together in memory.
pub const QR_ARCHIVE_BYTES: usize = 64 * MIB;
pub const PLACEHOLDERS_PER_DESTINATION: usize = 16;
/// The size of a template's destination once a visit has filled it.
pub const FILLED_TEMPLATE_BYTES: usize = DESTINATION_BYTES + VISITOR_PATH_BYTES;
/// The length of the title of a card or a page, and of a button's label.
pub const HEADLINE_CHARS: usize = 200;
pub const DESCRIPTION_CHARS: usize = 500;
pub const BUTTONS_PER_PAGE: usize = 50;
/// A page's report goes back this far by default, which makes 30 days with today.
pub const DEFAULT_PAGE_REPORT_TIME: Duration = Duration::from_hours(29 * 24);

// Images

pub const IMAGE_UPLOAD_BYTES: usize = 10 * MIB;
/// This takes the usual photos of a phone, and 64 MiB to decode.
pub const IMAGE_PIXELS: u64 = 4_096 * 4_096;
/// A larger image is scaled down until it fits.
pub const STORED_IMAGE_BYTES: usize = MIB;
pub const IMAGES_PER_WORKSPACE: usize = 1_000;
pub const CACHED_IMAGE_BYTES: u64 = 8 * MIB as u64;
/// Other nodes serve a deleted image for this long.
pub const CACHED_IMAGE_LIFETIME: Duration = Duration::from_secs(1);
/// Browsers and CDNs keep an image for this long.
pub const IMAGE_CACHE_TIME: Duration = Duration::from_hours(1);
/// An upload, a QR code or a comparison of names waits this long for its turn.
pub const TURN_TIMEOUT: Duration = Duration::from_secs(10);
/// This many images are read from the database at once.
pub const CONCURRENT_IMAGE_LOADS: usize = 2;
pub const CONCURRENT_QR_CODES: usize = 2;
pub const CONCURRENT_QR_ARCHIVES: usize = 2;

// Campaigns and go-links

pub const CHANNELS_PER_WORKSPACE: usize = 100;
/// This bounds the pages times the channels.
pub const CAMPAIGN_LINKS: usize = 500;
/// The UTM values in use are those of this many of the newest links.
pub const LINKS_FOR_UTM_VALUES: usize = 500;
/// A mistyped code is compared with this many of a workspace's newest names.
pub const COMPARED_NAMES: usize = 10_000;
pub const SHOWN_MISPRINTS: usize = 50;
pub const SIMILAR_NAMES: usize = 8;
pub const DIRECTORY_LINKS: usize = 50;
/// A member's directory covers this many of their workspaces.
pub const DIRECTORY_WORKSPACES: usize = 10;

// Webhooks and fetching

pub const WEBHOOKS_PER_WORKSPACE: usize = 20;
/// Standard Webhooks recommends 15 to 30 seconds.
pub const DELIVERY_TIMEOUT: Duration = Duration::from_secs(30);
/// After a rotation, deliveries are signed with the old secret too for this long.
pub const SECRET_OVERLAP: Duration = Duration::from_hours(24);
pub const OVERLAPPING_SECRETS: usize = 10;
/// The deadline of a page with all its redirects.
pub const FETCH_TIMEOUT: Duration = Duration::from_secs(10);
pub const FETCH_REDIRECTS: usize = 5;
/// A page's title must be within this many bytes.
pub const FETCH_BYTES: usize = 512 * KIB;
/// Webhooks being delivered to, and sites being fetched from, each.
pub const CONCURRENT_FETCHES: usize = 16;
/// The pause after each failed attempt, to which up to a fifth is added at random. They add up to about three days.
pub const DELIVERY_PAUSE_SECONDS: [u64; 9] =
    [5, 30, 300, 1_800, 7_200, 18_000, 36_000, 86_400, 86_400];
pub const DELIVERY_INTERVAL: Duration = Duration::from_millis(500);
/// Then a webhook makes room for those that wait.
pub const DELIVERY_TURN: Duration = Duration::from_secs(3);
pub const DELIVERY_LIFETIME: Duration = Duration::from_hours(7 * 24);
pub const LOGGED_ATTEMPTS: usize = 20;
pub const CLICKS_PER_DELIVERY: usize = 500;
/// Past so many, a webhook's clicks wait in the statistics instead.
pub const WAITING_CLICK_DELIVERIES: u64 = 20;
/// How often clicks and expiries are gathered for webhooks, and how old they must be.
pub const ANNOUNCEMENT_INTERVAL: Duration = Duration::from_secs(5);
pub const INSPECTION_INTERVAL: Duration = Duration::from_secs(2);
/// The pages of one site that have not been asked for by then are left for later.
pub const SITE_TURN: Duration = Duration::from_mins(1);
pub const FAILURES_OF_A_BROKEN_LINK: u32 = 3;
pub const RECHECK_INTERVAL: Duration = Duration::from_hours(1);

// Accounts

/// The length of the name of a key or a workspace.
pub const NAME_CHARS: usize = 100;
pub const EMAIL_CHARS: usize = 254;
pub const PASSWORD_CHARS: usize = 256;
pub const FEWEST_ACCOUNT_PASSWORD_CHARS: usize = 10;
pub const SESSION_USER_AGENT_CHARS: usize = 300;
/// After the right password, a browser has this long to send its code.
pub const CODE_CHALLENGE_LIFETIME: Duration = Duration::from_mins(10);
pub const RECOVERY_CODES: usize = 10;
pub const FREE_CODE_ATTEMPTS: u32 = 5;
pub const FIRST_CODE_PAUSE: Duration = Duration::from_secs(30);
/// Whoever has the password then guesses a code once in about 900 years.
pub const LONGEST_CODE_PAUSE: Duration = Duration::from_hours(24);
/// Each takes 19 MiB and a thread.
pub const CONCURRENT_HASHES: usize = 2;
pub const HASH_QUEUE_TIMEOUT: Duration = Duration::from_secs(10);
pub const SESSION_LIFETIME: Duration = Duration::from_hours(30 * 24);
/// Hoplet does not hear when the provider ends an account, so it sends the user there again each day.
pub const SINGLE_SIGN_ON_LIFETIME: Duration = Duration::from_hours(24);
pub const PROVIDER_ERROR_CHARS: usize = 500;
pub const INVITATION_LIFETIME: Duration = Duration::from_hours(7 * 24);
pub const RESET_LIFETIME: Duration = DAY;
/// One address gets at most this many invitations, reset links or confirmations in a day, of each.
pub const REQUESTED_MAILS_PER_DAY: u64 = 5;
pub const MAILED_INVITATIONS_PER_DAY: u64 = 200;
/// One person gets at most this many notices of a kind in a day. After the first, they are sent together each hour.
pub const NOTICES_PER_DAY: u64 = 200;
pub const NOTICE_INTERVAL: Duration = Duration::from_hours(1);
/// A webhook's owner is told once it has failed for this long.
pub const WEBHOOK_NOTICE_DELAY: Duration = Duration::from_mins(15);
/// A request for a reset link takes this long, so that its time does not tell whether the account exists.
pub const RESET_REQUEST_TIME: Duration = Duration::from_millis(400);
pub const MAIL_INTERVAL: Duration = Duration::from_secs(1);
pub const MAIL_TIMEOUT: Duration = Duration::from_secs(60);
/// A mail that fails is tried again with pauses between these two, until its lifetime ends.
pub const SHORTEST_MAIL_PAUSE: Duration = Duration::from_secs(5);
pub const LONGEST_MAIL_PAUSE: Duration = Duration::from_mins(10);
pub const MAIL_LIFETIME: Duration = Duration::from_hours(7 * 24);
/// Providers hold many refused attempts against the sender.
pub const LONGEST_REFUSED_MAIL_PAUSE: Duration = Duration::from_hours(2);
/// A mail whose mailbox does not exist is given up after this many attempts, which take some hours.
pub const REFUSED_MAIL_ATTEMPTS: u64 = 12;
pub const DIGEST_INTERVAL: Duration = Duration::from_mins(1);
pub const DIGEST_TOP_LINKS: usize = 5;
pub const TICKET_LIFETIME: Duration = Duration::from_mins(5);
pub const OIDC_ATTEMPT_LIFETIME: Duration = Duration::from_mins(10);
/// Sessions, reset links and tickets, each. The oldest make room.
pub const TOKENS_PER_USER: u64 = 100;
pub const WORKSPACES_PER_USER: usize = 100;
/// Members, open invitations, keys and shared statistics, each.
pub const ENTRIES_PER_WORKSPACE: usize = 1_000;
pub const HOST_BYTES: usize = 253;
pub const DOMAINS: usize = 10_000;
pub const WORKSPACES_PER_DOMAIN: usize = 100;
pub const CACHED_CREDENTIALS: usize = 10_000;
pub const KEY_USE_INTERVAL: Duration = Duration::from_secs(30);

// Abuse

/// Every node holds them all in memory.
pub const BLOCKS: u64 = 100_000;
pub const REASON_CHARS: usize = 2_000;
pub const OPEN_REPORTS_PER_LINK: u64 = 20;
pub const OPEN_REPORTS: u64 = 10_000;
pub const FORM_BYTES: usize = 32 * KIB;
pub const THREAT_FILE_BYTES: u64 = 512 * MIB as u64;
pub const THREAT_FILE_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Each kind of limit has this many slots, of eight bytes each.
pub const RATE_LIMIT_SLOTS: usize = 1 << 15;
/// How many clients' worth of a limit one address gets, and all that an unnamed proxy on this host
/// passes on.
pub const CLIENTS_PER_ADDRESS: u32 = 5;
pub const CLIENTS_PER_UNNAMED_PROXY: u32 = 10;
/// The same for wrong passwords, and how many clients' worth one account or link takes from all
/// together.
pub const GUESSERS_PER_ADDRESS: u32 = 10;
pub const GUESSERS_PER_UNNAMED_PROXY: u32 = 30;
pub const GUESSERS_PER_TARGET: u32 = 10;
/// A client may try this many times as many passwords, right or wrong, as it may get wrong.
pub const PASSWORDS_PER_WRONG_ONE: u32 = 100;
/// How long a request waits for its turn while its address is past a shared limit.
pub const LONGEST_LOOKUP_WAIT: Duration = Duration::from_secs(2);
/// The visits on a node that wait for that long because their line is full.
pub const WAITING_ROOM_PLACES: usize = 256;
/// How far look-ups that ran at once can overdraw an allowance. A limiter holds less than a minute
/// of this.
pub const LARGEST_MISS_OVERDRAFT: Duration = Duration::from_secs(50);
pub const LONGEST_PASSWORD_WAIT: Duration = Duration::from_secs(30);
/// How many clients' worth of passwords wait on a node because their line is full, and for how
/// long.
pub const GUESSERS_IN_WAITING_ROOM: u32 = 4;
pub const PASSWORD_WAITING_ROOM_TIME: Duration = Duration::from_secs(20);
/// Browsers keep no cookie for longer.
pub const KNOWN_BROWSER_LIFETIME: Duration = Duration::from_hours(400 * 24);
/// An answer from Safe Browsing or the identity provider.
pub const OUTBOUND_ANSWER_BYTES: usize = MIB;
pub const OIDC_TIMEOUT: Duration = Duration::from_secs(10);
pub const CACHED_HASH_PREFIXES: usize = 50_000;
/// Safe Browsing's terms allow no warning on older information.
pub const SAFE_BROWSING_LIFETIME: Duration = Duration::from_mins(30);

// Search

pub const WORD_CHARS: usize = 32;
pub const WORDS_PER_LINK: usize = 128;
pub const WORDS_PER_QUERY: usize = 16;
/// Fewer candidates than this are looked up at once. With more, walking the list in order is tried
/// first.
pub const RARE_TERM_LINKS: usize = 2_000;
/// How far a short walk and then a long one may go for each link of the page.
pub const WALKED_ROWS_PER_LINK: [usize; 2] = [20, 1_000];
pub const WALKED_ROWS: usize = 200_000;
/// A list by clicks looks each row up, so it turns to the search sooner.
pub const WALKED_RANKS_PER_LINK: usize = 200;
/// What a search whose walks did not fill the page reads of one word, tag or domain.
pub const SEARCH_TERM_ROWS: usize = 200_000;
/// A search with more candidates than this walks the list instead.
pub const SEARCH_CANDIDATES: usize = 100_000;

// HTTP

pub const BODY_BYTES: usize = 64 * KIB;
pub const BATCH_BODY_BYTES: usize = 16 * MIB;
/// This body holds a list of links and the one change that they all get.
pub const EDIT_BODY_BYTES: usize = 256 * KIB;
/// A model pays for each word of a tool's answer, so its lists are shorter than the API's.
pub const TOOL_ANSWER_ENTRIES: i64 = 10;
pub const LARGEST_TOOL_ANSWER_ENTRIES: i64 = 100;
pub const TOOL_ANSWER_BUCKETS: usize = 62;
/// Dub has the same limit for a page, for a bulk call and for the quantity of a lead.
pub const DUB_ENTRIES: usize = 100;
/// Dub's API pages through tags by number, so each request reads all of them.
pub const DUB_TAGS: usize = 10_000;
pub const BATCH_LINKS: usize = 1_000;
pub const PAGE_LINKS: usize = 1_000;
pub const DEFAULT_PAGE_LINKS: usize = 50;
pub const REQUEST_HEAD_BYTES: usize = 64 * KIB;
/// A head with more headers than this can take megabytes once it is parsed, so only a few are
/// served at once.
pub const USUAL_HEADERS: usize = 1_024;
pub const REQUESTS_WITH_MANY_HEADERS: usize = 16;
pub const VISITOR_QUERY_BYTES: usize = 8 * KIB;
/// The length of a path that has more than one segment, and so may be forwarded.
pub const VISITOR_PATH_BYTES: usize = 4 * KIB;
pub const CONNECTIONS: usize = 20_000;
/// When all connections are taken, one that has been idle for so long may be closed for a new one.
pub const SHORTEST_IDLE_TIME: Duration = Duration::from_millis(100);
/// Request bodies being read or worked on, all together.
pub const BODIES_IN_MEMORY_BYTES: usize = 128 * MIB;
pub const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);
pub const CERTIFICATE_POLL_INTERVAL: Duration = Duration::from_secs(2);
pub const CERTIFICATES_PER_READ: usize = 100;
pub const ACME_REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
/// No other worker orders the same certificate meanwhile.
pub const ACME_ORDER_TIMEOUT: Duration = Duration::from_mins(3);
/// Let's Encrypt allows a host five failed validations in an hour. It pauses a host that fails more than once a day for months.
pub const ACME_REFUSAL_PAUSE_MINUTES: [u64; 8] = [1, 4, 15, 45, 120, 360, 720, 1_440];
/// An administrator can repeat a failed order after this time, which stays within the same limit.
pub const ACME_MANUAL_RETRY_PAUSE: Duration = Duration::from_mins(15);
/// An authority that cannot be reached counts nothing, so it is asked again with pauses between these two.
pub const SHORTEST_ACME_OUTAGE_PAUSE: Duration = Duration::from_secs(5);
pub const LONGEST_ACME_OUTAGE_PAUSE: Duration = Duration::from_hours(1);
/// A certificate with less time left has missed its renewal.
pub const CERTIFICATE_WARNING_TIME: Duration = Duration::from_hours(7 * 24);
pub const CONCURRENT_DNS_LOOKUPS: usize = 16;
/// It holds for all look-ups of one page together.
pub const DNS_TIMEOUT: Duration = Duration::from_secs(2);
pub const RETRY_AFTER_SECONDS: u32 = 2;
pub const IDEMPOTENCY_KEY_BYTES: usize = 255;
pub const IDEMPOTENCY_LIFETIME: Duration = DAY;
/// How long a form that is sent again gets its first answer, and the memory for those answers.
pub const FORM_ANSWER_LIFETIME: Duration = Duration::from_mins(1);
pub const FORM_ANSWERS_BYTES: u64 = 8 * MIB as u64;
/// How long the form before a redirect can be sent again without a second click, and how many a
/// node remembers.
pub const RECEIPT_LIFETIME: Duration = Duration::from_mins(5);
pub const CACHED_RECEIPTS: usize = 20_000;

// Database

/// How long a request waits for one statement, so that it can say 503 within three seconds.
pub const STATEMENT_TIMEOUT: Duration = Duration::from_millis(2_500);
pub const LOCK_TIMEOUT: Duration = Duration::from_secs(2);
/// The deadline of statements that no request waits for.
pub const BACKGROUND_STATEMENT_TIMEOUT: Duration = Duration::from_secs(30);
pub const MIGRATION_TIMEOUT: Duration = Duration::from_hours(1);
/// The server ends a transaction whose node has fallen silent, as its locks stop the other nodes.
pub const IDLE_TRANSACTION_TIMEOUT: Duration = Duration::from_secs(10);
pub const NAMES_PER_QUERY: usize = 128;
pub const VALUES_PER_STATEMENT: usize = 8_000;
/// This is well under the smallest default `max_allowed_packet` of MySQL and MariaDB, 16 MiB.
pub const BYTES_PER_STATEMENT: usize = MIB;

// Creating

/// How long a node counts on from one random number before it draws another.
pub const CODE_RANGE_LIFETIME: Duration = Duration::from_secs(10);
/// Past so many blocked twins, `reuse` makes a new link.
pub const REUSE_CANDIDATES: u64 = 8;
pub const WAITING_CREATES: usize = 1_024;
pub const WAITING_CREATE_BYTES: usize = 64 * MIB;
/// A commit takes in waiting requests until it holds this many links.
pub const LINKS_PER_COMMIT: usize = 250;

// Operating

/// Behind a pooler, the lanes share their connections. Each lane keeps its own limit too.
pub const POOLED_CONNECTIONS: u32 = 1_024;
pub const IDLE_POOLED_CONNECTIONS: usize = 2;
/// Of a URL's several hosts, the primary is looked for again at most this often.
pub const PRIMARY_SEARCH_INTERVAL: Duration = Duration::from_secs(1);

/// A plain visit skips a header with a longer name, so this bounds `HOPLET_PROXY_HEADER`.
pub const KNOWN_HEADER_NAME_BYTES: usize = 32;

/// The time that ClickHouse has to prepare one table, or one day of clicks, for a backup.
pub const CLICKHOUSE_BACKUP_TIMEOUT: Duration = Duration::from_hours(24);
pub const CLICKHOUSE_RESTORE_BYTES: usize = 32 * MIB;

pub const DOCTOR_TIMEOUT: Duration = Duration::from_secs(10);

// Redirect cache

pub const CACHE_LIFETIME: Duration = Duration::from_hours(1);
pub const CACHE_JITTER: Duration = Duration::from_mins(15);
pub const MISS_LIFETIME: Duration = Duration::from_millis(800);
pub const MISS_CACHE_BYTES: u64 = 4 * MIB as u64;
/// Loads that are running or waiting for a connection. Past it, a cold code gets 503 at once.
pub const CONCURRENT_LOADS: usize = 2_048;
pub const FEED_POLL_INTERVAL: Duration = Duration::from_millis(200);
/// A node that has not read the change feed for this long counts as cut off from the database.
pub const FEED_LAG: Duration = Duration::from_secs(1);
/// A node further behind than this empties its cache rather than catching up.
pub const CHANGES_PER_POLL: i64 = 20_000;
pub const CHANGES_KEPT: i64 = 100_000;
/// The names that have changed since the cache was saved are written down this often.
pub const CACHE_JOURNAL_INTERVAL: Duration = Duration::from_millis(500);
/// A larger cache is saved less often, to spare the disk. The pause stays between the next two.
pub const SAVED_CACHE_BYTES_PER_SECOND: u64 = 50_000;
pub const SHORTEST_CACHE_SAVE_PAUSE: Duration = Duration::from_secs(5);
pub const LONGEST_CACHE_SAVE_PAUSE: Duration = Duration::from_mins(10);

// Cluster

pub const REPLICA_TIMEOUT: Duration = Duration::from_millis(250);
pub const REDIS_TIMEOUT: Duration = Duration::from_millis(100);
/// After this many failures in a row, Redis is left alone until a new connection works.
pub const REDIS_FAILURES: u32 = 3;
pub const REDIS_RECONNECT_INTERVAL: Duration = Duration::from_secs(1);
pub const REDIS_ENTRY_LIFETIME: Duration = Duration::from_hours(6);
pub const REDIS_WRITES: usize = 1_024;
/// How often a node tells the others what it has counted against the rate limits, and the most at
/// once.
pub const GOSSIP_INTERVAL: Duration = Duration::from_millis(100);
pub const GOSSIP_ATTEMPTS: usize = 20_000;
/// However often Redis says that something has changed.
pub const SHORTEST_FEED_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// The loads of codes that the Bloom filter does not know, whether running or waiting.
pub const DOUBTFUL_LOADS: usize = 64;
pub const CODES_PER_SCAN: usize = 10_000;
pub const JOB_LEASE: Duration = Duration::from_secs(15);
pub const JOB_LEASE_RENEWAL: Duration = Duration::from_secs(4);
pub const SNOWFLAKE_LEASE: Duration = Duration::from_mins(1);
pub const PURGE_INTERVAL: Duration = Duration::from_millis(500);
pub const PURGE_TIMEOUT: Duration = Duration::from_secs(5);
/// Cloudflare takes 100 in a request, and Fastly 256.
pub const KEYS_PER_PURGE: usize = 100;
/// The pause after a 429 that names none. Cloudflare's free plan allows a request every 12 seconds.
pub const THROTTLED_PURGE_PAUSE: Duration = Duration::from_secs(12);
/// A `Retry-After` of a CDN or a webhook's receiver is followed up to this.
pub const LONGEST_RETRY_AFTER: Duration = Duration::from_hours(1);
/// The most messages of a partition between the first and the last of one batch.
pub const KAFKA_BATCH_SPREAD: i64 = 5_000_000;
pub const UNFINISHED_BATCHES: usize = 64;
/// So many ranges of a process's batches can be outstanding. Past that, the oldest counts as lost.
pub const GAPS_PER_SOURCE: usize = 1_000;
/// A backlog goes to ClickHouse in inserts of up to this many batches, and `CLICK_BATCH_CLICKS`.
pub const BATCHES_PER_INSERT: usize = 1_000;
/// A worker stores the batches that it has read from Kafka after this pause in the messages, or at the latest after the next.
pub const KAFKA_QUIET_TIME: Duration = Duration::from_millis(50);
pub const KAFKA_STORE_INTERVAL: Duration = Duration::from_secs(1);
/// It waits this long for the rest of the batches of an insert that it must repeat.
pub const KAFKA_REPEAT_PATIENCE: Duration = Duration::from_secs(30);
pub const POISON_FILES: usize = 1_000;
pub const CLICKHOUSE_ANSWER_BYTES: usize = 256 * MIB;
/// Older servers close an idle connection after 3 seconds, which would fail a request that is just being sent.
pub const CLICKHOUSE_IDLE_TIMEOUT: Duration = Duration::from_secs(2);
/// Connections are renewed, so that a name which has moved to another server is looked up again.
pub const CONNECTION_LIFETIME: Duration = Duration::from_mins(5);

// Upkeep

pub const SETTING_FILE_BYTES: u64 = 1024 * 1024;
/// A worker looks this often whether a backup is due.
pub const BACKUP_CHECK_INTERVAL: Duration = Duration::from_mins(1);
/// A backup that fails may have filled the disk, so it is not tried again at once.
pub const BACKUP_RETRY_PAUSE: Duration = Duration::from_mins(15);
pub const SWEEP_INTERVAL: Duration = Duration::from_mins(1);
/// A link that a visit has found to be due is swept this soon.
pub const VISITED_SWEEP_INTERVAL: Duration = Duration::from_secs(1);
pub const SWEEP_BATCH_ROWS: usize = 200;
pub const TOTALS_COPY_INTERVAL: Duration = Duration::from_secs(2);
pub const LONGEST_TOTALS_COPY_INTERVAL: Duration = Duration::from_mins(1);
pub const TOTALS_COPY_BATCH_LINKS: usize = 5_000;
pub const FEWEST_LINKS_IN_A_WAITING_TALLY: usize = 200;
/// This is the sum over all waiting tallies. Reading any total reads 16 bytes for each of these
/// links.
pub const LINKS_IN_WAITING_TALLIES: u64 = 200_000;

// Clicks

pub const CLICK_QUEUE_BYTES: usize = 32 * MIB;
pub const CLICK_BATCH_BYTES: usize = 4 * MIB;
pub const CLICK_BATCH_CLICKS: usize = 50_000;
/// The most that one visit takes in the queue.
pub const HIT_BYTES: usize = 8 * KIB;
/// Batches that wait in memory while the disk stalls. This is over half a minute at 20,000 clicks a
/// second.
pub const CLICK_WRITE_BUFFER_BYTES: usize = 96 * MIB;
/// Batches that wait in memory because the spool's disk refuses them.
pub const SPOOL_MEMORY_BYTES: usize = 32 * MIB;
/// A file is tried once a second for this many times before it is set aside.
pub const SPOOL_READ_ATTEMPTS: u32 = 60;
/// A roll-up starts at this many waiting clicks, or at the smaller number once traffic pauses.
pub const ROLL_UP_CLICKS: u64 = 100_000;
pub const IDLE_ROLL_UP_CLICKS: u64 = 2_000;
pub const ROLL_UP_BYTES: u64 = 16 * MIB as u64;
pub const ROLL_UP_BATCHES: usize = 4_000;
pub const ROLL_UP_INTERVAL: Duration = Duration::from_secs(2);
pub const CLICK_FLUSH_INTERVAL: Duration = Duration::from_secs(1);
pub const USER_AGENT_BYTES: usize = 512;
pub const REFERRER_BYTES: usize = KIB;
/// A longer UTM value is cut in the statistics.
pub const UTM_VALUE_BYTES: usize = 256;
pub const OTHER_HEADER_BYTES: usize = 200;
/// The user agents and referrers that are not stored yet may take so much at once. The budget then
/// grows back.
pub const NEW_TEXT_BYTES_OF_ADDRESS: u64 = 4 * MIB as u64;
pub const NEW_TEXT_BYTES_OF_NODE: u64 = 64 * MIB as u64;
pub const NEW_TEXT_BYTES_PER_SECOND_OF_ADDRESS: u64 = 128;
pub const NEW_TEXT_BYTES_PER_SECOND_OF_NODE: u64 = 4 * KIB as u64;
/// Each click adds this to its node's budget, so that the budget keeps pace with real traffic.
pub const NEW_TEXT_BYTES_PER_CLICK: u64 = 32;
pub const TEXT_BUDGET_ADDRESSES: usize = 32_768;
/// The stored texts that a node remembers, and so does not charge again.
pub const KNOWN_TEXTS: usize = 131_072;
pub const MEMOISED_HEADERS: usize = 8_192;
pub const MEMOISED_PLACES: usize = 32_768;
pub const CLICKS_PER_SEGMENT: usize = 4_096;
/// A merge holds this many in memory, and a page of single clicks reads as many.
pub const CLICKS_PER_RUN: usize = 500_000;
pub const SEGMENTS_PER_MERGE_STEP: usize = 12;
pub const SMALL_RUN_CLICKS: usize = 20_000;
pub const MERGE_INTERVAL: Duration = Duration::from_secs(10);
/// After an upgrade from 0.1.0, each transaction converts this many clicks.
pub const UPGRADE_STEP_CLICKS: usize = 20_000;
pub const OLD_BLOCKS_PER_READ: usize = 500;
/// A request converts the clicks that it needs for this long, and is then refused.
pub const UPGRADE_WAIT: Duration = Duration::from_secs(2);
pub const UPGRADE_LOG_INTERVAL: Duration = Duration::from_secs(10);
pub const SUMMARIES_PER_WRITE: usize = 64;
/// A link gets summaries of its own at once if it has this many clicks in a run, and on average
/// the second number in each of their quarter hours.
pub const BUSY_LINK_CLICKS: usize = 256;
pub const BUSY_LINK_CLICKS_PER_QUARTER: usize = 64;
/// Each breakdown keeps this many values. The clicks of the values past it are kept as one
/// remainder.
pub const VALUES_IN_A_SUMMARY: usize = 2_000;
pub const EXPIRY_STEP_CLICKS: usize = 10_000;
/// The clicks in one archive file from ClickHouse, where each file takes a pass over the day.
pub const ARCHIVE_FILE_CLICKS: usize = 100_000;
pub const RETENTION_INTERVAL: Duration = Duration::from_mins(1);
pub const MISSING_CODES: usize = 1_000;
/// These are kept beside the most visited, so that a new code has time to climb.
pub const RECENT_MISSING_CODES: u64 = 4_000;
pub const MISSING_CODE_LIFETIME: Duration = Duration::from_hours(30 * 24);
pub const CLICK_ID_LIFETIME: Duration = DAY;
/// A page left open for longer counts as this, or one of them would swamp an average.
pub const LONGEST_DURATION: Duration = Duration::from_mins(30);
pub const REPORT_BODY_BYTES: usize = KIB;

// Statistics

pub const SERIES_BUCKETS: usize = 10_000;
pub const BREAKDOWN_VALUES: usize = 1_000;
pub const DEFAULT_BREAKDOWN_VALUES: usize = 50;
pub const VALUES_IN_A_TALLY: usize = 400_000;
/// Unless it was asked to wait, a report leaves its top tags out after this time.
pub const TOP_TAGS_TIME: Duration = Duration::from_secs(2);
pub const FILTER_VALUE_CHARS: usize = 256;
pub const VALUES_PER_FILTER: usize = 100;
pub const LINKS_PER_TAG_REPORT: usize = 100_000;
/// A report adds up the imported totals of this many links, the most clicked first.
pub const LINKS_IN_IMPORTED_SUM: usize = 10_000;
/// The range and the filters with which a share opens, as a query.
pub const SHARE_VIEW_BYTES: usize = 2_000;
/// A report that runs for longer than each of these needs a slot in the next tier.
pub const QUICK_REPORT_TIME: Duration = Duration::from_millis(250);
pub const MEDIUM_REPORT_TIME: Duration = Duration::from_secs(3);
pub const REPORTS_PER_TIER: usize = 2;
/// How long a slow report waits for a slot.
pub const REPORT_QUEUE_TIME: Duration = Duration::from_mins(1);
pub const REPORT_TIMEOUT: Duration = Duration::from_secs(30);
pub const LINKS_PER_READ: usize = 64;
pub const SEGMENTS_PER_READ: usize = 8;
pub const SEGMENTS_PER_LISTING: usize = 5_000;
pub const LINK_LISTS_PER_READ: usize = 64;
pub const SERIES_ROWS_PER_READ: usize = 500;
pub const SUMMARIES_PER_READ: usize = 200;
pub const TEXTS_PER_READ: usize = 1_000;
/// A report applies this many measurements that have not been rolled up.
pub const LATE_MEASUREMENTS_IN_A_REPORT: usize = 100_000;
pub const PAGE_CLICKS: usize = 1_000;
pub const DEFAULT_PAGE_CLICKS: usize = 100;
pub const EXPORT_STEP_CLICKS: usize = 10_000;
/// Exports and live streams together.
pub const STREAMS: usize = 64;
/// A live stream stays this far behind, by when every node has stored its clicks.
pub const LIVE_DELAY: Duration = Duration::from_secs(2);
pub const LIVE_POLL_INTERVAL: Duration = Duration::from_millis(400);
/// A client reconnects by itself, and has its key checked again.
pub const LIVE_STREAM_LIFETIME: Duration = Duration::from_mins(10);

// Importing

/// Through the API or the dashboard. The command line takes any size.
pub const UPLOAD_BYTES: u64 = 256 * MIB as u64;
pub const CONCURRENT_IMPORTS: usize = 2;
pub const IMPORT_ROW_BYTES: usize = MIB;
/// The shared texts and the styles of a workbook, which are all held in memory.
pub const WORKBOOK_TEXT_BYTES: u64 = 128 * MIB as u64;
/// A workbook once it is unpacked, and a sheet once each cell has its text.
pub const WORKBOOK_UNPACKED_BYTES: u64 = 1_024 * MIB as u64;
/// The sheets of a workbook, or the tables of a dump.
pub const IMPORT_TABLES: usize = 1_000;
/// The length of a column's heading, or of a table's name. The rest is not read.
pub const IMPORT_NAME_CHARS: usize = 200;
/// The columns or tables that one message names.
pub const IMPORT_LISTED_NAMES: usize = 40;
/// The short links that other rows of a file lead to, and how many of them may follow one another.
pub const IMPORT_CHAIN_TARGETS: usize = 100_000;
pub const IMPORT_CHAIN_LENGTH: usize = 10;
pub const IMPORT_PREVIEW_ROWS: usize = 5;
pub const IMPORT_PREVIEW_COLUMNS: usize = 100;
/// What is said about one row: the number of its notes, and the length of their text.
pub const IMPORT_ROW_NOTES: usize = 20;
pub const IMPORT_NOTE_CHARS: usize = 2_000;
pub const HOSTS_PER_IMPORT: usize = 100;
/// A commit grows up to these sizes while it takes less than half of this time, so that creates get
/// in between.
pub const IMPORT_COMMIT_ROWS: usize = 16_000;
pub const IMPORT_COMMIT_BYTES: usize = 16 * MIB;
pub const IMPORT_COMMIT_TIME: Duration = Duration::from_millis(1_000);
/// SQLite has one writer. While a server runs on it, every other write waits for an import's commit.
pub const SHARED_IMPORT_COMMIT_TIME: Duration = Duration::from_millis(60);
/// A writer that waits for another process tries SQLite's lock this often.
pub const SQLITE_LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(1);
pub const IMPORT_BATCH_CLICKS: usize = 10_000;
/// The dashboard shows this many rows with a problem, and as many of the others.
pub const SHOWN_IMPORT_ROWS: usize = 200;

// Compatible APIs

/// The visits or tags that a request for one page of them may go through.
pub const SHLINK_ENTRIES: usize = 100_000;
pub const TAGS_WITH_CURRENT_TOTALS: usize = 100;

// Dashboard

pub const SUGGESTED_WORKSPACES: usize = 200;
pub const DASHBOARD_PAGE_LINKS: usize = 25;
pub const TREND_DAYS: usize = 14;
/// After this time, a list comes without its sparklines.
pub const TREND_TIMEOUT: Duration = Duration::from_secs(1);
/// After this time, the audit log comes without the names of keys.
pub const KEY_NAME_TIMEOUT: Duration = Duration::from_secs(1);
/// After this time, a list comes without the number of its matches.
pub const LIST_COUNT_TIMEOUT: Duration = Duration::from_secs(2);
/// The menu that filters by tag lists this many.
pub const LISTED_TAGS: usize = 200;
pub const HOURLY_CHART_DAYS: i64 = 14;
pub const DAILY_CHART_DAYS: i64 = 400;
/// How far back the live view starts, and the most that it shows.
pub const LIVE_VIEW_HISTORY: Duration = Duration::from_mins(30);
pub const LIVE_VIEW_CLICKS: usize = 50;
pub const HEALTH_TIMEOUT: Duration = Duration::from_secs(2);
/// Clicks that have waited longer show as a fault.
pub const HEALTHY_CLICK_LAG: Duration = Duration::from_secs(10);
pub const LOGO_BYTES: usize = 64 * KIB;

// Conversions.
pub const BATCH_CONVERSIONS: usize = 1_000;
pub const EVENT_NAME_CHARS: usize = 64;
/// This is for a customer's id and for an external id.
pub const CALLER_ID_CHARS: usize = 200;
pub const METADATA_BYTES: usize = 4 * KIB;
/// Any amount stays exact in JavaScript, and so does the sum of 900 of the largest.
pub const AMOUNT: i64 = 10_000_000_000_000;
/// The server and browsers each have this many, so that a forger cannot take the server's.
pub const EVENT_NAMES: usize = 100;
pub const BROWSER_EVENTS_PER_CLICK: usize = 10;
/// A conversion's time may be this far ahead of our clock, or behind its click.
pub const CLOCK_SKEW: Duration = Duration::from_mins(5);
pub const WAITING_CONVERSION_REQUESTS: usize = 1_024;
pub const CONVERSIONS_PER_COMMIT: usize = 2_000;
/// A commit is tried again when another node has just stored one of its external ids.
pub const CONVERSION_COMMIT_ATTEMPTS: usize = 10;
pub const CONVERSIONS_PER_READ: usize = 1_000;
/// A page of conversions ends early after this many reads, in which its filters let few through.
pub const READS_PER_CONVERSION_PAGE: usize = 50;
pub const CONVERSION_BACKGROUND_CONNECTIONS: u32 = 2;
pub const CONVERSION_UPKEEP_INTERVAL: Duration = Duration::from_secs(10);
/// Every commit that began before an erasure of clicks has ended after this time.
pub const ERASURE_CHECK_DELAY: Duration = Duration::from_mins(1);
/// An outage holds clicks up in a spool or in Kafka. So a purge or a move is done again after each of these pauses.
pub const CLICK_TASK_PAUSE_MINUTES: [u64; 7] = [1, 10, 60, 360, 1_440, 4_320, 14_400];
pub const CONVERSION_SUMMARY_INTERVAL: Duration = Duration::from_millis(500);
pub const CONVERTED_CLICKS_PER_STEP: usize = 5_000;
pub const CONVERTED_CLICKS_PER_PAGE: usize = 512;
pub const CONVERSION_PAGES_PER_READ: usize = 32;
/// A link gets summaries of a day's conversions once this many of that day's clicks have converted.
pub const BUSY_LINK_CONVERTED_CLICKS: u64 = 50;
/// The click of a conversion is looked for with pauses between these two, and for this long.
pub const SHORTEST_CLICK_SEARCH_PAUSE: Duration = Duration::from_millis(500);
pub const LONGEST_CLICK_SEARCH_PAUSE: Duration = Duration::from_mins(10);
pub const CLICK_SEARCH_TIME: Duration = Duration::from_hours(30 * 24);
/// A measurement that was sent at the same time as a conversion is stored after this time.
pub const MEASUREMENT_DELAY: Duration = Duration::from_secs(30);
pub const EXPERIMENT_VISITORS: usize = 3_000_000;
pub const STRIPE_BODY_BYTES: usize = MIB;
/// Stripe's own libraries refuse a signature that is older.
pub const STRIPE_SIGNATURE_AGE: Duration = Duration::from_mins(5);
/// Stripe keeps trying to deliver an event for this long.
pub const STRIPE_RETRY_TIME: Duration = Duration::from_hours(3 * 24);
/// An event waits this long for another. A refund can wait for an invoice that waits itself.
pub const STRIPE_WAITING_TIME: Duration = Duration::from_hours(4 * 24);
pub const LONGEST_STRIPE_PAUSE: Duration = Duration::from_hours(6);
pub const REFUNDS_PER_CHARGE: usize = 100;

const _: () = {
    assert!(CONVERSIONS_PER_COMMIT + BATCH_CONVERSIONS < VALUES_PER_STATEMENT);
    assert!(CONVERTED_CLICKS_PER_STEP < VALUES_PER_STATEMENT);
    assert!(
        2 * DESTINATION_BYTES < BODY_BYTES,
        "a destination and a fallback fit in one request"
    );
    assert!(BATCH_LINKS * DESTINATION_BYTES < BATCH_BODY_BYTES);
    assert!(BATCH_BODY_BYTES <= BODIES_IN_MEMORY_BYTES);
    assert!(4 * ALIAS_CHARS <= FOLDED_CODE_BYTES);
    assert!(VISITOR_QUERY_BYTES < REQUEST_HEAD_BYTES);
    assert!(DEFAULT_PAGE_LINKS <= PAGE_LINKS);
    assert!(TOTALS_COPY_BATCH_LINKS < VALUES_PER_STATEMENT);
    assert!(RARE_TERM_LINKS < VALUES_PER_STATEMENT);
    assert!(LOCK_TIMEOUT.as_millis() < STATEMENT_TIMEOUT.as_millis());
    assert!(
        REDIS_TIMEOUT.as_millis() + REPLICA_TIMEOUT.as_millis() + STATEMENT_TIMEOUT.as_millis()
            < 3_000,
        "a failing request is answered within 3 s"
    );
    assert!(
        MISS_LIFETIME.as_millis() <= 1_000,
        "a cached miss outlives a create by 1 s at most"
    );
    assert!(
        2 * FEED_POLL_INTERVAL.as_millis() < FEED_LAG.as_millis(),
        "an edit spreads within 1 s"
    );
    assert!(
        USER_AGENT_BYTES + REFERRER_BYTES + 4 * OTHER_HEADER_BYTES + 10 * UTM_VALUE_BYTES + 2 * KIB
            < HIT_BYTES
    );
    assert!(BREAKDOWN_VALUES <= VALUES_IN_A_SUMMARY);
    assert!(CLICK_FLUSH_INTERVAL.as_millis() < LIVE_DELAY.as_millis());
    assert!(ROLL_UP_BATCHES <= VALUES_PER_STATEMENT);
    assert!(CHANGES_PER_POLL <= CHANGES_KEPT);
    assert!(
        CLICK_FLUSH_INTERVAL.as_millis() < 2_000,
        "a kill loses at most 2 s of clicks"
    );
};
