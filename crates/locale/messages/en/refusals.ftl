### Why something was refused. There is a message for each variant of `Refusal`, with its fields as variables.

## Any value.

refusal-empty = Fill this in.
refusal-required = Fill this in.
refusal-too-long = This has { $length } characters, and the limit is { $limit }.
refusal-too-short = This has { $length } characters, and needs { $minimum }.
refusal-too-many-bytes = This takes { $length } bytes, and the limit is { $limit }.
refusal-too-large = This is larger than the limit of { $limit } bytes.
refusal-too-many-entries = There are { $count } entries, and the limit is { $limit }.
refusal-contains-space = This may not contain a space.
refusal-contains-line-break = This may not contain a line break.
refusal-contains-tab = This may not contain a tab.
refusal-forbidden-character = This may not contain { $character }.
refusal-out-of-range = This must be from { $minimum } to { $maximum }.
refusal-negative = This may not be negative.
refusal-unknown-choice = This must be one of { $choices }.
refusal-unknown-value = “{ $given }” is not one of { $choices }.
refusal-not-a-whole-number = This is not a whole number.
refusal-not-a-boolean = This is not true or false.
refusal-not-a-date = “{ $given }” is not a date from 1970 on, such as 2026-01-31.
refusal-not-a-date-and-time = This is not a date with a time.
refusal-not-a-timestamp = { refusal-not-a-date-and-time }
refusal-in-the-past = This time is in the past.
refusal-unknown-time-zone = “{ $given }” is not an IANA time zone such as Europe/Berlin.
refusal-not-an-email-address = “{ $given }” is not an e-mail address.
refusal-not-a-network = “{ $given }” is not an IP address, or a network such as 10.0.0.0/8.
refusal-not-a-domain-name = { refusal-not-a-host }
refusal-not-json = This is not JSON: { $cause }.
refusal-not-a-json-object = This must be a JSON object.
refusal-not-a-json-array = This must be a JSON array.
refusal-not-a-list-of-objects = This must be a list of objects.
refusal-not-a-single-value = This must be a single value.
refusal-given-twice = This is given twice.
refusal-schema-mismatch = This cannot be read: { $cause }.
refusal-invalid-cursor = This list has no such page. Start again from the first one.

## Requests.

refusal-body-too-large = The form is larger than the limit of { $limit } bytes.
refusal-body-too-slow = The form arrived too slowly.
refusal-body-unreadable = The form cannot be read: { $cause }.
refusal-body-not-json = { refusal-not-json }
refusal-body-not-an-object = { refusal-not-a-json-object }
refusal-unknown-route = { refusal-page-not-found }
refusal-unknown-call = { refusal-page-not-found }
refusal-method-not-allowed = This route does not take { $method }.
refusal-undecodable-code = This is not percent-encoded UTF-8.
refusal-cross-site-form = The form was sent from another site.
refusal-idempotency-key-length = This must be from 1 to { $limit } bytes long.
refusal-idempotency-key-reused = This Idempotency-Key was already used with another body.
refusal-batch-size = This must hold from 1 to { $limit } links, not { $count }.
refusal-too-many-passwords-in-batch = This may hold at most { $limit } links with a password.
refusal-version-in-batch = This is for one link, not for a batch.

## Destinations.

refusal-url-without-scheme = This has no scheme. Start it with https://.
refusal-mistyped-scheme = The start of the address is mistyped or repeated. Begin it with https:// once.
refusal-several-urls = This holds more than one address. Make a link for each.
refusal-scheme-never-allowed = { refusal-scheme-not-allowed }
refusal-scheme-not-allowed = Addresses that start with { $scheme }: are not allowed here.
refusal-invalid-url = This is not a valid address. Look for a space or a slip in its host.
refusal-slashes-before-host = Exactly two slashes must come between the scheme and the host.
refusal-backslash-in-host = The host is ambiguous: a backslash stands before the path.
refusal-several-at-signs = The host is ambiguous: more than one @ stands before the path.
refusal-character-in-host = The host is ambiguous: it contains { $character }.
refusal-host-read-differently = Browsers read “{ $given }” as “{ $parsed }”, so write that.
refusal-user-before-host = A name and @ before the host can disguise where an address leads.
refusal-own-short-url = This is a short link from here. Use its destination instead.
refusal-own-front-page = This is a front page of this installation, so it could loop.
refusal-on-threat-list = This address is on a list of phishing and malware sites.
refusal-unsafe-by-safe-browsing = This address may be unsafe: Google Safe Browsing suspects phishing or harmful software there. The advisory is provided by Google and can be mistaken. See https://developers.google.com/safe-browsing/v4/advisory
refusal-domain-not-allowed = Links to this domain are not allowed here.
refusal-domain-blocked = { refusal-domain-not-allowed }
refusal-not-a-web-url = This is not an http or https URL.
refusal-private-address = This address is private, and HOPLET_REACHABLE_NETWORKS does not allow it.

