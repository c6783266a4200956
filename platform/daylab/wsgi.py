import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "daylab.settings")
application = get_wsgi_application()
get_resolver().check()  # Imports every view now, so that no visitor waits for it.
gc.freeze()  # Or now and then a request would pay for a walk through all of them.
