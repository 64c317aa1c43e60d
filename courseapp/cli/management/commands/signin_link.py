from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from courseapp.accounts import links
from courseapp.accounts.models import User
from courseapp.cli.site import SiteCommand, address_file, require_migrated


class Command(SiteCommand):
    help = "Print a one-time sign-in link for a person."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", help="in the demo class: student or instructor")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        require_migrated()
        user = User.objects.filter(username__iexact=username, is_active=True).first()
        if not user:
            raise CommandError(f"Nobody has the username {username!r}.")
        address = address_file().read_text() if address_file().exists() else ""
        self.stdout.write(address + links.issue(user))
