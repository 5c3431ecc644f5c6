### Translated by a language model.

## Any value.

refusal-empty = 请填写此项。
refusal-required = 请填写此项。
refusal-too-long = 共 { $length } 个字符，上限为 { $limit }。
refusal-too-short = 只有 { $length } 个字符，至少需要 { $minimum } 个。
refusal-too-many-bytes = 共 { $length } 字节，上限为 { $limit }。
refusal-too-large = 超过了 { $limit } 字节的上限。
refusal-too-many-entries = 共 { $count } 项，上限为 { $limit }。
refusal-contains-space = 不能包含空格。
refusal-contains-line-break = 不能包含换行。
refusal-contains-tab = 不能包含制表符。
refusal-forbidden-character = 不能包含 { $character }。
refusal-out-of-range = 必须在 { $minimum } 到 { $maximum } 之间。
refusal-negative = 不能为负数。
refusal-unknown-choice = 必须是以下之一：{ $choices }。
refusal-unknown-value = “{ $given }”不在以下范围内：{ $choices }。
refusal-not-a-whole-number = 请输入整数。
refusal-not-a-boolean = 请填写 true 或 false。
refusal-not-a-date = “{ $given }”不是 1970 年起的有效日期（例如 2026-01-31）。
refusal-not-a-date-and-time = 请输入日期和时间。
refusal-not-a-timestamp = { refusal-not-a-date-and-time }
refusal-in-the-past = 该时间已经过去。
refusal-unknown-time-zone = “{ $given }”不是 IANA 时区（例如 Asia/Shanghai）。
refusal-not-an-email-address = “{ $given }”不是邮箱地址。
refusal-not-a-network = “{ $given }”不是 IP 地址或网段（例如 10.0.0.0/8）。
refusal-not-a-domain-name = { refusal-not-a-host }
refusal-not-json = 不是有效的 JSON：{ $cause }。
refusal-not-a-json-object = 必须是 JSON 对象。
refusal-not-a-json-array = 必须是 JSON 数组。
refusal-not-a-list-of-objects = 必须是对象列表。
refusal-not-a-single-value = 必须是单个值。
refusal-given-twice = 此项重复给出。
refusal-schema-mismatch = 无法读取该值：{ $cause }。
refusal-invalid-cursor = 此列表中没有这一页，请从第一页开始。

## Requests.

refusal-body-too-large = 表单超过了 { $limit } 字节的上限。
refusal-body-too-slow = 数据传输过慢。
refusal-body-unreadable = 无法读取数据：{ $cause }。
refusal-body-not-json = { refusal-not-json }
refusal-body-not-an-object = { refusal-not-a-json-object }
refusal-unknown-route = { refusal-page-not-found }
refusal-unknown-call = { refusal-page-not-found }
refusal-method-not-allowed = 此地址不接受 { $method } 方法。
refusal-undecodable-code = 短码必须是百分号编码的 UTF-8。
refusal-cross-site-form = 该表单来自其他网站。
refusal-idempotency-key-length = 长度必须为 1 到 { $limit } 字节。
refusal-idempotency-key-reused = 此 Idempotency-Key 已用于其他内容。
refusal-batch-size = 必须包含 1 到 { $limit } 个链接，当前为 { $count } 个。
refusal-too-many-passwords-in-batch = 带密码的链接最多 { $limit } 个。
refusal-version-in-batch = 此项仅用于单个链接，不能用于批量操作。

## Destinations.

