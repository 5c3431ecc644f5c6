### Translated by a language model.

## Any value.

refusal-empty = Заполните это поле.
refusal-required = Заполните это поле.
refusal-too-long = Допустимо символов: { $limit }, сейчас { $length }.
refusal-too-short = Нужно не меньше { $minimum } символов, сейчас { $length }.
refusal-too-many-bytes = Допустимо байтов: { $limit }, сейчас { $length }.
refusal-too-large = Размер больше допустимых { $limit } байт.
refusal-too-many-entries = Допустимо элементов: { $limit }, сейчас { $count }.
refusal-contains-space = Здесь не может быть пробелов.
refusal-contains-line-break = Здесь не может быть переносов строк.
refusal-contains-tab = Здесь не может быть табуляции.
refusal-forbidden-character = Здесь недопустимо: { $character }.
refusal-out-of-range = Допустимы значения от { $minimum } до { $maximum }.
refusal-negative = Число не может быть отрицательным.
refusal-unknown-choice = Допустимые значения: { $choices }.
refusal-unknown-value = «{ $given }» не входит в список: { $choices }.
refusal-not-a-whole-number = Введите целое число.
refusal-not-a-boolean = Укажите true или false.
refusal-not-a-date = «{ $given }» — не дата с 1970 года (например, 2026-01-31).
refusal-not-a-date-and-time = Введите дату и время.
refusal-not-a-timestamp = { refusal-not-a-date-and-time }
refusal-in-the-past = Это время уже прошло.
refusal-unknown-time-zone = «{ $given }» — не часовой пояс IANA (например, Europe/Moscow).
refusal-not-an-email-address = «{ $given }» — не адрес почты.
refusal-not-a-network = «{ $given }» — не IP-адрес и не сеть вида 10.0.0.0/8.
refusal-not-a-domain-name = { refusal-not-a-host }
refusal-not-json = Это не JSON: { $cause }.
refusal-not-a-json-object = Здесь нужен объект JSON.
refusal-not-a-json-array = Здесь нужен массив JSON.
refusal-not-a-list-of-objects = Здесь нужен список объектов.
refusal-not-a-single-value = Здесь нужно одно значение.
refusal-given-twice = Значение указано дважды.
refusal-schema-mismatch = Значение не удалось прочитать: { $cause }.
refusal-invalid-cursor = Такой страницы в этом списке нет. Начните с первой.

## Requests.

refusal-body-too-large = Форма больше допустимых { $limit } байт.
refusal-body-too-slow = Данные передавались слишком медленно.
refusal-body-unreadable = Данные не удалось прочитать: { $cause }.
refusal-body-not-json = { refusal-not-json }
refusal-body-not-an-object = { refusal-not-a-json-object }
refusal-unknown-route = { refusal-page-not-found }
refusal-unknown-call = { refusal-page-not-found }
refusal-method-not-allowed = Этот адрес не принимает метод { $method }.
refusal-undecodable-code = Код должен быть в UTF-8 с процентным кодированием.
refusal-cross-site-form = Форма отправлена с другого сайта.
refusal-idempotency-key-length = Допустимая длина — от 1 до { $limit } байт.
refusal-idempotency-key-reused = Этот Idempotency-Key уже использован с другими данными.
refusal-batch-size = Нужно от 1 до { $limit } ссылок, сейчас { $count }.
refusal-too-many-passwords-in-batch = Ссылок с паролем может быть не больше { $limit }.
refusal-version-in-batch = Это относится к одной ссылке, а не к пакету.

## Destinations.

