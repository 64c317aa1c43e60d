import os

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

os.environ["DJANGO_SETTINGS_MODULE"] = "courseapp.settings"

application = get_wsgi_application()
# Imports every view now, so that the first visitor does not wait for it.
reverse("home")