refusal-url-without-scheme = 地址缺少协议，请以 https:// 开头。
refusal-mistyped-scheme = 地址开头有误或重复。请只以一个 https:// 开头。
refusal-several-urls = 这里有多个地址。请为每个地址分别创建链接。
refusal-scheme-never-allowed = { refusal-scheme-not-allowed }
refusal-scheme-not-allowed = 不允许以 { $scheme }: 开头的地址。
refusal-invalid-url = 不是有效的网址，请检查主机名中是否有空格或拼写错误。
refusal-slashes-before-host = 协议与主机名之间必须恰好有两个斜杠。
refusal-backslash-in-host = 主机名有歧义：路径前有反斜杠。
refusal-several-at-signs = 主机名有歧义：路径前有多个 @。
refusal-character-in-host = 主机名有歧义：其中包含 { $character }。
refusal-host-read-differently = 浏览器会把“{ $given }”读作“{ $parsed }”，请直接这样写。
refusal-user-before-host = 主机名前的用户名和 @ 可能掩盖真实去向。
refusal-own-short-url = 这是本站的短链接，请改用它的目标地址。
refusal-own-front-page = 这是本站的首页，可能导致循环跳转。
refusal-on-threat-list = 该地址在钓鱼和恶意软件网站名单中。
refusal-unsafe-by-safe-browsing = 该地址可能不安全：Google Safe Browsing 怀疑其中有网络钓鱼或有害软件。此提示由 Google 提供，可能有误。详见 https://developers.google.com/safe-browsing/v4/advisory
refusal-domain-not-allowed = 本站不允许链接到该域名。
refusal-domain-blocked = { refusal-domain-not-allowed }
refusal-not-a-web-url = 必须是 http 或 https 网址。
refusal-private-address = 这是内网地址，HOPLET_REACHABLE_NETWORKS 未允许访问。

## Aliases.

refusal-empty-alias = { refusal-empty }
refusal-alias-on-other-domain = 这是 { $host } 上的短链接，但所选的是另一个域名。
refusal-alias-with-unknown-host = “{ $host }”不是这里的域名。请只输入斜杠之后的部分。如果它是别名的一部分，请输入完整的短链接。
refusal-alias-ends-in-punctuation = 别名不能以 { $character } 结尾。
refusal-alias-ends-invisibly = { refusal-alias-ends-in-punctuation }
refusal-empty-alias-segment = 别名不能以斜杠开头或结尾，各段也不能为空或只有点。
refusal-reserved-alias = “{ $word }”是保留字。
refusal-alias-too-large = { refusal-too-large }
refusal-alias-taken = “{ $alias }”已被占用。别名不区分大小写，已删除链接的别名也会保留。
refusal-alias-shares-forwarded-paths = “{ $alias }”的转发路径会与其他工作区的链接重叠。
refusal-alias-too-deep-to-forward = 别名最多只能有 { $limit } 段，“{ $alias }”超出了限制。
refusal-not-an-alias-of-link = 此链接没有别名“{ $alias }”。
refusal-not-a-short-url = 必须是不带查询参数和片段的短链接。
refusal-outside-base-path = 必须以 { $base }/ 开头。

## Links.

refusal-link-not-found = 没有链接“{ $code }”。
refusal-link-deleted = 链接“{ $code }”已删除，可在已删除列表中恢复。
refusal-link-changed = 此链接刚被他人修改（见历史记录）。再次保存将用您改动过的字段覆盖对方的相应内容。
refusal-link-guarded = 此链接受保护，只有访问后才能看到去向。
refusal-no-link-selected = 请先选择链接。
refusal-no-tag-given = 请先输入标签。
refusal-too-many-matches = 匹配的链接超过 { $limit } 个。请缩小搜索范围，分批操作。
refusal-bulk-edit-running = 正在批量修改链接。请等待其完成，或将其停止。
refusal-combined-with-alias = 不能与别名同时使用。
refusal-combined-with-secret-code = { refusal-combined-with-guard }
refusal-combined-with-guard = 不能与无法猜测的短码、密码、次数上限、确认或私密链接同时使用。
refusal-start-not-before-expiry = 必须早于过期时间。
refusal-unknown-redirect-status = 必须是 301、302、307 或 308，不能是 { $given }。
refusal-click-limit-not-positive = 必须大于等于 1，留空表示不限。
refusal-needs-private-link = 只有私密链接才能指定获准用户。
refusal-password-not-allowed-here = 不能在此处设置密码。
refusal-password-set-and-removed = 你既输入了新密码，又勾选了“移除密码”。请只选其一。
refusal-utm-makes-url-too-long = 加上这些字段后，地址超过了 { $limit } 字节的上限。
refusal-duplicate-variant-name = 已有同名的变体。
refusal-rule-without-condition = 规则至少需要一个条件。
refusal-empty-condition = 条件为空或含有空值。
refusal-condition-without-parameter = 请填写参数名。
refusal-rule-ends-before-start = 必须早于截止时间。
refusal-unknown-country = “{ $given }”不是国家/地区代码（例如 CN、GB）。
refusal-unknown-language = “{ $given }”不是语言代码（例如 zh、pt-BR）。
refusal-not-a-host = “{ $given }”不是主机名（例如 example.com）。