refusal-url-without-scheme = В адресе нет схемы. Начните его с https://.
refusal-mistyped-scheme = Начало адреса написано с ошибкой или повторяется. Укажите https:// один раз.
refusal-several-urls = Здесь несколько адресов. Создайте ссылку для каждого.
refusal-scheme-never-allowed = { refusal-scheme-not-allowed }
refusal-scheme-not-allowed = Адреса, начинающиеся с { $scheme }:, здесь запрещены.
refusal-invalid-url = Это некорректный адрес. Проверьте, нет ли в имени хоста пробела или опечатки.
refusal-slashes-before-host = Между схемой и хостом должно быть ровно две косые черты.
refusal-backslash-in-host = Имя хоста неоднозначно: перед путём стоит обратная косая черта.
refusal-several-at-signs = Имя хоста неоднозначно: перед путём больше одного знака @.
refusal-character-in-host = Имя хоста неоднозначно: в нём есть { $character }.
refusal-host-read-differently = Браузеры читают «{ $given }» как «{ $parsed }». Напишите именно так.
refusal-user-before-host = Имя и @ перед хостом могут скрывать, куда ведёт адрес.
refusal-own-short-url = Это короткая ссылка этого сайта. Укажите её адрес назначения.
refusal-own-front-page = Это главная страница этого сайта, переходы могут зациклиться.
refusal-on-threat-list = Этот адрес есть в списке фишинговых и вредоносных сайтов.
refusal-unsafe-by-safe-browsing = Этот адрес может быть опасен: Google Safe Browsing подозревает там фишинг или вредоносные программы. Предупреждение предоставлено Google и может быть ошибочным. Подробнее: https://developers.google.com/safe-browsing/v4/advisory
refusal-domain-not-allowed = Ссылки на этот домен здесь запрещены.
refusal-domain-blocked = { refusal-domain-not-allowed }
refusal-not-a-web-url = Нужен адрес http или https.
refusal-private-address = Это внутренний адрес, и HOPLET_REACHABLE_NETWORKS его не разрешает.

## Aliases.

refusal-empty-alias = { refusal-empty }
refusal-alias-on-other-domain = Это короткая ссылка на { $host }, но выбран другой домен.
refusal-alias-with-unknown-host = Домена «{ $host }» здесь нет. Введите только то, что идёт после косой черты. Если это часть псевдонима, введите короткую ссылку целиком.
refusal-alias-ends-in-punctuation = Псевдоним не может заканчиваться на { $character }.
refusal-alias-ends-invisibly = { refusal-alias-ends-in-punctuation }
refusal-empty-alias-segment = Псевдоним не может начинаться или заканчиваться косой чертой и содержать пустые части или части из точек.
refusal-reserved-alias = «{ $word }» — зарезервированное слово.
refusal-alias-too-large = { refusal-too-large }
refusal-alias-taken = Псевдоним «{ $alias }» занят. Регистр не учитывается, а псевдоним удалённой ссылки не освобождается.
refusal-alias-shares-forwarded-paths = Пути под «{ $alias }» пересеклись бы со ссылкой другого пространства.
refusal-alias-too-deep-to-forward = В псевдониме может быть не больше { $limit } частей, а в «{ $alias }» их больше.
refusal-not-an-alias-of-link = У этой ссылки нет псевдонима «{ $alias }».
refusal-not-a-short-url = Нужен короткий адрес без параметров и фрагмента.
refusal-outside-base-path = Адрес должен начинаться с { $base }/.

## Links.

refusal-link-not-found = Ссылки «{ $code }» нет.
refusal-link-deleted = Ссылка «{ $code }» удалена. Её можно восстановить из списка удалённых.
refusal-link-changed = Кто-то уже изменил эту ссылку, это видно в истории. Сохраните ещё раз, чтобы записать поверх те поля, которые изменили вы.
refusal-link-guarded = Ссылка защищена, поэтому её адрес виден только при переходе.
refusal-no-link-selected = Сначала выберите ссылки.
refusal-no-tag-given = Сначала введите метку.
refusal-too-many-matches = Подходит больше { $limit } ссылок. Сузьте поиск и действуйте по частям.
refusal-bulk-edit-running = Сейчас изменяется много ссылок. Дождитесь окончания или остановите это.
refusal-combined-with-alias = Это нельзя сочетать с псевдонимом.
refusal-combined-with-secret-code = { refusal-combined-with-guard }
refusal-combined-with-guard = Это нельзя сочетать с секретным кодом, паролем, лимитом, подтверждением или закрытой ссылкой.
refusal-start-not-before-expiry = Это время должно быть раньше окончания срока.
refusal-unknown-redirect-status = Допустимы 301, 302, 307 и 308, а не { $given }.
refusal-click-limit-not-positive = Укажите число от 1 или оставьте поле пустым.
refusal-needs-private-link = Допущенных пользователей можно указать только для закрытой ссылки.
refusal-password-not-allowed-here = Здесь пароль задать нельзя.
refusal-password-set-and-removed = Вы ввели новый пароль и отметили «Убрать пароль». Выберите что-то одно.
refusal-utm-makes-url-too-long = С этими полями адрес длиннее допустимых { $limit } байт.
refusal-duplicate-variant-name = Вариант с таким названием уже есть.
refusal-rule-without-condition = В правиле нужно хотя бы одно условие.
refusal-empty-condition = Условие пустое или содержит пустое значение.
refusal-condition-without-parameter = Укажите имя параметра.
refusal-rule-ends-before-start = Начало должно быть раньше конца.
refusal-unknown-country = «{ $given }» — не код страны (например, RU или GB).
refusal-unknown-language = «{ $given }» — не код языка (например, ru или pt-BR).
refusal-not-a-host = «{ $given }» — не имя хоста (например, example.com).

