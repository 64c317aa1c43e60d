"""One-time sign-in links."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from courseapp.accounts.models import SigninLink, User

LIFETIME_HOURS = 24


def issue(user: User) -> str:
    """The path of a new link."""
    now = timezone.now()
    SigninLink.objects.filter(expires_at__lte=now).delete()
    token = secrets.token_urlsafe(24)
    SigninLink.objects.create(
        user=user, token_hash=_hash(token), expires_at=now + timedelta(hours=LIFETIME_HOURS)
    )
    return reverse("signin-link", args=[token])


def owner(token: str) -> User | None:
    link = _live(token).select_related("user").filter(user__is_active=True).first()
    return link.user if link else None


def spend(token: str) -> bool:
    """True for one caller only."""
    deleted, _ = _live(token).delete()
    return deleted == 1


def _live(token: str) -> QuerySet[SigninLink]:
    return SigninLink.objects.filter(token_hash=_hash(token), expires_at__gt=timezone.now())


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
