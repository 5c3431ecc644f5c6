## Statistics and the live view.

page-stats = Statistics
clicks = { $count ->
    [one] { $value } click
   *[other] { $value } clicks
}
visitors = { $count ->
    [one] { $value } visitor
   *[other] { $value } visitors
}
range-today = Today
range-yesterday = Yesterday
range-7d = Last 7 days
range-30d = Last 30 days
range-90d = Last 90 days
range-12m = Last 12 months
range-all = All time
range-custom = Chosen days
field-firstDay = First day
field-lastDay = Last day
interval-hour = Hours
interval-day = Days
interval-month = Months
remove-filter = Remove this filter
download-figures = Figures and breakdowns
download-clicks = Every click
share = Share
figure-clicks = Clicks
figure-visitors = Visitors
figure-ips = IP addresses
figure-duration = Time on page
figure-bounces = Bounce rate
figure-bots = Bots, not counted
    .text = Crawlers, link previews and prefetches. They are in no other figure.
imported-clicks = { $count ->
        [one] { $value } more click was imported without its details
       *[other] { $value } more clicks were imported without their details
    }
against-earlier = Arrows compare with the period before.
chart = Clicks and visitors over time. The arrow keys read out the values.
no-clicks = No clicks in these days
    .text = A click shows here a second or two after it happens.
panel-links = Links
panel-sources = Sources
panel-devices = Devices
panel-audience = Audience
panel-places = Places
dimension-link = Link
dimension-code = Link
dimension-tag = Tag
dimension-domain = Domain
dimension-alias = Name
dimension-variant = Variant
dimension-source = Source
dimension-referrer = Referrer
dimension-device = Device
dimension-os = System
dimension-browser = Browser
dimension-screen = Screen
dimension-language = Language
dimension-isp = Provider
dimension-network = Network
dimension-country = Country
dimension-region = Region
dimension-city = City
source-direct = Direct
source-search = Search
source-social = Social
source-email = E-mail
source-external = Other sites
source-qr = QR code
device-desktop = Desktop
device-mobile = Phone
device-tablet = Tablet
device-tv = TV
device-console = Console
network-wifi = Wi-Fi
network-cellular = Cellular
network-ethernet = Cable
unknown = Unknown
no-referrer = None
others = Others
show-more = Show more
approximate = These shares are approximate.
map-credit = Outlines: Natural Earth

page-live = Live
listening = Clicks appear as they happen
reconnecting = No connection. Trying again…
no-live-clicks = Waiting for a click
    .text = Open one of your short links, and watch it arrive here.
bot-crawler = Crawler
bot-preview = Preview
bot-library = Program
bot-no_user_agent = Nameless program
bot-head = HEAD request
bot-prefetch = Prefetch