## Aliases.

refusal-empty-alias = { refusal-empty }
refusal-alias-on-other-domain = This is a short link on { $host }, but another domain is chosen.
refusal-alias-with-unknown-host = “{ $host }” is not a domain here. Type only what follows the slash. If it belongs to the alias, type the whole short link.
refusal-alias-ends-in-punctuation = An alias may not end in { $character }.
refusal-alias-ends-invisibly = { refusal-alias-ends-in-punctuation }
refusal-empty-alias-segment = An alias may not start or end with a slash, nor have an empty or dotted part.
refusal-reserved-alias = “{ $word }” is a reserved word.
refusal-alias-too-large = { refusal-too-large }
refusal-alias-taken = “{ $alias }” is taken. Letter case does not count, and a deleted link keeps its alias.
refusal-alias-shares-forwarded-paths = “{ $alias }” would share forwarded paths with another workspace's link.
refusal-alias-too-deep-to-forward = This needs aliases of at most { $limit } segments, unlike “{ $alias }”.
refusal-not-an-alias-of-link = “{ $alias }” is not an alias of this link.
refusal-not-a-short-url = This is not a short URL without query and fragment.
refusal-outside-base-path = This does not start with { $base }/.

## Links.

refusal-link-not-found = There is no link “{ $code }”.
refusal-link-deleted = The link “{ $code }” is deleted. It can be restored from the list of deleted links.
refusal-link-changed = Someone has changed this link meanwhile, as its history shows. Save again to write the fields that you changed over theirs.
refusal-link-guarded = The link is guarded, so only a visit shows where it leads.
refusal-no-link-selected = Select some links first.
refusal-no-tag-given = Type a tag first.
refusal-too-many-matches = More than { $limit } links match. Narrow the search, and act on a part at a time.
refusal-bulk-edit-running = Many links are being changed right now. Wait until that has finished, or stop it.
refusal-combined-with-alias = This cannot be combined with an alias.
refusal-combined-with-secret-code = { refusal-combined-with-guard }
refusal-combined-with-guard = This cannot be combined with a secret code, a password, a limit, a confirmation or a private link.
refusal-start-not-before-expiry = This must be before the expiry.
refusal-unknown-redirect-status = This must be 301, 302, 307 or 308, not { $given }.
refusal-click-limit-not-positive = This must be 1 or more, or empty for no limit.
refusal-needs-private-link = Allowed users need the link to be for members and allowed users only.
refusal-password-not-allowed-here = This cannot be set here.
refusal-password-set-and-removed = You have typed a new password, and also ticked “Remove the password”. Do only one of these.
refusal-utm-makes-url-too-long = With these fields, a destination passes the limit of { $limit } bytes.
refusal-duplicate-variant-name = An earlier variant has this name.
refusal-rule-without-condition = A rule needs a condition.
refusal-empty-condition = This condition is empty, or has an empty value.
refusal-condition-without-parameter = This needs the name of a parameter.
refusal-rule-ends-before-start = This must be before the end.
refusal-unknown-country = “{ $given }” is not a country's code, such as DE or GB.
refusal-unknown-language = “{ $given }” is not a language's code, such as de or pt-BR.
refusal-not-a-host = “{ $given }” is not a host, such as example.com.

## Templates, cards, pages, images and campaigns.

