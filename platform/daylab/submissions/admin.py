from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from daylab.accounts.access import signed_in
from daylab.submissions.listing import code_listing
from daylab.submissions.models import Submission
from daylab.submissions.submitting import regrade
from graders.results import Verdict


class VerdictFilter(admin.SimpleListFilter):
    title = "verdict on an exercise"
    parameter_name = "verdict"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(verdict.value, verdict.label) for verdict in Verdict]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(grading__exercises__verdict=self.value()).distinct() if self.value() else queryset


@admin.register(Submission)
class SubmissionAdmin(admin.ModelAdmin[Submission]):
    list_display = ["id", "learner", "lab", "status", "score", "submitted_at"]
    list_display_links = ["id", "learner"]
    list_filter = ["grading__job__status", "lab", VerdictFilter, "submitted_at"]
    search_fields = ["learner__username", "learner__first_name", "learner__last_name", "lab__slug", "filename"]
    fields = readonly_fields = ("learner", "lab", "filename", "submitted_at", "status", "score")
    actions = ["regrade_selected"]
    change_form_template = "admin/submission.html"

    class Media:
        css = {"all": ["code.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        visible = Submission.objects.visible_to(signed_in(request))
        return visible.select_related("learner", "lab", "grading__job")

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Submissions"})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display(ordering="grading__job__status")
    def status(self, submission: Submission) -> str:
        return submission.grading.job.get_status_display() if submission.grading else ""

    @admin.display(ordering="grading__score")
    def score(self, submission: Submission) -> str | None:
        grading = submission.grading
        return f"{grading.score:g}/{grading.max_score:g}" if grading and grading.score is not None else None

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        submission = context["original"]
        gradings = submission.gradings.select_related("job__lab_version").prefetch_related("exercises")
        context.update(title=str(submission), subtitle=None, gradings=gradings, cells=code_listing(submission))
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.action(description="Regrade selected submissions", permissions=["change"])
    def regrade_selected(self, request: HttpRequest, queryset: QuerySet[Submission]) -> None:
        count = regrade(queryset)
        self.message_user(request, f"Queued {count} regrade{pluralize(count)}. Old scores count until new ones are in.")

    def save_model(self, request: HttpRequest, obj: Submission, form: Any, change: bool) -> None:
        """Nothing on the page can be edited: its one button regrades."""

    def construct_change_message(self, *args: Any, **kwargs: Any) -> Any:
        return "Asked for a regrade."

    def response_change(self, request: HttpRequest, obj: Submission) -> HttpResponse:
        self.regrade_selected(request, self.get_queryset(request).filter(pk=obj.pk))
        return redirect(request.get_full_path())
