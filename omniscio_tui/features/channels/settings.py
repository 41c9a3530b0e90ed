"""The settings of the channels. Agents can change none of them, and read no address."""

import re
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import field_validator

from omniscio_tui.core.settings import SettingsGroup, setting
from omniscio_tui.features.channels import addresses
from omniscio_tui.model.errors import OmniscioError

PAGE = "Integrations"
Security = Literal["tls", "starttls", "none"]
Delivery = Literal["inbox only", "email", "telegram", "sms"]


def _setting(default: Any, title: str, help: str, heading: str = "", **more: Any) -> Any:
    return setting(default, title, help, page=PAGE, in_state=False, json_schema_extra={"heading": heading}, **more)


def _in_form(value: str, pattern: str, form: str) -> str:
    if (value := value.strip()) and not re.fullmatch(pattern, value):
        raise ValueError(f"it must be {form}")
    return value


def _base_url(url: str) -> str:
    parts = urlsplit(url)
    if not (
        parts.hostname
        and (parts.scheme == "https" or (parts.scheme == "http" and addresses.is_loopback(parts.hostname)))
    ):
        raise ValueError("it must start with https://, unless it is on this machine")
    return url.rstrip("/")


def _mail_address(address: str) -> str:
    return _in_form(address, addresses.EMAIL, "one address, such as name@example.com")


def _phone(number: str) -> str:
    try:
        return number.strip() and addresses.phone_number(number)
    except OmniscioError:
        raise ValueError("it must start with + and the country code, such as +15555550100") from None


# The Settings page lists a module's groups from the last to the first.
class OwnerSettings(SettingsGroup):
    owner_email: str = _setting(
        "",
        "Email me at",
        "For reminders and the digest. Empty means the mailbox above.",
        heading="Reminders and the digest",
    )
    owner_phone: str = _setting("", "Text me at", "Your own mobile number, for reminders and the digest.")
    reminder_channel: Delivery = _setting("inbox only", "Send reminders by", "They always come to the inbox too.")

    _check_owner_email = field_validator("owner_email")(_mail_address)
    _check_owner_phone = field_validator("owner_phone")(_phone)


class SmsSettings(SettingsGroup):
    twilio_account_sid: str = _setting(
        "", "Twilio account SID", "It starts with AC, and is in Twilio's console.", heading="SMS"
    )
    twilio_auth_token: str = _setting("", "Twilio auth token", "It is beside the SID in Twilio's console.", secret=True)
    twilio_number: str = _setting("", "Twilio number", "The number that receives and sends, such as +15555550100.")
    twilio_base_url: str = setting(
        "https://api.twilio.com", "Twilio's address", "Where the REST API is.", page="", in_state=False
    )

    _check_twilio_url = field_validator("twilio_base_url")(_base_url)
    _check_twilio_number = field_validator("twilio_number")(_phone)

    @field_validator("twilio_account_sid")
    @classmethod
    def _check_account_sid(cls, sid: str) -> str:
        return _in_form(sid, r"AC[0-9a-fA-F]{32}", "AC and 32 more letters and digits")


class TelegramSettings(SettingsGroup):
    telegram_bot_token: str = _setting(
        "",
        "Telegram bot token",
        "Ask @BotFather in Telegram for a new bot, and paste its token.",
        secret=True,
        heading="Telegram",
    )
    telegram_forward: Literal["never", "when away", "always"] = _setting(
        "never", "Send what needs me to Telegram", "Requests, replies and notices. Their text passes through Telegram."
    )
    telegram_base_url: str = setting(
        "https://api.telegram.org", "Telegram's address", "Where the Bot API is.", page="", in_state=False
    )

    _check_telegram_url = field_validator("telegram_base_url")(_base_url)

    @field_validator("telegram_bot_token")
    @classmethod
    def _check_bot_token(cls, token: str) -> str:
        return _in_form(token, r"[0-9]+:[A-Za-z0-9_-]+", "the whole token: digits, a colon, then letters and digits")


class EmailSettings(SettingsGroup):
    email_address: str = _setting(
        "", "Email address", "The mailbox to show in the inbox, and to send from.", heading="Email"
    )
    email_password: str = _setting(
        "", "Email app password", "Make one in your provider's security settings.", secret=True
    )
    email_name: str = _setting("", "Email: your name", "How you are named in the mail that you send.", max_length=100)
    email_provider: Literal["automatic", "gmail", "icloud", "fastmail", "yahoo", "aol", "zoho"] = _setting(
        "automatic", "Email provider", "Fills in the servers. Automatic goes by your address."
    )
    email_username: str = _setting("", "Email user name", "Only if it is not your address.")
    imap_host: str = _setting("", "IMAP server", "Where mail is read. Empty means your provider's.")
    imap_port: int = _setting(0, "IMAP port", "0 means the usual one.", ge=0, le=65535)
    imap_security: Security = _setting("tls", "IMAP security", "None works only for a bridge on this machine.")
    smtp_host: str = _setting("", "SMTP server", "Where mail is sent. Empty means your provider's.")
    smtp_port: int = _setting(0, "SMTP port", "0 means the usual one.", ge=0, le=65535)
    smtp_security: Security = _setting("tls", "SMTP security", "None works only for a bridge on this machine.")

    _check_email_address = field_validator("email_address")(_mail_address)

    @field_validator("imap_host", "smtp_host")
    @classmethod
    def _check_mail_host(cls, host: str) -> str:
        return _in_form(host, r"[A-Za-z0-9._-]+|[0-9a-fA-F:]+", "a host's name alone, such as mail.example.com")

    @field_validator("email_name", "email_username", "email_password")
    @classmethod
    def _check_mail_line(cls, value: str) -> str:
        return _in_form(value, r"[^\x00-\x1f]+", "one line")