## Templates, cards, pages, images and campaigns.

refusal-template-without-placeholder = Вставьте в адрес назначения {"{1}"}, {"{2}"} или {"{path}"} либо снимите флажок.
refusal-unknown-placeholder = { $given } не является подстановкой. Используйте от {"{1}"} до {"{9}"} или {"{path}"}.
refusal-placeholder-in-host = Подстановка не может стоять в схеме или имени хоста. Поставьте её после косой черты за хостом.
refusal-placeholder-in-fallback = В запасном адресе не может быть подстановок: он нужен для переходов без аргументов.
refusal-too-many-placeholders = Подстановок больше, чем { $limit }.
refusal-template-with-dot-segment = В пути шаблона не может быть сегмента . или ..
refusal-combined-with-template = Шаблон не может ещё и передавать путь. Вместо этого вставьте {"{path}"} в адрес назначения.
refusal-combined-with-page = Страница ссылок одинакова для всех, и у неё не может быть этой настройки.
refusal-not-an-uploaded-image = Это не адрес загруженного изображения. Сначала загрузите файл.
refusal-not-a-link-of-workspace = «{ $given }» не является ссылкой этого пространства.
refusal-not-an-image = Это не изображение PNG, JPEG или WebP.
refusal-damaged-image = Изображение повреждено: { $cause }
refusal-too-many-pixels = Размер изображения { $width } на { $height } пикселей, а предел составляет { $limit } пикселей всего. Уменьшите его.
refusal-image-in-link = Это изображение показывает ссылка { $url }. Сначала измените её, а если она удалена, восстановите для этого.
refusal-image-in-qr-style = Это изображение служит логотипом в стиле QR-кодов пространства. Сначала измените стиль.
refusal-too-many-images = В пространстве уже { $limit } изображений, и это предел. Сначала удалите одно.
refusal-too-many-channels = В пространстве уже { $limit } каналов, и это предел. Сначала удалите один.
refusal-no-channel-chosen = Отметьте хотя бы один канал.
refusal-unknown-channel = «{ $given }» не является каналом этого пространства.
refusal-campaign-too-large = Из страниц и каналов выходит { $count } ссылок, а предел составляет { $limit }.
refusal-url-has-utm = В адресе назначения уже есть { $parameter }, и он заменил бы новое значение. Уберите его.
refusal-no-utm-given = Заполните хотя бы одно поле UTM.
refusal-not-a-link-page = Эта ссылка не является страницей ссылок.

## QR codes.

refusal-error-correction-too-high = Для такого длинного адреса этот уровень слишком высок.
refusal-low-contrast = Цвет слишком близок к фону, код не отсканируется.
refusal-light-on-dark = Код должен быть темнее фона. Многие сканеры не читают светлый код на тёмном.
refusal-not-a-color = Нужны три или шесть шестнадцатеричных цифр, например 1a73e8.
refusal-out-of-range-for-code = { refusal-out-of-range }
refusal-qr-does-not-scan = В таком оформлении код не сканируется. Повысьте коррекцию ошибок или размер либо выберите более простые формы.
refusal-no-font-for-text = На сервере нет шрифта для «{ $given }». Уберите это или попросите оператора установить такой шрифт.
refusal-too-many-links-for-file = У метки больше { $limit } ссылок, и это слишком много для одного файла.
refusal-qr-archive-too-large = Коды заняли бы больше { $limit } байт. Выберите меньший размер или более простой логотип.