refusal-template-without-placeholder = Put {"{1}"}, {"{2}"} or {"{path}"} into the destination, or untick this.
refusal-unknown-placeholder = { $given } is not a placeholder. Use {"{1}"} to {"{9}"}, or {"{path}"}.
refusal-placeholder-in-host = A placeholder may not stand in the scheme or the host. Put it after the slash that ends the host.
refusal-placeholder-in-fallback = The fallback may not have a placeholder, as it is for visits without arguments.
refusal-too-many-placeholders = There are more than { $limit } placeholders.
refusal-template-with-dot-segment = A template may not have . or .. as a segment of its path.
refusal-combined-with-template = A template cannot also forward the path. Use {"{path}"} in the destination instead.
refusal-combined-with-page = A link page is the same for everyone, and cannot have this.
refusal-not-an-uploaded-image = This is not the address of an uploaded image. Upload the file first.
refusal-not-a-link-of-workspace = “{ $given }” is not a link of this workspace.
refusal-not-an-image = This is not a PNG, JPEG or WebP image.
refusal-damaged-image = The image is damaged: { $cause }
refusal-too-many-pixels = The image has { $width } by { $height } pixels, and the limit is { $limit } in all. Scale it down.
refusal-image-in-link = The link { $url } shows this image. Change that link first, and restore it for that if it is deleted.
refusal-image-in-qr-style = The workspace's QR style has this image as its logo. Change the style first.
refusal-too-many-images = The workspace has { $limit } images, which is the limit. Delete one first.
refusal-too-many-channels = The workspace has { $limit } channels, which is the limit. Delete one first.
refusal-no-channel-chosen = Tick at least one channel.
refusal-unknown-channel = “{ $given }” is not a channel of this workspace.
refusal-campaign-too-large = The pages and channels make { $count } links, and the limit is { $limit }.
refusal-url-has-utm = The destination has { $parameter } already, which would win over the new value. Take it out.
refusal-no-utm-given = Fill in at least one UTM field.
refusal-not-a-link-page = This link is not a link page.

## QR codes.

refusal-error-correction-too-high = This is too high for so long a short URL.
refusal-low-contrast = This is too close to the background to be scanned.
refusal-light-on-dark = The code must be darker than its background. Many scanners cannot read a light code on a dark one.
refusal-not-a-color = This must be three or six hexadecimal digits, such as 1a73e8.
refusal-out-of-range-for-code = { refusal-out-of-range }
refusal-qr-does-not-scan = The code does not scan in this design. Raise the error correction or the size, or choose plainer shapes.
refusal-no-font-for-text = No font on the server can draw “{ $given }”. Leave it out, or ask the operator to install such a font.
refusal-too-many-links-for-file = The tag has more than { $limit } links, which is too many for one file.
refusal-qr-archive-too-large = The codes would take more than { $limit } bytes. Choose a smaller size or a plainer logo.

## Domains.

refusal-unknown-domain = “{ $given }” is not a domain here.
refusal-domain-not-granted = This workspace may not use { $host }.
refusal-invalid-domain = This must be a host such as go.example.com.
refusal-domain-exists = The domain has been added already.
refusal-public-shortener = { $host } belongs to a public shortener, so its visitors would never arrive here.
refusal-default-domain = This is the default one, which HOPLET_PUBLIC_URL sets.
refusal-domain-has-links = The domain has links. Name another domain for them.
refusal-move-to-same-domain = This is the domain that is to be removed.
refusal-invalid-old-service-url = This must be like https://old.example.com, without a query or fragment.

## Statistics.