## Templates, cards, pages, images and campaigns.

refusal-template-without-placeholder = 请在目标地址中加入 {"{1}"}、{"{2}"} 或 {"{path}"}，或取消勾选。
refusal-unknown-placeholder = { $given } 不是占位符。请使用 {"{1}"} 至 {"{9}"}，或 {"{path}"}。
refusal-placeholder-in-host = 占位符不能出现在协议或主机名中。请把它放在主机名后的斜杠之后。
refusal-placeholder-in-fallback = 备用地址用于不带参数的访问，因此不能含有占位符。
refusal-too-many-placeholders = 占位符超过了 { $limit } 个。
refusal-template-with-dot-segment = 模板的路径中不能有 . 或 .. 这样的片段。
refusal-combined-with-template = 模板不能同时转发路径。请改为在目标地址中使用 {"{path}"}。
refusal-combined-with-page = 链接页对所有人都相同，不能使用此项。
refusal-not-an-uploaded-image = 这不是已上传图片的地址。请先上传文件。
refusal-not-a-link-of-workspace = “{ $given }”不是此工作区的链接。
refusal-not-an-image = 这不是 PNG、JPEG 或 WebP 图片。
refusal-damaged-image = 图片已损坏：{ $cause }
refusal-too-many-pixels = 图片为 { $width } × { $height } 像素，而总数上限为 { $limit } 像素。请缩小图片。
refusal-image-in-link = 链接 { $url } 正在使用此图片。请先修改该链接；若它已被删除，请先恢复。
refusal-image-in-qr-style = 工作区的二维码样式正以此图片为标志。请先修改样式。
refusal-too-many-images = 工作区已有 { $limit } 张图片，达到上限。请先删除一张。
refusal-too-many-channels = 工作区已有 { $limit } 个渠道，达到上限。请先删除一个。
refusal-no-channel-chosen = 请至少勾选一个渠道。
refusal-unknown-channel = “{ $given }”不是此工作区的渠道。
refusal-campaign-too-large = 这些页面和渠道会生成 { $count } 个链接，而上限为 { $limit } 个。
refusal-url-has-utm = 目标地址已带有 { $parameter }，它会覆盖新的值。请将其删除。
refusal-no-utm-given = 请至少填写一个 UTM 字段。
refusal-not-a-link-page = 此链接不是链接页。

## QR codes.

refusal-error-correction-too-high = 短链接太长，无法使用这么高的纠错级别。
refusal-low-contrast = 与背景过于接近，无法扫描。
refusal-light-on-dark = 二维码的颜色必须比背景深。许多扫描器无法识别深底浅色的二维码。
refusal-not-a-color = 必须是三位或六位十六进制数字，例如 1a73e8。
refusal-out-of-range-for-code = { refusal-out-of-range }
refusal-qr-does-not-scan = 这种设计的二维码无法扫描。请提高纠错级别或尺寸，或选择更简单的形状。
refusal-no-font-for-text = 服务器上没有能绘制“{ $given }”的字体。请删除它，或请运维人员安装相应字体（如 Noto Sans CJK）。
refusal-too-many-links-for-file = 该标签的链接超过 { $limit } 个，无法放入一个文件。
refusal-qr-archive-too-large = 这些二维码将超过 { $limit } 字节。请选择更小的尺寸或更简单的标志。

## Domains.

