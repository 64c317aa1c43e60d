"""Settings, from the environment. Importing this touches neither the database nor the data folder.

docs/operator/running.md lists the variables.
"""

from pathlib import Path

import environ
from django.utils.functional import SimpleLazyObject

from courseapp import datafolder

env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = Path(env.str("TENSORGRADE_DATA", "~/.local/share/tensorgrade")).expanduser().resolve()

DEBUG = False
SECRET_KEY = env.str("TENSORGRADE_SECRET_KEY", "") or SimpleLazyObject(
    lambda: datafolder.secret_key(DATA_DIR)
)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "quizzes",
    "courseapp.accounts",
    "courseapp.cli",
]

DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "db.sqlite3"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
AUTH_USER_MODEL = "accounts.User"

# The wheel installs the repository's templates/ inside this package.
_installed_templates = PACKAGE_DIR / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [
            _installed_templates
            if _installed_templates.is_dir()
            else PACKAGE_DIR.parent / "templates"
        ],
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]

TIME_ZONE = "UTC"
USE_I18N = False