refusal-end-before-start = The last day is before the first.
refusal-range-out-of-bounds = These days cannot be used: { $cause }.
refusal-too-many-buckets = This makes more than { $limit } intervals. Choose a longer interval or fewer days.
refusal-invalid-country-filter = This must be an ISO code such as DE, or empty for unknown.
refusal-invalid-language-filter = This must be a language code such as de, or empty for unknown.
refusal-invalid-screen-size = This must be a size such as 1920x1080.
refusal-unknown-filter-value = { refusal-unknown-choice }
refusal-too-many-filter-values = This is given more than { $limit } times.
refusal-mixed-alias-filter = One link's own code cannot be joined with an alias of another.
refusal-tag-on-too-many-links = The tag is on more than { $limit } links, which is too many at once.
refusal-raw-clicks-gone = Filters and downloads need single clicks, which are kept from { $kept_from } on. Choose later days, or no filter.
refusal-too-many-clicks = There are too many clicks to go through in time. Choose fewer days or links.
refusal-clicks-being-upgraded = Older clicks are still being converted after an upgrade. Try again soon, or choose a shorter range.
refusal-limit-on-download = A download holds every click, so it takes no limit.
refusal-unknown-click-id = This is not a click id from here.
refusal-click-id-too-old = This is more than a day old.
refusal-share-spent = { refusal-invitation-spent }
refusal-in-the-future = This time is in the future.
refusal-before-its-click = This is before the click.
refusal-needs-click-or-customer = Give a click id or a customer id.
refusal-click-of-other-workspace = This is not a click on a link of this workspace.
refusal-unknown-currency = Give a currency code such as EUR.
refusal-currency-without-amount = A currency needs an amount.
refusal-amount-without-currency = An amount needs a currency.
refusal-amount-not-in-minor-units = Give a whole number of cents, such as 4900 for 49.00.
refusal-amount-too-large = The amount is beyond the limit of { $limit }.
refusal-event-of-server = The server reports “{ $event }”, so a browser may not.
refusal-event-limit = The workspace has { $limit } names of events already. Delete one.
refusal-browser-event-limit = A browser may report { $limit } events for one click.
refusal-conversion-batch-size = Send from 1 to { $limit } conversions.
refusal-conversion-not-found = There is no such conversion.
refusal-customer-not-found = No conversion has this customer.
refusal-link-without-variants = This link has no variants, so there is no experiment.
refusal-variant-not-found = The link has no such variant.
refusal-not-a-stripe-secret = A signing secret starts with whsec_. It is not an API key.
refusal-stripe-not-connected = This workspace has no signing secret from Stripe.
refusal-wrong-stripe-signature = The signature was not made with this signing secret.
refusal-stripe-signature-too-old = The signature is more than five minutes from the clock of this server.

## Files to import.

refusal-empty-file = The file is empty.
refusal-file-without-links = The file holds no links.
refusal-file-without-url = The file holds no URL at its start.
refusal-unreadable-file-kind = This is { $kind }, which cannot be imported. Give a CSV, xlsx, JSON or SQL file, or a list of redirects.
refusal-database-file = This is an SQLite database. Import an SQL dump of it.
refusal-file-unreadable = The file cannot be read: { $cause }.
refusal-line-unreadable = The file cannot be read from line { $line } on: { $cause }.
refusal-file-damaged = The file is damaged, and cannot be read.
refusal-file-compressed = The file is compressed. Unpack it first.
refusal-file-not-json = { refusal-not-json }
refusal-upload-incomplete = The file did not arrive whole: { $cause }.
refusal-upload-too-large = The file is larger than the limit of { $limit } bytes. The command “hoplet import” takes any size.
refusal-reading-stopped = The reading of the file was stopped.
refusal-import-report-unwritable = The import's report cannot be written: { $cause }.
refusal-not-utf8 = Line { $line } is not UTF-8. Name the encoding, such as windows-1252.
refusal-unknown-encoding = “{ $given }” is not an encoding such as windows-1252 or utf-16le.
refusal-invalid-separator = This must be a sign such as ';', or tab or none.
refusal-ambiguous-separator = Every line has “{ $sign }” after a URL. Give that as the separator, or none if it is part of the URLs.
refusal-unclosed-quote = Line { $line } opens a quote that is never closed.
refusal-quote-swallows-rows = Line { $line } opens a quote that takes in the rows below it. Close it or take it out.
refusal-old-excel-format = The file is in Excel's old format, or has a password. Save it as xlsx or CSV.
refusal-workbook-unreadable = The workbook cannot be read ({ $cause }). Save it as CSV.
refusal-workbook-too-large = The workbook holds more than the limit of { $limit } bytes. Save it as CSV.
refusal-workbook-text-too-large = { refusal-workbook-too-large }
refusal-workbook-cells-too-large = { refusal-workbook-too-large }
refusal-row-too-large = One row holds more than the limit of { $limit } bytes.
refusal-cell-too-large = { refusal-row-too-large }
refusal-too-many-sheets = The workbook has more than the limit of { $limit } sheets.
refusal-no-sheet-with-urls = No sheet has URLs in its first rows.
refusal-ambiguous-sheet = Name one sheet with URLs. The sheets are { $sheets }.
refusal-dump-without-links = This is SQL, but no table in it has rows with URLs.
refusal-dump-incomplete = The dump ends within a statement, on line { $line }.
refusal-not-a-row-of-values = Line { $line } is not a row of values.
refusal-too-many-tables = The dump has more than the limit of { $limit } tables. Dump the table of links alone.
refusal-ambiguous-table = Name one of the tables { $tables }.
refusal-unknown-table = The file has no rows under “{ $given }”. It has them under { $tables }.
refusal-phpmyadmin-json = This is phpMyAdmin's JSON. Export the tables as SQL instead.
refusal-invalid-mapping = “{ $given }” is not FIELD=COLUMN.
refusal-unknown-mapped-field = { refusal-unknown-value }
refusal-unknown-column = There is no column “{ $given }”. The columns are { $columns }.
refusal-no-column-with-urls = No column of the file holds URLs. Its columns are { $columns }.
refusal-field-chosen-twice = The columns { $columns } cannot hold the same thing. Choose one of them.
refusal-ambiguous-url-column = It is not clear which of { $columns } holds the destinations. Choose it in the menu over that column.
refusal-ambiguous-short-url-column = { $columns } holds URLs too. If they are the short links, choose that in the menu over the column. Then go on.
refusal-ambiguous-code-column = If column { $column } holds the aliases, choose that in the menu over it. Then go on.
refusal-too-many-hosts = The short URLs are on more than { $limit } hosts. Check that these are the right columns.
refusal-too-many-chains = The file leads to more than { $limit } short links of this site. Check that the short links are not taken for the destinations.
refusal-ambiguous-date-order = “{ $given }” on line { $line } may have the day or the month first. Choose which.
refusal-mixed-date-orders = Line { $day_first_line } has the day first, and line { $month_first_line } the month. Choose which.
refusal-unreadable-date = “{ $given }” is not a date.
refusal-short-url-with-query = This has a query, and Hoplet tells links apart by their paths.
refusal-not-a-web-address = “{ $given }” is not a web address.
refusal-closed-link-without-code = The code is missing, and a link that is protected or closed gets no new one.
refusal-import-outside-base-path = { refusal-outside-base-path }
refusal-import-on-unknown-domain = { refusal-unknown-domain }
refusal-import-adds-domains = The file has links on { $hosts }. Tick this and import again if you can point that DNS at this server. Otherwise name another domain under Options.