refusal-unknown-domain = “{ $given }”不是本站的域名。
refusal-domain-not-granted = 此工作区不能使用 { $host }。
refusal-invalid-domain = 请输入主机名，例如 go.example.com。
refusal-domain-exists = 该域名已添加。
refusal-public-shortener = { $host } 属于公共短链接服务，其访客不会到达这里。
refusal-default-domain = 这是默认域名，由 HOPLET_PUBLIC_URL 设置。
refusal-domain-has-links = 该域名下还有链接，请为它们指定其他域名。
refusal-move-to-same-domain = 这正是要删除的域名。
refusal-invalid-old-service-url = 必须形如 https://old.example.com，不带查询参数和片段。

## Statistics.

refusal-end-before-start = 结束日期早于开始日期。
refusal-range-out-of-bounds = 无法使用该时间范围：{ $cause }。
refusal-too-many-buckets = 时间段超过 { $limit } 个，请选择更长的间隔或更短的范围。
refusal-invalid-country-filter = 必须是国家/地区代码（例如 CN），留空表示未知。
refusal-invalid-language-filter = 必须是语言代码（例如 zh），留空表示未知。
refusal-invalid-screen-size = 必须是形如 1920x1080 的尺寸。
refusal-unknown-filter-value = { refusal-unknown-choice }
refusal-too-many-filter-values = 最多只能给出 { $limit } 个值。
refusal-mixed-alias-filter = 不能把一个链接的短码与另一个链接的别名合并查询。
refusal-tag-on-too-many-links = 该标签下的链接超过 { $limit } 个，无法一次处理。
refusal-raw-clicks-gone = 筛选和下载需要单次点击记录，而记录仅从 { $kept_from } 起保留。请选择更晚的日期或取消筛选。
refusal-too-many-clicks = 点击量过大，无法及时处理。请减少天数或链接。
refusal-clicks-being-upgraded = 升级后仍在转换较早的点击数据。请稍后重试，或选择较短的时间范围。
refusal-limit-on-download = 下载包含全部点击，不能设置数量上限。
refusal-unknown-click-id = 这不是本站的点击 ID。
refusal-click-id-too-old = 该点击已超过一天。
refusal-share-spent = { refusal-invitation-spent }
refusal-in-the-future = 该时间尚未到来。
refusal-before-its-click = 该时间早于点击。
refusal-needs-click-or-customer = 请提供点击 ID 或客户 ID。
refusal-click-of-other-workspace = 这不是本工作区链接的点击。
refusal-unknown-currency = 请填写货币代码，例如 EUR。
refusal-currency-without-amount = 填写货币时必须填写金额。
refusal-amount-without-currency = 填写金额时必须填写货币。
refusal-amount-not-in-minor-units = 请以最小货币单位填写整数，例如 49.00 写作 4900。
refusal-amount-too-large = 金额超过上限 { $limit }。
refusal-event-of-server = “{ $event }”由服务器上报，浏览器不能上报。
refusal-event-limit = 工作区已有 { $limit } 个事件名称，请先删除一个。
refusal-browser-event-limit = 浏览器对每次点击最多上报 { $limit } 个事件。
refusal-conversion-batch-size = 请发送 1 至 { $limit } 个转化。
refusal-conversion-not-found = 没有这个转化。
refusal-customer-not-found = 没有属于该客户的转化。
refusal-link-without-variants = 此链接没有变体，因此没有实验。
refusal-variant-not-found = 此链接没有这个变体。
refusal-not-a-stripe-secret = 签名密钥以 whsec_ 开头，它不是 API 密钥。
refusal-stripe-not-connected = 本工作区没有 Stripe 签名密钥。
refusal-wrong-stripe-signature = 签名不是用此密钥生成的。
refusal-stripe-signature-too-old = 签名时间与服务器时钟相差超过五分钟。

## Files to import.

