from typing import Any

import django_filters
from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_view
from rest_framework import exceptions, parsers, serializers, status, views, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from daylab.accounts.access import signed_in
from daylab.catalog.views import visible_lab
from daylab.submissions.models import ExerciseScore, Status, Submission
from daylab.submissions.submitting import TooManySubmissions, pasted, submit
from daylab.submissions.waiting import MAX_WAIT_SECONDS, wait_for
from graders.errors import UnreadableSubmission


class EvidenceSerializer(serializers.Serializer[None]):
    """What backs the message. Any part may be empty."""

    call = serializers.CharField()
    expected = serializers.CharField()
    actual = serializers.CharField()
    printed = serializers.CharField()
    place = serializers.CharField(help_text='Such as "cell 4, line 2".')
    code = serializers.CharField(help_text="The learner's own line at that place.")


class ExerciseScoreSerializer(serializers.ModelSerializer[ExerciseScore]):
    evidence = EvidenceSerializer()

    class Meta:
        model = ExerciseScore
        fields = read_only_fields = ["name", "score", "max_score", "verdict", "message", "mistake", "evidence"]


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    lab = serializers.CharField(source="lab.slug")
    learner = serializers.CharField(source="learner.username")
    status = serializers.ChoiceField(Status.choices, source="grading.job.status")
    score = serializers.FloatField(source="grading.score", allow_null=True, help_text="Null until it is graded.")
    max_score = serializers.FloatField(source="grading.max_score")
    exercises = ExerciseScoreSerializer(source="grading.exercises", many=True, help_text="Fills in while it runs.")
    notes = serializers.ListField(source="grading.notes", child=serializers.CharField())
    lab_version = serializers.CharField(source="grading.job.lab_version.digest")
    finished_at = serializers.DateTimeField(source="grading.job.finished_at", allow_null=True)

    class Meta:
        model = Submission
        fields = [
            *("id", "lab", "learner", "filename", "status", "score", "max_score", "exercises", "notes"),
            *("lab_version", "submitted_at", "finished_at"),
        ]


class HandInSerializer(serializers.Serializer[None]):
    file = serializers.FileField(required=False, allow_empty_file=True, help_text="A notebook or a script.")
    source = serializers.CharField(  # type: ignore[assignment]
        required=False, allow_blank=True, trim_whitespace=False, help_text="Python code, or a notebook's JSON."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("file" in attrs) == bool(attrs.get("source")):
            raise exceptions.ParseError("Send either a multipart `file`, or code in `source`.")
        return attrs


class WaitSerializer(serializers.Serializer[None]):
    wait = serializers.IntegerField(
        min_value=0,
        max_value=MAX_WAIT_SECONDS,
        default=0,
        help_text="Seconds to wait for the grading to end. A busy site may answer sooner.",
    )


class SubmissionFilter(django_filters.FilterSet):  # type: ignore[misc]
    lab = django_filters.CharFilter("lab__slug")
    status = django_filters.ChoiceFilter("grading__job__status", choices=Status.choices)


@extend_schema_view(
    list=extend_schema(summary="List submissions, newest first"),
    retrieve=extend_schema(summary="Get a submission's status and result", parameters=[WaitSerializer]),
)
class SubmissionViewSet(viewsets.ReadOnlyModelViewSet[Submission]):
    queryset = Submission.objects.none()  # For the schema.
    serializer_class = SubmissionSerializer
    filterset_class = SubmissionFilter
    lookup_value_regex = "[0-9]+"

    def get_queryset(self) -> QuerySet[Submission]:
        return Submission.objects.visible_to(signed_in(self.request)).with_result()

    def get_object(self) -> Submission:
        options = WaitSerializer(data=self.request.query_params)
        options.is_valid(raise_exception=True)
        submission = super().get_object()
        if (seconds := options.validated_data["wait"]) and submission.grading and submission.grading.is_pending:
            wait_for(submission.grading.pk, seconds)
            return super().get_object()
        return submission

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        return queryset if self.detail else super().filter_queryset(queryset)  # Programs poll the detail.


class LabSubmissionsView(views.APIView):
    parser_classes = [parsers.MultiPartParser, parsers.JSONParser, parsers.FormParser]

    @extend_schema(
        summary="Submit a notebook or a script",
        tags=["submissions"],
        request=HandInSerializer,
        responses={
            201: SubmissionSerializer,
            400: OpenApiResponse(description="It is no notebook or script. `detail` names the cause."),
            413: OpenApiResponse(description="It is far over 25 MB."),
            429: OpenApiResponse(description="Too many submissions in the last hour."),
        },
    )
    def post(self, request: Request, slug: str) -> Response:
        lab, form = visible_lab(request, slug), HandInSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        upload = form.validated_data.get("file") or pasted(form.validated_data["source"])
        try:
            submission = submit(learner=signed_in(request), lab=lab, upload=upload)
        except UnreadableSubmission as error:
            raise exceptions.ParseError(str(error)) from None
        except TooManySubmissions as error:
            raise exceptions.Throttled(detail=str(error)) from None
        location = reverse("api-submission-detail", args=[submission.pk])
        return Response(SubmissionSerializer(submission).data, status.HTTP_201_CREATED, headers={"Location": location})