## Signing in.

refusal-missing-credentials = { refusal-sign-in-required }
refusal-sign-in-required = Sign in first.
refusal-unknown-key = The API key is not known.
refusal-key-revoked = The API key has been revoked.
refusal-credentials-expired = The key or session has expired.
refusal-session-ended = The session has ended. Sign in again.
refusal-wrong-credentials = The address or the password is wrong.
refusal-wrong-password = That password is wrong.
refusal-wrong-current-password = { refusal-wrong-password }
refusal-two-factor-code-required = Enter the code from your authenticator app, or a recovery code.
refusal-wrong-two-factor-code = The code is wrong, or it is a recovery code that has been used.
refusal-two-factor-code-used = That code has been used. Wait for the next one.
refusal-too-many-wrong-codes = Too many codes were wrong. Use a recovery code, or try again in { $seconds } s.
refusal-code-challenge-expired = The code came too long after the password. Sign in again.
refusal-two-factor-not-set-up = You must first set up two-factor sign-in.
refusal-two-factor-already-on = Two-factor sign-in is on already.
refusal-two-factor-off = Two-factor sign-in is not on.
refusal-two-factor-not-begun = Start the set-up again, as it was not begun in this session.
refusal-own-second-factor = Turn off your own second factor on your account’s page.
refusal-account-disabled = An administrator has disabled this account.
refusal-sign-up-closed = Sign-up is closed. Ask for an invitation.
refusal-invitation-needs-account = Sign-up is closed, so this invitation needs an account. Ask an administrator for one.
refusal-invitation-for-other-address = The invitation is for another e-mail address.
refusal-invitation-spent = This link is unknown, has been used or revoked, or has expired.
refusal-reset-link-spent = { refusal-invitation-spent }
refusal-set-up-link-spent = { refusal-invitation-spent }
refusal-sign-in-not-started = This sign-in was not started in this browser, or took too long.
refusal-sign-in-state-wrong = This sign-in was not started in this browser (its state is wrong).
refusal-provider-declined = The identity provider did not sign you in. Its answer: { $cause }
refusal-provider-sent-no-address = The identity provider sent no e-mail address for you. Ask your administrator to add one there.
refusal-unverified-address-has-account = An account with your address exists, and the identity provider has not verified that address. Sign in with a password first, then this way, or ask your administrator to verify the address at the provider.
refusal-provider-token-refused = The identity provider's token was refused: { $cause }.
refusal-provider-did-not-verify-address = The identity provider has not verified your e-mail address.
refusal-account-of-other-identity = The account with your address belongs to another identity at the provider.
refusal-account-needs-password-first = An account with your address exists. Sign in with its password first, then this way.
refusal-no-account = You have no account here, and sign-up is closed.
refusal-not-admitted = You have no account here, and neither your e-mail domain nor a group of yours is allowed to make one. Ask an administrator.

