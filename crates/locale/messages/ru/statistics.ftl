## Translated by a language model.

page-stats = Статистика
clicks = { $count ->
    [one] { $value } переход
    [few] { $value } перехода
   *[many] { $value } переходов
}
visitors = { $count ->
    [one] { $value } посетитель
    [few] { $value } посетителя
   *[many] { $value } посетителей
}
range-today = Сегодня
range-yesterday = Вчера
range-7d = Последние 7 дней
range-30d = Последние 30 дней
range-90d = Последние 90 дней
range-12m = Последние 12 месяцев
range-all = За всё время
range-custom = Свой период
field-firstDay = Первый день
field-lastDay = Последний день
field-tz = Часовой пояс
interval-hour = Часы
interval-day = Дни
interval-month = Месяцы
remove-filter = Убрать фильтр
download-figures = Итоги и разбивки
download-clicks = Все переходы
share = Поделиться
figure-clicks = Переходы
figure-visitors = Посетители
figure-ips = IP-адреса
figure-measured = Измерено визитов
nothing-measured = За эти дни не измерен ни один визит
figure-duration = Время на странице
figure-bounces = Отказы
figure-bots = Боты (не учтены)
    .text = Поисковые роботы, предпросмотр ссылок и предзагрузка. В остальные цифры они не входят.
imported-clicks = { $count ->
        [one] ещё { $value } переход импортирован без подробностей
        [few] ещё { $value } перехода импортированы без подробностей
       *[other] ещё { $value } переходов импортировано без подробностей
    }
imported-clicks-at-least = Ещё не менее { $value } переходов импортировано без подробностей
raw-clicks-from = Фильтры действуют с { $value }: более ранние отдельные переходы уже не хранятся
against-earlier = Стрелки показывают изменение к предыдущему периоду.
chart = Переходы и посетители по времени. Значения можно перебирать стрелками.
no-clicks = За эти дни переходов нет
    .text = Переход появляется здесь через секунду-другую.
no-matching-clicks = Под эти фильтры переходы не подходят
    .text = Уберите фильтр или выберите другие дни.
tracking-off = Отслеживание выключено
    .text = Переходы работают, но не считаются. Это задано в редакторе ссылки или для всего сервера.
only-bots = В эти дни приходили только боты
    .text = Роботы, предпросмотр ссылок и программы вроде curl не считаются переходами.
panel-links = Ссылки
panel-sources = Источники
panel-devices = Устройства
panel-audience = Аудитория
panel-places = География
panel-campaigns = Кампании (UTM)
dimension-link = Ссылка
dimension-code = Ссылка
dimension-tag = Метка
dimension-domain = Домен
dimension-alias = Псевдоним
dimension-variant = Вариант
dimension-source = Источник
dimension-referrer = Сайт
dimension-device = Тип
dimension-os = ОС
dimension-browser = Браузер
dimension-screen = Экран
dimension-language = Язык
dimension-isp = Провайдер
dimension-network = Сеть
dimension-country = Страна
dimension-region = Регион
dimension-city = Город
dimension-utmSource = Источник
dimension-utmMedium = Канал
dimension-utmCampaign = Кампания
dimension-utmTerm = Ключевое слово
dimension-utmContent = Содержание
utm-not-set = Не задано
source-direct = Прямые переходы
source-search = Поиск
source-social = Соцсети
source-email = Почта
source-external = Другие сайты
source-qr = QR-код
device-desktop = Компьютер
device-mobile = Телефон
device-tablet = Планшет
device-tv = Телевизор
device-console = Приставка
network-wifi = Wi-Fi
network-cellular = Мобильная
network-ethernet = Проводная
network-bluetooth = Bluetooth
network-wimax = WiMAX
network-mixed = Смешанная
network-other = Другая
network-cable-dsl = Кабель или DSL
network-corporate = Корпоративная
network-satellite = Спутниковая
network-dialup = Коммутируемая
network-isp = Домашний интернет
network-hosting = Хостинг
unknown = Неизвестно
no-referrer = Нет
others = Остальные
show-more = Показать больше
approximate = Эти доли приблизительны.
map-credit = Контуры: Natural Earth

page-live = Онлайн
listening = Переходы появляются сразу
reconnecting = Нет связи. Повторяем попытку…
no-live-clicks = Ждём переходов
    .text = Откройте одну из своих коротких ссылок, и переход появится здесь.
bot-crawler = Робот
bot-preview = Предпросмотр
bot-library = Программа
bot-no_user_agent = Программа без имени
bot-head = Запрос HEAD
bot-prefetch = Предзагрузка