## Domains.

refusal-unknown-domain = Домена «{ $given }» здесь нет.
refusal-domain-not-granted = Домен { $host } недоступен этому пространству.
refusal-invalid-domain = Укажите имя хоста, например go.example.com.
refusal-domain-exists = Этот домен уже добавлен.
refusal-public-shortener = { $host } принадлежит публичному сервису коротких ссылок, поэтому его посетители сюда не попадут.
refusal-default-domain = Это основной домен, он задаётся в HOPLET_PUBLIC_URL.
refusal-domain-has-links = На домене есть ссылки. Укажите для них другой домен.
refusal-move-to-same-domain = Это тот самый домен, который удаляется.
refusal-invalid-old-service-url = Нужен адрес вида https://old.example.com, без параметров и фрагмента.

## Statistics.

refusal-end-before-start = Последний день раньше первого.
refusal-range-out-of-bounds = Такой период выбрать нельзя: { $cause }.
refusal-too-many-buckets = Получается больше { $limit } интервалов. Выберите интервал длиннее или период короче.
refusal-invalid-country-filter = Нужен код страны, например RU, или пустое значение.
refusal-invalid-language-filter = Нужен код языка, например ru, или пустое значение.
refusal-invalid-screen-size = Нужен размер вида 1920x1080.
refusal-unknown-filter-value = { refusal-unknown-choice }
refusal-too-many-filter-values = Значений может быть не больше { $limit }.
refusal-mixed-alias-filter = Код одной ссылки нельзя объединить с псевдонимом другой.
refusal-tag-on-too-many-links = Метка стоит более чем на { $limit } ссылках, за раз это слишком много.
refusal-raw-clicks-gone = Для фильтров и выгрузки нужны отдельные переходы, а они хранятся с { $kept_from }. Выберите более поздние дни или уберите фильтр.
refusal-too-many-clicks = Переходов слишком много. Выберите меньше дней или ссылок.
refusal-clicks-being-upgraded = После обновления старые переходы ещё преобразуются. Повторите попытку позже или выберите период короче.
refusal-limit-on-download = В выгрузку входят все переходы, лимит к ней не относится.
refusal-unknown-click-id = Такого идентификатора перехода здесь нет.
refusal-click-id-too-old = С перехода прошло больше суток.
refusal-share-spent = { refusal-invitation-spent }
refusal-in-the-future = Это время ещё не наступило.
refusal-before-its-click = Это раньше перехода.
refusal-needs-click-or-customer = Укажите идентификатор перехода или клиента.
refusal-click-of-other-workspace = Это не переход по ссылке этого пространства.
refusal-unknown-currency = Укажите код валюты, например EUR.
refusal-currency-without-amount = К валюте нужна сумма.
refusal-amount-without-currency = К сумме нужна валюта.
refusal-amount-not-in-minor-units = Укажите целое число копеек или центов, например 4900 для 49,00.
refusal-amount-too-large = Сумма превышает предел { $limit }.
refusal-event-of-server = О событии «{ $event }» сообщает сервер, поэтому браузеру это запрещено.
refusal-event-limit = В пространстве уже есть названий событий: { $limit }. Удалите одно.
refusal-browser-event-limit = Для одного перехода браузер может сообщить событий: { $limit }.
refusal-conversion-batch-size = Отправьте от 1 до { $limit } конверсий.
refusal-conversion-not-found = Такой конверсии нет.
refusal-customer-not-found = У этого клиента нет конверсий.
refusal-link-without-variants = У ссылки нет вариантов, поэтому нет и эксперимента.
refusal-variant-not-found = У ссылки нет такого варианта.
refusal-not-a-stripe-secret = Секрет подписи начинается с whsec_. Это не ключ API.
refusal-stripe-not-connected = В этом пространстве нет секрета подписи Stripe.
refusal-wrong-stripe-signature = Подпись сделана не этим секретом.
refusal-stripe-signature-too-old = Время подписи отличается от часов сервера больше чем на пять минут.

## Files to import.