## Permissions.

refusal-needs-role = Your role in this workspace does not allow this.
refusal-needs-administrator = This is for administrators.
refusal-needs-session = This needs a session, not an API key.
refusal-needs-unlimited-key = This needs a session, or a key without scopes, quota and expiry.
refusal-needs-scope = This needs a key with the scope { $scope }.
refusal-not-a-member = You are not a member of this workspace.
refusal-key-of-other-workspace = A key works only in the workspace for which it was made.
refusal-key-for-non-member = A key belongs to a member of the workspace, and this user is none.
refusal-no-scopes = Choose at least one scope.

## Users, workspaces and webhooks.

refusal-email-taken = A user has this address already.
refusal-unknown-user = No user has the address { $email }.
refusal-unverified-user = Nobody has verified that { $email } is that user's address. An administrator can vouch for it.
refusal-administrator-without-address = The built-in administrator has no address to sign in with.
refusal-would-lock-out = You cannot lock out yourself or the built-in administrator.
refusal-would-block-own-network = You are on this network yourself, so the block would lock you out. If you mean it, use the command “hoplet block add”.
refusal-already-a-member = You are a member of this workspace already.
refusal-personal-workspace = A personal workspace has no other members. Create a shared one.
refusal-own-workspace = A user stays the owner of their own workspace.
refusal-last-owner = A workspace needs an owner. Make someone else one first.
refusal-unknown-workspace = The user has no workspace “{ $given }”.
refusal-unknown-workspace-id = No workspace has the id { $given }.
refusal-unknown-workspace-name = No workspace is named “{ $given }”. For a personal one, give its user's e-mail address.
refusal-not-a-workspace-id = This is not a workspace's id.
refusal-ambiguous-workspace = Several workspaces are named “{ $given }”. Give its id.
refusal-invalid-webhook-url = { refusal-invalid-url }
refusal-no-events = Choose at least one event.
refusal-webhook-disabled = The webhook is disabled. Enable it first.
refusal-copy-source-not-sqlite = Only SQLite can be copied. From a server, use backup and restore.
refusal-copy-target-not-a-server = The target must be PostgreSQL or MySQL.

## Things that do not exist, or not in this workspace.

refusal-page-not-found = This does not exist, or not in this workspace.
refusal-form-not-found = { refusal-page-not-found }
refusal-block-not-found = { refusal-page-not-found }
refusal-delivery-not-found = { refusal-page-not-found }
refusal-domain-not-found = { refusal-page-not-found }
refusal-identity-provider-not-found = { refusal-page-not-found }
refusal-invitation-not-found = { refusal-page-not-found }
refusal-key-not-found = { refusal-page-not-found }
refusal-report-not-found = { refusal-page-not-found }
refusal-session-not-found = { refusal-page-not-found }
refusal-share-not-found = { refusal-page-not-found }
refusal-tag-not-found = { refusal-page-not-found }
refusal-user-not-found = { refusal-page-not-found }
refusal-webhook-not-found = { refusal-page-not-found }
refusal-workspace-not-found = { refusal-page-not-found }
refusal-image-not-found = There is no such image.
refusal-channel-not-found = There is no such channel.

## Limits.

refusal-key-limit = The limit of { $limit } has been reached.
refusal-block-limit = { refusal-key-limit }
refusal-domain-limit = { refusal-key-limit }
refusal-invitation-limit = { refusal-key-limit }
refusal-member-limit = { refusal-key-limit }
refusal-share-limit = { refusal-key-limit }
refusal-webhook-limit = { refusal-key-limit }
refusal-workspace-limit = { refusal-key-limit }
refusal-quota-used-up = The key has used up its quota of links for this month, which is { $limit }.
refusal-too-many-requests = There have been too many attempts. Try again in { $seconds } s.
refusal-too-many-visits = { refusal-too-many-requests }
refusal-too-many-unknown-codes = { refusal-too-many-requests }
refusal-too-many-reports = { refusal-too-many-requests }
refusal-too-many-sign-ups = { refusal-too-many-requests }
refusal-too-many-passwords = { refusal-too-many-requests }
refusal-too-many-wrong-passwords = { refusal-too-many-requests }