refusal-empty-file = 文件为空。
refusal-file-without-links = 文件中没有链接。
refusal-file-without-url = 文件开头没有任何 URL。
refusal-unreadable-file-kind = 这是 { $kind }，无法导入。请提供 CSV、xlsx、JSON、SQL 文件或重定向列表。
refusal-database-file = 这是 SQLite 数据库。请导入其 SQL 转储。
refusal-file-unreadable = 无法读取文件：{ $cause }。
refusal-line-unreadable = 从第 { $line } 行起无法读取文件：{ $cause }。
refusal-file-damaged = 文件已损坏，无法读取。
refusal-file-compressed = 文件已压缩，请先解压。
refusal-file-not-json = { refusal-not-json }
refusal-upload-incomplete = 文件未完整上传：{ $cause }。
refusal-upload-too-large = 文件超过了 { $limit } 字节的上限。“hoplet import”命令可导入任意大小的文件。
refusal-reading-stopped = 已停止读取文件。
refusal-import-report-unwritable = 无法写入导入报告：{ $cause }。
refusal-not-utf8 = 第 { $line } 行不是 UTF-8。请填写编码，例如 gbk。
refusal-unknown-encoding = “{ $given }”不是编码名称（例如 gbk、utf-16le）。
refusal-invalid-separator = 必须是一个符号（例如“;”），或 tab、none。
refusal-ambiguous-separator = 每行的网址后都有“{ $sign }”。请将其指定为分隔符；若它是网址的一部分，请填 none。
refusal-unclosed-quote = 第 { $line } 行的引号没有闭合。
refusal-quote-swallows-rows = 第 { $line } 行的引号把后面的行也包含了进去，请闭合或删除它。
refusal-old-excel-format = 文件是旧版 Excel 格式或设有密码，请另存为 xlsx 或 CSV。
refusal-workbook-unreadable = 无法读取 xlsx 工作簿（{ $cause }），请另存为 CSV。
refusal-workbook-too-large = 工作簿的内容超过了 { $limit } 字节的上限，请另存为 CSV。
refusal-workbook-text-too-large = { refusal-workbook-too-large }
refusal-workbook-cells-too-large = { refusal-workbook-too-large }
refusal-row-too-large = 有一行超过了 { $limit } 字节的上限。
refusal-cell-too-large = { refusal-row-too-large }
refusal-too-many-sheets = 工作表超过了 { $limit } 个的上限。
refusal-no-sheet-with-urls = 没有任何工作表的开头几行含有网址。
refusal-ambiguous-sheet = 请指定一个含有网址的工作表。现有工作表：{ $sheets }。
refusal-dump-without-links = 这是 SQL，但其中没有任何表含有带 URL 的行。
refusal-dump-incomplete = 转储在第 { $line } 行的语句中间中断，并不完整。
refusal-not-a-row-of-values = 第 { $line } 行不是一组值。
refusal-too-many-tables = 转储中的表超过 { $limit } 个。请只转储链接表。
refusal-ambiguous-table = 请指定以下表之一：{ $tables }。
refusal-unknown-table = 文件中“{ $given }”下没有数据行。有数据的是 { $tables }。
refusal-phpmyadmin-json = 这是 phpMyAdmin 的 JSON，请改用 SQL 格式导出。
refusal-invalid-mapping = “{ $given }”不是“字段=列”的形式。
refusal-unknown-mapped-field = { refusal-unknown-value }
refusal-unknown-column = 没有名为“{ $given }”的列。现有的列：{ $columns }。
refusal-no-column-with-urls = 文件中没有任何一列含有 URL。其各列为 { $columns }。
refusal-field-chosen-twice = 列 { $columns } 不能对应同一字段。请只选其一。
refusal-ambiguous-url-column = 无法确定 { $columns } 中哪一列是目标地址。请在该列上方的菜单中选择。
refusal-ambiguous-short-url-column = { $columns } 也含有 URL。如果它们是短链接，请在该列上方的菜单中选择，然后继续。
refusal-ambiguous-code-column = 如果第 { $column } 列是别名，请在其上方的菜单中选择，然后继续。
refusal-too-many-hosts = 短链接分布在超过 { $limit } 个主机上，请检查各列是否正确。
refusal-too-many-chains = 文件指向本站的短链接超过 { $limit } 个。请检查是否把短链接当成了目标地址。
refusal-ambiguous-date-order = 无法判断第 { $line } 行的“{ $given }”是日在前还是月在前，请选择。
refusal-mixed-date-orders = 第 { $day_first_line } 行是日在前，第 { $month_first_line } 行是月在前，请选择。
refusal-unreadable-date = “{ $given }”不是日期。
refusal-short-url-with-query = 地址带有查询参数，而 Hoplet 只按路径区分链接。
refusal-not-a-web-address = “{ $given }”不是网址。
refusal-closed-link-without-code = 缺少短码，而受保护或已关闭的链接不会获得新短码。
refusal-import-outside-base-path = { refusal-outside-base-path }
refusal-import-on-unknown-domain = { refusal-unknown-domain }
refusal-import-adds-domains = 文件中有 { $hosts } 上的链接。如果您能将其 DNS 指向本服务器，请勾选后重新导入；否则请在选项中指定其他域名。

