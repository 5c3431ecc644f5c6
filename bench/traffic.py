"""Made-up links and visits, the same in every run."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random

VISITORS = 100_000
SCRAMBLE = 2_654_435_761
WORDS = "spring sale guide report launch pricing docs video event recipe travel study offer news map".split()  # noqa: SIM905
LANGUAGES = [
    "en-US,en;q=0.9",
    "de-DE,de;q=0.9,en;q=0.8",
    "zh-CN,zh;q=0.9",
    "es-ES,es",
    "ru-RU,ru",
    "fr",
    "ja",
]
PLATFORMS = [
    "https://www.google.com/",
    "https://t.co/",
    "https://l.facebook.com/",
    "https://mail.google.com/",
]
BOTS = ["Twitterbot/1.0", "WhatsApp/2.24.1 A", "curl/8.5.0", "Slackbot-LinkExpanding 1.0"]


def destinations(count: int) -> list[str]:
    random = Random(1)
    return [
        f"https://site{random.randrange(500)}.example/{'/'.join(random.sample(WORDS, 2))}/{number}?ref=mail"
        for number in range(count)
    ]


def imported_code(row: int) -> str:
    """Scrambled, as codes are."""
    return f"{row * SCRAMBLE % 2**32:08x}"


def visits(codes: Sequence[str], count: int) -> Iterator[str]:
    return visits_to(zipf(Random(4), codes, count))


def visits_to(codes: Sequence[str]) -> Iterator[str]:
    """One visit to each. The headers only name addresses; every request goes to loopback."""
    random = Random(2)
    agents = zipf(random, [user_agent(random) for _ in range(4_000)], VISITORS)
    people = [
        f"User-Agent: {agent}\r\nAccept-Language: {language}\r\nX-Forwarded-For: {address(random)}\r\n"
        for agent, language in zip(agents, zipf(random, LANGUAGES, VISITORS), strict=True)
    ]
    pages = [f"https://blog{number % 300}.example/post/{number}" for number in range(3_000)]
    referrers = zipf(random, PLATFORMS + pages, len(codes))
    for code, referrer in zip(codes, referrers, strict=True):
        came_from = f"Referer: {referrer}\r\n" if random.random() < 0.6 else ""
        yield f"GET /{code} HTTP/1.1\r\nHost: s.example.com\r\n{random.choice(people)}{came_from}\r\n"


def zipf(random: Random, ranked: Sequence[str], count: int) -> list[str]:
    """The item of rank n is drawn in proportion to 1/n."""
    weights = list(accumulate(1 / rank for rank in range(1, len(ranked) + 1)))
    return random.choices(ranked, cum_weights=weights, k=count)


def address(random: Random) -> str:
    first = random.choice([24, 31, 46, 58, 62, 73, 81, 89, 95, 101, 114, 126, 151, 177, 189, 200, 213])
    return ".".join(str(part) for part in [first, *random.randbytes(3)])


def user_agent(random: Random) -> str:
    chrome = (
        f"AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{random.randint(110, 143)}.0.{random.randrange(99)}.0"
    )
    ios, firefox = (random.randint(15, 18), random.randrange(7)), random.randint(115, 146)
    safari = f"AppleWebKit/605.1.15 (KHTML, like Gecko) Version/{ios[0]}.{ios[1]}"
    shares = {
        f"Mozilla/5.0 (Linux; Android 14; SM-A{random.randint(100, 999)}F) {chrome} Mobile Safari/537.36": 40,
        f"Mozilla/5.0 (iPhone; CPU iPhone OS {ios[0]}_{ios[1]} like Mac OS X) {safari} Mobile/15E148 Safari/604.1": 20,  # noqa: E501
        f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {chrome} Safari/537.36": 24,
        f"Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) {safari} Safari/605.1.15": 6,
        f"Mozilla/5.0 (X11; Linux x86_64; rv:{firefox}.0) Gecko/20100101 Firefox/{firefox}.0": 5,
        random.choice(BOTS): 5,
    }
    return random.choices(list(shares), weights=list(shares.values()))[0]