## The server's own troubles.

refusal-overloaded = The server cannot do this right now. Try again in a moment.
refusal-database-unavailable = { refusal-overloaded }
refusal-guards-unconfirmed = { refusal-overloaded }
refusal-safe-browsing-unavailable = Safe Browsing cannot check the destination right now. Try again in a moment.
refusal-provider-unavailable = The identity provider did not complete the sign-in. Try again.
refusal-other-imports-running = Other imports are running. Try again in a moment.
refusal-report-queue-full = Too many reports are waiting. Try again later.
refusal-no-room-for-file = The server cannot store the file. Try again later.
refusal-codes-exhausted = Every code of this style has been used.
refusal-internal-error = Something went wrong in the server. Its log has the cause.

## The APIs of other products.

refusal-missing-bearer-key = { refusal-sign-in-required }
refusal-missing-signature = { refusal-sign-in-required }
refusal-timed-signature = { refusal-sign-in-required }
refusal-invalid-callback = This must be the name of a JavaScript function.
refusal-too-many-units = There are too many units.
refusal-archive-unsupported = Hoplet has no archive. Tag or delete the link instead.
refusal-deep-links-unsupported = Hoplet has no deep links. Give the link a rule by operating system instead.
refusal-second-not-found-url-unsupported = Hoplet has one redirect for all unknown paths. Set invalidShortUrlRedirect.
refusal-prefix-without-alias = This needs a customSlug, as a generated code has no prefix.
refusal-unknown-order = { refusal-unknown-choice }
refusal-unknown-condition-type = “{ $given }” is not a type of condition.
refusal-duplicate-condition = A rule has two conditions of the type { $kind }.
refusal-rule-not-for-shlink = The link has a rule that Shlink cannot express. Edit it in Hoplet's dashboard or API.
refusal-too-many-tags-to-list = There are more than { $limit } tags, which is too many for this call.
refusal-too-many-visits-to-list = These days have more than { $limit } visits. Ask for fewer.
refusal-external-id-taken = Another link of this workspace has the external ID “{ $id }”.
refusal-external-id-not-found = No link has the external ID “{ $id }”.
refusal-external-id-differs = This differs from the ID in the path.
refusal-short-url-is-fixed = The link is { $url }, and a short link never changes. Add an alias instead.
refusal-undo-too-far-back = An undo goes back { $days } days at most.
refusal-undo-too-large = The key has changed more than { $limit } links since then. Choose a later time.
refusal-not-for-workspace-key = A key of the workspace acts as an editor, and cannot have the scope { $scope }.
refusal-workspace-without-owner = The workspace has no owner whose account works, so its keys are refused.
refusal-not-in-hoplet = Hoplet does not have this.
refusal-needs-proxy = This shows only in a custom preview, so it needs proxy to be true.
refusal-not-an-id-of-ours = “{ $given }” is not an ID that this server has given out.
refusal-several-currencies = These sales are in several currencies, which are never added up.
refusal-user-quota-used-up = You have used up your quota of links for this month, which is { $limit }.
refusal-workspace-quota-used-up = The workspace has used up its quota of links for this month, which is { $limit }.
refusal-mail-not-set-up = This server sends no mail.
refusal-mail-limit = { $limit } such mails have gone to this address today. Use a link from one of those.
refusal-confirmation-link-spent = This link has expired. Ask for a new one on your account’s page.
refusal-confirmation-for-other-user = This link is for another account. Sign in with the address that got it.
refusal-heir-not-an-editor = Choose another member, who is an editor or an owner.
refusal-heir-not-active = Name another user, who is neither disabled nor blocked.
refusal-move-to-same-workspace = The links are in this workspace already.
refusal-button-left-behind = The page { $page } has a button for { $url }. Move both together, or remove the button.
refusal-workspace-has-links = The workspace still has links. Move or delete them first.
refusal-workspace-is-permanent = The default workspace cannot be deleted, and a personal one goes only with its user.
refusal-answer-erased = This request has been carried out, and its answer has since been erased.
refusal-purge-takes-one-link = Select a single link, as this cannot be undone.