## Signing in.

refusal-missing-credentials = { refusal-sign-in-required }
refusal-sign-in-required = 请先登录。
refusal-unknown-key = 未知的 API 密钥。
refusal-key-revoked = API 密钥已被撤销。
refusal-credentials-expired = 密钥或会话已过期。
refusal-session-ended = 会话已结束，请重新登录。
refusal-wrong-credentials = 邮箱地址或密码错误。
refusal-wrong-password = 密码错误。
refusal-wrong-current-password = { refusal-wrong-password }
refusal-two-factor-code-required = 请输入身份验证器应用中的验证码，或一个恢复码。
refusal-wrong-two-factor-code = 验证码错误，或该恢复码已被使用。
refusal-two-factor-code-used = 该验证码已被使用，请等待下一个。
refusal-too-many-wrong-codes = 错误次数过多。请使用恢复码，或在 { $seconds } 秒后重试。
refusal-code-challenge-expired = 输入密码后等待过久，请重新登录。
refusal-two-factor-not-set-up = 您必须先设置两步验证。
refusal-two-factor-already-on = 两步验证已开启。
refusal-two-factor-off = 两步验证未开启。
refusal-two-factor-not-begun = 本次会话尚未开始设置，请重新开始。
refusal-own-second-factor = 请在您的账户页面关闭自己的两步验证。
refusal-account-disabled = 管理员已停用此账户。
refusal-sign-up-closed = 注册未开放，请索取邀请。
refusal-invitation-needs-account = 注册未开放，接受此邀请需要已有账户。请向管理员申请。
refusal-invitation-for-other-address = 该邀请是发给其他邮箱地址的。
refusal-invitation-spent = 此链接不存在、已使用、已撤销或已过期。
refusal-reset-link-spent = { refusal-invitation-spent }
refusal-set-up-link-spent = { refusal-invitation-spent }
refusal-sign-in-not-started = 此次登录不是在本浏览器中发起的，或已超时。
refusal-sign-in-state-wrong = 此次登录不是在本浏览器中发起的（state 参数有误）。
refusal-provider-declined = 身份提供方未让您登录。其答复：{ $cause }
refusal-provider-sent-no-address = 身份提供方未提供您的邮箱地址。请让管理员在提供方处添加。
refusal-unverified-address-has-account = 已有使用您邮箱地址的账户，而身份提供方尚未验证该地址。请先用密码登录，再用此方式登录，或请管理员在提供方处验证该地址。
refusal-provider-token-refused = 身份提供方的令牌被拒绝：{ $cause }。
refusal-provider-did-not-verify-address = 身份提供方尚未验证您的邮箱地址。
refusal-account-of-other-identity = 使用您邮箱地址的账户已关联到提供方的另一个身份。
refusal-account-needs-password-first = 已有使用您邮箱地址的账户。请先用密码登录，再用此方式登录。
refusal-no-account = 您在这里没有账户，且注册未开放。
refusal-not-admitted = 您在这里没有账户，且您的邮箱域名和所在群组均不允许创建账户。请联系管理员。

## Permissions.

