"""The Celery application. Its one task is a wake-up, which a worker defines when it starts."""

from celery import Celery

app = Celery("daylab")
app.config_from_object("django.conf:settings", namespace="CELERY")
