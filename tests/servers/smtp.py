"""An SMTP server that demands STARTTLS and a password, and keeps its mails in a Maildir.

smtp.py PORT CERTIFICATE KEY PASSWORD MAILDIR
"""

import signal
import ssl
import sys

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Mailbox
from aiosmtpd.smtp import AuthResult, LoginPassword

port, certificate, key, password, maildir = sys.argv[1:]
context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
context.load_cert_chain(certificate, key)


def authenticate(
    server: object, session: object, envelope: object, mechanism: str, login: LoginPassword
) -> AuthResult:
    return AuthResult(success=login.password.decode() == password, handled=False)


Controller(
    Mailbox(maildir),
    hostname="127.0.0.1",
    server_hostname="localhost",
    port=int(port),
    tls_context=context,
    require_starttls=True,
    auth_required=True,
    authenticator=authenticate,
).start()
signal.pause()
