"""A lab's downloads and self-check questions."""

from io import BytesIO

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control

from daylab.accounts.access import signed_in
from daylab.catalog.markup import inline_markdown
from daylab.catalog.models import Lab


def visible_lab(request: HttpRequest, slug: str) -> Lab:
    return get_object_or_404(Lab.objects.visible_to(signed_in(request)).select_related("version"), slug=slug)


def download(content: bytes | None, filename: str) -> FileResponse:
    if content is None:
        raise Http404
    return FileResponse(
        BytesIO(content), as_attachment=True, filename=filename, content_type="application/octet-stream"
    )


def starter(request: HttpRequest, slug: str) -> FileResponse:
    return download(visible_lab(request, slug).content.starter_ipynb(), f"{slug}.ipynb")


def public_file(request: HttpRequest, slug: str, name: str) -> FileResponse:
    return download(visible_lab(request, slug).content.public_files.get(name), name)


@cache_control(private=True, max_age=600)
def figure(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    if picture := visible_lab(request, slug).content.figures.get(f"figures/{name}"):
        return HttpResponse(picture, "image/png")
    raise Http404


def mark_question(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    questions = visible_lab(request, slug).content.settings.questions
    if not 1 <= number <= len(questions) or not (choice := request.GET.get("choice")):
        raise Http404
    question = questions[number - 1]
    context = {"is_right": choice == str(question.answer), "why": inline_markdown(question.why)}
    return render(request, "catalog/_marked.html", context)