refusal-empty-file = Файл пуст.
refusal-file-without-links = В файле нет ссылок.
refusal-file-without-url = В начале файла нет ни одного URL.
refusal-unreadable-file-kind = Это { $kind }, такой формат не импортируется. Нужен файл CSV, xlsx, JSON, SQL или список перенаправлений.
refusal-database-file = Это база данных SQLite. Импортируйте её SQL-дамп.
refusal-file-unreadable = Файл не удалось прочитать: { $cause }.
refusal-line-unreadable = Файл не удалось прочитать со строки { $line }: { $cause }.
refusal-file-damaged = Файл повреждён, его не удаётся прочитать.
refusal-file-compressed = Файл сжат. Сначала распакуйте его.
refusal-file-not-json = { refusal-not-json }
refusal-upload-incomplete = Файл получен не полностью: { $cause }.
refusal-upload-too-large = Файл больше допустимых { $limit } байт. Команда «hoplet import» принимает файлы любого размера.
refusal-reading-stopped = Чтение файла остановлено.
refusal-import-report-unwritable = Не удаётся записать отчёт об импорте: { $cause }.
refusal-not-utf8 = Строка { $line } не в UTF-8. Укажите кодировку, например windows-1251.
refusal-unknown-encoding = «{ $given }» — не кодировка (например, windows-1251 или utf-16le).
refusal-invalid-separator = Укажите знак, например «;», либо tab или none.
refusal-ambiguous-separator = В каждой строке после адреса стоит «{ $sign }». Укажите этот знак как разделитель или none, если он входит в адрес.
refusal-unclosed-quote = В строке { $line } открыта кавычка, которая нигде не закрыта.
refusal-quote-swallows-rows = Кавычка в строке { $line } захватывает следующие строки. Закройте или удалите её.
refusal-old-excel-format = Файл в старом формате Excel или защищён паролем. Сохраните его как xlsx или CSV.
refusal-workbook-unreadable = Книгу xlsx не удалось прочитать ({ $cause }). Сохраните её как CSV.
refusal-workbook-too-large = Содержимое книги больше допустимых { $limit } байт. Сохраните её как CSV.
refusal-workbook-text-too-large = { refusal-workbook-too-large }
refusal-workbook-cells-too-large = { refusal-workbook-too-large }
refusal-row-too-large = Одна из строк больше допустимых { $limit } байт.
refusal-cell-too-large = { refusal-row-too-large }
refusal-too-many-sheets = В книге больше допустимых { $limit } листов.
refusal-no-sheet-with-urls = Ни на одном листе в первых строках нет адресов.
refusal-ambiguous-sheet = Укажите один лист с адресами. Листы: { $sheets }.
refusal-dump-without-links = Это SQL, но ни в одной таблице нет строк с URL.
refusal-dump-incomplete = Дамп обрывается посреди команды, в строке { $line }.
refusal-not-a-row-of-values = Строка { $line } не является списком значений.
refusal-too-many-tables = В дампе больше { $limit } таблиц. Выгрузите только таблицу ссылок.
refusal-ambiguous-table = Укажите одну из таблиц: { $tables }.
refusal-unknown-table = В файле нет строк под именем «{ $given }». Они есть в { $tables }.
refusal-phpmyadmin-json = Это JSON из phpMyAdmin. Выгрузите таблицы в формате SQL.
refusal-invalid-mapping = «{ $given }» не имеет вида ПОЛЕ=СТОЛБЕЦ.
refusal-unknown-mapped-field = { refusal-unknown-value }
refusal-unknown-column = Столбца «{ $given }» нет. Есть столбцы: { $columns }.
refusal-no-column-with-urls = Ни в одном столбце файла нет URL. Его столбцы: { $columns }.
refusal-field-chosen-twice = Столбцы { $columns } не могут содержать одно и то же. Выберите один.
refusal-ambiguous-url-column = Неясно, в каком из столбцов { $columns } адреса назначения. Выберите его в меню над столбцом.
refusal-ambiguous-short-url-column = В { $columns } тоже есть URL. Если это короткие ссылки, укажите это в меню над столбцом. Затем продолжайте.
refusal-ambiguous-code-column = Если в столбце { $column } псевдонимы, укажите это в меню над ним. Затем продолжайте.
refusal-too-many-hosts = Короткие ссылки находятся более чем на { $limit } хостах. Проверьте столбцы.
refusal-too-many-chains = Файл ведёт более чем на { $limit } коротких ссылок этого сайта. Проверьте, не приняты ли короткие ссылки за адреса назначения.
refusal-ambiguous-date-order = В дате «{ $given }» в строке { $line } первым может быть день или месяц. Выберите порядок.
refusal-mixed-date-orders = В строке { $day_first_line } первым идёт день, а в строке { $month_first_line } — месяц. Выберите порядок.
refusal-unreadable-date = «{ $given }» — не дата.
refusal-short-url-with-query = В адресе есть параметры, а Hoplet различает ссылки по пути.
refusal-not-a-web-address = «{ $given }» — не веб-адрес.
refusal-closed-link-without-code = Кода нет, а защищённая или закрытая ссылка не получает нового.
refusal-import-outside-base-path = { refusal-outside-base-path }
refusal-import-on-unknown-domain = { refusal-unknown-domain }
refusal-import-adds-domains = В файле есть ссылки на { $hosts }. Если вы можете направить DNS на этот сервер, поставьте отметку и повторите импорт. Иначе укажите другой домен в параметрах.