refusal-needs-role = 您在此工作区的角色无权执行此操作。
refusal-needs-administrator = 仅限管理员。
refusal-needs-session = 此操作需要登录会话，不能使用 API 密钥。
refusal-needs-unlimited-key = 此操作需要登录会话，或没有权限范围、配额和有效期限制的密钥。
refusal-needs-scope = 此操作需要具有 { $scope } 权限的密钥。
refusal-not-a-member = 您不是此工作区的成员。
refusal-key-of-other-workspace = 密钥只能用于创建它的工作区。
refusal-key-for-non-member = 密钥必须属于工作区成员，而该用户不是成员。
refusal-no-scopes = 请至少选择一项权限。

## Users, workspaces and webhooks.

refusal-email-taken = 该邮箱地址已被使用。
refusal-unknown-user = 没有用户使用 { $email }。
refusal-unverified-user = 尚无人验证 { $email } 属于该用户。管理员可以为其担保。
refusal-administrator-without-address = 内置管理员没有可用于登录的邮箱地址。
refusal-would-lock-out = 不能禁止自己或内置管理员访问。
refusal-would-block-own-network = 你自己就在此网段内，屏蔽后将无法访问。如确需屏蔽，请使用命令“hoplet block add”。
refusal-already-a-member = 您已是此工作区的成员。
refusal-personal-workspace = 个人工作区不能有其他成员，请创建共享工作区。
refusal-own-workspace = 用户始终是其个人工作区的所有者。
refusal-last-owner = 工作区必须有所有者，请先指定其他人。
refusal-unknown-workspace = 该用户没有工作区“{ $given }”。
refusal-unknown-workspace-id = 没有 ID 为 { $given } 的工作区。
refusal-unknown-workspace-name = 没有名为“{ $given }”的工作区。个人工作区请填写其用户的邮箱地址。
refusal-not-a-workspace-id = 这不是工作区的 ID。
refusal-ambiguous-workspace = 有多个名为“{ $given }”的工作区，请提供 ID。
refusal-invalid-webhook-url = { refusal-invalid-url }
refusal-no-events = 请至少选择一个事件。
refusal-webhook-disabled = Webhook 已停用，请先启用。
refusal-copy-source-not-sqlite = 只能复制 SQLite；数据库服务器请使用 backup 和 restore。
refusal-copy-target-not-a-server = 目标必须是 PostgreSQL 或 MySQL。

## Things that do not exist, or not in this workspace.

refusal-page-not-found = 该内容不存在，或不属于此工作区。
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
refusal-image-not-found = 没有这张图片。
refusal-channel-not-found = 没有这个渠道。

## Limits.

refusal-key-limit = 已达到 { $limit } 个的上限。
refusal-block-limit = { refusal-key-limit }
refusal-domain-limit = { refusal-key-limit }
refusal-invitation-limit = { refusal-key-limit }
refusal-member-limit = { refusal-key-limit }
refusal-share-limit = { refusal-key-limit }
refusal-webhook-limit = { refusal-key-limit }
refusal-workspace-limit = { refusal-key-limit }
refusal-quota-used-up = 该密钥本月的 { $limit } 个链接配额已用完。
refusal-too-many-requests = 尝试次数过多，请 { $seconds } 秒后重试。
refusal-too-many-visits = { refusal-too-many-requests }
refusal-too-many-unknown-codes = { refusal-too-many-requests }
refusal-too-many-reports = { refusal-too-many-requests }
refusal-too-many-sign-ups = { refusal-too-many-requests }
refusal-too-many-passwords = { refusal-too-many-requests }
refusal-too-many-wrong-passwords = { refusal-too-many-requests }

## The server's own troubles.

refusal-overloaded = 服务器暂时无法处理，请稍后重试。
refusal-database-unavailable = { refusal-overloaded }
refusal-guards-unconfirmed = { refusal-overloaded }
refusal-safe-browsing-unavailable = Safe Browsing 暂时无法检查目标地址，请稍后重试。
refusal-provider-unavailable = 身份提供方未完成登录，请重试。
refusal-other-imports-running = 其他导入正在进行，请稍后重试。
refusal-report-queue-full = 待处理的举报过多，请稍后重试。
refusal-no-room-for-file = 服务器无法保存文件，请稍后重试。
refusal-codes-exhausted = 此类短码已全部用完。
refusal-internal-error = 服务器出错，原因已记入日志。

