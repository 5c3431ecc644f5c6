## Statistics and the live view.

page-stats = Analytics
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
range-custom = Custom range
field-firstDay = First day
field-lastDay = Last day
field-tz = Time zone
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
figure-measured = Measured visits
nothing-measured = No visit has been measured in these days
figure-duration = Time on page
figure-bounces = Bounce rate
figure-bots = Bots, not counted
    .text = Crawlers, link previews and prefetches. They are in no other figure.
imported-clicks = { $count ->
        [one] { $value } more click was imported without its details
       *[other] { $value } more clicks were imported without their details
    }
imported-clicks-at-least = At least { $value } more clicks were imported without their details
raw-clicks-from = Filters reach back to { $value }, as older single clicks are no longer kept
against-earlier = Arrows compare with the period before.
chart = Clicks and visitors over time. The arrow keys read out the values.
no-clicks = No clicks in these days
    .text = A click shows here a second or two after it happens.
no-matching-clicks = No clicks match these filters
    .text = Remove a filter, or choose other days.
tracking-off = Tracking is off
    .text = Visits are redirected, but not counted. That is set in the link's editor, or for the whole server.
only-bots = Only bots came in these days
    .text = Crawlers, link previews and programs such as curl do not count as clicks.
panel-links = Links
panel-sources = Sources
panel-devices = Devices
panel-audience = Audience
panel-places = Locations
panel-campaigns = Campaigns (UTM)
dimension-link = Link
dimension-code = Link
dimension-tag = Tag
dimension-domain = Domain
dimension-alias = Alias
dimension-variant = Variant
dimension-source = Source
dimension-referrer = Referrer
dimension-device = Device
dimension-os = OS
dimension-browser = Browser
dimension-screen = Screen
dimension-language = Language
dimension-isp = ISP
dimension-network = Network
dimension-country = Country
dimension-region = Region
dimension-city = City
dimension-utmSource = Source
dimension-utmMedium = Medium
dimension-utmCampaign = Campaign
dimension-utmTerm = Term
dimension-utmContent = Content
utm-not-set = Not set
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
network-bluetooth = Bluetooth
network-wimax = WiMAX
network-mixed = Mixed
network-other = Other
network-cable-dsl = Cable or DSL
network-corporate = Corporate
network-satellite = Satellite
network-dialup = Dial-up
network-isp = Home broadband
network-hosting = Hosting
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