## Signing in.

refusal-missing-credentials = { refusal-sign-in-required }
refusal-sign-in-required = Сначала войдите.
refusal-unknown-key = Такого ключа API нет.
refusal-key-revoked = Ключ API отозван.
refusal-credentials-expired = Срок действия ключа или сеанса истёк.
refusal-session-ended = Сеанс завершён. Войдите снова.
refusal-wrong-credentials = Неверный адрес или пароль.
refusal-wrong-password = Неверный пароль.
refusal-wrong-current-password = { refusal-wrong-password }
refusal-two-factor-code-required = Введите код из приложения-аутентификатора или резервный код.
refusal-wrong-two-factor-code = Код неверен, или этот резервный код уже использован.
refusal-two-factor-code-used = Этот код уже использован. Дождитесь следующего.
refusal-too-many-wrong-codes = Слишком много неверных кодов. Введите резервный код или повторите через { $seconds } с.
refusal-code-challenge-expired = После ввода пароля прошло слишком много времени. Войдите заново.
refusal-two-factor-not-set-up = Сначала настройте двухфакторный вход.
refusal-two-factor-already-on = Двухфакторный вход уже включён.
refusal-two-factor-off = Двухфакторный вход не включён.
refusal-two-factor-not-begun = Начните настройку заново: в этом сеансе она не начиналась.
refusal-own-second-factor = Свой второй фактор отключайте на странице учётной записи.
refusal-account-disabled = Администратор отключил эту учётную запись.
refusal-sign-up-closed = Регистрация закрыта. Попросите приглашение.
refusal-invitation-needs-account = Регистрация закрыта, поэтому для приглашения нужна учётная запись. Обратитесь к администратору.
refusal-invitation-for-other-address = Приглашение выдано на другой адрес.
refusal-invitation-spent = Эта ссылка неизвестна, уже использована, отозвана или устарела.
refusal-reset-link-spent = { refusal-invitation-spent }
refusal-set-up-link-spent = { refusal-invitation-spent }
refusal-sign-in-not-started = Вход начат не в этом браузере или занял слишком много времени.
refusal-sign-in-state-wrong = Вход начат не в этом браузере (неверный параметр state).
refusal-provider-declined = Поставщик удостоверений не выполнил вход. Его ответ: { $cause }
refusal-provider-sent-no-address = Поставщик удостоверений не передал ваш адрес почты. Попросите администратора указать его там.
refusal-unverified-address-has-account = Учётная запись с вашим адресом уже есть, а поставщик удостоверений этот адрес не подтвердил. Сначала войдите с паролем, затем этим способом, или попросите администратора подтвердить адрес у поставщика.
refusal-provider-token-refused = Токен поставщика удостоверений отклонён: { $cause }.
refusal-provider-did-not-verify-address = Поставщик удостоверений не подтвердил ваш адрес почты.
refusal-account-of-other-identity = Учётная запись с вашим адресом связана с другим пользователем поставщика.
refusal-account-needs-password-first = Учётная запись с вашим адресом уже есть. Сначала войдите с паролем, затем этим способом.
refusal-no-account = У вас нет здесь учётной записи, а регистрация закрыта.
refusal-not-admitted = У вас нет здесь учётной записи, а вашему почтовому домену и вашим группам не разрешено её создавать. Обратитесь к администратору.

