from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    # Many names do not split into a first and a last.
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.name or self.username
