from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from daylab.accounts.access import signed_in
from daylab.catalog.views import download, visible_lab
from daylab.submissions.listing import code_listing
from daylab.submissions.models import Submission
from daylab.submissions.submitting import TooManySubmissions, pasted, submit
from graders.errors import UnreadableSubmission

_PAGE_SIZE = 30


def hand_in(request: HttpRequest, slug: str) -> HttpResponse:
    lab, source = visible_lab(request, slug), request.POST.get("source", "")
    problem, status = "", 200
    if request.method == "POST":
        try:
            upload = request.FILES.get("file")
            if bool(upload) == bool(source.strip()):
                raise UnreadableSubmission("Either choose a file or paste your code.")
            return redirect(submit(learner=signed_in(request), lab=lab, upload=upload or pasted(source)))
        except UnreadableSubmission as error:
            problem, status = str(error), 400
        except TooManySubmissions as error:
            problem, status = str(error), 429
    context = {"lab": lab, "problem": problem, "source": source}
    return render(request, "submissions/hand_in.html", context, status=status)


@never_cache
def result(request: HttpRequest, pk: int) -> HttpResponse:
    submission = _visible(request, pk)
    template = "submissions/_result.html" if "HX-Request" in request.headers else "submissions/result.html"
    context: dict[str, object] = {"submission": submission}
    if grading := submission.grading:
        scores = {score.name: score for score in grading.exercises.all()}
        exercises = grading.job.lab_version.content.settings.exercises
        context |= {"grading": grading, "rows": [(exercise, scores.get(exercise.name)) for exercise in exercises]}
    return render(request, template, context)


def code(request: HttpRequest, pk: int) -> HttpResponse:
    submission = _visible(request, pk)
    return render(request, "submissions/code.html", {"submission": submission, "cells": code_listing(submission)})


def original(request: HttpRequest, pk: int) -> FileResponse:
    submission = _visible(request, pk)
    return download(bytes(submission.upload.content), submission.filename)


def history(request: HttpRequest) -> HttpResponse:
    submissions = Submission.objects.made_by(signed_in(request)).with_result()
    lab = visible_lab(request, slug) if (slug := request.GET.get("lab")) else None
    page = Paginator(submissions.filter(lab=lab) if lab else submissions, _PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "submissions/history.html", {"page": page, "lab": lab})


def _visible(request: HttpRequest, pk: int) -> Submission:
    return get_object_or_404(Submission.objects.visible_to(signed_in(request)).with_result(), pk=pk)