## Permissions.

refusal-needs-role = Ваша роль в этом пространстве этого не позволяет.
refusal-needs-administrator = Это доступно только администраторам.
refusal-needs-session = Для этого нужен сеанс, а не ключ API.
refusal-needs-unlimited-key = Для этого нужен сеанс или ключ без ограничений прав, квоты и срока.
refusal-needs-scope = Для этого нужен ключ с правом { $scope }.
refusal-not-a-member = Вы не участник этого пространства.
refusal-key-of-other-workspace = Ключ действует только в том пространстве, для которого создан.
refusal-key-for-non-member = Ключ принадлежит участнику пространства, а этот пользователь не участник.
refusal-no-scopes = Выберите хотя бы одно право.

## Users, workspaces and webhooks.

refusal-email-taken = Пользователь с таким адресом уже есть.
refusal-unknown-user = Пользователя с адресом { $email } нет.
refusal-unverified-user = Никто не подтвердил, что адрес { $email } принадлежит этому пользователю. Это может сделать администратор.
refusal-administrator-without-address = У встроенного администратора нет адреса для входа.
refusal-would-lock-out = Нельзя закрыть доступ себе или встроенному администратору.
refusal-would-block-own-network = Вы сами в этой сети, и блокировка закроет вам доступ. Если это нужно, выполните команду «hoplet block add».
refusal-already-a-member = Вы уже участник этого пространства.
refusal-personal-workspace = В личном пространстве нет других участников. Создайте общее.
refusal-own-workspace = Пользователь остаётся владельцем своего личного пространства.
refusal-last-owner = Пространству нужен владелец. Сначала назначьте другого.
refusal-unknown-workspace = У пользователя нет пространства «{ $given }».
refusal-unknown-workspace-id = Пространства с идентификатором { $given } нет.
refusal-unknown-workspace-name = Пространства «{ $given }» нет. Для личного укажите адрес почты его владельца.
refusal-not-a-workspace-id = Это не идентификатор пространства.
refusal-ambiguous-workspace = Пространств с названием «{ $given }» несколько. Укажите идентификатор.
refusal-invalid-webhook-url = { refusal-invalid-url }
refusal-no-events = Выберите хотя бы одно событие.
refusal-webhook-disabled = Вебхук отключён. Сначала включите его.
refusal-copy-source-not-sqlite = Копировать можно только SQLite. Для сервера используйте backup и restore.
refusal-copy-target-not-a-server = Копировать можно только в PostgreSQL или MySQL.

## Things that do not exist, or not in this workspace.

refusal-page-not-found = Такого нет, по крайней мере в этом пространстве.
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
refusal-image-not-found = Такого изображения нет.
refusal-channel-not-found = Такого канала нет.

## Limits.

refusal-key-limit = Достигнут предел: { $limit }.
refusal-block-limit = { refusal-key-limit }
refusal-domain-limit = { refusal-key-limit }
refusal-invitation-limit = { refusal-key-limit }
refusal-member-limit = { refusal-key-limit }
refusal-share-limit = { refusal-key-limit }
refusal-webhook-limit = { refusal-key-limit }
refusal-workspace-limit = { refusal-key-limit }
refusal-quota-used-up = Ключ уже создал все ссылки на этот месяц: { $limit }.
refusal-too-many-requests = Слишком много попыток. Повторите через { $seconds } с.
refusal-too-many-visits = { refusal-too-many-requests }
refusal-too-many-unknown-codes = { refusal-too-many-requests }
refusal-too-many-reports = { refusal-too-many-requests }
refusal-too-many-sign-ups = { refusal-too-many-requests }
refusal-too-many-passwords = { refusal-too-many-requests }
refusal-too-many-wrong-passwords = { refusal-too-many-requests }

## The server's own troubles.

refusal-overloaded = Сервер сейчас не может это сделать. Повторите чуть позже.
refusal-database-unavailable = { refusal-overloaded }
refusal-guards-unconfirmed = { refusal-overloaded }
refusal-safe-browsing-unavailable = Safe Browsing сейчас не может проверить адрес. Повторите чуть позже.
refusal-provider-unavailable = Поставщик удостоверений не завершил вход. Повторите попытку.
refusal-other-imports-running = Сейчас идут другие импорты. Повторите чуть позже.
refusal-report-queue-full = Слишком много жалоб ждёт рассмотрения. Повторите позже.
refusal-no-room-for-file = Сервер не может сохранить файл. Повторите позже.
refusal-codes-exhausted = Все коды этого вида уже использованы.
refusal-internal-error = На сервере произошла ошибка. Причина записана в журнал.

