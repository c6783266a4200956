"""Import, with a preview in which doubts are settled, and export."""

import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from daylab.accounts.access import signed_in
from daylab.accounts.models import User
from daylab.journal.forms import ChoicesForm
from daylab.journal.logs.archive import MAX_UPLOAD_BYTES
from daylab.journal.logs.exporting import write_zip
from daylab.journal.logs.importing import Report, import_log
from daylab.journal.logs.records import Choices, UnreadableLog
from daylab.size_limit import takes_up_to

_KEPT_SECONDS = 24 * 3600
_PREVIEWED_ENTRIES = 200
_ANSWERED = {
    "date_order": "In dates such as 5/6/18, what comes first?",
    "year": "The year of the first date that has none",
    "start_date": "The date of the first day, from which undated entries are counted",
    "repeats": "Entries with the same number",
}
takes_an_archive = takes_up_to(
    MAX_UPLOAD_BYTES, "The file is over 1 GB. Leave out data sets and models, and zip it again."
)


def waiting_upload(owner: User) -> Path:
    """Where an upload lies between its preview and its import."""
    return settings.DATA_FOLDER / "imports" / str(owner.pk)


@takes_an_archive
def upload(request: HttpRequest) -> HttpResponse:
    if not (file := request.FILES.get("file")):
        return render(request, "journal/transfer.html")
    path = waiting_upload(signed_in(request))
    path.parent.mkdir(mode=0o700, exist_ok=True)
    for old in path.parent.iterdir():
        with suppress(FileNotFoundError):
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                old.unlink()
    with path.open("wb") as stream:
        shutil.copyfileobj(file, stream)
    request.session["import_name"] = file.name
    return HttpResponse(status=204) if "X-Requested-With" in request.headers else redirect("import-preview")


@never_cache
def preview(request: HttpRequest) -> HttpResponse:
    owner, action = signed_in(request), request.POST.get("action")
    path, form = waiting_upload(owner), ChoicesForm(request.POST)
    if action == "cancel" or not path.exists():
        path.unlink(missing_ok=True)
        return redirect("transfer")
    choices = form.choices() if form.is_valid() else Choices()
    is_final = action == "import" and form.is_valid()
    try:
        with path.open("rb") as stream:
            name = request.session.get("import_name", "log")
            report = import_log(owner=owner, stream=stream, name=name, choices=choices, dry_run=not is_final)
    except UnreadableLog as error:
        path.unlink()
        return render(request, "journal/transfer.html", {"problem": str(error)}, status=400)
    if not is_final:
        return render(request, "journal/import_preview.html", _preview_context(report, form))
    path.unlink()
    messages.success(
        request,
        "Imported: {new} new, {updated} updated, {unchanged} unchanged, {kept} kept as edited.".format(**report.counts),
    )
    return redirect("log" if report.entries else "posts")


def _preview_context(report: Report, form: ChoicesForm) -> dict[str, Any]:
    """A question that has been answered stays on the page, so that its answer is sent again."""
    answered = {name: _ANSWERED[name] for name in _ANSWERED if form.data.get(name)}
    questions = [(text, form[name]) for name, text in (answered | report.questions).items()]
    return {"report": report, "questions": questions, "shown": report.entries[:_PREVIEWED_ENTRIES]}


@never_cache
def export(request: HttpRequest) -> FileResponse:
    stream = tempfile.TemporaryFile()  # noqa: SIM115  # The response closes it.
    write_zip(signed_in(request), stream, public_only=request.GET.get("public_only", "").lower() in ("1", "true"))
    stream.seek(0)
    return FileResponse(stream, as_attachment=True, filename="journal.zip")
