"""Puts labs into the database, which is the only place that pages and workers read them from."""

from dataclasses import asdict

from django.db import transaction

from daylab import locations
from daylab.catalog.models import Lab, LabArchive, LabVersion
from graders.labs.lab import Lab as LabContent


@transaction.atomic
def store_lab(content: LabContent) -> Lab:
    """Makes this content the lab's current version. Earlier versions stay, with their scores."""
    lab, _ = Lab.objects.select_for_update().get_or_create(slug=content.slug)
    lab.version, is_new = LabVersion.objects.get_or_create(lab=lab, digest=content.digest)
    if is_new:
        LabArchive.objects.create(version=lab.version, zipped=content.archive())
    settings = content.settings
    lab.title, lab.summary, lab.track = settings.title, settings.summary, settings.track
    lab.days, lab.first_day = list(settings.days), min(settings.days, default=None)
    lab.minutes, lab.runtime = settings.minutes, settings.runtime
    lab.exercises = [asdict(exercise) for exercise in settings.exercises]
    lab.save()
    return lab


def load_bundled_labs() -> None:
    for folder in locations.bundled_lab_folders():
        store_lab(LabContent.from_folder(folder))
