//! Every cause for which a request can be refused.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Serialize;
use serde_json::Value;
use strum::{EnumIter, IntoStaticStr};

use crate::Character;

/// A variant gives the API's English text, the problem's `reason` and the arguments of a page's
/// message.
///
/// The `reason` is the variant's name in snake case. Programs rely on it, so a variant is never
/// renamed. A text that starts with a verb follows the name of a field, as in "title: is empty".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, EnumIter, IntoStaticStr)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    // Any value.
    #[error("is empty")]
    Empty,
    #[error("is required")]
    Required,
    #[error("has {length} characters; the limit is {limit}")]
    TooLong { length: usize, limit: usize },
    #[error("has {length} characters, and needs {minimum}")]
    TooShort { length: usize, minimum: usize },
    #[error("takes {length} bytes; the limit is {limit}")]
    TooManyBytes { length: usize, limit: usize },
    #[error("is larger than the limit of {limit} bytes")]
    TooLarge { limit: usize },
    #[error("has {count} entries; the limit is {limit}")]
    TooManyEntries { count: usize, limit: usize },
    #[error("may not contain a space")]
    ContainsSpace,
    #[error("may not contain a line break")]
    ContainsLineBreak,
    #[error("may not contain a tab")]
    ContainsTab,
    #[error("may not contain {character}")]
    ForbiddenCharacter { character: Character },
    #[error("must be from {minimum} to {maximum}, not {given}")]
    OutOfRange {
        minimum: i64,
        maximum: i64,
        given: i64,
    },
    #[error("may not be negative")]
    Negative,
    #[error("must be one of {choices}")]
    UnknownChoice { choices: String },
    #[error("{given:?} is not one of {choices}")]
    UnknownValue { given: String, choices: String },
    #[error("is not a whole number")]
    NotAWholeNumber,
    #[error("is not true or false")]
    NotABoolean,
    #[error("{given:?} is not a date from 1970 to 9998, such as 2026-01-31")]
    NotADate { given: String },
    #[error("is not a date with a time")]
    NotADateAndTime,
    #[error("is not a time such as 2026-01-31T12:00:00+00:00")]
    NotATimestamp,
    #[error("{time} is in the past")]
    InThePast { time: Timestamp },
    #[error("{given:?} is not an IANA time zone such as Europe/Berlin")]
    UnknownTimeZone { given: String },
    #[error("{given:?} is not an e-mail address such as ada@example.com")]
    NotAnEmailAddress { given: String },
    #[error("'{given}' is not an address or a network such as 10.0.0.0/8")]
    NotANetwork { given: String },
    #[error("'{given}' is not a domain such as example.com")]
    NotADomainName { given: String },
    #[error("is not JSON: {cause}")]
    NotJson { cause: String },
    #[error("must be a JSON object")]
    NotAJsonObject,
    #[error("must be a JSON array")]
    NotAJsonArray,
    #[error("must be a list of objects")]
    NotAListOfObjects,
    #[error("must be a single value")]
    NotASingleValue,
    #[error("is given twice")]
    GivenTwice,
    #[error("{cause}")]
    SchemaMismatch { cause: String },
    #[error("is not a nextCursor from this list, in this order")]
    InvalidCursor,

    // Requests.
    #[error("the body is larger than the limit of {limit} bytes")]
    BodyTooLarge { limit: usize },
    #[error("the body arrived too slowly")]
    BodyTooSlow,
    #[error("the body cannot be read: {cause}")]
    BodyUnreadable { cause: String },
    #[error("the body is not valid JSON: {cause}")]
    BodyNotJson { cause: String },
    #[error("the body must be a JSON object")]
    BodyNotAnObject,
    #[error("{path} is not a route; /api/openapi.json lists them, and a slash in a code is %2F")]
    UnknownRoute { path: String },
    #[error("there is no such call of {product}'s API here")]
    UnknownCall { product: &'static str },
    #[error("this route does not take {method}")]
    MethodNotAllowed { method: String },
    #[error("is not percent-encoded UTF-8")]
    UndecodableCode,
    #[error("the form was sent from another site")]
    CrossSiteForm,
    #[error("must be from 1 to {limit} bytes long")]
    IdempotencyKeyLength { limit: usize },
    #[error("Idempotency-Key: it was already used with another body")]
    IdempotencyKeyReused,
    #[error("must hold from 1 to {limit} links, not {count}")]
    BatchSize { count: usize, limit: usize },
    #[error("may hold at most {limit} links with a password")]
    TooManyPasswordsInBatch { limit: usize },
    #[error("is for one link, not for a batch")]
    VersionInBatch,

    // Destinations.
    #[error("has no scheme; start it with https://")]
    UrlWithoutScheme,
    #[error("has a mistyped or repeated scheme; start it with https:// once")]
    MistypedScheme,
    #[error(
        "holds more than one URL; make a link for each, or percent-encode one that is part of another"
    )]
    SeveralUrls,
    #[error("the scheme '{scheme}' is never allowed")]
    SchemeNeverAllowed { scheme: String },
    #[error("the scheme '{scheme}' is not allowed; use {allowed}")]
    SchemeNotAllowed { scheme: String, allowed: String },
    #[error("is not a valid URL: {cause}")]
    InvalidUrl { cause: String },
    #[error("has an ambiguous host: exactly two slashes must come between the scheme and the host")]
    SlashesBeforeHost,
    #[error("has an ambiguous host: a backslash stands before the path")]
    BackslashInHost,
    #[error("has an ambiguous host: more than one '@' stands before the path")]
    SeveralAtSigns,
    #[error("has an ambiguous host: it contains {character}")]
    CharacterInHost { character: Character },
    #[error("has an ambiguous host: browsers read '{given}' as '{parsed}', so write that")]
    HostReadDifferently { given: String, parsed: String },
    #[error("has a name and '@' before its host, which can disguise where it leads")]
    UserBeforeHost,
    #[error("is a short URL of this installation, so it could loop; use that link's destination")]
    OwnShortUrl,
    #[error("is a front page of this installation, so it could loop")]
    OwnFrontPage,
    #[error("is on a list of phishing and malware sites")]
    OnThreatList,
    #[error(
        "may be unsafe, as Google Safe Browsing suspects phishing or harmful software there; this advisory is provided by Google and can be mistaken, see https://developers.google.com/safe-browsing/v4/advisory"
    )]
    UnsafeBySafeBrowsing,
    #[error("is not on a domain that this installation allows")]
    DomainNotAllowed,
    #[error("is on a domain that this installation has blocked")]
    DomainBlocked,
    #[error("is not an http or https URL")]
    NotAWebUrl,
    #[error("is at a private address, which HOPLET_REACHABLE_NETWORKS does not allow")]
    PrivateAddress,

    // Aliases.
    #[error("is empty; leave it out to get a generated code")]
    EmptyAlias,
    #[error("is a short URL on {host}, and domain names another")]
    AliasOnOtherDomain { host: String },
    #[error("starts with {host}, which is not a domain here")]
    AliasWithUnknownHost { host: String },
    #[error("may not end in {character}, which is not read as part of a visited code")]
    AliasEndsInPunctuation { character: Character },
    #[error("may not end in the invisible {character}")]
    AliasEndsInvisibly { character: Character },
    #[error("may not start with '/', nor have an empty, '.' or '..' segment")]
    EmptyAliasSegment,
    #[error("'{word}' is a reserved word")]
    ReservedAlias { word: String },
    #[error("takes more than {limit} bytes in lower case")]
    AliasTooLarge { limit: usize },
    #[error(
        "'{alias}' is taken, in this or another letter case; the code of a deleted link \
         stays taken"
    )]
    AliasTaken { alias: String },
    #[error("'{alias}' would share forwarded paths with another workspace's link")]
    AliasSharesForwardedPaths { alias: String },
    #[error("needs names of at most {limit} segments, unlike '{alias}'")]
    AliasTooDeepToForward { alias: String, limit: usize },
    #[error("'{alias}' is not an alias of this link")]
    NotAnAliasOfLink { alias: String },
    #[error("is not a short URL without query and fragment")]
    NotAShortUrl,
    #[error("does not start with {base}/")]
    OutsideBasePath { base: String },

    // Links.
    #[error("no link has the code {code:?}")]
    LinkNotFound { code: String },
    #[error("the link '{code}' is deleted; it can still be restored")]
    LinkDeleted { code: String },
    #[error("If-Match: the link has changed, and is at version {version}")]
    LinkChanged { version: u64 },
    #[error("the link is guarded, so only a visit shows where it leads")]
    LinkGuarded,
    #[error("names no link")]
    NoLinkSelected,
    #[error("names no tag")]
    NoTagGiven,
    #[error("more than {limit} links match; narrow the search")]
    TooManyMatches { limit: usize },
    #[error("many links of this workspace are being changed; try again when that has finished")]
    BulkEditRunning,
    #[error("cannot be combined with an alias")]
    CombinedWithAlias,
    #[error("cannot be combined with a secret code")]
    CombinedWithSecretCode,
    #[error("cannot be combined with a password, maxClicks, confirm or a private link")]
    CombinedWithGuard,
    #[error("must be before expiresAt, or the link would never work")]
    StartNotBeforeExpiry,
    #[error("must be 301, 302, 307 or 308, not {given}")]
    UnknownRedirectStatus { given: i64 },
    #[error("must be 1 or more, not {given}; null means no limit")]
    ClickLimitNotPositive { given: i64 },
    #[error("needs visibility to be private")]
    NeedsPrivateLink,
    #[error("cannot be set here")]
    PasswordNotAllowedHere,
    #[error("cannot be set and removed at once")]
    PasswordSetAndRemoved,
    #[error("takes {field} past the limit of {limit} bytes")]
    UtmMakesUrlTooLong { field: String, limit: usize },
    #[error("is that of an earlier variant")]
    DuplicateVariantName,
    #[error("has no condition, so the link's own destination would never be used")]
    RuleWithoutCondition,
    #[error("is empty or has an empty value; leave it out to match everyone")]
    EmptyCondition,
    #[error("needs the name of a parameter")]
    ConditionWithoutParameter,
    #[error("must be before until, or the rule would never match")]
    RuleEndsBeforeStart,
    #[error("{given:?} is not a country's ISO code, such as DE or GB")]
    UnknownCountry { given: String },
    #[error("{given:?} is not a language code, such as de or pt-BR")]
    UnknownLanguage { given: String },
    #[error("{given:?} is not a host, such as example.com; subdomains match by themselves")]
    NotAHost { given: String },
    #[error("another link of the workspace has the external id {id:?}")]
    ExternalIdTaken { id: String },
    #[error("no link has the external id {id:?}")]
    ExternalIdNotFound { id: String },
    #[error("differs from the id in the path")]
    ExternalIdDiffers,
    #[error("the link is {url}, and a short URL never changes; add an alias instead")]
    ShortUrlIsFixed { url: String },
    #[error("is more than {days} days ago, which is as far back as an undo goes")]
    UndoTooFarBack { days: i64 },
    #[error("the key has changed more than {limit} links since then; choose a later time")]
    UndoTooLarge { limit: usize },

    // Templates, cards, pages, images and campaigns.
    #[error("needs a destination with {{1}}, {{2}} or {{path}} in it")]
    TemplateWithoutPlaceholder,
    #[error("{given} is not a placeholder; use {{1}} to {{9}}, or {{path}}")]
    UnknownPlaceholder { given: String },
    #[error(
        "may not have a placeholder in its scheme or host; put it after the slash that ends the host"
    )]
    PlaceholderInHost,
    #[error("may not have a placeholder, as it is for visits without arguments")]
    PlaceholderInFallback,
    #[error("has more than {limit} placeholders")]
    TooManyPlaceholders { limit: usize },
    #[error("may not have . or .. as a segment of its path in a template")]
    TemplateWithDotSegment,
    #[error("cannot be combined with template; use {{path}} in the destination instead")]
    CombinedWithTemplate,
    #[error("cannot be combined with page, which everyone gets in place of a redirect")]
    CombinedWithPage,
    #[error("is not the URL of an uploaded image; upload the file first")]
    NotAnUploadedImage,
    #[error("{given:?} is not a link of this workspace")]
    NotALinkOfWorkspace { given: String },
    #[error("is not a PNG, JPEG or WebP image")]
    NotAnImage,
    #[error("is a damaged image: {cause}")]
    DamagedImage { cause: String },
    #[error(
        "has {width} by {height} pixels; the limit at its colour depth is {limit} in all, so scale it down"
    )]
    TooManyPixels { width: u32, height: u32, limit: u64 },
    #[error(
        "the link {url} shows this image; change that link first, and restore it for that if it is deleted"
    )]
    ImageInLink { url: String },
    #[error("the workspace's QR style has this image as its logo; change the style first")]
    ImageInQrStyle,
    #[error("the workspace has {limit} images, which is the limit; delete one first")]
    TooManyImages { limit: usize },
    #[error("the workspace has {limit} channels, which is the limit; delete one first")]
    TooManyChannels { limit: usize },
    #[error("needs at least one channel")]
    NoChannelChosen,
    #[error("{given:?} is not a channel of this workspace")]
    UnknownChannel { given: String },
    #[error("the pages and channels make {count} links; the limit is {limit}")]
    CampaignTooLarge { count: usize, limit: usize },
    #[error("{parameter} is in the destination already, which would win; take it out")]
    UrlHasUtm { parameter: String },
    #[error("needs at least one value")]
    NoUtmGiven,
    #[error("the link is not a page")]
    NotALinkPage,

    // QR codes.
    #[error("is too high for so long a short URL")]
    ErrorCorrectionTooHigh,
    #[error("is too close to the background in brightness to be scanned")]
    LowContrast,
    #[error(
        "must be darker than the background, as many scanners cannot read a light code on a dark one"
    )]
    LightOnDark,
    #[error("must be three or six hexadecimal digits, such as 1a73e8")]
    NotAColor,
    #[error("must be from {minimum} to {maximum} for this code, not {given}")]
    OutOfRangeForCode {
        minimum: u32,
        maximum: u32,
        given: i64,
    },
    #[error(
        "the code does not scan in this design; raise the error correction or the size, or choose plainer shapes"
    )]
    QrDoesNotScan,
    #[error(
        "no font on the server can draw {given:?}; leave it out, or install a font that can and restart"
    )]
    NoFontForText { given: String },
    #[error("the tag has more than {limit} links, which is too many for one file")]
    TooManyLinksForFile { limit: usize },
    #[error(
        "the codes would take more than {limit} bytes; choose a smaller size or a plainer logo"
    )]
    QrArchiveTooLarge { limit: usize },

    // Domains.
    #[error("{given:?} is not a domain here; the default is {default}")]
    UnknownDomain { given: String, default: String },
    #[error("{host} has not been given to this workspace")]
    DomainNotGranted { host: String },
    #[error("must be a host such as go.example.com, or a URL without user, query and fragment")]
    InvalidDomain,
    #[error("the domain is registered already")]
    DomainExists,
    #[error("{host} belongs to a public shortener, so its visitors would never arrive here")]
    PublicShortener { host: String },
    #[error("is the default one, which HOPLET_PUBLIC_URL sets")]
    DefaultDomain,
    #[error("has links; name another domain for them with --move-to")]
    DomainHasLinks,
    #[error("is the domain that is to be removed")]
    MoveToSameDomain,
    #[error("must be like https://old.example.com, without a query or fragment")]
    InvalidOldServiceUrl,

    // Statistics.
    #[error("{last} is before from, {first}")]
    EndBeforeStart { first: Date, last: Date },
    #[error("{cause}")]
    RangeOutOfBounds { cause: String },
    #[error("makes more than {limit} buckets; take a longer one or a shorter range")]
    TooManyBuckets { limit: usize },
    #[error("must be an ISO code such as DE, or empty for unknown")]
    InvalidCountryFilter,
    #[error("must be a language code such as de, or empty for unknown")]
    InvalidLanguageFilter,
    #[error("must be a size such as 1920x1080")]
    InvalidScreenSize,
    #[error("must be one of {choices}, or empty for unknown")]
    UnknownFilterValue { choices: String },
    #[error("is given more than {limit} times")]
    TooManyFilterValues { limit: usize },
    #[error("cannot join one link's own code with another's alias; ask for each")]
    MixedAliasFilter,
    #[error("is on more than {limit} links, which is too many at once")]
    TagOnTooManyLinks { limit: usize },
    #[error(
        "filters and exports need raw clicks, and those before {kept_from} have passed \
         their retention; ask from that day on, or without a filter"
    )]
    RawClicksGone { kept_from: Date },
    #[error(
        "there are too many clicks to go through in time; ask for a shorter range or \
         fewer links"
    )]
    TooManyClicks,
    #[error(
        "older clicks are still being converted after an upgrade; try again soon, or run 'hoplet migrate'"
    )]
    ClicksBeingUpgraded,
    #[error("is for pages; a download holds every click")]
    LimitOnDownload,
    #[error("is not a click id from here")]
    UnknownClickId,
    #[error("is more than a day old")]
    ClickIdTooOld,
    #[error("the link to these statistics is unknown, has been used, or has expired")]
    ShareSpent,

    // Conversions.
    #[error("{time} is in the future")]
    InTheFuture { time: Timestamp },
    #[error("is before the click, which was at {clicked_at}")]
    BeforeItsClick { clicked_at: Timestamp },
    #[error("is required, unless customerId is given")]
    NeedsClickOrCustomer,
    #[error("is not a click on a link of this workspace")]
    ClickOfOtherWorkspace,
    #[error("is not an ISO 4217 code of money, such as EUR")]
    UnknownCurrency,
    #[error("is required with a currency")]
    CurrencyWithoutAmount,
    #[error("is required with an amount")]
    AmountWithoutCurrency,
    #[error("must be a whole number of the currency's minor unit, such as 4900 for 49.00 EUR")]
    AmountNotInMinorUnits,
    #[error("is beyond the limit of {limit} minor units, either way")]
    AmountTooLarge { limit: i64 },
    #[error("the server reports {event:?}, so a browser may not")]
    EventOfServer { event: String },
    #[error("the workspace has {limit} names of events already; delete one in the dashboard")]
    EventLimit { limit: usize },
    #[error("a browser may report {limit} events for one click")]
    BrowserEventLimit { limit: usize },
    #[error("must hold from 1 to {limit} conversions, not {count}")]
    ConversionBatchSize { count: usize, limit: usize },
    #[error("there is no such conversion")]
    ConversionNotFound,
    #[error("no conversion has this customer")]
    CustomerNotFound,
    #[error("the link has no variants, so there is no experiment")]
    LinkWithoutVariants,
    #[error("the link has no such variant")]
    VariantNotFound,
    #[error("is not a webhook's signing secret, which starts with whsec_")]
    NotAStripeSecret,
    #[error("this workspace has no signing secret from Stripe")]
    StripeNotConnected,
    #[error("Stripe-Signature is missing, or was not made with this workspace's signing secret")]
    WrongStripeSignature,
    #[error("Stripe-Signature is more than five minutes from this server's clock")]
    StripeSignatureTooOld,

    // Files to import.
    #[error("is empty")]
    EmptyFile,
    #[error("holds no links")]
    FileWithoutLinks,
    #[error("holds no URL at its start")]
    FileWithoutUrl,
    #[error(
        "is {kind}, which cannot be imported; give a CSV, xlsx, JSON or SQL file, or a list of redirects"
    )]
    UnreadableFileKind { kind: &'static str },
    #[error("is an SQLite database; import what 'sqlite3 FILE .dump' prints")]
    DatabaseFile,
    #[error("{cause}")]
    FileUnreadable { cause: String },
    #[error("from line {line}: {cause}")]
    LineUnreadable { line: u64, cause: String },
    #[error("is damaged, and cannot be read")]
    FileDamaged,
    #[error("is compressed; unpack it first")]
    FileCompressed,
    #[error("is not valid JSON: {cause}")]
    FileNotJson { cause: String },
    #[error("did not arrive whole: {cause}")]
    UploadIncomplete { cause: String },
    #[error("is larger than the limit of {limit} bytes; 'hoplet import' takes any size")]
    UploadTooLarge { limit: u64 },
    #[error("is no longer wanted")]
    ReadingStopped,
    #[error("its report cannot be written: {cause}")]
    ImportReportUnwritable { cause: String },
    #[error(
        "line {line} is not UTF-8; save it as UTF-8, or name its encoding, as in \
         --encoding windows-1252"
    )]
    NotUtf8 { line: u64 },
    #[error("{given:?} is not one such as windows-1252, windows-1251, gbk or utf-16le")]
    UnknownEncoding { given: String },
    #[error("must be a sign such as ';', or tab or none")]
    InvalidSeparator,
    #[error(
        "every line has '{sign}' after a URL; say --separator none if it is part of the \
         URLs, or --separator '{sign}'"
    )]
    AmbiguousSeparator { sign: char },
    #[error("line {line} opens a quote that is never closed")]
    UnclosedQuote { line: u64 },
    #[error("line {line} opens a quote that takes in the rows below it; close it or take it out")]
    QuoteSwallowsRows { line: u64 },
    #[error("is in Excel's old format, or has a password; save it as xlsx or CSV")]
    OldExcelFormat,
    #[error("is not an xlsx workbook that can be read ({cause}); save it as CSV")]
    WorkbookUnreadable { cause: String },
    #[error("has more than the limit of {limit} bytes once it is unpacked; save it as CSV")]
    WorkbookTooLarge { limit: u64 },
    #[error("has more than the limit of {limit} bytes of text and styles; save it as CSV")]
    WorkbookTextTooLarge { limit: u64 },
    #[error("has more than the limit of {limit} bytes in its cells; save it as CSV")]
    WorkbookCellsTooLarge { limit: u64 },
    #[error("has more than the limit of {limit} bytes in one row; save it as CSV")]
    RowTooLarge { limit: usize },
    #[error("has more than the limit of {limit} bytes in one cell; save it as CSV")]
    CellTooLarge { limit: usize },
    #[error("has more than the limit of {limit} sheets")]
    TooManySheets { limit: usize },
    #[error("has no sheet with URLs in its first rows")]
    NoSheetWithUrls,
    #[error("name one sheet with URLs, as in --table NAME; the sheets are {sheets}")]
    AmbiguousSheet { sheets: String },
    #[error("is SQL, but no table in it has rows with URLs")]
    DumpWithoutLinks,
    #[error("ends within a statement, on line {line}; the dump is not complete")]
    DumpIncomplete { line: u64 },
    #[error("line {line} is not a row of values")]
    NotARowOfValues { line: u64 },
    #[error("has more than the limit of {limit} tables; dump the table of links alone")]
    TooManyTables { limit: usize },
    #[error("name one of the tables {tables}, as in --table NAME")]
    AmbiguousTable { tables: String },
    #[error("the file has no rows under {given:?}; it has them under {tables}")]
    UnknownTable { given: String, tables: String },
    #[error("is phpMyAdmin's JSON; export the tables as SQL instead")]
    PhpmyadminJson,
    #[error("{given:?} is not FIELD=COLUMN")]
    InvalidMapping { given: String },
    #[error("the field {given:?} must be one of {choices}")]
    UnknownMappedField { given: String, choices: String },
    #[error("there is no column {given:?}; the columns are {columns}")]
    UnknownColumn { given: String, columns: String },
    #[error("has no column that holds URLs; its columns are {columns}")]
    NoColumnWithUrls { columns: String },
    #[error("{columns} are chosen for the same field")]
    FieldChosenTwice { columns: String },
    #[error(
        "cannot tell which column holds the destinations; name one of {columns} with \
         --map url=COLUMN, and any short URLs with --map shortUrl=COLUMN"
    )]
    AmbiguousUrlColumn { columns: String },
    #[error(
        "{columns} holds URLs too; if they are the short ones, say --map \
         shortUrl=COLUMN, and otherwise --map shortUrl="
    )]
    AmbiguousShortUrlColumn { columns: String },
    #[error(
        "if column {column} holds the links' codes, say --map code={column}, and \
         otherwise --map code="
    )]
    AmbiguousCodeColumn { column: usize },
    #[error(
        "the short URLs are on more than {limit} hosts; are these the right columns? \
         --map names others"
    )]
    TooManyHosts { limit: usize },
    #[error(
        "leads to more than {limit} short links of this installation; are the short URLs taken for the destinations?"
    )]
    TooManyChains { limit: usize },
    #[error(
        "{given:?} on line {line} may have the day or the month first; say --date-order \
         dmy or --date-order mdy"
    )]
    AmbiguousDateOrder { given: String, line: u64 },
    #[error(
        "{day_first:?} on line {day_first_line} has the day first, and {month_first:?} \
         on line {month_first_line} the month; say --date-order dmy or --date-order mdy"
    )]
    MixedDateOrders {
        day_first: String,
        day_first_line: u64,
        month_first: String,
        month_first_line: u64,
    },
    #[error("{given:?} is not a date; mend it, or leave the column out with --map {field}=")]
    UnreadableDate { given: String, field: &'static str },
    #[error("has a query, and Hoplet tells links apart by their paths")]
    ShortUrlWithQuery,
    #[error("{given:?} is not a web address")]
    NotAWebAddress { given: String },
    #[error("is missing, and a link that is protected or closed gets no new one")]
    ClosedLinkWithoutCode,
    #[error("is not under {base}/; with --domain it would be put there")]
    ImportOutsideBasePath { base: String },
    #[error(
        "{given} is not a domain here; ask an administrator to add it, or name one of \
         yours with --domain"
    )]
    ImportOnUnknownDomain { given: String },
    #[error("the import would add these domains: {hosts}")]
    ImportAddsDomains { hosts: String },

    // Signing in.
    #[error("send an API key as 'Authorization: Bearer KEY' or 'X-Api-Key: KEY'")]
    MissingCredentials,
    #[error("sign in first")]
    SignInRequired,
    #[error("the API key is not known")]
    UnknownKey,
    #[error("the API key has been revoked")]
    KeyRevoked,
    #[error("the key or session has expired")]
    CredentialsExpired,
    #[error("the session has ended; sign in again")]
    SessionEnded,
    #[error("the address or the password is wrong")]
    WrongCredentials,
    #[error("that password is wrong")]
    WrongPassword,
    #[error("is wrong; without one, ask an administrator for a reset link")]
    WrongCurrentPassword,
    #[error("this account also needs `code`, from its authenticator app or its recovery codes")]
    TwoFactorCodeRequired,
    #[error("the code is wrong, or is a recovery code that has been used")]
    WrongTwoFactorCode,
    #[error("that code has been used; wait for the next one")]
    TwoFactorCodeUsed,
    #[error("too many wrong codes; use a recovery code, or try again in {seconds} s")]
    TooManyWrongCodes { seconds: u64 },
    #[error("the code came too long after the password; sign in again")]
    CodeChallengeExpired,
    #[error(
        "this account must first set up two-factor sign-in, at /-/two-factor or /api/me/two-factor"
    )]
    TwoFactorNotSetUp,
    #[error("two-factor sign-in is on already")]
    TwoFactorAlreadyOn,
    #[error("two-factor sign-in is not on")]
    TwoFactorOff,
    #[error("this session has not begun to set up two-factor sign-in")]
    TwoFactorNotBegun,
    #[error("turning off your own second factor takes your password and a code")]
    OwnSecondFactor,
    #[error("an administrator has disabled this account")]
    AccountDisabled,
    #[error("sign-up is closed; ask for an invitation")]
    SignUpClosed,
    #[error("sign-up is closed, so this invitation needs an account; ask an administrator for one")]
    InvitationNeedsAccount,
    #[error("the invitation is for another e-mail address")]
    InvitationForOtherAddress,
    #[error("the invitation is unknown, has been used, or has expired")]
    InvitationSpent,
    #[error("the reset link is unknown, has been used, or has expired")]
    ResetLinkSpent,
    #[error("the set-up link is unknown, has been used, or has expired")]
    SetUpLinkSpent,
    #[error("this sign-in was not started in this browser, or took too long")]
    SignInNotStarted,
    #[error("this sign-in was not started in this browser (its state is wrong)")]
    SignInStateWrong,
    #[error("the identity provider did not sign you in: {cause}")]
    ProviderDeclined { cause: String },
    #[error("the identity provider sent no e-mail address for you")]
    ProviderSentNoAddress,
    #[error(
        "an account with your address exists, and the identity provider has not verified that address; sign in with a password first, then this way"
    )]
    UnverifiedAddressHasAccount,
    #[error("the identity provider's token was refused: {cause}")]
    ProviderTokenRefused { cause: String },
    #[error("the identity provider has not verified your e-mail address")]
    ProviderDidNotVerifyAddress,
    #[error("the account with your address belongs to another identity at the provider")]
    AccountOfOtherIdentity,
    #[error("an account with your address exists; sign in with its password first, then this way")]
    AccountNeedsPasswordFirst,
    #[error("you have no account here, and sign-up is closed")]
    NoAccount,
    #[error(
        "you have no account here, and neither your e-mail domain nor a group of yours \
         is allowed to make one"
    )]
    NotAdmitted,

    // Permissions.
    #[error("this needs the role {needed}, and yours here is {held}")]
    NeedsRole {
        needed: &'static str,
        held: &'static str,
    },
    #[error("this is for administrators")]
    NeedsAdministrator,
    #[error("this needs a session, not an API key")]
    NeedsSession,
    #[error("this needs a session, or a key without scopes, quota and expiry")]
    NeedsUnlimitedKey,
    #[error("this needs a key with the scope {scope}")]
    NeedsScope { scope: &'static str },
    #[error("the user is not a member of this workspace")]
    NotAMember,
    #[error("a key works only in the workspace for which it was made")]
    KeyOfOtherWorkspace,
    #[error("a key belongs to a member of the workspace, and this user is none")]
    KeyForNonMember,
    #[error("is empty; leave it out for a key with all your rights")]
    NoScopes,
    #[error("a key of the workspace acts as an editor, and cannot have the scope {scope}")]
    NotForWorkspaceKey { scope: &'static str },
    #[error("the workspace has no owner whose account works, so its keys are refused")]
    WorkspaceWithoutOwner,

    // Users, workspaces and webhooks.
    #[error("a user has this address already")]
    EmailTaken,
    #[error("no user has the address {email}")]
    UnknownUser { email: String },
    #[error("nobody has verified that {email} is that user's address; an administrator can")]
    UnverifiedUser { email: String },
    #[error("the built-in administrator has no address to sign in with")]
    AdministratorWithoutAddress,
    #[error("you cannot lock out yourself or the built-in administrator")]
    WouldLockOut,
    #[error(
        "this request comes from that network, so the block would lock you out; use 'hoplet block add' if you mean it"
    )]
    WouldBlockOwnNetwork,
    #[error("you are a member of this workspace already")]
    AlreadyAMember,
    #[error("a personal workspace has no other members; create a shared one")]
    PersonalWorkspace,
    #[error("a user stays the owner of their own workspace")]
    OwnWorkspace,
    #[error("a workspace needs an owner; make someone else one first")]
    LastOwner,
    #[error("{given:?} is not an id, nor the name of one of the user's")]
    UnknownWorkspace { given: String },
    #[error("no workspace has the id {given}")]
    UnknownWorkspaceId { given: String },
    #[error("{given:?} is not a workspace's name or id, nor a user's address")]
    UnknownWorkspaceName { given: String },
    #[error("is not a workspace's id")]
    NotAWorkspaceId,
    #[error("several are named {given:?}; give its id")]
    AmbiguousWorkspace { given: String },
    #[error("is not a URL such as https://example.com/hook: {cause}")]
    InvalidWebhookUrl { cause: String },
    #[error("is empty; to pause a webhook, disable it")]
    NoEvents,
    #[error("the webhook is disabled; enable it first")]
    WebhookDisabled,
    #[error("only SQLite can be copied; from a server, use backup and restore")]
    CopySourceNotSqlite,
    #[error("the target must be PostgreSQL or MySQL")]
    CopyTargetNotAServer,

    // Things that do not exist, or not in this workspace.
    #[error("there is no such page here")]
    PageNotFound,
    #[error("there is no such form here")]
    FormNotFound,
    #[error("there is no such block here")]
    BlockNotFound,
    #[error("there is no such delivery here")]
    DeliveryNotFound,
    #[error("there is no such domain here")]
    DomainNotFound,
    #[error("there is no such identity provider here")]
    IdentityProviderNotFound,
    #[error("there is no such invitation here")]
    InvitationNotFound,
    #[error("there is no such key here")]
    KeyNotFound,
    #[error("there is no such report here")]
    ReportNotFound,
    #[error("there is no such session here")]
    SessionNotFound,
    #[error("there is no such share here")]
    ShareNotFound,
    #[error("there is no such tag here")]
    TagNotFound,
    #[error("there is no such user here")]
    UserNotFound,
    #[error("there is no such webhook here")]
    WebhookNotFound,
    #[error("there is no such workspace here")]
    WorkspaceNotFound,
    #[error("there is no such image")]
    ImageNotFound,
    #[error("there is no such channel")]
    ChannelNotFound,

    // Limits.
    #[error("the limit of {limit} keys in a workspace has been reached")]
    KeyLimit { limit: usize },
    #[error("the limit of {limit} blocks has been reached")]
    BlockLimit { limit: usize },
    #[error("the limit of {limit} domains has been reached")]
    DomainLimit { limit: usize },
    #[error("the limit of {limit} open invitations to a workspace has been reached")]
    InvitationLimit { limit: usize },
    #[error("the limit of {limit} members of a workspace has been reached")]
    MemberLimit { limit: usize },
    #[error("the limit of {limit} shared statistics has been reached")]
    ShareLimit { limit: usize },
    #[error("the limit of {limit} webhooks has been reached")]
    WebhookLimit { limit: usize },
    #[error("the limit of {limit} workspaces for a user has been reached")]
    WorkspaceLimit { limit: usize },
    #[error("the key has used up its quota of links for this month, which is {limit}")]
    QuotaUsedUp { limit: u64 },
    #[error("the user has used up their quota of links for this month, which is {limit}")]
    UserQuotaUsedUp { limit: u64 },
    #[error("the workspace has used up its quota of links for this month, which is {limit}")]
    WorkspaceQuotaUsedUp { limit: u64 },
    #[error("too many requests; try again in {seconds} s")]
    TooManyRequests { seconds: u64 },
    #[error("too many visits; try again in {seconds} s")]
    TooManyVisits { seconds: u64 },
    #[error("too many visits to unknown codes; try again in {seconds} s")]
    TooManyUnknownCodes { seconds: u64 },
    #[error("too many reports; try again in {seconds} s")]
    TooManyReports { seconds: u64 },
    #[error("too many sign-ups; try again in {seconds} s")]
    TooManySignUps { seconds: u64 },
    #[error("too many passwords; try again in {seconds} s")]
    TooManyPasswords { seconds: u64 },
    #[error("too many wrong passwords; try again in {seconds} s")]
    TooManyWrongPasswords { seconds: u64 },

    // The server's own troubles.
    #[error("too much is being asked at once; try again")]
    Overloaded,
    #[error("the database cannot be used right now; try again")]
    DatabaseUnavailable,
    #[error("the link's guards may have changed; try again")]
    GuardsUnconfirmed,
    #[error("Safe Browsing cannot check the destination right now; try again")]
    SafeBrowsingUnavailable,
    #[error("the identity provider did not complete the sign-in; try again")]
    ProviderUnavailable,
    #[error("other imports are running; try again")]
    OtherImportsRunning,
    #[error("too many reports are waiting; try again")]
    ReportQueueFull,
    #[error("the server cannot store the file; try again")]
    NoRoomForFile,
    #[error("every code of this style has been used")]
    CodesExhausted,
    #[error("something went wrong in the server; its log has the cause")]
    InternalError,

    // The APIs of other products.
    #[error("send an API key as 'Authorization: Bearer KEY'")]
    MissingBearerKey,
    #[error("send an API key as signature; a user name and password are not taken")]
    MissingSignature,
    #[error(
        "a timed signature cannot be checked, as Hoplet stores only hashes of keys; send \
         the API key itself as signature"
    )]
    TimedSignature,
    #[error("must be a name of letters, digits and _$.")]
    InvalidCallback,
    #[error("are too many; ask for fewer, or for a longer unit")]
    TooManyUnits,
    #[error("Hoplet has no archive; tag or delete the link instead")]
    ArchiveUnsupported,
    #[error("Hoplet has none; give the link a rule by operating system instead")]
    DeepLinksUnsupported,
    #[error("Hoplet has one redirect for all unknown paths; set invalidShortUrlRedirect")]
    SecondNotFoundUrlUnsupported,
    #[error("needs a customSlug, as a generated code has no prefix")]
    PrefixWithoutAlias,
    #[error("must start with one of {choices}")]
    UnknownOrder { choices: String },
    #[error("{given:?} is not a type of condition")]
    UnknownConditionType { given: String },
    #[error("a rule has two conditions of the type {kind}")]
    DuplicateCondition { kind: String },
    #[error("the link has a rule that Shlink cannot express; edit it in Hoplet's dashboard or API")]
    RuleNotForShlink,
    #[error("there are more than {limit} tags, which is too many for this call")]
    TooManyTagsToList { limit: usize },
    #[error("these days have more than {limit} visits; ask for fewer")]
    TooManyVisitsToList { limit: usize },
    #[error("Hoplet does not have this; see its page on compatibility")]
    NotInHoplet,
    #[error("shows only in a custom preview, so it needs proxy: true")]
    NeedsProxy,
    #[error("{given:?} is not an id that this server has given out")]
    NotAnIdOfOurs { given: String },
    #[error(
        "these sales are in several currencies, which are never added up; /api/stats lists each"
    )]
    SeveralCurrencies,

    // Mail.
    #[error("this server sends no mail")]
    MailNotSetUp,
    #[error("{limit} such mails have gone to this address today; use a link from one of those")]
    MailLimit { limit: u64 },
    #[error("this link has expired; ask for a new one on the account's page")]
    ConfirmationLinkSpent,
    #[error("this link is for another account; sign in with the address that got it")]
    ConfirmationForOtherUser,

    // Leaving and erasure.
    #[error("must be another member, and an editor or an owner")]
    HeirNotAnEditor,
    #[error("must be another user, who is neither disabled nor blocked")]
    HeirNotActive,
    #[error("is the workspace that has the links now")]
    MoveToSameWorkspace,
    #[error("the page {page} has a button for {url}; move both together, or remove the button")]
    ButtonLeftBehind { page: String, url: String },
    #[error("must be a single link, as a purge cannot be undone")]
    PurgeTakesOneLink,
    #[error("the workspace still has links; move or delete them first")]
    WorkspaceHasLinks,
    #[error("the default workspace cannot be deleted, and a personal one goes only with its user")]
    WorkspaceIsPermanent,
    #[error("this request has been carried out, and its answer has since been erased")]
    AnswerErased,
}

impl Refusal {
    pub fn reason(&self) -> &'static str {
        self.into()
    }

    /// The name and the text of each of the variant's fields.
    pub fn arguments(&self) -> Vec<(String, String)> {
        arguments_of(self)
    }

    pub fn unknown_choice(choices: &[&str]) -> Self {
        Self::UnknownChoice {
            choices: choices.join(", "),
        }
    }

    pub(crate) fn forbidden_character(character: char) -> Self {
        match character {
            ' ' => Self::ContainsSpace,
            '\n' | '\r' => Self::ContainsLineBreak,
            '\t' => Self::ContainsTab,
            _ => Self::ForbiddenCharacter {
                character: Character(character),
            },
        }
    }
}

pub(crate) fn arguments_of(variant: &impl Serialize) -> Vec<(String, String)> {
    let Ok(Value::Object(fields)) = serde_json::to_value(variant) else {
        return Vec::new();
    };
    let as_text = |(name, value)| match value {
        Value::String(text) => (name, text),
        number => (name, number.to_string()),
    };
    fields.into_iter().map(as_text).collect()
}