## The APIs of other products.

refusal-missing-bearer-key = { refusal-sign-in-required }
refusal-missing-signature = { refusal-sign-in-required }
refusal-timed-signature = { refusal-sign-in-required }
refusal-invalid-callback = Нужно имя функции JavaScript.
refusal-too-many-units = Интервалов слишком много.
refusal-archive-unsupported = В Hoplet нет архива. Поставьте метку или удалите ссылку.
refusal-deep-links-unsupported = В Hoplet нет диплинков. Добавьте правило по операционной системе.
refusal-second-not-found-url-unsupported = В Hoplet одно перенаправление для всех неизвестных путей. Задайте invalidShortUrlRedirect.
refusal-prefix-without-alias = Нужен customSlug: у созданного кода нет префикса.
refusal-unknown-order = { refusal-unknown-choice }
refusal-unknown-condition-type = «{ $given }» — не тип условия.
refusal-duplicate-condition = В правиле два условия типа { $kind }.
refusal-rule-not-for-shlink = У ссылки есть правило, которое нельзя выразить в Shlink. Измените её в Hoplet.
refusal-too-many-tags-to-list = Меток больше { $limit }, для этого вызова это слишком много.
refusal-too-many-visits-to-list = За эти дни больше { $limit } переходов. Выберите меньше дней.
refusal-external-id-taken = Внешний ID «{ $id }» уже есть у другой ссылки этого пространства.
refusal-external-id-not-found = Нет ссылки с внешним ID «{ $id }».
refusal-external-id-differs = Значение отличается от ID в пути.
refusal-short-url-is-fixed = Адрес ссылки — { $url }, и он не меняется. Добавьте псевдоним.
refusal-undo-too-far-back = Отменить можно изменения не старше { $days } дней.
refusal-undo-too-large = С этого времени ключ изменил больше { $limit } ссылок. Выберите более позднее время.
refusal-not-for-workspace-key = Ключ пространства действует как редактор и не может иметь право { $scope }.
refusal-workspace-without-owner = У пространства нет владельца с действующей учётной записью, поэтому его ключи не принимаются.
refusal-not-in-hoplet = В Hoplet этого нет.
refusal-needs-proxy = Это видно только в собственной карточке, поэтому нужно proxy: true.
refusal-not-an-id-of-ours = «{ $given }» — не ID, выданный этим сервером.
refusal-several-currencies = Эти продажи в разных валютах, а валюты не складываются.
refusal-user-quota-used-up = Вы уже создали все ссылки на этот месяц: { $limit }.
refusal-workspace-quota-used-up = Пространство уже создало все ссылки на этот месяц: { $limit }.
refusal-mail-not-set-up = Этот сервер не отправляет писем.
refusal-mail-limit = Сегодня на этот адрес уже отправлено таких писем: { $limit }. Откройте ссылку из одного из них.
refusal-confirmation-link-spent = Срок действия ссылки истёк. Запросите новую на странице учётной записи.
refusal-confirmation-for-other-user = Эта ссылка для другой учётной записи. Войдите с адресом, на который она пришла.
refusal-heir-not-an-editor = Выберите другого участника: редактора или владельца.
refusal-heir-not-active = Укажите другого пользователя, который не отключён и не заблокирован.
refusal-move-to-same-workspace = Ссылки уже находятся в этом пространстве.
refusal-button-left-behind = На странице { $page } есть кнопка для { $url }. Перенесите их вместе или удалите кнопку.
refusal-workspace-has-links = В пространстве ещё есть ссылки. Сначала перенесите или удалите их.
refusal-workspace-is-permanent = Основное пространство удалить нельзя, а личное удаляется только вместе с пользователем.
refusal-answer-erased = Этот запрос уже выполнен, а ответ на него стёрт.
refusal-purge-takes-one-link = Выберите одну ссылку: это действие нельзя отменить.
