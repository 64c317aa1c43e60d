from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    # Many names do not split into a first and a last.
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.name or self.username


class SigninLink(models.Model):
    """Only a hash of the token is kept, so a copy of the database signs nobody in."""

    user = models.ForeignKey(User, models.CASCADE)
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"