## The APIs of other products.

refusal-missing-bearer-key = { refusal-sign-in-required }
refusal-missing-signature = { refusal-sign-in-required }
refusal-timed-signature = { refusal-sign-in-required }
refusal-invalid-callback = 必须是 JavaScript 函数名。
refusal-too-many-units = 时间段过多。
refusal-archive-unsupported = Hoplet 没有归档功能，请改为添加标签或删除链接。
refusal-deep-links-unsupported = Hoplet 没有深层链接，请改用按操作系统的规则。
refusal-second-not-found-url-unsupported = Hoplet 对所有未知路径只有一个跳转，请设置 invalidShortUrlRedirect。
refusal-prefix-without-alias = 需要 customSlug，因为生成的短码没有前缀。
refusal-unknown-order = { refusal-unknown-choice }
refusal-unknown-condition-type = “{ $given }”不是条件类型。
refusal-duplicate-condition = 一条规则中有两个 { $kind } 类型的条件。
refusal-rule-not-for-shlink = 此链接有 Shlink 无法表达的规则，请在 Hoplet 中编辑。
refusal-too-many-tags-to-list = 标签超过 { $limit } 个，此调用无法处理。
refusal-too-many-visits-to-list = 这些天的访问超过 { $limit } 次，请减少天数。
refusal-external-id-taken = 此工作区的另一个链接已使用外部 ID“{ $id }”。
refusal-external-id-not-found = 没有外部 ID 为“{ $id }”的链接。
refusal-external-id-differs = 此值与路径中的 ID 不同。
refusal-short-url-is-fixed = 该链接为 { $url }，短链接不能更改。请改为添加别名。
refusal-undo-too-far-back = 最多只能撤销 { $days } 天内的更改。
refusal-undo-too-large = 自那时起，该密钥更改的链接超过 { $limit } 个。请选择更晚的时间。
refusal-not-for-workspace-key = 工作区密钥以编辑者身份操作，不能拥有 { $scope } 权限。
refusal-workspace-without-owner = 该工作区没有账户有效的所有者，因此其密钥被拒绝。
refusal-not-in-hoplet = Hoplet 没有此功能。
refusal-needs-proxy = 此内容仅显示在自定义预览中，因此需要将 proxy 设为 true。
refusal-not-an-id-of-ours = “{ $given }”不是此服务器发放的 ID。
refusal-several-currencies = 这些销售涉及多种货币，不同货币不会相加。
refusal-user-quota-used-up = 您本月的 { $limit } 个链接配额已用完。
refusal-workspace-quota-used-up = 该工作区本月的 { $limit } 个链接配额已用完。
refusal-mail-not-set-up = 本服务器不发送邮件。
refusal-mail-limit = 今天已向该邮箱发送了 { $limit } 封此类邮件，请使用其中的链接。
refusal-confirmation-link-spent = 链接已过期，请在账户页面重新申请。
refusal-confirmation-for-other-user = 该链接属于其他账户，请使用收到链接的邮箱登录。
refusal-heir-not-an-editor = 请选择另一位编辑者或所有者。
refusal-heir-not-active = 请指定另一位未被停用或封禁的用户。
refusal-move-to-same-workspace = 链接已在该工作区中。
refusal-button-left-behind = 页面 { $page } 有指向 { $url } 的按钮。请一起移动，或删除该按钮。
refusal-workspace-has-links = 该工作区仍有链接，请先移动或删除。
refusal-workspace-is-permanent = 默认工作区无法删除，个人工作区只能随用户一起删除。
refusal-answer-erased = 该请求已执行，其响应已被清除。
refusal-purge-takes-one-link = 此操作无法撤销，请只选择一个链接。
